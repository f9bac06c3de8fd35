"""What a sheet leaves in doubt. The player is asked, with the likeliest answer first."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from engine.campaign.lead import Lead
from engine.core import limits, names
from engine.core.traits import RESOURCES, Kind, Trait
from engine.text.sentences import characters_named, is_surely_sentence, possible_names
from engine.text.trigger_text import is_special_effect

NOTE = "note"
"""The answer which says that a line with no rating is a note and not a Trait."""

_PLACE = re.compile(
    r"\b(?:road|street|house|home|farm|barn|lab|office|school|hospital|station|bar|cafe|diner|shop|club|"
    r"tower|hall|apartment|room|cave|mansion|library|church|[0-9]+)\b",
    re.IGNORECASE,
)
_LIMIT_OR_EFFECT = re.compile(r"limit|(?:special )?effect|s?fx", re.IGNORECASE)
_GEAR_LIMIT = re.compile(r"limits?: gear\b", re.IGNORECASE)


class Doubt(Enum):
    NAME = auto()
    """Which line is the Lead's name."""
    REPLACES = auto()
    """Whether the sheet is that of a Lead with a name much like it."""
    RATING = auto()
    """Whether a line is a Trait whose rating was forgotten."""
    KIND = auto()
    WHOM = auto()
    """Whom a Relationship is with."""


@dataclass(frozen=True, slots=True)
class Question:
    """A question for the player about one line of an imported sheet.

    `key` identifies it, and stays the same however other questions are answered.
    `trait` is the Trait as read so far.
    `options` are the possible answers, likeliest first. If `asks_name` is set, any other name will do too.
    `answer` is the player's answer, or else the likeliest option, or None if none is likely.
    """

    key: int
    line: int
    trait: Trait
    options: tuple[str, ...]
    answer: str | None
    asks_name: bool = False
    doubt: Doubt = Doubt.KIND


def likeliest_kinds(
    trait: Trait, kinds: Sequence[Kind], sheet: Sequence[Trait], had: Lead | None
) -> list[Kind]:
    """Sorts the kinds that a Trait could be, likeliest first.

    `trait` was parsed as the first of `kinds`. `sheet` holds the Traits read with it, and `had` is the Lead
    that the sheet would replace.
    """
    known = had.find(trait.name) if had else None
    attached = bool(trait.text and names.find(sheet, trait.text))
    has_power = any(map(_LIMIT_OR_EFFECT.match, trait.notes)) and not trait.text
    signs = [
        (Kind.LOCATION, trait.kind in RESOURCES and bool(_PLACE.search(trait.name))),
        (Kind.HERITAGE, any(names.is_same(other.heritage or other.text, trait.name) for other in sheet)),
        (Kind.GEAR, any(map(_GEAR_LIMIT.match, trait.notes))),
        (Kind.ABILITY, attached or has_power or any(map(is_special_effect, trait.notes[:1]))),
    ]
    likely = [kind for kind, shows in signs if shows and kind in kinds]
    return list(dict.fromkeys([*([known.kind] if known and known.kind in kinds else []), *likely, *kinds]))


def whom(key: int, line: int, trait: Trait, characters: Sequence[str], taken: set[str]) -> Question | str:
    """Works out whom a Relationship's statement is about, and returns that name, or a Question if unsure.

    `taken` holds the normalised names that the sheet already uses.
    """
    named = characters_named(trait.text, characters)
    if len(named) == 1 and names.key(named[0]) not in taken and is_surely_sentence(trait.text):
        return named[0]
    whole = [trait.text] if len(trait.text) <= limits.NAME else []
    likely = [*([] if is_surely_sentence(trait.text) else whole), *named, *possible_names(trait.text)]
    free = [name for name in dict.fromkeys([*likely, *characters, *whole]) if names.key(name) not in taken]
    answer = next((name for name in free if name in likely), None)
    return Question(key, line, trait, tuple(free), answer, True, Doubt.WHOM)


def is_like(name: str, other: str) -> bool:
    """Whether one name contains every word of the other, as "Milo Tran" contains "Milo"."""
    one, two = (set(filter(None, map(names.simplify, each.split()))) for each in (name, other))
    return bool(one and two) and (one <= two or two <= one)
