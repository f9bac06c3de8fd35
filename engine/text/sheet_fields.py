"""The values of a sheet's fields: Side, Type, Stress, Growth and points."""

import re

from engine.core import limits, names
from engine.core.dice import Die, get_die, make_pool
from engine.core.refusal import Refusal
from engine.core.traits import Kind
from engine.signature.points import Side
from engine.smallville.stress import Stress
from engine.text.headings import Field
from engine.text.markup import shown, value
from engine.text.ratings import SEPARATORS, pieces, rating_in

NOTHING = re.compile(r"[(\[]?(?:none(?: yet)?|n/a|nil|empty|nothing|[-–—]{1,3})\.?[)\]]?", re.IGNORECASE)
_SIDE = re.compile(r"(hero|villain)[-,(\[]?(?:(not)?heroic)?[)\]]?\.?")
_POINTS = re.compile(
    r"[(\[]?([0-9]{1,3}(?:,[0-9]{3}){1,2}|-?[0-9]{1,9})(?:\.0+)?(?:(?:/|of)[0-9]{1,9})?[)\].]?"
)
_DICE = re.compile(r"(?:([0-9]{1,9})?d)?([0-9]{1,9})")
_BETWEEN_DICE = re.compile(r"(?:[ ,;+|&/()\[\]]|\b(?:and|an?|plus)\b|\.$)+")
_BETWEEN_STRESS = re.compile(r"[,;](?! ?stressed[ -]?out)", re.IGNORECASE)
_OUT = re.compile(r"[(\[]?stressed[ -]?out[)\]]?", re.IGNORECASE)
_NO_STRESS = re.compile(r"(.{1,80}?)(?:[ :]{1,2}(?:none|n/a|0|[-–—])|:)", re.IGNORECASE)


def read_side(text: str) -> tuple[Side, bool]:
    """Parses the Side field into the side, and whether the Lead is heroic."""
    found = _SIDE.fullmatch(names.key(value(text)))
    if not found:
        raise Refusal(f"The Side is hero, villain or hero (not heroic), and not {shown(text)}.")
    return Side(found[1]), not found[2]


def is_feature(text: str) -> bool:
    word = names.key(value(text))
    if word not in ("feature", "lead"):
        raise Refusal(
            f"The Type is lead or feature, not {shown(text)}. To keep a note, put it in double quotes."
        )
    return word == "feature"


def read_points(text: str, field: Field) -> int:
    if NOTHING.fullmatch(text):
        return 0
    found = _POINTS.fullmatch(names.key(value(text)))
    if not found:
        raise Refusal(f"{field} takes a whole number, such as 3, not {shown(text)}.")
    return limits.check_range(int(found[1].replace(",", "")), 0, limits.POINTS, field)


def read_growth(text: str, pool: tuple[Die, ...]) -> tuple[Die, ...]:
    """Parses the dice in a Growth field, and returns `pool` with them added."""
    if NOTHING.fullmatch(text) or text == "0":
        return pool
    for word in filter(None, _BETWEEN_DICE.split(value(text).lower())):
        found = _DICE.fullmatch(word)
        if not found:
            raise Refusal(f"{shown(word)} is not a die. List the Growth Pool's dice, as in Growth: d10 d8.")
        count = int(found[1] or 1)
        limits.check_count(len(pool) + count, limits.DICE, "dice in a pool")
        pool = make_pool((*pool, *[get_die(int(found[2]))] * count))
    return pool


def read_stress(text: str, kinds: tuple[str, ...]) -> list[Stress]:
    if NOTHING.fullmatch(text) or text == "0":
        return []
    parts = (
        part.strip() for piece in pieces(text, Kind.DISTINCTION) for part in _BETWEEN_STRESS.split(piece)
    )
    return [_read_one_stress(part, kinds) for part in parts if part and not is_clear(part, kinds)]


def is_clear(text: str, kinds: tuple[str, ...]) -> bool:
    """Whether the text lists a kind of Stress as absent, as in `Afraid: none`."""
    found = _NO_STRESS.fullmatch(text)
    return found is not None and any(names.is_same(found[1], kind) for kind in kinds)


def _read_one_stress(text: str, kinds: tuple[str, ...]) -> Stress:
    text, out = _OUT.subn("", text)
    rating = rating_in(text, Kind.DISTINCTION)
    die = _DICE.fullmatch(names.key(rating[0])) if rating else None
    if not rating or not die or int(die[1] or 1) != 1:
        raise Refusal(f"{shown(text)} needs one die, as in Stress: {kinds[0]} d8.")
    typed = value((text[: rating.start()] + text[rating.end() :]).strip(SEPARATORS + "()[]."))
    name = next((kind for kind in kinds if names.is_same(kind, typed)), None)
    if name is None:
        raise Refusal(
            f"This campaign has no Stress called “{names.shorten(typed)}”. It has {names.join(kinds)}. "
            "A GM can change them with the stresses setting of /campaign settings."
        )
    stress = Stress(name, get_die(int(die[2])), bool(out))
    if stress.out and stress.die is not Die.D12:
        raise Refusal(f"{name} can only be stressed out at d12. Change the die, or leave those words out.")
    return stress


def read_depth(text: str) -> Die | None:
    """Reads the size of a Minor Feature's Depth dice."""
    if NOTHING.fullmatch(text):
        return None
    found = _DICE.fullmatch(names.key(value(text)).strip("()[]."))
    if not found or int(found[1] or 2) not in (1, 2):
        raise Refusal(f"Depth is two dice of one size, such as 2d6, not {shown(text)}.")
    return get_die(int(found[2]))
