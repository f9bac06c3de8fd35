"""The exact chance that a roll beats its opposition, by counting rather than simulating."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import prod

from engine.core.dice import Die
from engine.smallville.results import beats


# Cached, since most Traits on a sheet would roll the same dice as another.
@lru_cache(maxsize=512)
def compute_advance_chance(player: tuple[Die, ...], watchtower: tuple[Die, ...]) -> Fraction:
    theirs = Counter(map(sum, product(*(range(1, die + 1) for die in watchtower))))
    return _compute_winning_share(_count_ways_to_total(player), theirs)


def compute_chance_to_beat(
    against: int | Sequence[Die], pool: Sequence[Die], resources: Sequence[Sequence[Die]] = (), added: int = 0
) -> Fraction:
    """Computes the chance that a pool beats a number or Trouble's dice.

    The pool's total is its best two dice, plus the best die of each Resource, plus the number `added`.
    """
    ours = _count_ways_to_total(pool)
    for resource in resources:
        best = Counter(max(faces) for faces in product(*(range(1, die + 1) for die in resource)))
        summed: Counter[int] = Counter()
        for (total, ways), (face, count) in product(ours.items(), best.items()):
            summed[total + (face if face > 1 else 0)] += ways * count
        ours = summed
    theirs = Counter([against]) if isinstance(against, int) else _count_ways_to_total(against)
    return _compute_winning_share(Counter({total + added: ways for total, ways in ours.items()}), theirs)


def _compute_winning_share(ours: Counter[int], theirs: Counter[int]) -> Fraction:
    pairs = product(ours.items(), theirs.items())
    wins = sum(ways * count for (total, ways), (against, count) in pairs if beats(total, against))
    return Fraction(wins, ours.total() * theirs.total())


def _count_ways_to_total(dice: Sequence[Die]) -> Counter[int]:
    """Counts, for each possible total, the ways that the dice can fall to give it.

    A 1 is worth nothing, so it is counted as if the die were missing.
    """
    sizes = Counter(dice)
    levels = range(1, Die.D12 + 1)
    at_most = [0, *(prod(min(level, size) ** count for size, count in sizes.items()) for level in levels)]

    def one_high(high: int, level: int) -> int:
        """Counts the ways for exactly one die to show `high`, and every other at most `level`."""
        all_low = at_most[level]
        return sum(count * all_low // level for size, count in sizes.items() if size >= high) if level else 0

    ways: Counter[int] = Counter({0: 1})
    for high in range(2, Die.D12 + 1):
        ways[2 * high] += at_most[high] - at_most[high - 1] - one_high(high, high - 1)
        for second in range(1, high):
            ways[high + (second if second > 1 else 0)] += one_high(high, second) - one_high(high, second - 1)
    return ways
