"""What is stored of Pathways: the chart in use, and how far each Lead has walked it."""

from dataclasses import dataclass
from enum import StrEnum

from engine.campaign.sketch import Line, Shape
from engine.core.traits import Trait


@dataclass(frozen=True, slots=True)
class Pathways:
    """The campaign's run of Pathways. `chart` is TOML, parsed only to ask a question; empty if none.

    `id` is its board's. It is 0 for a viewer who may not see that board, and can still walk the chart.
    """

    id: int = 0
    chart: str = ""
    begun: bool = False


class Pace(StrEnum):
    """Whether a Lead keeps step with the group in Pathways.

    Only a Lead `TOGETHER` waits and is waited for. A `SKIPPED` one is so again once it has caught up.
    """

    TOGETHER = "together"
    SKIPPED = "skipped"
    LATE = "late"


@dataclass(frozen=True, slots=True)
class Progress:
    """A Lead's place in the chart. `stage` and `step` count from 0; finishing touches are a last stage.

    `source` is where the arrow being drawn starts. `later` holds the ids of Traits left blank.
    """

    stage: int = 0
    step: int = 0
    paths: tuple[str, ...] = ()
    source: Shape | None = None
    later: tuple[int, ...] = ()
    finished: bool = False


@dataclass(frozen=True, slots=True)
class Taken:
    """What one answer changed, kept for /pathways back: a Trait as it `was` and is `now`, or a `line`."""

    before: Progress
    was: Trait | None = None
    now: Trait | None = None
    line: Line | None = None
    new_shape: bool = False
    caught_up: bool = False


@dataclass(frozen=True, slots=True)
class Walk:
    """A Lead's way through Pathways: where it is, its pace, and the answers `taken` in one stage."""

    at: Progress = Progress()
    pace: Pace = Pace.TOGETHER
    taken: tuple[Taken, ...] = ()
