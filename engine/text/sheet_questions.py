"""What a sheet leaves in doubt. The player is asked, with the likeliest answer first."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from engine.campaign.lead import Lead
from engine.core import limits, names
from engine.core.traits import RESOURCES, Kind, Trait
from engine.text.trait_line import WORD, is_surely_sentence
from engine.text.trigger_text import is_special_effect

NOTE = "note"
"""The answer which says that a line with no rating is a note and not a Trait."""

_PLACE = re.compile(
    r"\b(?:road|street|house|home|farm|barn|lab|office|school|hospital|station|bar|cafe|diner|shop|club|"
    r"tower|hall|apartment|room|cave|mansion|library|church|[0-9]+)\b",
    re.IGNORECASE,
)
_LIMIT_OR_EFFECT = re.compile(r"limit|(?:special )?effect|s?fx", re.IGNORECASE)
_NO_NAME = re.compile(
    r"(?i)i|my|me|an?|the|we|he|she|they|it|you|no|nobody|if|when|there|mr|mrs|ms|dr|doctor|old|deputy|sheriff"
)
_CAPITALISED = re.compile(r"[^ ,;:!?\"“”()]+")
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
    `about` is the name, Trait or statement in doubt.
    `options` are the possible answers, likeliest first. For `Doubt.WHOM`, any other name will do too.
    `answer` is the player's answer, or else the likeliest option, or None if none is likely.
    """

    key: int
    doubt: Doubt
    about: str
    options: tuple[str, ...]
    answer: str | None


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
    signs: list[tuple[Kind, object]] = [
        (Kind.LOCATION, trait.kind in RESOURCES and _PLACE.search(trait.name)),
        (Kind.HERITAGE, names.find_name(filter(None, (t.heritage or t.text for t in sheet)), trait.name)),
        (Kind.GEAR, any(map(_GEAR_LIMIT.match, trait.notes))),
        (Kind.ABILITY, attached or has_power or any(map(is_special_effect, trait.notes[:1]))),
    ]
    likely = [kind for kind, shows in signs if shows and kind in kinds]
    return list(dict.fromkeys([*([known.kind] if known and known.kind in kinds else []), *likely, *kinds]))


def whom(key: int, statement: str, characters: Sequence[str], taken: set[str]) -> Question | str:
    """Works out whom a Relationship's statement is about, and returns that name, or a Question if unsure.

    `taken` holds the normalised names that the sheet already uses.
    """
    named = _list_named(statement, characters)
    if len(named) == 1 and names.key(named[0]) not in taken and is_surely_sentence(statement):
        return named[0]
    whole = [statement] if len(statement) <= limits.NAME else []
    likely = [*([] if is_surely_sentence(statement) else whole), *named, *_list_possible_names(statement)]
    free = [name for name in dict.fromkeys([*likely, *characters, *whole]) if names.key(name) not in taken]
    return Question(key, Doubt.WHOM, statement, tuple(free), next((n for n in free if n in likely), None))


def is_like(name: str, other: str) -> bool:
    """Whether one name contains every word of the other, as "Milo Tran" contains "Milo"."""
    one, two = (set(filter(None, map(names.simplify, each.split()))) for each in (name, other))
    return bool(one and two) and (one <= two or two <= one)


def _list_named(text: str, characters: Sequence[str]) -> list[str]:
    """Lists the characters that a statement mentions.

    Those named in full, as in `Milo Tran`, come before those named by one capitalised word, as in `Milo`.
    """
    words = WORD.findall(text)
    spaced = f" {' '.join(map(names.simplify, words))} "
    capitalised = {names.simplify(word) for word in words if not (word.islower() or _NO_NAME.fullmatch(word))}
    parts = {name: [names.simplify(word) for word in WORD.findall(name)] for name in characters}
    by_a_word = [name for name in characters if capitalised.intersection(parts[name])]
    whole = (name for name in characters if name in by_a_word or len(parts[name]) > 1)
    in_full = [name for name in whole if f" {' '.join(parts[name])} " in spaced]
    explained = {word for name in in_full for word in parts[name]}
    return in_full + [name for name in by_a_word if capitalised.intersection(parts[name]) - explained]


def _list_possible_names(text: str) -> list[str]:
    """Lists the runs of capitalised words in a statement, as possible names.

    One that opens the statement comes last, since it would have a capital anyway.
    """
    runs: list[list[str]] = [[]]
    for word in _CAPITALISED.findall(text):
        if word[0].isupper() and not re.match(r"I\b", word):
            runs[-1].append(re.sub(r"['’]s$", "", word))
        else:
            runs.append([])
    found = (" ".join(run).rstrip(".") for run in (*runs[1:], runs[0]))
    return [name for name in found if 0 < len(name) <= limits.NAME and not _NO_NAME.fullmatch(name)]
