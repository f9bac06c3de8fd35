"""Reading dice: the highest faces count, and 1s never do."""

from collections.abc import Sequence

from engine.core.dice import Dice, Die, Face

KEPT = 2


def ranked(faces: Sequence[Face]) -> list[int]:
    """The positions of the dice that can count, best first."""
    return sorted((at for at, face in enumerate(faces) if face.value > 1), key=lambda at: -faces[at].value)


def result(faces: Sequence[Face], keep: int = KEPT) -> int:
    return sum(faces[at].value for at in ranked(faces)[:keep])


def worth(faces: Sequence[Face]) -> int:
    """When every die is added, as aid is."""
    return result(faces, len(faces))


def without_ones(faces: Sequence[Face]) -> Dice:
    return tuple((face.source, Die(face.sides)) for face in faces if face.value > 1)


def beats(ours: int, theirs: int) -> bool:
    return ours > theirs
