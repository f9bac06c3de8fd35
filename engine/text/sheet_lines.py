"""Classifying one line of a sheet. The writer uses it too, to quote any text that would be misread."""

import re
from dataclasses import dataclass

from engine.core import names
from engine.core.dice import SIZES
from engine.core.refusal import Refusal
from engine.core.traits import DRIVES, Kind, Trait, clean_note
from engine.text.markup import Line, shown, value
from engine.text.ratings import DIE, pieces, rating_in, stands_out
from engine.text.sheet_labels import NOTHING, Heading, headings_in, require_spelling
from engine.text.trait_line import is_sentence, labelled_sentence, rated_sentence, read_trait, stated_kind

_DETAIL = re.compile(
    r"(?:(?P<effect>(?:special ?)?effect(?P<several>s)?|s?fx)|(?P<text>statement|special(?:i?ty|i?ties))"
    r"|limits?|triggers?|notes?|problems?|opportunit(?:y|ies)|description)"
    r"(?: [0-9])?(?: ?[:–—=]| -|$) ?(?P<rest>.*)",
    re.IGNORECASE,
)
_RULE_VERB = re.compile(r"\b(?:earn|spend|add|give|gain|reroll|roll|step|take|use|pay|when)\b", re.IGNORECASE)
_RULE_NOUN = re.compile(
    r"\b(?:plot points?|pp|trouble|pool|stress|die|dice|roll|you|your|to)\b", re.IGNORECASE
)
_MISTYPED = re.compile(
    r"(?:\b(?:[0-9]{1,2}d|dd[0-9]{1,2}|d[-.?][0-9]{0,2}|d[0-9][0-9]?[a-z]|d[lio][0-9]|[sfec](?:4|6|8|10|12)|(?-i:d))"
    r"|\Bd(?:4|6|8|10|12))(?=$|[:)]| [-–—(])|^(?:4|6|8|10|12)(?= )|\bd[0-9]+[.,][0-9]",
    re.IGNORECASE,
)
_LISTED = re.compile(r"\)?[,;](?! [JS]r\b)(?![^(),]*+(?:,[^(),]*+){0,20}+\))")
_NAME_APART = re.compile(
    r"""^["“]|[^0-9)](?:: | [-–—|] |—| ["“])(?![(\[]?d ?[0-9])|^d[0-9]++ (?:[^ (]++ ){1,4}\(""", re.IGNORECASE
)
"""Matches a Relationship whose name is in quotes, or is set off from its statement by punctuation."""
_COLUMNS = re.compile(r"\|.*\b(?:die|dice|rating)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Place:
    """Where in a sheet a line is. `kind` is the kind of Trait that its section holds, if known.

    `nested` is set if it is indented or bulleted under a Trait. `among_traits` is set once past the top of
    the sheet, where any prose is allowed.
    """

    kind: Kind | None
    stresses: tuple[str, ...]
    nested: bool = False
    among_traits: bool = False


@dataclass(frozen=True, slots=True)
class Note:
    """A line that is kept as a note. `labelled` is set if it begins with a label such as `Limit:`."""

    text: str
    labelled: bool = False


@dataclass(frozen=True, slots=True)
class Effects:
    """A line that names Special Effects. If `names` is empty, it heads a list of them on the lines below."""

    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Statement:
    """A Trait's text, on a line of its own."""

    text: str


@dataclass(frozen=True, slots=True)
class Unsorted:
    """A name and a die, with no heading to say what kind of Trait they make."""

    text: str


Item = Heading | Trait | Unsorted | Effects | Statement | Note


def read_line(line: Line, place: Place) -> list[Item]:
    text = line.text
    if not text or NOTHING.fullmatch(text):
        return []
    if not place.nested and (drive := labelled_sentence(text)):
        return [drive]
    if headings := headings_in(text, place.kind, place.stresses, nested=place.nested and not line.heading):
        return list(headings)
    if is_table_head(text):
        return []
    if detail := read_detail(text):
        return [detail]
    if not place.nested:
        require_spelling(text)
    return read_traits(text, place) or [_read_note(text, place)]


def read_traits(text: str, place: Place) -> list[Item]:
    rating = rating_in(text, place.kind, numbers=not place.nested)
    if not rating or _is_prose(rating, place):
        return []
    if place.nested and place.kind in (Kind.HERITAGE, Kind.SIGNATURE):
        remedy = "List it like the others, or put it in double quotes to keep it as a note."
        raise Refusal(f"{shown(text)} looks like a Trait, but is set under another. {remedy}")
    return [read_rated(piece, place.kind) for piece in pieces(text, place.kind)]


def read_list(text: str, place: Place) -> list[Item]:
    """Parses the Traits that follow a heading on its own line, as in `Values: Duty d8, Love d10`."""
    for piece in pieces(text, place.kind):
        rating = rating_in(piece, place.kind)
        if rating and (_LISTED.search(piece, 0, rating.start()) or _LISTED.match(piece, rating.end())):
            remedy = "Rate each one, or put a name with a comma in double quotes."
            raise Refusal(f"One of the Traits in {shown(piece)} has no rating. {remedy}")
    return read_traits(text, place) or [Note(value(text))]


def read_rated(text: str, kind: Kind | None) -> Trait | Unsorted:
    kind = kind or stated_kind(text)
    if kind is None:
        return Unsorted(text)
    rating = rating_in(text, kind)
    if not rating:
        raise Refusal(f"{shown(text)} has no rating. Put one after the name, as in Genius d8.")
    if kind is Kind.RELATIONSHIP and not _NAME_APART.search(text):
        sentence = rated_sentence(text, kind)
        if sentence and is_sentence(sentence.text):
            return sentence
    return read_trait(rating, kind)


def _is_prose(rating: re.Match[str], place: Place) -> bool:
    """Whether a die or number on a line is only mentioned, as in a trigger, and is not a Trait's rating."""
    before, after = rating.string[: rating.start()].strip("([ "), rating.string[rating.end() :]
    if place.kind in DRIVES and not place.nested:
        return False
    if not before:
        return place.nested or _is_trigger(after)
    if _RULE_VERB.match(before) and len(before.split()) > 3 and _RULE_NOUN.search(before):
        return True
    if stands_out(rating):
        return rating.re is not DIE and len(before.split()) > 5 and not before.istitle()
    if place.nested or not (place.kind or place.among_traits):
        return True
    if rating.re is not DIE and before.istitle():
        remedy = "Put a colon after it if it is, or the line in double quotes if it is a note."
        raise Refusal(f"In {shown(rating.string)}, {rating[0]} may be a rating. {remedy}")
    is_mid_sentence = len(before.split()) > 3 and before[-1].islower()
    return rating.re is not DIE or _is_rule(rating.string) or is_mid_sentence


def _is_rule(text: str) -> bool:
    return bool(_RULE_VERB.match(text) and _RULE_NOUN.search(text)) and len(text.split()) > 3


def _is_trigger(after: str) -> bool:
    """Whether the text after a leading die is a trigger, as in `d8: Add a d6 to Trouble`, and not a name."""
    words = after.lstrip(")]:-–— ")
    name = re.split(r"[:(,;]| [-–—] ", words, maxsplit=1)[0]
    sentence = (len(name.split()) > 3 and not name.istitle()) or name.endswith((".", "…"))
    set_off = after.lstrip(")] ").startswith((":", "-", "–", "—"))
    return _is_rule(words) or (set_off and (sentence or bool(_RULE_VERB.match(words))))


def is_table_head(text: str) -> bool:
    return len(text) < 80 and bool(_COLUMNS.search(text)) and not any(map(str.isdigit, text))


def read_detail(text: str) -> Effects | Statement | Note | None:
    """Reads a line that begins with a label such as `Limit:`, `Effect:` or `Statement:`."""
    if not (found := _DETAIL.fullmatch(text)):
        return None
    rest = found["rest"]
    if found["effect"]:
        each = [] if NOTHING.fullmatch(rest) else rest.split(";") if found["several"] else [rest]
        return Effects(tuple(filter(None, (names.clean_text(value(effect)) for effect in each))))
    if found["text"] and value(rest):
        return Statement(names.clean_text(value(rest)))
    return Note(clean_note(value(found.string)), labelled=True)


def _read_note(text: str, place: Place) -> Note:
    slip = None if place.nested or place.kind is None else _MISTYPED.search(text)
    if slip and text.count(" ", 0, slip.start()) < 4 and not _RULE_VERB.search(text, 0, slip.start()):
        remedy = f"The dice are {SIZES}. If it is a note, put it in double quotes."
        raise Refusal(f"{shown(text)} looks like a Trait with a mistyped rating. {remedy}")
    return Note(clean_note(value(text)))
