from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum

from engine.core import limits
from engine.core.refusal import Refusal
from engine.core.rooms import Venue

Roller = Callable[[int], int]
"""A function from a number of sides to a random face: the only source of chance. A coin has two."""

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
    """One rolled die. `source` names the Trait or pool that it came from, and is empty for a plain die.

    Aid also has the id of its `helper`, and the `venue` in whose scene it counts.
    """

    sides: int
    value: int
    source: str = ""
    helper: int = 0
    venue: Venue | None = None


def get_die(sides: int) -> Die:
    if sides not in _LADDER[1:]:
        raise Refusal(f"There is no d{sides} in this game. The dice are {SIZES}.")
    return Die(sides)


def step_rating(rating: int, steps: int) -> int:
    """Steps a rating up or down, stopping at Shutdown and at d12."""
    return _LADDER[max(0, min(_LADDER.index(rating) + steps, len(_LADDER) - 1))]


def count_steps_to_d12(rating: int) -> int:
    return len(_LADDER) - 1 - _LADDER.index(rating)


def make_pool(dice: Iterable[Die]) -> tuple[Die, ...]:
    """Sorts dice into a pool, largest first. Refuses too many."""
    pool = tuple(sorted(dice, reverse=True))
    limits.check_count(len(pool), limits.DICE, "dice in a pool", "Take a die out of that pool first.")
    return pool


def remove_die(pool: tuple[Die, ...], die: Die, name: str) -> tuple[Die, ...]:
    if die not in pool:
        raise Refusal(f"{name} has no {die}. It holds {spell_dice(pool) or 'no dice'}.")
    at = pool.index(die)
    return pool[:at] + pool[at + 1 :]


def spell_dice(dice: Iterable[Die]) -> str:
    return " ".join(map(str, dice))


def throw(dice: Iterable[tuple[str, Die]], roll: Roller) -> tuple[Face, ...]:
    """Rolls (source, die) pairs in order."""
    return tuple(Face(die.value, roll(die.value), source) for source, die in dice)
