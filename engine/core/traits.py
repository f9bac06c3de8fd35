"""Traits, which both games keep on one sheet."""

import re
import zlib
from dataclasses import dataclass, field
from enum import StrEnum

from engine.core import limits, names
from engine.core.dice import SHUTDOWN, SIZES, Die, get_die
from engine.core.refusal import Refusal


class Kind(StrEnum):
    """The kinds of Trait, in the order of a sheet's sections."""

    VALUE = "value"
    RELATIONSHIP = "relationship"
    DISTINCTION = "distinction"
    HERITAGE = "heritage"
    ABILITY = "ability"
    GEAR = "gear"
    EXTRA = "extra"
    LOCATION = "location"
    SIGNATURE = "signature"

    @property
    def label(self) -> str:
        return "Trait" if self is Kind.SIGNATURE else self.value.capitalize()

    @property
    def section(self) -> str:
        irregular = {Kind.ABILITY: "Abilities", Kind.GEAR: "Gear", Kind.SIGNATURE: "Signature"}
        return irregular.get(self, f"{self.label}s")


class Mark(StrEnum):
    NONE = "none"
    SIGNATURE = "signature"
    GOOD_LUCK = "good luck"
    BAD_LUCK = "bad luck"
    INTERESTING_LUCK = "interesting luck"
    COMPLICATION = "complication"


DRIVES = (Kind.VALUE, Kind.RELATIONSHIP)
RESOURCES = (Kind.EXTRA, Kind.LOCATION)
HOLDS_EFFECTS = (Kind.ABILITY, Kind.GEAR)
LUCK = (Mark.GOOD_LUCK, Mark.BAD_LUCK, Mark.INTERESTING_LUCK)
SOLE_MARKS = ((Mark.SIGNATURE,), LUCK)
"""Groups of marks that exclude each other: a sheet has at most one Trait marked from each group."""

DEPTH = "Depth"
RESOURCE_USES = 2
MOST_STEPS_DOWN = 9
PROBLEMS, OPPORTUNITIES = "Problems: ", "Opportunities: "
_LABEL = re.compile(f"^({PROBLEMS}|{OPPORTUNITIES})")
_RATING = re.compile(r"(?:([0-9]{1,4})?(d))?([0-9]{1,9})")


@dataclass(frozen=True, slots=True)
class Trait:
    """One rated entry on a sheet.

    `rating` is the sides of its die, or 0 if it is Shutdown, or in Signature its number.
    `text` is a Drive's statement, a Resource's specialties, or a description.
    `down` counts the steps that a challenged Drive has lost.
    `uses` counts a Resource's uses in this episode.
    `advanced` is set if it advanced in this episode, and `out_of_action` if it was shut down in it.
    `id` comes from the name that the Trait first had, and stays through every rename.
    """

    kind: Kind
    name: str
    rating: int
    text: str = ""
    down: int = 0
    heritage: str | None = None
    mark: Mark = Mark.NONE
    effects: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    uses: int = 0
    advanced: bool = False
    out_of_action: bool = False
    id: int = field(default=0, compare=False)

    def __post_init__(self) -> None:
        if not self.id:
            object.__setattr__(self, "id", 1 + zlib.crc32(names.key(self.name).encode(errors="replace")))

    @property
    def is_drive(self) -> bool:
        return self.kind in DRIVES

    @property
    def shutdown(self) -> bool:
        return self.is_drive and self.rating == SHUTDOWN

    @property
    def can_roll(self) -> bool:
        spent = self.uses >= RESOURCE_USES
        return not (self.kind is Kind.SIGNATURE or self.shutdown or self.out_of_action or spent)

    def require_in_action(self) -> None:
        if self.out_of_action:
            raise Refusal(f"{self.name} is shut down until next episode. /shutdown can restore it sooner.")

    @property
    def die(self) -> Die:
        if self.kind is Kind.SIGNATURE:
            raise Refusal(f"{self.name} is rated in Successes and not dice. Use /action.")
        if self.shutdown:
            raise Refusal(f"{self.name} is Shutdown. Use /drive rewrite in the Tag Scene to bring it back.")
        return Die(self.rating)

    @property
    def rated(self) -> str:
        return spell_rating(self.kind, self.rating)


def spell_rating(kind: Kind, rating: int) -> str:
    if kind is Kind.SIGNATURE:
        return str(rating)
    if rating == SHUTDOWN:
        return "shutdown"
    return f"2d{rating}" if kind in RESOURCES else f"d{rating}"


def read_rating(kind: Kind, typed: str) -> int:
    """Parses a typed rating: `d8`, `8`, `2d8` for a Resource, `3` in Signature."""
    match = _RATING.fullmatch(names.key(typed))
    quoted = f"“{names.shorten(typed)}”"
    if kind is Kind.SIGNATURE:
        if not match or match[2]:
            raise Refusal(f"This Trait is rated with a whole number, such as 3, not {quoted}.")
        return limits.check_range(int(match[3]), 0, limits.NUMBER, "A Trait's rating")
    if not match:
        raise Refusal(f"{quoted} is not a die. The dice are {SIZES}.")
    die = get_die(int(match[3]))
    if int(match[1] or 1) not in ((1, 2) if kind in RESOURCES else (1,)):
        raise Refusal(f"Rate this {kind.label} as {spell_rating(kind, die.value)}, not {quoted}.")
    return die.value


def clean_note(text: str) -> str:
    """Tidies a note and checks its length, not counting a leading "Problems:" or "Opportunities:"."""
    note = names.tidy(text)
    limits.check_count(len(_LABEL.sub("", note)), limits.TEXT, "characters in a statement or note")
    return note


def check_trait(trait: Trait) -> None:
    """Refuses a Trait that no sheet can hold."""
    name = trait.name
    texts = (trait.text, *trait.effects, *trait.notes)
    clean = (*map(names.clean_text, (trait.text, *trait.effects)), *map(clean_note, trait.notes))
    if name != names.clean_name(name) or texts != clean:
        raise Refusal(f"{names.shorten(name)} has stray spaces or line breaks in its text.")
    if not all(texts[1:]):
        raise Refusal(f"{name} has a blank note or Special Effect.")
    if trait.kind is Kind.SIGNATURE:
        limits.check_range(trait.rating, 0, limits.NUMBER, f"The rating of {name}")
    elif not trait.shutdown:
        get_die(trait.rating)
    elif not trait.down:
        raise Refusal(f"{name} is Shutdown, so it must be challenged: at least one step down.")
    if trait.down and not trait.is_drive:
        raise Refusal(f"Only a Value or a Relationship can be challenged, and {name} is neither.")
    limits.check_range(trait.down, 0, MOST_STEPS_DOWN, f"The steps that {name} has lost")
    limits.check_range(trait.uses, 0, RESOURCE_USES if trait.kind in RESOURCES else 0, f"The uses of {name}")
    if trait.heritage is not None and trait.kind is not Kind.ABILITY:
        raise Refusal(f"Only an Ability attaches to a Heritage, and {name} is not one.")
    if trait.effects and trait.kind not in HOLDS_EFFECTS:
        raise Refusal(f"Only an Ability or Gear holds Special Effects, and {name} is neither.")
    if trait.mark is Mark.COMPLICATION and trait.kind is Kind.VALUE:
        raise Refusal(f"{name} is a Value, and a Value cannot be a Complication.")
    if trait.mark not in (Mark.NONE, Mark.COMPLICATION) and trait.kind is not Kind.SIGNATURE:
        raise Refusal(f"Only a Trait with a number can be marked {trait.mark}, and {name} has a die.")
