"""The state of a Contest, in which two sides take turns to beat the last result."""

from dataclasses import dataclass, replace

from engine.core.dice import Dice, Die
from engine.smallville.pools import Pick
from engine.smallville.results import beats
from engine.smallville.stress import Adjustment


@dataclass(frozen=True, slots=True)
class Contestant:
    """One side of a Contest. With no `lead` it is the GM's: Trouble, or a Test's number.

    `total` is None until it has rolled, and `roll` is the id of that roll. `picks` is its last pool, less
    Resources, and `reroll` the dice that would size the Stress if it wins. `challenged` keeps each Drive
    challenged in this Contest at the size that it goes on rolling. `given` are dice for its next roll.
    `spent` Plot Points pass to the other side at the end. `adjustments` bear on the Stress that it takes.
    `stakes` is what this side wants. `paid_for` are the identities of the picks that it has bought.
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
    stakes: str = ""
    paid_for: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Contest:
    """An open Contest, or a `test`, which has one answer only. `last` is the side that rolled last.

    `turn` is that roll's id, so an old button cannot answer a new turn. `halted_by` is a Lead who interfered.
    `stress` is the kind that the winner has named, while the loser is asked whether to Decrease it.
    """

    id: int
    turn: int
    last: Contestant
    other: Contestant
    stakes: str = ""
    test: bool = False
    halted_by: int | None = None
    stress: str = ""
    thread: int | None = None
    """The thread whose scene it is in, or None for the channels' scene."""

    @property
    def decided(self) -> bool:
        """Whether the last roll fell short, so that only the loser's Stress is left to roll."""
        return self.other.total is not None and not beats(self.last.total or 0, self.other.total)

    @property
    def under_way(self) -> bool:
        """Whether the Contest waits for an answering roll, being neither decided nor halted."""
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

    def with_stakes(self, lead: int | None, stakes: str) -> "Contest":
        """Returns the Contest with what one side wants. The first to say so gives the Contest its stakes."""
        side = self.side_of(lead)
        headline = stakes if self.stakes == side.stakes else self.stakes
        return replace(self.having(replace(side, stakes=stakes)), stakes=headline) if stakes else self

    def having(self, side: Contestant) -> "Contest":
        """Returns the Contest with this side replacing the one of the same Lead."""
        return replace(self, last=side) if self.last.lead == side.lead else replace(self, other=side)
