"""Where the ratings are on a line of a sheet, and so where one Trait ends and the next begins."""

import re
from collections.abc import Iterator

from engine.core import limits
from engine.core.refusal import Refusal
from engine.core.traits import DRIVES, Kind
from engine.text.markup import shown

SEPARATORS = " :-–—=|,;"
DIE = re.compile(r"(?<![\w'’])(?:[0-9]{1,4})?d ?[0-9]{1,9}+(?!\w|\.[0-9])", re.IGNORECASE)
_SHUTDOWN = re.compile(r"\bshut[ -]?down(?= ?(?:$|[-–—:|,;()\[\]\"“]))", re.IGNORECASE)
_NUMBER = re.compile(r"(?<![\w#@])(?<![0-9]\.)(?:(?<![^ ])[-−+])?[0-9]++(?:[.,/][0-9]++)?+(?!\w)")
_ENDS = re.compile(r"[. ]?$| ?[:–—=|,;•·()\[\]\"“«]| -|- |\. | / ")
_ANOTHER = re.compile(r"[ :(\[–—|=-]{1,3}[0-9]{1,9}(?:$|[:)\]]| [-–—(\[|])")
_ARTICLE = re.compile(r"\b(?:an?|your|the|another) $")
_SIZE = re.compile(r"2?d(?:4|6|8|10|12)", re.IGNORECASE)
_BREAK = re.compile(r"[(\[]|[)\]]|[,;|•·]| / ")
_AND = re.compile(r"^ ?(?:and|&|\+) ")


def stands_out(rating: re.Match[str]) -> bool:
    """Whether a rating ends its phrase, as in `Genius d8: …` and unlike `roll d8 twice`."""
    return bool(_ENDS.match(rating.string, rating.end()))


def dice_in(text: str) -> Iterator[re.Match[str]]:
    """Yields the dice in a text that could be ratings, skipping those in `add a d6` and `R2-D2`."""
    for die in DIE.finditer(text):
        at = die.start()
        in_word = text[at - 1 : at] == "-" and text[at - 2 : at - 1].isalnum() and not _SIZE.fullmatch(die[0])
        if not in_word and not _ARTICLE.search(text, max(0, at - 9), at):
            yield die


def number_in(text: str) -> re.Match[str] | None:
    """Finds the number that rates a name: the 3 of `Agent 47 3`, and of `3 Plasma Rifle`."""
    numbers = list(_NUMBER.finditer(text))
    after_name = (n for n in numbers if n.start() and stands_out(n) and not _ANOTHER.match(text, n.end()))
    return next(after_name, numbers[0] if numbers else None)


def rating_in(text: str, kind: Kind | None, *, numbers: bool = True) -> re.Match[str] | None:
    """Finds the rating on a line that holds a Trait of this kind.

    If `numbers` is set, a bare 8 may stand for d8. In Signature a rating is always a number.
    """
    die = next(dice_in(text), None)
    if kind in DRIVES and (word := _SHUTDOWN.search(text)) and (not die or word.start() < die.start()):
        return word
    if kind is None or (kind is not Kind.SIGNATURE and (die or not numbers)):
        return die
    number = number_in(text)
    if kind is not Kind.SIGNATURE:
        rates = number and stands_out(number) and number[0].isdigit()
        return number if number and rates and text.count(" ", 0, number.start()) < 5 else None
    return number if number and (not die or number.start() < die.start()) else die


def pieces(text: str, kind: Kind | None) -> list[str]:
    """Splits a line into one text for each Trait: `Genius d8, Ruiz 2d6 (Law, Gossip)` gives two."""
    found: list[str] = []
    rated = False
    bare = not DIE.search(text)
    for mark, part in split_parts(text):
        rating = rating_in(part, kind, numbers=bare)
        starts = rating is not None and _names_a_trait(rating, kind)
        if found and not (rated and starts):
            found[-1] += mark + part
        else:
            if found and mark == "," and kind is Kind.SIGNATURE:
                _require_no_text(found[-1], part)
            found.append(part)
        rated = rated or rating is not None
        limits.check_count(len(found), limits.TRAITS, "Traits on a sheet")
    cut = [each.strip(" ,;|") for piece in found for each in _split_at_dice(piece)]
    return [_AND.sub("", each) if at else each for at, each in enumerate(cut)]


def _names_a_trait(rating: re.Match[str], kind: Kind | None) -> bool:
    before, after = rating.string[: rating.start()], rating.string[rating.end() :]
    if not before.strip(" (["):
        return kind is not Kind.SIGNATURE and bool(after.strip(" )].")) and rating.re is DIE
    return rating.re is not _SHUTDOWN and (stands_out(rating) or (rating.re is DIE and before.istitle()))


def _require_no_text(before: str, part: str) -> None:
    number = number_in(before)
    if number and re.match(r":| [-–—]", before[number.end() :]):
        remedy = "Give it a line of its own, or put the description in double quotes."
        raise Refusal(f"{shown(part)} could be a Trait or part of a description. {remedy}")


def split_parts(text: str) -> Iterator[tuple[str, str]]:
    """Splits text at commas and other separators outside brackets, and yields (separator, part) pairs."""
    depth, start, mark = 0, 0, ""
    for found in _BREAK.finditer(text):
        if found[0] in "([":
            depth += 1
        elif found[0] in ")]":
            depth = max(0, depth - 1)
        elif not depth:
            yield mark, text[start : found.start()]
            start, mark = found.end(), found[0]
    yield mark, text[start:]


def _split_at_dice(text: str) -> list[str]:
    """Splits Traits that have only spaces between them, as in `Duty d8 Glory d4` or `d8 Duty d4 Glory`."""
    dice = list(dice_in(text))
    if len(dice) < 2 or not all(text[die.end() : die.end() + 1] in ("", " ", ".") for die in dice):
        return [text]
    leading = not text[: dice[0].start()].strip()
    cuts = [die.start() for die in dice[1:]] if leading else [die.end() for die in dice[:-1]]
    cut = [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]
    named = (_AND.sub("", DIE.sub("", each)).split() for each in cut)
    whole = leading or dice[-1].end() == len(text.rstrip(" ."))
    return cut if whole and all(0 < len(words) < 4 and words[0][0].isalpha() for words in named) else [text]
