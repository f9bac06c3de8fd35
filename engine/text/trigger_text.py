"""Reading a trigger from its note. A line is read whole or not at all, so that nothing is guessed."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from engine.core import names
from engine.core.dice import Die
from engine.core.traits import HOLDS_EFFECTS, Kind, Trait
from engine.smallville.triggers import COSTS, HOLD_TRIGGERS, Clause, Usable, Word

EFFECT_LABEL = re.compile(r"^(?:(?:special ?)?effects?|s?fx) ?: ?", re.IGNORECASE)

_DIE = r"d(?P<die>4|6|8|10|12)\b"
_A = r"(?:an? |one |1 ?)?"
_COUNT = r"(?P<count>an?|one|two|three|[1-3])"
_COUNTS = {"two": 2, "2": 2, "three": 3, "3": 3}
_POINTS = rf"{_COUNT} ?(?:plot points?|pps?)\b"
_WHOSE = r"(?:(?:your|their|the|an?|own|(?:opponent|opposition|target)(?:'s|s')?) )*"
_KINDS = r"(?P<stresses>.*?) ?(?:\bstress\b(?: pool\b)?|\bpool\b|(?=[.;]| to | when |$))"
_STRESS = _WHOSE + _KINDS
_OWN_STRESS = rf"(?:(?:your|the|an?|own) )*{_KINDS}"
_GAINED = r"(?P<gained>relationship|extra|location|(?:useful )?detail)\b"
_OR_GAIN = re.compile(rf" or (?:gain )?{_A}2?{_DIE} {_GAINED}")
_REVEALED_AS = re.compile(r"\breveal\b[^.;]*? as (?=an? 2?d\d)")

_UNLOCK = re.compile(rf"[(\[]?{_DIE}[)\]]?\s*[:.–—-]?\s*(?=\S)", re.IGNORECASE)
_OPENS_WITH_A_RULE = re.compile(
    r"(?:triggers?(?: \d)?: )?(?:(?:when|whenever|if) [^,]*, )?"
    r"(?:(?:earn|gain|spend|pay) \S+ ?(?:plot points?|pps?)\b|add (?:\S+ ){1,3}to (?:the )?trouble"
    r"|give your (?:opponent|opposition)|exacerbate )",
    re.IGNORECASE,
)
# For each word: what shows that a line uses it, and how it must then go on.
_PHRASES = {
    Word.SPEND: (r"(?:spend|pay) (?=\S+ ?(?:plot|pps?\b))", _POINTS),
    Word.ADD: (
        r"add (?=(?:\S+ ){0,3}to (?:the )?trouble|\S* ?\d*d\d)",
        rf"{_A}{_DIE} (?:die )?to (?:the )?trouble",
    ),
    Word.GIVE: (r"give (?=(?:\S+ ){0,4}\d*d\d)", rf"{_WHOSE}{_A}{_DIE}"),
    Word.EXACERBATE: ("exacerbate ", _OWN_STRESS),
    Word.CHOOSE: (r"choose\b", ""),
    Word.EARN: (r"(?:earn|gain) (?=\S+ ?(?:plot|pps?\b))", rf"{_POINTS}(?! for (?!\w+ing\b))"),
    Word.REVEAL: (r"reveal\b", ""),
    Word.REROLL: (r"re-?roll\b ?", rf"{_COUNT} (?:\S+ ){{0,2}}?di(?:e|ce)\b|(?=[ .]*$)"),
    Word.INCREASE: ("increase ", _STRESS),
    Word.DECREASE: ("decrease ", _STRESS),
    Word.RECOVER: ("recover ", _OWN_STRESS),
    Word.GAIN: (r"gain (?=\S* ?\d*d\d)", rf"{_A}2?{_DIE} {_GAINED}"),
}
_ANOTHER = (
    r"(?:someone|(?:an?|any|another|your|the) (?:other )?(?:friend|ally|partner|lead|character|opponent))\b"
)
# Only the user pays and gains, and only their own dice can be rerolled.
_FOR_ANOTHER = re.compile(
    r"\b(?:force|make|let|have|allow|help) (?:\S+ ){1,4}(?:re-?roll|earn|spend|recover|gain (?:\S+ )?2?d\d)"
    r"|re-?roll (?:(?:an?|one|two|three|[1-3]|of|in|from|the|your|die|dice) )*"
    r"(?:opponent|opposition|opposing|trouble|ally|another|their|someone)"
    r"|(?<!\byou )\b(?:may|can|must|will|never) (?:spend|pay|earn|re-?roll|recover|gain)\b"
    rf"|\b(?:earn|re-?roll|recover|decrease)\b[^,.;]* (?:for|from) (?:you and )?{_ANOTHER}"
    rf"|\bpay {_POINTS} to {_ANOTHER}"
)
_PRICE_IN_A_CONDITION = re.compile(rf"\bif you (?:spend|pay) {_POINTS}")
_RULE_WORD = re.compile(
    r"\b(?:plot points?|pps?|\d*d\d+|dice|(?:an?|one|the|your|that) die|stress|(?:trouble|growth) pool"
    r"|step (?:\S+ ){0,3}(?:up|back|down)|shutdown|increase|decrease|recover|exacerbate|re-?roll"
    r"|by \S+ steps?|(?<=… )twice(?! (?:an?|per|each|in) ))\b"
)
_WHEN = r"\b(?:when|whenever|if|after|unless|cannot|not)\b"
_CONDITION = re.compile(rf"{_WHEN}[^,.;]*")
_CONDITION_BEFORE_BENEFIT = re.compile(
    r"\b(?:when|whenever|if|after)\b[^,.;]*?(?= to (?:re-?roll|increase|decrease|recover|gain) )"
)
_STORY_ONLY = (Word.CHOOSE, Word.REVEAL)


def is_trigger(note: str) -> bool:
    """Whether a note begins as a trigger does: with the die that unlocks it, or with a cost or a gain."""
    return bool(_UNLOCK.match(note) or _OPENS_WITH_A_RULE.match(note))


def is_special_effect(note: str) -> bool:
    """Whether a line under an Ability or Gear says that it is one, or begins by spending a Plot Point."""
    return bool(EFFECT_LABEL.match(note) or re.match(rf"(?:spend|pay) {_POINTS}", note, re.IGNORECASE))


def count_unpaid_points(usable: Usable) -> int:
    """Counts the Plot Points that a player must pay by hand for a trigger whose text was not understood."""
    if usable.clauses:
        return 0
    found = re.search(rf"\b(?:spend|pay) {_POINTS}", usable.text.casefold())
    return _COUNTS.get(found["count"], 1) if found else int(usable.unlocks is None)


def strip_die(note: str) -> str:
    """Removes the leading die, the one that unlocks it, from a trigger's text."""
    found = _UNLOCK.match(note)
    return note[found.end() :] if found else note


def list_triggers(trait: Trait) -> list[tuple[str, Die]]:
    """Lists a Trait's triggers, unread, each with the die that unlocks it."""
    triggers = list(filter(is_trigger, trait.notes)) if trait.kind in HOLD_TRIGGERS else []
    stated = [_UNLOCK.match(note) for note in triggers]
    # Those with no die of their own unlock at d4, d8 and d12, in order.
    free = (size for size in (4, 8, 12) if size not in {int(each["die"]) for each in stated if each})
    dice = (Die(int(found["die"]) if found else next(free, 12)) for found in stated)
    return list(zip(triggers, dice, strict=True))


def usables_of(trait: Trait, stresses: tuple[str, ...]) -> Iterator[Usable]:
    """Yields a Trait's triggers and Special Effects, named as in "Genius d8" and "Flight: Carry a friend"."""
    taken: Counter[str] = Counter()
    for note, die in list_triggers(trait):
        name = f"{trait.name} {die}"
        twins = taken[name]
        taken[name] += 1
        clauses = read(strip_die(note), stresses)
        yield Usable(trait, f"{name} ({twins + 1})" if twins else name, note, clauses, die)
    noted = filter(is_special_effect, trait.notes) if trait.kind in HOLDS_EFFECTS else ()
    for effect in (*trait.effects, *noted):
        yield Usable(trait, f"{trait.name}: {effect}", effect, _read_effect(effect, stresses))


def read(text: str, stresses: tuple[str, ...]) -> tuple[Clause, ...]:
    """Parses a trigger's text into its costs and then its benefits.

    Empty if any rule in it is not understood.
    """
    return _read_clauses(text, stresses) or ()


def _read_effect(text: str, stresses: tuple[str, ...]) -> tuple[Clause, ...]:
    """Reads a Special Effect as a trigger. It costs a Plot Point unless it names its own price."""
    clauses = _read_clauses(text, stresses)
    if clauses is None:
        return ()
    priced = any(each.word in (*COSTS, Word.EARN) and each.word not in _STORY_ONLY for each in clauses)
    return clauses if priced else (Clause(Word.SPEND), *clauses)


# Large enough for a full sheet: its lines are read in order, so a smaller cache would miss every time.
@lru_cache(maxsize=4096)
def _read_clauses(text: str, stresses: tuple[str, ...]) -> tuple[Clause, ...] | None:
    """Parses a trigger's costs and benefits. None if it has a game term outside any phrase that we know."""
    text = _REVEALED_AS.sub("gain ", text.casefold().replace("’", "'").replace("*", ""))
    if re.match(r"(?:spend|pay|add|give|exacerbate) ", text):
        text = _CONDITION_BEFORE_BENEFIT.sub("", text)
    # What follows "when" says when it may be used, as in "when you spend a Plot Point on a friend".
    main = text if re.match(_WHEN, text) and "," not in text else _CONDITION.sub("", text)
    if _FOR_ANOTHER.search(main) or _PRICE_IN_A_CONDITION.search(text):
        return None
    clauses, unread = [], main
    for word, (opening, rest) in _PHRASES.items():
        if word in _STORY_ONLY:
            clauses += [Clause(word)] if re.search(rf"\b{opening}", text) else []
            continue
        if word is not Word.SPEND and len(re.findall(rf"\b{opening}", text)) > len(
            re.findall(rf"\b{opening}", main)
        ):
            return None
        while begun := re.search(rf"\b{opening}", unread):
            found = re.compile(rest).match(unread, begun.end())
            clause = found and _make_clause(word, found.groupdict(), stresses)
            if not found or not clause or unread.endswith(" or ", 0, begun.start()):
                return None
            if word is Word.GAIN and (other := _OR_GAIN.match(unread, found.end())):
                clause, found = replace(clause, alternative=_make_clause(word, other.groupdict(), ())), other
            clauses.append(clause)
            unread = f"{unread[: begun.start()]}…{unread[found.end() :]}"
    if _RULE_WORD.search(unread) or re.search("… or ", unread):
        return None
    # An Increase that earns a point is its price, so it falls on the user.
    if "against you" in main or any(each.word is Word.EARN for each in clauses):
        clauses = [replace(c, word=Word.INCREASE_OWN) if c.word is Word.INCREASE else c for c in clauses]
    return tuple(sorted(clauses, key=lambda clause: list(Word).index(clause.word)))


def _make_clause(word: Word, parts: dict[str, str | None], stresses: tuple[str, ...]) -> Clause | None:
    kinds = _read_stress_kinds(parts["stresses"] or "", stresses) if "stresses" in parts else ()
    if "stresses" in parts and not kinds:
        return None
    gained = parts.get("gained") or "detail"
    kind = None if gained.endswith("detail") else Kind(gained)
    return Clause(
        word, Die(int(parts.get("die") or 6)), _COUNTS.get(parts.get("count") or "", 1), kinds, kind
    )


def _read_stress_kinds(text: str, stresses: tuple[str, ...]) -> tuple[str, ...]:
    """Parses the kinds of Stress that a trigger names: all if it names none, and none if one is unknown."""
    by_key = {names.key(name): name for name in stresses}
    named = [names.key(part) for part in re.split(r",|/|\bor\b|\band\b", text) if part.strip()]
    if not all(key in by_key for key in named):
        return ()
    return tuple(by_key[key] for key in named) or stresses
