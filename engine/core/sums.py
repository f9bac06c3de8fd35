"""Dice outside either game: sums, kept dice, exploding dice and counted Successes."""

from dataclasses import dataclass, replace

from engine.core.dice import Face, Roller

FATE_SIDES = 3
MOST_EXPLOSIONS = 200
"""The most times that dice may explode in one roll. It stops dice that nearly always do."""


@dataclass(frozen=True, slots=True)
class DiceGroup:
    """Dice of one size, as in 4d6kh3.

    `explode` holds the faces that roll another die, and `succeed` the faces that count as a Success.
    `keep` is how many of the highest or lowest dice are kept or, if `drops` is set, dropped.
    `fate` is set for Fate dice, whose three faces count -1, 0 and +1.
    """

    typed: str
    count: int
    sides: int
    sign: int = 1
    fate: bool = False
    explode: range | None = None
    keep: int | None = None
    drops: bool = False
    highest: bool = True
    succeed: range | None = None


@dataclass(frozen=True, slots=True)
class Sum:
    """A parsed /dice roll.

    `keep` is how many dice are kept from all its groups together, as in 1d6+1d8 k1.
    """

    groups: tuple[DiceGroup, ...]
    modifiers: tuple[int, ...] = ()
    label: str = ""
    keep: int | None = None
    highest: bool = True


@dataclass(frozen=True, slots=True)
class RolledGroup:
    """A group of dice as it fell. `values` are in the order rolled, and `kept` are indexes into them."""

    group: DiceGroup
    values: tuple[int, ...]
    kept: frozenset[int]

    @property
    def counted(self) -> list[int]:
        """The indexes of the dice that add to the result."""
        succeed = self.group.succeed
        return [at for at in sorted(self.kept) if succeed is None or self.values[at] in succeed]

    @property
    def total(self) -> int:
        counted = [self.values[at] for at in self.counted]
        return self.group.sign * (sum(counted) if self.group.succeed is None else len(counted))


@dataclass(frozen=True, slots=True)
class RolledSum:
    """A /dice roll as it fell. `cut_short` means that the dice were still exploding at the limit."""

    dice_sum: Sum
    groups: tuple[RolledGroup, ...]
    cut_short: bool

    @property
    def total(self) -> int:
        return sum(each.total for each in self.groups) + sum(self.dice_sum.modifiers)

    @property
    def counts_successes(self) -> bool:
        return self.dice_sum.groups[0].succeed is not None

    @property
    def faces(self) -> tuple[Face, ...]:
        numbered = (each for each in self.groups if not each.group.fate)
        return tuple(Face(each.group.sides, value) for each in numbered for value in each.values)


def roll_sum(dice_sum: Sum, roll: Roller) -> RolledSum:
    groups, explosions = [], 0
    for group in dice_sum.groups:
        values: list[int] = []
        due = group.count
        while len(values) < due:
            values.append(roll(group.sides) - 2 if group.fate else roll(group.sides))
            if group.explode and values[-1] in group.explode:
                explosions += 1
                if explosions <= MOST_EXPLOSIONS:
                    due += 1
        groups.append(RolledGroup(group, tuple(values), _pick_kept(group, values)))
    if dice_sum.keep:
        groups = _keep_across(groups, dice_sum)
    return RolledSum(dice_sum, tuple(groups), explosions > MOST_EXPLOSIONS)


def _keep_across(groups: list[RolledGroup], dice_sum: Sum) -> list[RolledGroup]:
    dice = [(each.values[at], of, at) for of, each in enumerate(groups) for at in each.kept]
    best = sorted(dice, reverse=dice_sum.highest)[: dice_sum.keep]
    return [
        replace(each, kept=frozenset(at for _, of, at in best if of == n)) for n, each in enumerate(groups)
    ]


def _pick_kept(group: DiceGroup, values: list[int]) -> frozenset[int]:
    ranked = sorted(range(len(values)), key=values.__getitem__, reverse=group.highest)
    return frozenset(ranked[group.keep :] if group.drops else ranked[: group.keep])
