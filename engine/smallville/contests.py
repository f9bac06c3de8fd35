"""Two sides take turns, each having to beat the last result."""

from dataclasses import dataclass, replace

from engine.core.dice import Dice, Die
from engine.smallville.pools import Pick
from engine.smallville.results import beats
from engine.smallville.stress import Adjustment


@dataclass(frozen=True, slots=True)
class Contestant:
    """One side. With no `lead` it is the GM's: Trouble, or a Test's number.

    `total` is None until it has rolled, and `roll` is the id of that roll. `picks` is its last pool, less
    Resources, and `reroll` the dice that would size the Stress if it wins. `challenged` keeps each Drive
    challenged in this Contest at the size that it goes on rolling. `given` are dice for its next roll.
    `spent` Plot Points pass to the other side at the end. `adjustments` bear on the Stress that it takes.
    """

    lead: int | None
    total: int | None = None
    roll: int = 0
    picks: tuple[Pick, ...] = ()
    reroll: Dice = ()
    challenged: tuple[Pick, ...] = ()
    given: tuple[Die, ...] = ()
    spent: int = 0
    adjustments: tuple[Adjustment, ...] = ()
    goes_on: bool = False


@dataclass(frozen=True, slots=True)
class Contest:
    """`last` rolled most recently. `turn` is that roll's id, so an old button cannot answer a new turn.

    A `test` has one answer only. `halted_by` is a Lead who interfered. `stress` is the kind that the
    winner has named, while the loser is asked whether to Decrease it.
    """

    id: int
    turn: int
    last: Contestant
    other: Contestant
    stakes: str = ""
    test: bool = False
    halted_by: int | None = None
    stress: str = ""

    @property
    def decided(self) -> bool:
        """The last roll fell short, and its Stress has yet to be rolled."""
        return self.other.total is not None and not beats(self.last.total or 0, self.other.total)

    @property
    def under_way(self) -> bool:
        """It waits for an answer."""
        return not self.decided and self.halted_by is None

    @property
    def sides(self) -> tuple[Contestant, Contestant]:
        return self.last, self.other

    @property
    def leads(self) -> tuple[int, ...]:
        return tuple(side.lead for side in self.sides if side.lead is not None)

    @property
    def spent(self) -> int:
        return sum(side.spent for side in self.sides)

    @property
    def awaited(self) -> list[Contestant]:
        """The sides whose move it is."""
        if self.halted_by is not None:
            return [side for side in self.sides if not side.goes_on]
        return [self.last if self.stress else self.other]

    def side_of(self, lead: int | None) -> Contestant:
        return self.last if self.last.lead == lead else self.other

    def facing(self, lead: int | None) -> Contestant:
        return self.other if self.last.lead == lead else self.last

    def having(self, side: Contestant) -> "Contest":
        """With this side in the place of the one of the same Lead."""
        return replace(self, last=side) if self.last.lead == side.lead else replace(self, other=side)
