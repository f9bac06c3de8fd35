"""Finding a Trait's triggers and Special Effects, and proposing what each means from its common phrases.

A proposal may be wrong, so nothing acts on it until its owner confirms it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from engine.core.dice import Die
from engine.core.traits import HOLDS_EFFECTS, Kind, Trait
from engine.smallville.triggers import HOLD_TRIGGERS, OF_STRESS, Clause, Meaning, Usable, Word

EFFECT_LABEL = re.compile(r"^(?:(?:special ?)?effects?|s?fx) ?: ?", re.IGNORECASE)

_DIE = r"d(?P<die>4|6|8|10|12)\b"
_COUNT = r"(?P<count>an?y?|one|two|three|[1-3])"
_COUNTS = {"two": 2, "2": 2, "three": 3, "3": 3}
_POINTS = rf"{_COUNT} ?(?:plot points?|pps?)\b"
_KINDS = r"(?P<stresses>.*?)(?:\bstress\b|[.;]| to |$)"
_PHRASES = {
    Word.SPEND: rf"(?:spend|pay) {_POINTS}",
    Word.ADD: rf"add an? {_DIE} (?:die )?to (?:the )?trouble",
    Word.GIVE: rf"give (?:your|the) oppo\w+ an? {_DIE}",
    Word.EXACERBATE: rf"exacerbate {_KINDS}",
    Word.CHOOSE: r"choose\b",
    Word.EARN: rf"(?:earn|gain) {_POINTS}",
    Word.REVEAL: r"reveal\b(?!.* as an? 2?d[0-9])",
    Word.REROLL: rf"re-?roll {_COUNT} di(?:e|ce)\b",
    Word.INCREASE: rf"increase {_KINDS}",
    Word.DECREASE: rf"decrease {_KINDS}",
    Word.RECOVER: rf"recover {_KINDS}",
}
_GAIN = re.compile(
    rf"\b(?P<how>gain|as|or) an? 2?{_DIE} (?P<kind>relationship|extra|location|(?:useful )?detail)"
)
_UNLOCK = re.compile(rf"[(\[]?{_DIE}[)\]]?\s*[:.–—-]?\s*(?=\S)", re.IGNORECASE)
_OPENS_WITH_A_RULE = re.compile(
    r"(?:triggers?(?: \d)?: )?(?:(?:when|whenever|if) [^,]*, )?"
    r"(?:(?:earn|gain|spend|pay) \S+ ?(?:plot points?|pps?)\b|add (?:\S+ ){1,3}to (?:the )?trouble"
    r"|give your (?:opponent|opposition)|exacerbate )",
    re.IGNORECASE,
)
_PRICES = (Word.SPEND, Word.ADD, Word.GIVE, Word.EXACERBATE, Word.EARN)


def is_trigger(note: str) -> bool:
    """Whether a note begins as a trigger does: with the die that unlocks it, or with a cost or a gain."""
    return bool(_UNLOCK.match(note) or _OPENS_WITH_A_RULE.match(note))


def is_special_effect(note: str) -> bool:
    """Whether a line under an Ability or Gear says that it is one, or begins by spending a Plot Point."""
    return bool(EFFECT_LABEL.match(note) or re.match(_PHRASES[Word.SPEND], note, re.IGNORECASE))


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


def usables_of(trait: Trait, stresses: tuple[str, ...], meanings: Sequence[Meaning] = ()) -> Iterator[Usable]:
    """Yields a Trait's triggers and Special Effects, named as in "Genius d8" and "Flight: Carry a friend".

    Each has the meaning among `meanings` that was confirmed for its words, or else a proposed one.
    """
    confirmed = {each.words: each.clauses for each in meanings} if trait.notes or trait.effects else {}
    taken: Counter[str] = Counter()
    for note, die in list_triggers(trait):
        name = f"{trait.name} {die}"
        taken[name] += 1
        name += f" ({taken[name]})" if taken[name] > 1 else ""
        yield _give_meaning(Usable(trait, name, note, strip_die(note), die), stresses, confirmed)
    noted = filter(is_special_effect, trait.notes) if trait.kind in HOLDS_EFFECTS else ()
    for effect in (*trait.effects, *(EFFECT_LABEL.sub("", note) for note in noted)):
        yield _give_meaning(Usable(trait, f"{trait.name}: {effect}", effect, effect), stresses, confirmed)


def _give_meaning(
    usable: Usable, stresses: tuple[str, ...], confirmed: dict[str, tuple[Clause, ...]]
) -> Usable:
    stored = confirmed.get(usable.words)
    # A meaning that names a kind of Stress which has since been renamed is asked for again.
    if stored is not None and all(kind in stresses for clause in stored for kind in clause.stresses):
        usable, clauses = replace(usable, confirmed=True), stored
    else:
        clauses = _propose(usable.words, stresses, is_effect=usable.unlocks is None)
    spelt_out = (replace(c, stresses=c.stresses or stresses) if c.word in OF_STRESS else c for c in clauses)
    return replace(usable, clauses=tuple(spelt_out))


# Large enough for a full sheet: its lines are read in order, so a smaller cache would miss every time.
@lru_cache(maxsize=4096)
def _propose(text: str, stresses: tuple[str, ...], *, is_effect: bool) -> tuple[Clause, ...]:
    """Proposes the costs and benefits that a text names. A Special Effect's usual price is a Plot Point."""
    text = text.casefold().replace("*", "")
    # A later sentence is usually about an exception.
    text = text.partition(". ")[0]
    found = {word: match for word, phrase in _PHRASES.items() if (match := re.search(rf"\b{phrase}", text))}
    if Word.INCREASE in found and (Word.EARN in found):
        found[Word.INCREASE_OWN] = found.pop(Word.INCREASE)
    clauses = [_make_clause(word, found[word].groupdict(), stresses) for word in Word if word in found]
    if is_effect and not any(word in found for word in _PRICES):
        clauses.insert(0, Clause(Word.SPEND))
    return (*clauses, *_propose_gains(text))


def _make_clause(word: Word, parts: dict[str, str], stresses: tuple[str, ...]) -> Clause:
    named = parts.get("stresses", "")
    kinds = sorted((k for k in stresses if k.casefold() in named), key=lambda k: named.index(k.casefold()))
    return Clause(word, Die(int(parts.get("die", 6))), _COUNTS.get(parts.get("count", ""), 1), tuple(kinds))


def _propose_gains(text: str) -> list[Clause]:
    gains: list[Clause] = []
    for found in islice(_GAIN.finditer(text), 2):
        kind = None if found["kind"].endswith("detail") else Kind(found["kind"])
        gain = Clause(Word.GAIN, Die(int(found["die"])), kind=kind)
        gains = [replace(gains[0], alternative=gain)] if gains and found["how"] == "or" else [*gains, gain]
    return gains
