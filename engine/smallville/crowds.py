"""The state of a group Test or a Showdown, in which several characters each roll once, in any order."""

from dataclasses import dataclass, replace

from engine.core.dice import Dice, Die
from engine.core.rooms import TABLE, Venue
from engine.smallville.rolls import Roll


@dataclass(frozen=True, slots=True)
class Entrant:
    """One character in a group Test or Showdown.

    `total` is None until they have rolled, and `roll` is that roll's id.
    `against` is what they had to beat in a Test, which a trigger or a Trouble die can raise for them alone.
    `reroll` are the dice that would set the size of the Stress if they win.
    `given` are dice that others' triggers have added to their roll.
    `dropped_out` is set if they gave in, or were Stressed Out before rolling.
    `stressed` is set once the winner has inflicted Stress on them.
    """

    lead: int
    total: int | None = None
    roll: int = 0
    failed: bool = False
    reroll: Dice = ()
    given: tuple[Die, ...] = ()
    dropped_out: bool = False
    stressed: bool = False
    against: int | None = None


@dataclass(frozen=True, slots=True)
class Crowd:
    """A group Test or a Showdown. `to_beat` is a Test's number to beat, and is None in a Showdown.

    If Trouble rolled that number, its roll has the same id as the crowd. `closed` is set once it has been
    ended. A crowd is kept for a while after its last roll, since a Plot Point can still change the result.
    """

    id: int
    entrants: tuple[Entrant, ...]
    stakes: str = ""
    to_beat: int | None = None
    closed: bool = False
    venue: Venue = TABLE

    @property
    def is_test(self) -> bool:
        return self.to_beat is not None

    @property
    def leads(self) -> tuple[int, ...]:
        return tuple(each.lead for each in self.entrants)

    @property
    def to_roll(self) -> list[int]:
        """The characters who have yet to roll. The last one left in a Showdown need not."""
        left = [each for each in self.entrants if not each.dropped_out]
        if self.closed or (len(left) == 1 and not self.is_test):
            return []
        return [each.lead for each in left if each.total is None]

    @property
    def highest_total(self) -> int | None:
        return max((each.total for each in self.entrants if each.total is not None), default=None)

    @property
    def _highest(self) -> list[Entrant]:
        """Those with a Showdown's highest total, or the last one left. Empty while a roll is missing."""
        left = [each for each in self.entrants if not each.dropped_out]
        if self.is_test or (len(left) > 1 and any(each.total is None for each in left)):
            return []
        return [each for each in left if each.total == self.highest_total]

    @property
    def winner(self) -> Entrant | None:
        """Who has won a Showdown. Nobody has while a roll is missing, or if the highest totals tie."""
        best = self._highest
        return best[0] if len(best) == 1 else None

    @property
    def tied(self) -> list[int]:
        """The characters who share a Showdown's highest total, once all have rolled. Empty if one has won."""
        best = self._highest
        return [each.lead for each in best] if len(best) > 1 and not self.closed else []

    @property
    def to_stress(self) -> list[int]:
        """The characters who rolled lower than the winner, and on whom Stress can still be inflicted."""
        if self.closed or (winner := self.winner) is None:
            return []
        lower = (each for each in self.entrants if each.total is not None and each is not winner)
        return [each.lead for each in lower if not each.stressed]

    @property
    def awaited(self) -> list[int]:
        """The characters whose move it is."""
        return [self.winner.lead] if self.winner and self.to_stress else self.to_roll

    def entrant(self, lead: int) -> Entrant:
        return next(each for each in self.entrants if each.lead == lead)

    def having(self, entrant: Entrant) -> "Crowd":
        """Returns the crowd with this entrant replacing the one of the same character."""
        return replace(self, entrants=tuple(entrant if e.lead == entrant.lead else e for e in self.entrants))

    def having_rolled(self, roll: Roll) -> "Crowd":
        """Returns the crowd with the result of a new or changed roll, an entrant's or Trouble's."""
        if roll.lead is None:
            return replace(self, to_beat=roll.total)
        if roll.lead not in self.leads:
            return self
        entrant = replace(self.entrant(roll.lead), roll=roll.id, reroll=roll.stress_pool, given=())
        return self.having(replace(entrant, total=roll.total, against=roll.against, failed=roll.failed))

    def allows_change(self, roll: Roll) -> bool:
        """Whether a roll in this crowd can still be changed, as by a Plot Point.

        Trouble's can until someone answers it. A Showdown's can until Stress is inflicted.
        """
        if roll.lead is None:
            return not self.closed and self.highest_total is None
        return not (self.closed or any(each.stressed for each in self.entrants))
