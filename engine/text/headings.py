"""The words that head a section of a sheet or label one of its fields."""

import re
from dataclasses import dataclass
from enum import StrEnum

from engine.core.traits import DRIVES, RESOURCES, Kind
from engine.text.typos import Spellings


class Field(StrEnum):
    NAME = "Name"
    TYPE = "Type"
    DEPTH = "Depth"
    SIDE = "Side"
    STRESS = "Stress"
    GROWTH = "Growth"
    PLOT = "Plot Points"
    WILD = "Wild Points"
    HEART = "Heart Points"


@dataclass(frozen=True, slots=True)
class Group:
    """A sheet heading, such as Assets, that covers several kinds of Trait and so does not settle the kind."""

    kinds: tuple[Kind, ...]

    @property
    def open_kinds(self) -> tuple[Kind, ...]:
        """The kinds of Trait to offer for a line under this heading, with Relationship last.

        A Value or a Trait with a number is never offered.
        """
        kinds = [kind for kind in dict.fromkeys(self.kinds) if kind not in (Kind.VALUE, Kind.SIGNATURE)]
        return tuple(sorted(kinds, key=lambda kind: kind is Kind.RELATIONSHIP)) or ANY_KIND.open_kinds


Label = Kind | Field | Group
ANY_KIND = Group(tuple(Kind))
ASSETS = Group((Kind.DISTINCTION, Kind.HERITAGE, Kind.ABILITY, Kind.GEAR))
POINTS = (Field.PLOT, Field.WILD, Field.HEART)

_WORDS: dict[Label, str] = {
    Kind.VALUE: "value, val",
    Kind.RELATIONSHIP: "relationship, relation, rel",
    Kind.DISTINCTION: "distinction, dist",
    Kind.HERITAGE: "heritage, herit",
    Kind.ABILITY: "ability, abilities, abil, powers, superpower",
    Kind.GEAR: "gear, equipment",
    Kind.EXTRA: "extra",
    Kind.LOCATION: "location, loc",
    Kind.SIGNATURE: "signature, signature trait, sig, sig trait",
    Group(DRIVES): "drives",
    ASSETS: "asset",
    Group(RESOURCES): "resource",
    ANY_KIND: "traits, points",
    Field.NAME: "name, character, character name, lead, lead name",
    Field.TYPE: "type",
    Field.SIDE: "side",
    Field.STRESS: "stress, stresses, stress track",
    Field.GROWTH: "growth, growth pool, growth dice",
    Field.PLOT: "plot point, plot pt, plot, pp",
    Field.WILD: "wild point, wild pt, wild, wp",
    Field.HEART: "heart point, heart pt, heart, hp",
}
_LABELS = {
    word.replace(" ", "") + plural: label
    for label, words in _WORDS.items()
    for word in words.split(", ")
    for plural in ("", "s")
}
_SPELLINGS = Spellings(
    word.replace(" ", "").lower() for word in (*(kind.section for kind in Kind), *Field) if len(word) > 5
)
_NOT_LETTERS = re.compile(r"[^\w\udc00-\udcff]|_")
_AND = re.compile(r" and |[&/+]", re.IGNORECASE)
_LONGEST = 40


def label_of(text: str) -> Label | None:
    if len(text) > _LONGEST:
        return None
    if label := _LABELS.get(_keep_letters(text)):
        return label
    parts = [_LABELS.get(_keep_letters(part)) for part in _AND.split(text)]
    if not all(parts):
        return None
    return Group(tuple(part for part in parts if isinstance(part, Kind)) or ANY_KIND.kinds)


def misspelt(text: str) -> str | None:
    """Finds the heading that the text is one typo away from, if any."""
    word = None if any(map(str.isdigit, text)) else _SPELLINGS.meant(_keep_letters(text))
    label = _LABELS.get(word or "")
    return label.section if isinstance(label, Kind) else label.value if isinstance(label, Field) else None


def _keep_letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).casefold()
