"""Whether the faces that have come up look like those of fair dice."""

from collections import Counter
from dataclasses import dataclass

# For each number of sides, the value of Pearson's chi-squared that a fair die exceeds 1 time in 100.
_UNUSUAL = {2: 6.635, 4: 11.345, 6: 15.086, 8: 18.475, 10: 21.666, 12: 24.725, 20: 36.191}
_FEWEST_EACH = 5


@dataclass(frozen=True, slots=True)
class Fairness:
    """How often each face of one size of die has come up. `counts` starts at face 1."""

    counts: tuple[int, ...]

    @property
    def sides(self) -> int:
        return len(self.counts)

    @property
    def rolls(self) -> int:
        return sum(self.counts)

    @property
    def average(self) -> float:
        return sum(face * count for face, count in enumerate(self.counts, 1)) / self.rolls

    @property
    def fair_average(self) -> float:
        return (self.sides + 1) / 2

    @property
    def unusual(self) -> bool | None:
        """Whether fair dice are this uneven less than 1 time in 100. None if there are too few rolls."""
        each = self.rolls / self.sides
        if each < _FEWEST_EACH:
            return None
        return sum((count - each) ** 2 / each for count in self.counts) > _UNUSUAL[self.sides]


def measure_fairness(faces: Counter[tuple[int, int]]) -> list[Fairness]:
    """Groups counts of (sides, face) by die size, leaving out odd sizes that only /dice rolls."""
    sizes = sorted({sides for sides, _ in faces if sides in _UNUSUAL})
    return [Fairness(tuple(faces[sides, face] for face in range(1, sides + 1))) for sides in sizes]
