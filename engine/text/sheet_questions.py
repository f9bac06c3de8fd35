"""What a sheet leaves open: a Trait's kind, or whom a Relationship is with. The player is asked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.campaign.lead import Lead
from engine.core import limits, names
from engine.core.traits import RESOURCES, Kind, Trait
from engine.text.sentences import characters_named, is_surely_sentence, possible_names

_PLACE = re.compile(
    r"\b(?:road|street|house|home|farm|barn|lab|office|school|hospital|station|bar|cafe|diner|shop|club|"
    r"tower|hall|apartment|room|cave|mansion|library|church|[0-9]+)\b",
    re.IGNORECASE,
)
_LIMIT_OR_EFFECT = re.compile(r"limit|(?:special )?effect|s?fx", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Question:
    """`options` are likeliest first. `answer` is the one given, or else the likeliest, if any is likely.

    `key` stays the same while other questions are settled or answered.
    `trait` is as read so far, and a question that `asks_name` takes any name for an answer.
    """

    key: int
    line: int
    trait: Trait
    options: tuple[str, ...]
    answer: str | None
    asks_name: bool = False


def likeliest_kinds(
    trait: Trait, kinds: Sequence[Kind], sheet: Sequence[Trait], had: Lead | None
) -> list[Kind]:
    """`trait` was read as the first of the kinds. `had` is the Lead that the sheet would replace."""
    known = had.find(trait.name) if had else None
    attached = bool(trait.text and names.find(sheet, trait.text))
    has_power = any(map(_LIMIT_OR_EFFECT.match, trait.notes)) and not trait.text
    signs = [
        (Kind.LOCATION, trait.kind in RESOURCES and bool(_PLACE.search(trait.name))),
        (Kind.HERITAGE, any(names.is_same(other.heritage or other.text, trait.name) for other in sheet)),
        (Kind.ABILITY, attached or has_power),
    ]
    likely = [kind for kind, shows in signs if shows and kind in kinds]
    return list(dict.fromkeys([*([known.kind] if known and known.kind in kinds else []), *likely, *kinds]))


def whom(key: int, line: int, trait: Trait, characters: Sequence[str], taken: set[str]) -> Question | str:
    """The character whom a Relationship's statement names, or else the question. `taken` holds keys."""
    named = characters_named(trait.text, characters)
    if len(named) == 1 and names.key(named[0]) not in taken and is_surely_sentence(trait.text):
        return named[0]
    whole = [trait.text] if len(trait.text) <= limits.NAME else []
    likely = [*([] if is_surely_sentence(trait.text) else whole), *named, *possible_names(trait.text)]
    free = [name for name in dict.fromkeys([*likely, *characters, *whole]) if names.key(name) not in taken]
    return Question(
        key, line, trait, tuple(free), next((name for name in free if name in likely), None), True
    )
