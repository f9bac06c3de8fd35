from dataclasses import dataclass
from enum import StrEnum

from engine.core import limits
from engine.core.dice import Face, Roller
from engine.core.traits import Mark, Trait

DIFFICULTIES = ("pure luck", "more luck than skill", "more skill than luck", "pure skill")
HEADS = 1


class Method(StrEnum):
    COIN = "coin"
    DIE = "die"


@dataclass(frozen=True, slots=True)
class Luck:
    """The result of trying Luck. `flip` is the coin or die that decided Interesting Luck."""

    trait: Trait
    difficulty: int
    good: bool
    flip: Face | None = None

    @property
    def size(self) -> int:
        return max(0, self.trait.rating - self.difficulty)

    @property
    def successes(self) -> int:
        return self.size if self.good else -self.size


def resolve_luck(trait: Trait, difficulty: int, method: Method, roll: Roller) -> Luck:
    limits.check_range(difficulty, 0, len(DIFFICULTIES) - 1, "Luck's Difficulty")
    if trait.mark is not Mark.INTERESTING_LUCK:
        return Luck(trait, difficulty, good=trait.mark is Mark.GOOD_LUCK)
    sides = 2 if method is Method.COIN else 6
    flip = Face(sides, roll(sides), trait.name)
    good = flip.value == HEADS if method is Method.COIN else flip.value % 2 == 0
    return Luck(trait, difficulty, good, flip)
