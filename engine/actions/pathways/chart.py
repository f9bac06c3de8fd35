"""A Pathways chart: its stages, their steps on the map, and what each path grants."""

from dataclasses import dataclass
from enum import StrEnum

from engine.core.traits import RESOURCES, Kind

ASSETS = (Kind.DISTINCTION, Kind.HERITAGE, Kind.ABILITY, Kind.GEAR)


@dataclass(frozen=True, slots=True)
class Grant:
    """One step that a path gives a Lead, to be taken in any one of these ways.

    `up` steps up a Trait of those kinds, and `values` one of those Values. `new` adds a Trait at d4, as does
    `first` for a Lead who has none of its kind.
    """

    values: tuple[str, ...] = ()
    up: tuple[Kind, ...] = ()
    new: tuple[Kind, ...] = ()
    first: tuple[Kind, ...] = ()


ANY_VALUE = Grant(up=(Kind.VALUE,))
WILD = Grant(up=(Kind.RELATIONSHIP, *ASSETS, *RESOURCES))
NEW_DISTINCTION = Grant(new=(Kind.DISTINCTION,))


class ArrowEnd(StrEnum):
    """What an arrow may start or end at, as a chart spells it."""

    MY_SQUARE = "my square"
    MY_CIRCLE = "my circle"
    MY_DIAMOND = "my diamond"
    SQUARE = "square"
    DOUBLE_CIRCLE = "double circle"
    CIRCLE = "circle"
    DIAMOND = "diamond"
    ANY = "any shape"
    NEW_CIRCLE = "new circle"
    NEW_DIAMOND = "new diamond"
    NEW_DOUBLE_CIRCLE = "new double circle"


@dataclass(frozen=True, slots=True)
class MapStep:
    sources: tuple[ArrowEnd, ...]
    targets: tuple[ArrowEnd, ...]


@dataclass(frozen=True, slots=True)
class Path:
    name: str
    prompt: str
    grants: tuple[Grant, ...]


@dataclass(frozen=True, slots=True)
class Stage:
    """One row of the chart. A path's place in `paths` is its column; if `free`, any may be taken."""

    name: str
    prompt: str
    arrows: tuple[MapStep, ...]
    paths: tuple[Path, ...]
    free: bool = False

    def path(self, name: str) -> Path | None:
        return next((path for path in self.paths if path.name == name), None)


@dataclass(frozen=True, slots=True)
class Chart:
    values: tuple[str, ...]
    stages: tuple[Stage, ...]
    final_value_steps: int

    def open_paths(self, taken: tuple[str, ...]) -> list[Path]:
        """Lists the paths open after those `taken`: the same column and its neighbours, wrapping around."""
        stage = self.stages[len(taken)]
        if not taken or stage.free:
            return list(stage.paths)
        last = [path.name for path in self.stages[len(taken) - 1].paths].index(taken[-1])
        near = {(last + step) % len(stage.paths) for step in (-1, 0, 1)}
        return [path for column, path in enumerate(stage.paths) if column in near]
