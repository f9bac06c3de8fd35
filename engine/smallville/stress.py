from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from engine.core.dice import Dice, Die, Face, step_rating


@dataclass(frozen=True, slots=True)
class Stress:
    """One kind of Stress on a sheet, and its die. `out` means Stressed Out: pushed past d12.

    `fed_growth_in` are the ids of the scenes in which relieving it has given a Growth die since it last rose.
    """

    name: str
    die: Die
    out: bool = False
    fed_growth_in: tuple[int, ...] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class Adjustment:
    """An Increase or Decrease of the dice that set the size of Stress.

    `kinds` are the kinds of Stress that it applies to, and `trigger` identifies the trigger that made it.
    `own` says whose Stress it is for: its user's, or else their opponent's. Format 3 did not record that.
    """

    increase: bool
    kinds: tuple[str, ...]
    trigger: str
    own: bool | None = None


def worsen_stress(had: Stress | None, name: str, die: Die) -> Stress:
    """Works out Stress after a hit of size `die`: that size if larger, otherwise one step up."""
    if had is None or die > had.die:
        return Stress(name, die)
    return Stress(name, Die(step_rating(had.die, 1)), out=had.die is Die.D12)


def recover_stress(had: Stress) -> Stress | None:
    """Steps Stress back once, giving None if that clears it. Stressed Out goes back to d12."""
    size = had.die if had.out else step_rating(had.die, -1)
    return replace(had, die=Die(size), out=False) if size else None


def adjust_stress_dice(pool: Dice, adjustments: Iterable[Adjustment], kind: str) -> Dice:
    """Applies each Increase and Decrease to the dice that size Stress. An empty pool starts as a d4."""
    dice = list(pool) or [("", Die.D4)]
    for adjustment in (each for each in adjustments if kind in each.kinds):
        sizes = [die for _, die in dice]
        if adjustment.increase and min(sizes, default=Die.D12) is Die.D12:
            dice.append(("", Die.D4))
        elif dice:
            at = sizes.index(min(sizes) if adjustment.increase else max(sizes))
            size = step_rating(sizes[at], 1 if adjustment.increase else -1)
            dice[at : at + 1] = [(dice[at][0], Die(size))] if size else []
    return tuple(dice)


def find_stress_size(reroll: Iterable[Face]) -> Die:
    """Finds the size of the die that rolled highest. The larger wins a tie, and no dice give a d4."""
    return Die(max(reroll, key=lambda face: (face.value, face.sides), default=Face(4, 0)).sides)


def find_worst(stress: Iterable[Stress]) -> Stress | None:
    return max(stress, key=lambda each: each.die, default=None)
