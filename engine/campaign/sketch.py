"""The sketch: the shapes and arrows of the map that are not Traits on any sheet."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum


class ShapeKind(StrEnum):
    """What a shape on the map stands for, drawn as a square, double circle, circle or diamond.

    `FEATURE` is also anyone whom a Relationship names.
    """

    LEAD = "lead"
    FEATURE = "feature"
    EXTRA = "extra"
    LOCATION = "location"


@dataclass(frozen=True, slots=True)
class Shape:
    """A character or place on the map. `lead` is the id of its sheet, if it has one."""

    kind: ShapeKind
    name: str
    lead: int | None = None

    @property
    def stored(self) -> "Shape":
        """The shape as it is saved. A character with a sheet is saved by id alone, so a rename follows."""
        return self if self.lead is None else Shape(ShapeKind.LEAD, "", self.lead)


@dataclass(frozen=True, slots=True)
class Line:
    """An arrow on the map that is stored in the sketch, since it is not a Trait on any sheet."""

    source: Shape
    target: Shape
    label: str = ""

    def moved(self, move: Callable[[Shape], Shape]) -> "Line":
        return Line(move(self.source), move(self.target), self.label)


@dataclass(frozen=True, slots=True)
class Sketch:
    shapes: tuple[Shape, ...] = ()
    lines: tuple[Line, ...] = ()

    def moved(self, move: Callable[[Shape], Shape]) -> "Sketch":
        shapes = (shape for shape in map(move, self.shapes) if shape.lead is None)
        return Sketch(tuple(shapes), tuple(line.moved(move) for line in self.lines))

    def keeping(self, keep: Callable[[Shape], bool]) -> "Sketch":
        lines = (line for line in self.lines if keep(line.source) and keep(line.target))
        return Sketch(tuple(filter(keep, self.shapes)), tuple(lines))

    def without(self, unwanted: Line) -> "Sketch":
        return replace(self, lines=tuple(line for line in self.lines if line != unwanted))
