"""Counting the Successes of a Signature action."""

from dataclasses import dataclass
from enum import StrEnum

from engine.core.refusal import Refusal
from engine.core.traits import Kind, Mark, Trait
from engine.signature.luck import Luck
from engine.signature.points import HeartPoints, Side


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
    ours: Strength
    theirs: Strength | None = None
    modifier: int = 0
    bonus: int = 0
    luck: Luck | None = None

    @property
    def successes(self) -> int:
        luck = self.luck.successes if self.luck else 0
        return max(0, self.ours.successes + self.modifier + self.bonus + luck)

    @property
    def net(self) -> int | None:
        return self.successes - self.theirs.successes if self.theirs else None


def get_villain_bonus(trait: Trait, side: Side, heart_points: HeartPoints) -> int:
    return int(trait.mark is Mark.SIGNATURE and side is Side.VILLAIN and heart_points is not HeartPoints.OFF)


def compute_strength(trait: Trait, side: Side, heart_points: HeartPoints) -> Strength:
    if trait.kind is not Kind.SIGNATURE:
        raise Refusal(
            f"{trait.name} is rated in dice. Name a Signature Trait or type a number, or use /roll for dice."
        )
    return Strength(trait.rating, trait.name, get_villain_bonus(trait, side, heart_points))
