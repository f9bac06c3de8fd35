"""What Pathways asks of a Lead now, with every legal answer."""

from dataclasses import dataclass
from enum import Enum, auto

from engine.actions.campaign.settings import renames
from engine.actions.map.sketching import table_map
from engine.actions.pathways.chart import ANY_VALUE, NEW_DISTINCTION, WILD, Chart, End, Grant, MapStep, Path
from engine.actions.pathways.chart_reader import read_chart
from engine.campaign.lead import Lead
from engine.campaign.map import Map, shape_of
from engine.campaign.sketch import Shape, ShapeKind
from engine.campaign.state import Campaign
from engine.campaign.walk import Pace, Progress
from engine.core import limits, names
from engine.core.dice import Die
from engine.core.traits import RESOURCES, Kind, Trait

_NEW = {
    End.NEW_CIRCLE: (ShapeKind.EXTRA, "New Extra"),
    End.NEW_DIAMOND: (ShapeKind.LOCATION, "New Location"),
    End.NEW_DOUBLE_CIRCLE: (ShapeKind.FEATURE, "New Relationship"),
}
_MINE = {End.MY_CIRCLE: ShapeKind.EXTRA, End.MY_DIAMOND: ShapeKind.LOCATION}
_ANYONES = {
    End.SQUARE: ShapeKind.LEAD,
    End.DOUBLE_CIRCLE: ShapeKind.FEATURE,
    End.CIRCLE: ShapeKind.EXTRA,
    End.DIAMOND: ShapeKind.LOCATION,
}


class Asks(Enum):
    SOURCE = auto()
    TARGET = auto()
    PATH = auto()
    GRANT = auto()
    BLANKS = auto()


@dataclass(frozen=True, slots=True)
class Answer:
    """`name` is what a player picks. A `new` Shape or Trait has no name yet. No `subject` moves on."""

    name: str
    subject: Shape | Path | Trait | None = None
    new: bool = False


MOVE_ON, FINISH = Answer("Move on"), Answer("Finish")


@dataclass(frozen=True, slots=True)
class Question:
    """`source` is where the arrow starts. `instead_of` is a grant that had no legal target."""

    asks: Asks
    answers: tuple[Answer, ...]
    source: Shape | None = None
    grant: Grant | None = None
    instead_of: Grant | None = None


def chart_of(campaign: Campaign) -> Chart:
    return read_chart(campaign.pathways.chart)


def walkers(campaign: Campaign) -> list[Lead]:
    return [lead for lead in campaign.leads if lead.walk] if campaign.pathways.chart else []


def group_stage(campaign: Campaign) -> int | None:
    """The stage of the slowest Lead that the others wait for. None if there is no such Lead."""
    walks = (lead.walk for lead in campaign.leads if lead.walk and lead.player is not None)
    return min((walk.at.stage for walk in walks if walk.pace is Pace.TOGETHER), default=None)


def is_asked(campaign: Campaign, lead: Lead) -> bool:
    if not (campaign.pathways.begun and lead.walk) or lead.walk.at.finished:
        return False
    stage = group_stage(campaign)
    return lead.walk.pace is not Pace.TOGETHER or stage is None or lead.walk.at.stage <= stage


def awaited(campaign: Campaign) -> list[Lead]:
    together = (lead for lead in campaign.leads if lead.walk and lead.walk.pace is Pace.TOGETHER)
    return [lead for lead in together if lead.player is not None and is_asked(campaign, lead)]


def question(campaign: Campaign, lead: Lead) -> Question | None:
    """None while the Lead waits for the others, and once it has finished."""
    if not (lead.walk and is_asked(campaign, lead)):
        return None
    chart, at = chart_of(campaign), lead.walk.at
    if at.stage == len(chart.stages):
        if at.step < chart.final_value_steps:
            return _grant(campaign, lead, ANY_VALUE)
        return Question(Asks.BLANKS, (*(_naming(t) for t in blanks(lead) if t.id not in at.later), FINISH))
    stage = chart.stages[at.stage]
    if at.step < len(stage.arrows):
        return _arrow(campaign, lead, stage.arrows[at.step], at)
    if at.step == len(stage.arrows):
        return Question(Asks.PATH, tuple(map(_naming, chart.open_paths(at.paths))))
    return _grant(campaign, lead, grants_of(chart, at)[at.step - len(stage.arrows) - 1])


def grants_of(chart: Chart, at: Progress) -> tuple[Grant, ...]:
    """Those of the path taken in this stage; none until it is picked."""
    path = chart.stages[at.stage].path(at.paths[at.stage]) if len(at.paths) > at.stage else None
    return path.grants if path else ()


def blanks(lead: Lead) -> list[Trait]:
    """Drives with no statement, Resources with no specialties, and Abilities with no Special Effect."""
    return [
        trait
        for trait in lead.traits
        if ((trait.is_drive or trait.kind in RESOURCES) and not trait.text)
        or (trait.kind is Kind.ABILITY and not trait.effects)
    ]


def values_granted(campaign: Campaign, grant: Grant) -> list[str]:
    """The Values that a grant offers, by this campaign's names; all of them if one has been dropped."""
    ours = campaign.settings.values
    now = {was: name for name, was in renames(chart_of(campaign).values, ours).items()}
    return [now[value] for value in grant.values] if set(grant.values) <= set(now) else list(ours)


def _grant(campaign: Campaign, lead: Lead, granted: Grant) -> Question:
    for grant in (granted, WILD, NEW_DISTINCTION):
        values = values_granted(campaign, grant)
        steps = (t for t in lead.traits if (t.kind in grant.up or t.name in values) and _can_step_up(t))
        kinds = (*grant.new, *(kind for kind in grant.first if not lead.of_kind(kind)))
        if answers := (*_new_traits(lead, kinds), *map(_naming, steps)):
            return Question(
                Asks.GRANT, answers, grant=grant, instead_of=None if grant is granted else granted
            )
    return Question(Asks.GRANT, (MOVE_ON,), grant=granted)


def _can_step_up(trait: Trait) -> bool:
    """Counts a challenged Drive at its full size, since it will get its lost steps back."""
    return not trait.shutdown and trait.rating + 2 * trait.down < Die.D12


def _new_traits(lead: Lead, kinds: tuple[Kind, ...]) -> list[Answer]:
    found = []
    for kind in dict.fromkeys(kinds) if len(lead.traits) < limits.TRAITS else ():
        found.append(Answer(f"New {kind.label}", Trait(kind, "", Die.D4.value), new=True))
        for heritage in lead.of_kind(Kind.HERITAGE) if kind is Kind.ABILITY else ():
            attached = Trait(kind, "", Die.D4.value, heritage=heritage.name)
            found.append(Answer(f"New Ability of {heritage.name}", attached, new=True))
    return found


def _arrow(campaign: Campaign, lead: Lead, step: MapStep, at: Progress) -> Question:
    drawn, own = table_map(campaign), shape_of(lead)
    mine = {arrow.target for arrow in drawn.arrows if arrow.source == own}

    def fitting(ends: tuple[End, ...]) -> list[Shape]:
        return [shape for shape in drawn.shapes if any(_fits(end, shape, own, mine) for end in ends)]

    new = [Answer(_NEW[end][1], Shape(_NEW[end][0], ""), new=True) for end in _NEW if end in step.targets]
    ends = fitting(step.targets)

    def targets(source: Shape) -> list[Answer]:
        if source == own:
            free = (end for end in _unjoined(drawn, own, ends) if not lead.find(end.name))
            return [*new, *map(_naming, free)] if len(lead.traits) < limits.TRAITS else []
        has_room = len(campaign.sketch.lines) < limits.SKETCHED
        return [*new, *map(_naming, _unjoined(drawn, source, ends))] if has_room else []

    source = own if End.MY_SQUARE in step.sources else at.source and drawn.find(at.source)
    # A source that has been erased, or has no target left, is asked for again.
    if source and (source == own or source.kind is not ShapeKind.LEAD) and (found := targets(source)):
        return Question(Asks.TARGET, tuple(found), source)
    sources = [] if source == own else [each for each in fitting(step.sources) if targets(each)]
    return Question(Asks.SOURCE, tuple(map(_naming, sources)) or (MOVE_ON,))


def _fits(end: End, shape: Shape, own: Shape, mine: set[Shape]) -> bool:
    if end in _MINE:
        return shape.kind is _MINE[end] and shape in mine
    return end is End.ANY or shape.kind is _ANYONES.get(end) or (end is End.MY_SQUARE and shape == own)


def _unjoined(drawn: Map, source: Shape, ends: list[Shape]) -> list[Shape]:
    joined = {source, *(arrow.target for arrow in drawn.arrows if arrow.source == source)}
    return [end for end in ends if end not in joined]


def _naming(subject: Shape | Path | Trait) -> Answer:
    """In quotes if it could pass for one of the other answers, as a Location called New York could."""
    key = names.key(subject.name)
    is_confusing = key.startswith(("new", '"')) or key == names.key(FINISH.name)
    return Answer(f"“{subject.name}”" if is_confusing else subject.name, subject)
