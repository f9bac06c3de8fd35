"""The words that head a section of a sheet or label a field, told apart from Traits with names like them."""

import re
from dataclasses import dataclass
from enum import StrEnum

from engine.core import limits, names
from engine.core.dice import Die, get_die, make_pool
from engine.core.refusal import Refusal
from engine.core.traits import DRIVES, RESOURCES, Kind
from engine.signature.points import Side
from engine.smallville.stress import Stress
from engine.text.markup import shown, value
from engine.text.ratings import DIE, SEPARATORS, pieces, rating_in, stands_out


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
_OFTEN_MISSPELT = {names.key(word): word for word in (*(k.section for k in Kind), *Field) if len(word) > 5}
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
    word = None if any(map(str.isdigit, text)) else names.find_misspelt(_OFTEN_MISSPELT, _keep_letters(text))
    return _OFTEN_MISSPELT.get(word or "")


def _keep_letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).casefold()


NOTHING = re.compile(r"[(\[]?(?:none(?: yet)?|n/a|nil|empty|nothing|[-–—]{1,3})\.?[)\]]?", re.IGNORECASE)
_LABELLED = re.compile(r"([^:：=|–—]{1,40}?)(?: ?[:：=|–—]| -(?: |$)) ?(.*)")
_ASIDE = re.compile(r"([^(]{1,40})\(([^()]*+)\):?")
_BARE_POINTS = re.compile(r"(?P<label>[a-z]{2,5}(?: [a-z]{2,6})?) (?P<rest>\(?[0-9]{1,9}\)?)", re.IGNORECASE)
_POINTS_FIRST = re.compile(r"(?P<rest>[0-9]{1,9}) (?P<label>[a-z]{2,5}(?: [a-z]{2,6})?)", re.IGNORECASE)
_BARE = re.compile(r"(growth(?: pool| dice)?|stress|side|name) (.+)", re.IGNORECASE)
_NEXT_FIELD = re.compile(r"[,;|/•·] ?(?=([a-z ]{2,14})[:=0-9])", re.IGNORECASE)
_DEPTH = re.compile(
    r"depth(?P<mark> ?[:=|–—-])? ?(?P<rest>[(\[]?(?P<count>[0-9]{1,4})?d ?[0-9]{1,9}[)\]]?\.?|none)",
    re.IGNORECASE,
)
_COLUMN = re.compile(r"(?:die|dice|rating)(?: ?\|.*)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Heading:
    """A section's heading or a field's label, found on a line of a sheet.

    `rest` is the text after it on that line. `aside` is set if a remark in brackets follows it.
    """

    label: Label
    rest: str = ""
    aside: bool = False


def headings_in(text: str, kind: Kind | None, stresses: tuple[str, ...], *, nested: bool) -> list[Heading]:
    """Lists the headings and field labels on a line. `Plot Points: 3 | Wild Points: 10` has two."""
    cuts = [cut for cut in _NEXT_FIELD.finditer(text) if isinstance(label_of(cut[1]), Field)]
    spans = zip([0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(text)], strict=True)
    several = [_read_heading(text[start:end].strip(), kind, stresses) for start, end in spans] if cuts else []
    if several and all(each and isinstance(each.label, Field) for each in several):
        return list(filter(None, several))
    heading = (None if nested else find_depth(text, kind)) or _read_heading(text, kind, stresses)
    return [heading] if heading and not (nested and _is_a_remark(heading)) else []


def require_spelling(text: str) -> None:
    """Refuses a misspelt heading, which would leave its Traits in the section above."""
    found = _LABELLED.fullmatch(text)
    label = found[1] if found else text
    if (meant := misspelt(label)) and not (found and _is_a_rating(found[2]) and meant not in list(Field)):
        raise Refusal(f"I do not know the heading {shown(label)}. Did you mean {meant}?")


def find_depth(text: str, kind: Kind | None) -> Heading | None:
    """Reads a line as a Minor Feature's Depth, unless it could be a Trait called Depth.

    `Depth d8` could be a Distinction, and `Depth 2d6` under Extras could be an Extra.
    """
    found = _DEPTH.fullmatch(text)
    if found is None:
        return None
    if found["count"]:
        fits = found["mark"] or kind not in RESOURCES
    else:
        fits = found["mark"] and (kind is None or NOTHING.fullmatch(found["rest"]))
    return Heading(Field.DEPTH, found["rest"]) if fits else None


def _read_heading(text: str, kind: Kind | None, stresses: tuple[str, ...]) -> Heading | None:
    if label := label_of(text):
        return Heading(label)
    if (found := _LABELLED.fullmatch(text)) and (label := label_of(found[1])):
        rest = found[2].lstrip("| ")
        if _COLUMN.fullmatch(rest):
            return None if label is Field.NAME else Heading(label)
        return None if kind and _is_a_trait(label, found[1], rest, kind) else Heading(label, rest)
    if (found := _ASIDE.fullmatch(text)) and (label := label_of(found[1])):
        if NOTHING.fullmatch(found[2]):
            return Heading(label)
        is_count = found[2].isdigit() and kind is not Kind.SIGNATURE
        if not isinstance(label, Field) and (is_count or not _is_a_rating(found[2])):
            return Heading(label, aside=True)
    return _read_bare_points(text, kind) or _read_bare_field(text, kind, stresses)


def _is_a_trait(label: Label, typed: str, rest: str, kind: Kind) -> bool:
    """Whether a line such as `Heritage: d8` or `Heart: d6` rates a Trait of that name, and is no heading."""
    if label is Field.GROWTH:
        return False
    if label in POINTS and not DIE.match(rest):
        return kind is Kind.SIGNATURE and names.key(typed) in ("plot", "wild", "heart") and rest != ""
    return _is_a_rating(rest)


def _is_a_rating(text: str) -> bool:
    found = DIE.match(text) or re.match("[0-9]+", text)
    return found is not None and stands_out(found)


def _is_a_remark(heading: Heading) -> bool:
    """Whether a heading-like line under a Trait is really a note, as `Location: the old barn` is."""
    rest = heading.rest
    if heading.label is Field.SIDE and rest.lower().startswith(("hero", "villain")):
        return False
    return heading.aside or (bool(rest) and not NOTHING.fullmatch(rest) and not any(map(str.isdigit, rest)))


def _read_bare_points(text: str, kind: Kind | None) -> Heading | None:
    found = _BARE_POINTS.fullmatch(text) or _POINTS_FIRST.fullmatch(text)
    label = label_of(found["label"]) if found else None
    if not found or label is None or label not in POINTS:
        return None
    one_word = names.key(found["label"]) in ("plot", "wild", "heart")
    return None if kind and one_word else Heading(label, found["rest"])


def _read_bare_field(text: str, kind: Kind | None, stresses: tuple[str, ...]) -> Heading | None:
    """Reads a field written with no colon, unless it could be a Trait, such as `Stress Ball d4`."""
    found = _BARE.fullmatch(text)
    if not found or not (label := label_of(found[1])):
        return None
    rest = found[2]
    if label is Field.GROWTH:
        dice, others = len(DIE.findall(rest)), DIE.sub("", rest).strip(" ,;+()")
        plain = dice > 1 or " " in found[1] or kind in (None, Kind.SIGNATURE, Kind.EXTRA, Kind.LOCATION)
        fits = plain and dice > 0 and not others
    elif label is Field.STRESS:
        fits = names.key(rest).startswith(tuple(map(names.key, stresses)))
    else:
        fits = kind is None and (label is Field.NAME or rest.lower().startswith(("hero", "villain")))
    return Heading(label, rest) if fits else None


# What follows the label of each field.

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
    found = _SIDE.fullmatch("hero" if NOTHING.fullmatch(text) else names.key(value(text)))
    if not found:
        raise Refusal(f"Side can be hero, villain or hero (not heroic), but not {shown(text)}.")
    return Side(found[1]), not found[2]


def is_feature(text: str) -> bool:
    word = names.key(value(text))
    if word not in ("feature", "lead"):
        raise Refusal(f"Type can be lead or feature, not {shown(text)}. Put a note in double quotes.")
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
    for word in filter(None, _BETWEEN_DICE.split(value(text).lower())):
        found = _DICE.fullmatch(word)
        if not found:
            raise Refusal(f"{shown(word)} is not a die. List the Growth Pool's dice, as in Growth: d10 d8.")
        count = int(found[1] or 1)
        limits.check_count(len(pool) + count, limits.DICE, "dice in a pool")
        pool = make_pool((*pool, *[get_die(int(found[2]))] * count))
    return pool


def read_stress(text: str, kinds: tuple[str, ...]) -> list[Stress]:
    parts = (part.strip() for each in pieces(text, Kind.DISTINCTION) for part in _BETWEEN_STRESS.split(each))
    return [_read_one_stress(part, kinds) for part in parts if part and not is_clear(part, kinds)]


def is_clear(text: str, kinds: tuple[str, ...]) -> bool:
    """Whether the text lists a kind of Stress as absent, as in `Afraid: none`."""
    found = _NO_STRESS.fullmatch(text)
    return bool(found and names.find_name(kinds, found[1]))


def _read_one_stress(text: str, kinds: tuple[str, ...]) -> Stress:
    text, out = _OUT.subn("", text)
    rating = rating_in(text, Kind.DISTINCTION)
    die = _DICE.fullmatch(names.key(rating[0])) if rating else None
    if not rating or not die or int(die[1] or 1) != 1:
        raise Refusal(f"{shown(text)} needs one die, as in Stress: {kinds[0]} d8.")
    typed = value((text[: rating.start()] + text[rating.end() :]).strip(SEPARATORS + "()[]."))
    name = names.find_name(kinds, typed)
    if name is None:
        remedy = f"Use {names.join(kinds, 'or')}, or ask a GM to add it in /campaign settings."
        raise Refusal(f"This campaign has no Stress called “{names.shorten(typed)}”. {remedy}")
    stress = Stress(name, get_die(int(die[2])), bool(out))
    if stress.out and stress.die is not Die.D12:
        raise Refusal(f"{name} can only be Stressed Out at d12. Change the die, or leave those words out.")
    return stress


def read_depth(text: str) -> Die | None:
    """Reads the size of a Minor Feature's Depth dice."""
    if NOTHING.fullmatch(text):
        return None
    found = _DICE.fullmatch(names.key(value(text)).strip("()[]."))
    if not found or int(found[1] or 2) not in (1, 2):
        raise Refusal(f"Depth is two dice of one size, such as 2d6, not {shown(text)}.")
    return get_die(int(found[2]))
