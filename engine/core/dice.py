from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum

from engine.core import limits
from engine.core.refusal import Refusal

Roller = Callable[[int], int]
"""Gives a face from 1 to the number of sides: the only source of chance. A coin has two sides."""

SIZES = "d4, d6, d8, d10 and d12"
SHUTDOWN = 0
"""The rating of a Drive that was stepped back from d4."""


class Die(IntEnum):
    D4 = 4
    D6 = 6
    D8 = 8
    D10 = 10
    D12 = 12

    def __str__(self) -> str:
        return f"d{self.value}"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


Dice = tuple[tuple[str, Die], ...]
"""Dice about to be rolled, each with the name of its source."""

_LADDER = (SHUTDOWN, *(die.value for die in Die))


@dataclass(frozen=True, slots=True)
class Face:
    """One die as it fell, and where it came from: a Trait, a pool, or nowhere for a plain die."""

    sides: int
    value: int
    source: str = ""


def die_of(sides: int) -> Die:
    if sides not in _LADDER[1:]:
        raise Refusal(f"There is no d{sides} in this game. The dice are {SIZES}.")
    return Die(sides)


def stepped(rating: int, steps: int) -> int:
    """The rating so many steps up or down, stopping at Shutdown and at d12."""
    return _LADDER[max(0, min(_LADDER.index(rating) + steps, len(_LADDER) - 1))]


def steps_to_top(rating: int) -> int:
    return len(_LADDER) - 1 - _LADDER.index(rating)


def pool_of(dice: Iterable[Die]) -> tuple[Die, ...]:
    """Dice as a pool keeps them: largest first."""
    pool = tuple(sorted(dice, reverse=True))
    limits.within(len(pool), limits.DICE, "dice in a pool", "Take a die out of that pool first.")
    return pool


def without(pool: tuple[Die, ...], die: Die, name: str) -> tuple[Die, ...]:
    if die not in pool:
        raise Refusal(f"{name} has no {die}. It holds {spelled(pool) or 'no dice'}.")
    at = pool.index(die)
    return pool[:at] + pool[at + 1 :]


def spelled(dice: Iterable[Die]) -> str:
    return " ".join(map(str, dice))


def throw(dice: Iterable[tuple[str, Die]], roll: Roller) -> tuple[Face, ...]:
    """Rolls (source, die) pairs in order."""
    return tuple(Face(die.value, roll(die.value), source) for source, die in dice)
