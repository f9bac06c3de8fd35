"""Counting an action's Successes, with Luck, and what an action against another character holds."""

from dataclasses import dataclass, field
from enum import StrEnum

from engine.core import limits
from engine.core.dice import Face, Roller
from engine.core.refusal import Refusal
from engine.core.rooms import TABLE, Venue
from engine.core.traits import Kind, Mark, Trait
from engine.signature.points import HeartPoints, Purse, Side

DIFFICULTIES = ("pure luck", "more luck than skill", "more skill than luck", "pure skill")
HEADS = 1


class Method(StrEnum):
    COIN = "coin"
    DIE = "die"


@dataclass(frozen=True, slots=True)
class Luck:
    """The result of trying Luck. `flip` is the coin or die that decided Interesting Luck."""

    trait: Trait
    difficulty: int
    good: bool
    flip: Face | None = None

    @property
    def size(self) -> int:
        return max(0, self.trait.rating - self.difficulty)

    @property
    def successes(self) -> int:
        return self.size if self.good else -self.size


def resolve_luck(trait: Trait, difficulty: int, method: Method, roll: Roller) -> Luck:
    limits.check_range(difficulty, 0, len(DIFFICULTIES) - 1, "Luck's Difficulty")
    if trait.mark is not Mark.INTERESTING_LUCK:
        return Luck(trait, difficulty, good=trait.mark is Mark.GOOD_LUCK)
    sides = 2 if method is Method.COIN else 6
    flip = Face(sides, roll(sides), trait.name)
    good = flip.value == HEADS if method is Method.COIN else flip.value % 2 == 0
    return Luck(trait, difficulty, good, flip)


class Tech(StrEnum):
    """Whose technology is the more advanced."""

    OURS = "ours"
    THEIRS = "theirs"


@dataclass(frozen=True, slots=True)
class Strength:
    """One side's Successes in an action. `name` is the Trait's, or is empty for a typed number.

    `villain` is the villain's bonus, 1 or 0. `doubled` is set for the side with better technology.
    """

    rating: int
    name: str = ""
    villain: int = 0
    doubled: bool = False

    @property
    def successes(self) -> int:
        return (self.rating + self.villain) * (2 if self.doubled else 1)


@dataclass(frozen=True, slots=True)
class Action:
    """The sums of an action. `bonus` is that of the side that acts, and `their_bonus` the defender's."""

    ours: Strength
    theirs: Strength | None = None
    modifier: int = 0
    bonus: int = 0
    luck: Luck | None = None
    their_bonus: int = 0

    @property
    def successes(self) -> int:
        luck = self.luck.successes if self.luck else 0
        return max(0, self.ours.successes + self.modifier + self.bonus + luck)

    @property
    def opposition(self) -> int:
        return self.theirs.successes + self.their_bonus if self.theirs else 0

    @property
    def net(self) -> int | None:
        return self.successes - self.opposition if self.theirs else None


@dataclass(frozen=True, slots=True)
class Clash:
    """An action against another character. It waits for them until `action.theirs` is known.

    `lead` is the id of the character who acts, or None if Successes were typed with no sheet.
    `defended` is set once the defender has had their say, and `paid` holds the points that they spent on it.
    `wound` is the Trait that the loser was given.
    """

    id: int
    lead: int | None
    defender: int
    action: Action
    tech: Tech | None = None
    defended: bool = False
    paid: Purse = field(default_factory=Purse)
    wound: Trait | None = None
    called_off: bool = False
    venue: Venue = TABLE

    @property
    def leads(self) -> tuple[int, ...]:
        return (self.defender,) if self.lead is None else (self.lead, self.defender)

    @property
    def waits(self) -> bool:
        return self.action.theirs is None and not self.called_off

    @property
    def margin(self) -> int:
        return abs(self.action.net or 0)

    @property
    def winner(self) -> int | None:
        net = self.action.net
        return None if not net else self.lead if net > 0 else self.defender

    @property
    def loser(self) -> int | None:
        net = self.action.net
        return None if not net else self.defender if net > 0 else self.lead


def get_villain_bonus(trait: Trait, side: Side, heart_points: HeartPoints) -> int:
    return int(trait.mark is Mark.SIGNATURE and side is Side.VILLAIN and heart_points is not HeartPoints.OFF)


def compute_strength(trait: Trait, side: Side, heart_points: HeartPoints) -> Strength:
    if trait.kind is not Kind.SIGNATURE:
        raise Refusal(f"{trait.name} is a Smallville Trait. Pick a Signature one, or just type a number.")
    return Strength(trait.rating, trait.name, get_villain_bonus(trait, side, heart_points))
