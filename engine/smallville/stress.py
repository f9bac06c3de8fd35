from collections.abc import Iterable
from dataclasses import dataclass

from engine.core.dice import Dice, Die, Face, stepped


@dataclass(frozen=True, slots=True)
class Stress:
    """`out` means Stressed Out: pushed past d12."""

    name: str
    die: Die
    out: bool = False


@dataclass(frozen=True, slots=True)
class Adjustment:
    """An Increase or Decrease of the dice that will size Stress of these kinds. `trigger` made it."""

    increase: bool
    kinds: tuple[str, ...]
    trigger: str


def taken(had: Stress | None, name: str, die: Die) -> Stress:
    """Stress after a blow of that size: the new size if larger, otherwise one step up."""
    if had is None or die > had.die:
        return Stress(name, die)
    return Stress(name, Die(stepped(had.die, 1)), out=had.die is Die.D12)


def recovered(had: Stress) -> Stress | None:
    """One step back. The first step from Stressed Out leaves the d12."""
    size = had.die if had.out else stepped(had.die, -1)
    return Stress(had.name, Die(size)) if size else None


def adjusted(pool: Dice, adjustments: Iterable[Adjustment], kind: str) -> Dice:
    """A winner's dice after each Increase and Decrease. With nothing to reroll, they start from a d4."""
    dice = list(pool) or [("", Die.D4)]
    for adjustment in (each for each in adjustments if kind in each.kinds):
        sizes = [die for _, die in dice]
        if adjustment.increase and min(sizes, default=Die.D12) is Die.D12:
            dice.append(("", Die.D4))
        elif dice:
            at = sizes.index(min(sizes) if adjustment.increase else max(sizes))
            size = stepped(sizes[at], 1 if adjustment.increase else -1)
            dice[at : at + 1] = [(dice[at][0], Die(size))] if size else []
    return tuple(dice)


def size_inflicted(reroll: Iterable[Face]) -> Die:
    """The size of the die that shows highest; the larger die on a tie, and with no dice a d4."""
    return Die(max(reroll, key=lambda face: (face.value, face.sides), default=Face(4, 0)).sides)


def highest(stress: Iterable[Stress]) -> Stress | None:
    return max(stress, key=lambda each: each.die, default=None)
