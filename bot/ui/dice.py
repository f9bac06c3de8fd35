"""Dice as they fell, each by its source and face."""

from collections.abc import Collection, Sequence

from bot.ui.text import plain
from engine.core.dice import Face

_ONE_BY_ONE = 12


def name_die(face: Face) -> str:
    return f"{plain(face.source)} d{face.sides}".strip()


def format_by_source(faces: Sequence[Face], counted: Collection[int] = ()) -> list[tuple[str, str]]:
    """Formats each source's dice, as in "Love d10 ×3: **9**, 4, 1". Bold marks the dice that counted."""
    groups: dict[tuple[str, int], list[str]] = {}
    for at, face in enumerate(faces):
        groups.setdefault((face.source, face.sides), []).append(_format_face(face, at in counted))
    worded = []
    for (source, sides), each in groups.items():
        times = f" ×{len(each)}" if len(each) > 1 else ""
        worded.append((source, f"{name_die(Face(sides, 0, source))}{times}: {', '.join(each)}"))
    return worded


def format_each(faces: Sequence[Face], counted: Collection[int] = ()) -> list[str]:
    """Formats each die by itself, as in "Growth d8: 5", or by source when there are many."""
    if len(faces) > _ONE_BY_ONE:
        return [words for _, words in format_by_source(faces, counted)]
    return [f"{name_die(face)}: {_format_face(face, at in counted)}" for at, face in enumerate(faces)]


def format_inline(faces: Sequence[Face], counted: Collection[int] = ()) -> str:
    return "; ".join(format_each(faces, counted))


def format_sum(values: Sequence[int]) -> str:
    """Shows the working of a total, as in "9 + 8 = 17"."""
    return f"{' + '.join(map(str, values))} = {sum(values)}" if len(values) > 1 else str(sum(values))


def _format_face(face: Face, counted: bool) -> str:
    return f"**{face.value}**" if counted else str(face.value)
