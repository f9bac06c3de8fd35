"""Reading dice: the highest faces count, and 1s never do."""

from collections.abc import Sequence

from engine.core.dice import Dice, Die, Face

KEPT = 2


def rank_faces(faces: Sequence[Face]) -> list[int]:
    """Lists the positions of the dice that can count, best first."""
    return sorted((at for at, face in enumerate(faces) if face.value > 1), key=lambda at: -faces[at].value)


def sum_best(faces: Sequence[Face], keep: int = KEPT) -> int:
    return sum(faces[at].value for at in rank_faces(faces)[:keep])


def sum_all(faces: Sequence[Face]) -> int:
    """Adds up every die but the 1s, as is done for aid."""
    return sum_best(faces, len(faces))


def drop_ones(faces: Sequence[Face]) -> Dice:
    return tuple((face.source, Die(face.sides)) for face in faces if face.value > 1)


def beats(ours: int, theirs: int) -> bool:
    return ours > theirs
