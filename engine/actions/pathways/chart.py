"""A Pathways chart: its stages, their steps on the map, and what each path grants."""

from dataclasses import dataclass
from enum import StrEnum

from engine.core.traits import RESOURCES, Kind

ASSETS = (Kind.DISTINCTION, Kind.HERITAGE, Kind.ABILITY, Kind.GEAR)


@dataclass(frozen=True, slots=True)
class Grant:
    """One improvement that a path gives a Lead. The player takes it in any one of these ways.

    `values` names the Values that may step up.
    `up` lists the kinds of Trait that may step up.
    `new` lists the kinds of Trait that may be added at d4.
    `first` lists the kinds that may be added at d4 only if the Lead has none of that kind.
    """

    values: tuple[str, ...] = ()
    up: tuple[Kind, ...] = ()
    new: tuple[Kind, ...] = ()
    first: tuple[Kind, ...] = ()


ANY_VALUE = Grant(up=(Kind.VALUE,))
WILD = Grant(up=(Kind.RELATIONSHIP, *ASSETS, *RESOURCES))
NEW_DISTINCTION = Grant(new=(Kind.DISTINCTION,))


class ArrowEnd(StrEnum):
    """The kinds of shape that a Pathways arrow may start or end at, as they are written in a chart."""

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
    """One row of the Pathways chart, with its paths in column order.

    If `free` is set, a Lead may take any path, and not only one next to their last.
    """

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
        """Lists the paths that a Lead may take next, given the names of those `taken` so far.

        They are the path in the same column as the last one and its two neighbours, wrapping around.
        """
        stage = self.stages[len(taken)]
        if not taken or stage.free:
            return list(stage.paths)
        last = [path.name for path in self.stages[len(taken) - 1].paths].index(taken[-1])
        near = {(last + step) % len(stage.paths) for step in (-1, 0, 1)}
        return [path for column, path in enumerate(stage.paths) if column in near]
