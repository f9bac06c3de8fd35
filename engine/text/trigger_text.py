"""Reading a trigger from its note. A line is read whole or not at all, so that nothing is guessed."""

import re
from collections.abc import Iterator
from functools import lru_cache

from engine.core import names
from engine.core.dice import Die
from engine.core.traits import Kind, Trait
from engine.smallville.triggers import HOLD_TRIGGERS, Clause, Usable, Word

_DIE = r"d(?P<die>4|6|8|10|12)\b"
_A = r"(?:an? |one |1 ?)?"
_COUNT = r"(?P<count>an?|one|two|three|[1-3])"
_COUNTS = {"two": 2, "2": 2, "three": 3, "3": 3}
_POINTS = rf"{_COUNT} ?(?:plot points?|pps?)\b"
_WHOSE = r"(?:(?:your|their|the|an?|own|(?:opponent|opposition|target)(?:'s|s')?) )*"
_KINDS = r"(?P<stresses>.*?) ?(?:\bstress\b|\bpool\b|(?=[.;]| to | when |$))"
_STRESS = _WHOSE + _KINDS
_OWN_STRESS = rf"(?:(?:your|the|an?|own) )*{_KINDS}"
_GAINED = r"(?P<gained>relationship|extra|location|(?:useful )?detail)\b"

_UNLOCK = re.compile(rf"[(\[]?{_DIE}[)\]]?\s*[:.–—-]?\s*(?=\S)", re.IGNORECASE)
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
    Word.EARN: (r"(?:earn|gain) (?=\S+ ?(?:plot|pps?\b))", _POINTS),
    Word.REVEAL: (r"reveal\b", ""),
    Word.REROLL: (r"re-?roll\b ?", rf"{_COUNT} (?:\S+ ){{0,2}}?di(?:e|ce)\b|(?!.*\bdice\b)"),
    Word.INCREASE: ("increase ", _STRESS),
    Word.DECREASE: ("decrease ", _STRESS),
    Word.RECOVER: ("recover ", _OWN_STRESS),
    Word.GAIN: (r"gain (?=\S* ?\d*d\d)", rf"{_A}2?{_DIE} {_GAINED}"),
}
# Only the user's own dice can be rerolled.
_ANOTHERS_DIE = re.compile(
    r"\b(?:force|make|let|have|allow) (?:\S+ ){1,4}re-?roll"
    r"|re-?roll (?:(?:an?|one|two|three|[1-3]|of|in|from|the|your|die|dice) )*"
    r"(?:opponent|opposition|opposing|trouble|ally|another|their|someone)"
)
_CONDITION = re.compile(r"\b(?:when|whenever|if|after|unless|cannot|not)\b")


def usables_of(trait: Trait, stresses: tuple[str, ...]) -> Iterator[Usable]:
    """A Trait's triggers and Special Effects, each named by the Trait and its die or its words."""
    taken: list[str] = []
    for note in trait.notes if trait.kind in HOLD_TRIGGERS else ():
        if found := _UNLOCK.match(note):
            die, text = Die(int(found["die"])), note[found.end() :]
            name = f"{trait.name} {die}"
            twins = taken.count(name)
            taken.append(name)
            yield Usable(trait, f"{name} ({twins + 1})" if twins else name, note, read(text, stresses), die)
    for effect in trait.effects:
        yield Usable(trait, f"{trait.name}: {effect}", effect, (Clause(Word.SPEND),))


@lru_cache(maxsize=1024)
def read(text: str, stresses: tuple[str, ...]) -> tuple[Clause, ...]:
    """The costs, then the benefits. Nothing, if a word of the table is there and cannot be made out."""
    text = text.casefold().replace("’", "'").replace("*", "")
    # What follows "when" says when it may be used, as in "when you spend a Plot Point on a friend".
    main = text if _CONDITION.match(text) and "," not in text else _without_conditions(text)
    clauses = []
    for word, (opening, rest) in _PHRASES.items():
        story_only = word in (Word.CHOOSE, Word.REVEAL)
        begun = list(re.finditer(rf"\b{opening}", text if story_only else main))
        if not story_only and word is not Word.SPEND and not begun and re.search(rf"\b{opening}", text):
            return ()
        for each in begun[:1] if story_only else begun:
            found = re.compile(rest).match(each.string, each.end())
            clause = found and _clause(word, found.groupdict(), stresses)
            if not clause or (word is Word.REROLL and _ANOTHERS_DIE.search(main)):
                return ()
            clauses.append(clause)
    return tuple(clauses)


def _without_conditions(text: str) -> str:
    return re.sub(_CONDITION.pattern + r"[^,.;]*", "", text)


def _clause(word: Word, parts: dict[str, str | None], stresses: tuple[str, ...]) -> Clause | None:
    kinds = _kinds(parts["stresses"] or "", stresses) if "stresses" in parts else ()
    if "stresses" in parts and not kinds:
        return None
    gained = parts.get("gained") or "detail"
    kind = None if gained.endswith("detail") else Kind(gained)
    return Clause(
        word, Die(int(parts.get("die") or 6)), _COUNTS.get(parts.get("count") or "", 1), kinds, kind
    )


def _kinds(text: str, stresses: tuple[str, ...]) -> tuple[str, ...]:
    """Those that are named, or all if none is. Nothing, if one is not of this campaign."""
    by_key = {names.key(name): name for name in stresses}
    named = [names.key(part) for part in re.split(r",|/|\bor\b|\band\b", text) if part.strip()]
    if not all(key in by_key for key in named):
        return ()
    return tuple(by_key[key] for key in named) or stresses
