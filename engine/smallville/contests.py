"""The state of a Contest, in which two sides take turns to beat the last result."""

from dataclasses import dataclass, replace

from engine.core.dice import Dice, Die
from engine.core.rooms import TABLE, Venue
from engine.smallville.pools import Pick
from engine.smallville.results import beats
from engine.smallville.stress import Adjustment


@dataclass(frozen=True, slots=True)
class Contestant:
    """One side of a Contest. If `lead` is None it is the GM's side: Trouble, or a Test's number.

    `total` is its latest result, or None until it has rolled, and `roll` is that roll's id.
    `picks` is its last pool, without Resources.
    `reroll` are the dice that would set the size of the Stress if it wins.
    `challenged` are the Drives that it challenged in this Contest, at the size that they go on rolling.
    `given` are dice that the opponent's triggers have added to its next roll.
    `spent` counts the Plot Points that it has spent, which pass to the other side at the end.
    `adjustments` are the Increases and Decreases on the Stress that it would take.
    `goes_on` is set once it has agreed to resume a halted Contest.
    `stakes` is what it wants.
    `paid_for` holds the `identity` of each pick that it has paid a Plot Point for.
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
    """An open Contest or, if `test` is set, a Test, which ends after one answering roll.

    `last` is the side that rolled last. `turn` is that roll's id, so an old button cannot answer a new turn.
    `halted_by` is the Lead who halted it by interfering, if any.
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
    venue: Venue = TABLE

    @property
    def decided(self) -> bool:
        """Whether the last roll lost the Contest, so that only the loser's Stress is left to roll."""
        return self.other.total is not None and not beats(self.last.total or 0, self.other.total)

    @property
    def under_way(self) -> bool:
        """Whether the Contest waits for an answering roll, being neither decided nor halted."""
        return not self.decided and self.halted_by is None

    @property
    def costs_to_give_in(self) -> bool:
        """Whether the side that is to answer has rolled already, and so pays a Plot Point to give in."""
        return self.other.total is not None

    @property
    def sides(self) -> tuple[Contestant, Contestant]:
        return self.last, self.other

    @property
    def leads(self) -> tuple[int, ...]:
        return tuple(side.lead for side in self.sides if side.lead is not None)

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
        """Returns the Contest with one side's stakes set. The first side's stakes are also the Contest's."""
        side = self.side_of(lead)
        headline = stakes if self.stakes == side.stakes else self.stakes
        return replace(self.having(replace(side, stakes=stakes)), stakes=headline) if stakes else self

    def having(self, side: Contestant) -> "Contest":
        """Returns the Contest with this side replacing the one of the same Lead."""
        return replace(self, last=side) if self.last.lead == side.lead else replace(self, other=side)
