"""Dice as they fell, each by its source and face."""

from collections.abc import Collection, Sequence

from bot.ui.text import plain
from engine.core.dice import Face

_ONE_BY_ONE = 12


def named(face: Face) -> str:
    return f"{plain(face.source)} d{face.sides}".strip()


def grouped(faces: Sequence[Face], counted: Collection[int] = ()) -> list[tuple[str, str]]:
    """Each source with its words, as in "Love d10 ×3: **9**, 4, 1". Bold marks the dice that counted."""
    groups: dict[tuple[str, int], list[str]] = {}
    for at, face in enumerate(faces):
        groups.setdefault((face.source, face.sides), []).append(_shown(face, at in counted))
    worded = []
    for (source, sides), each in groups.items():
        times = f" ×{len(each)}" if len(each) > 1 else ""
        worded.append((source, f"{named(Face(sides, 0, source))}{times}: {', '.join(each)}"))
    return worded


def one_by_one(faces: Sequence[Face], counted: Collection[int] = ()) -> list[str]:
    """Each die by itself, as in "Growth d8: 5"; by source instead when there are many."""
    if len(faces) > _ONE_BY_ONE:
        return [words for _, words in grouped(faces, counted)]
    return [f"{named(face)}: {_shown(face, at in counted)}" for at, face in enumerate(faces)]


def in_a_row(faces: Sequence[Face], counted: Collection[int] = ()) -> str:
    return "; ".join(one_by_one(faces, counted))


def added(values: Sequence[int]) -> str:
    """The working of a total, as in "9 + 8 = 17"."""
    return f"{' + '.join(map(str, values))} = {sum(values)}" if len(values) > 1 else str(sum(values))


def _shown(face: Face, counted: bool) -> str:
    return f"**{face.value}**" if counted else str(face.value)
