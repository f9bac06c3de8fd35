"""What is stored of Pathways: the chart in use, and how far each Lead has got through it."""

from dataclasses import dataclass
from enum import StrEnum

from engine.campaign.sketch import Line, Shape
from engine.core.traits import Trait


@dataclass(frozen=True, slots=True)
class Pathways:
    """The campaign's run of Pathways.

    `chart` is the chart as TOML text, or empty if Pathways has not been started. `id` identifies its progress
    board.
    """

    id: int = 0
    chart: str = ""
    begun: bool = False


class Pace(StrEnum):
    """Whether a Lead keeps step with the group in Pathways.

    A Lead who is `TOGETHER` waits for the others at the end of each stage, and they wait for it. A `SKIPPED`
    Lead does neither until it has caught up, and a `LATE` one never does.
    """

    TOGETHER = "together"
    SKIPPED = "skipped"
    LATE = "late"


@dataclass(frozen=True, slots=True)
class Progress:
    """A Lead's position in the Pathways chart.

    `stage` and `step` count from 0. The finishing touches count as one more stage after the chart's last.
    `paths` names the path taken in each stage so far.
    `source` is the shape chosen as the start of the arrow being drawn.
    `later` holds the ids of the blanks that the player chose to leave unwritten.
    """

    stage: int = 0
    step: int = 0
    paths: tuple[str, ...] = ()
    source: Shape | None = None
    later: tuple[int, ...] = ()
    finished: bool = False


@dataclass(frozen=True, slots=True)
class Taken:
    """What one Pathways answer changed, kept so that /pathways back can reverse it.

    `before` is the Lead's position before the answer. `was` and `now` are the Trait that it changed, before
    and after. `line` is the arrow that it added to the sketch.
    """

    before: Progress
    was: Trait | None = None
    now: Trait | None = None
    line: Line | None = None
    new_shape: bool = False
    caught_up: bool = False


@dataclass(frozen=True, slots=True)
class Walk:
    """A Lead's progress through Pathways.

    `taken` holds its answers in the latest stage, for /pathways back.
    """

    at: Progress = Progress()
    pace: Pace = Pace.TOGETHER
    taken: tuple[Taken, ...] = ()
