"""The question that Pathways asks a Lead next, and the blanks left on their sheet."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto

from engine.actions.campaign.settings import match_renames
from engine.actions.map.sketching import build_table_map
from engine.actions.pathways.chart import WILD, ArrowEnd, Chart, Grant, MapStep, Path, read_chart
from engine.campaign.lead import Lead
from engine.campaign.map import make_lead_shape
from engine.campaign.sketch import Shape, ShapeKind
from engine.campaign.state import Campaign
from engine.campaign.walk import Pace, Progress
from engine.core import limits, names
from engine.core.dice import Die
from engine.core.traits import HOLDS_EFFECTS, RESOURCES, Kind, Trait, clean_note
from engine.smallville.triggers import HOLD_TRIGGERS, has_limit
from engine.text.trigger_text import strip_die, usables_of


class Part(StrEnum):
    STATEMENT = "statement"
    SPECIALTIES = "two specialties"
    EFFECT = "Special Effect"
    LIMIT = "Limit"
    D4_TRIGGER = "d4 trigger"
    D8_TRIGGER = "d8 trigger"
    D12_TRIGGER = "d12 trigger"


UNLOCKS = {Part.D4_TRIGGER: Die.D4, Part.D8_TRIGGER: Die.D8, Part.D12_TRIGGER: Die.D12}
_NOTES = (Part.LIMIT, *UNLOCKS)
_PAST_TRAIT_IDS = 2**36


@dataclass(frozen=True, slots=True)
class Blank:
    """A piece of a Trait's text that has yet to be written, such as its statement or its d8 trigger.

    A missing Limit or trigger has a `name` and `id` of its own. Any other blank uses its Trait's.
    """

    trait: Trait
    part: Part

    @property
    def name(self) -> str:
        return f"{self.trait.name}: {self.part}" if self.part in _NOTES else self.trait.name

    @property
    def id(self) -> int:
        return self.trait.id + (_PAST_TRAIT_IDS * (_NOTES.index(self.part) + 1) if self.part in _NOTES else 0)

    def fill(self, text: str) -> Trait:
        """Returns the Trait with `text` written into this blank."""
        trait = self.trait
        if self.part is Part.EFFECT:
            return replace(trait, effects=(text,))
        if self.part is Part.LIMIT:
            note = text if text.casefold().startswith(("limit:", "limits:")) else f"Limit: {text}"
        elif self.part in UNLOCKS:
            note = f"{UNLOCKS[self.part]}: {strip_die(text)}"
        else:
            return replace(trait, text=text)
        return replace(trait, notes=(*trait.notes, clean_note(note)))


def list_blanks(lead: Lead) -> list[Blank]:
    return [Blank(trait, part) for trait in lead.traits for part in _list_missing(trait)]


def _list_missing(trait: Trait) -> list[Part]:
    if trait.kind in HOLD_TRIGGERS:
        written = {each.unlocks for each in usables_of(trait, ())}
        return [part for part, die in UNLOCKS.items() if die <= trait.rating and die not in written]
    if trait.kind in HOLDS_EFFECTS:
        held = {Part.EFFECT: any(usables_of(trait, ())), Part.LIMIT: has_limit(trait)}
        return [part for part, is_there in held.items() if not is_there]
    if trait.text:
        return []
    return [Part.STATEMENT] if trait.is_drive else [Part.SPECIALTIES] if trait.kind in RESOURCES else []


# What Pathways asks of a Lead now, with every legal answer.

_MINE = {ArrowEnd.MY_CIRCLE: ShapeKind.EXTRA, ArrowEnd.MY_DIAMOND: ShapeKind.LOCATION}
_ANYONES = {
    ArrowEnd.SQUARE: ShapeKind.LEAD,
    ArrowEnd.DOUBLE_CIRCLE: ShapeKind.FEATURE,
    ArrowEnd.CIRCLE: ShapeKind.EXTRA,
    ArrowEnd.DIAMOND: ShapeKind.LOCATION,
}


class QuestionKind(Enum):
    SOURCE = auto()
    TARGET = auto()
    PATH = auto()
    GRANT = auto()
    BLANKS = auto()


@dataclass(frozen=True, slots=True)
class AnswerOption:
    """One answer that a player can pick to a Pathways question.

    `subject` is what the answer chooses, or None if it only moves on. If `new` is set, the subject is a Shape
    or Trait that the player has yet to name.
    """

    name: str
    subject: Shape | Path | Trait | Blank | None = None
    new: bool = False


MOVE_ON, FINISH = AnswerOption("Move on"), AnswerOption("Finish")
_NEW = {
    ArrowEnd.NEW_CIRCLE: AnswerOption("New Extra", Shape(ShapeKind.EXTRA, ""), new=True),
    ArrowEnd.NEW_DIAMOND: AnswerOption("New Location", Shape(ShapeKind.LOCATION, ""), new=True),
    ArrowEnd.NEW_DOUBLE_CIRCLE: AnswerOption("New Relationship", Shape(ShapeKind.FEATURE, ""), new=True),
}


@dataclass(frozen=True, slots=True)
class PathwaysQuestion:
    """What Pathways asks a Lead, with the legal answers.

    `source` is the shape that the arrow being drawn starts from. `grant` is the improvement on offer. If that
    replaces one that the Lead could not take, `instead_of` is the original.
    """

    asks: QuestionKind
    answers: tuple[AnswerOption, ...]
    source: Shape | None = None
    grant: Grant | None = None
    instead_of: Grant | None = None


def get_chart(campaign: Campaign) -> Chart:
    return read_chart(campaign.pathways.chart)


def list_joined_leads(campaign: Campaign) -> list[Lead]:
    return [lead for lead in campaign.leads if lead.walk] if campaign.pathways.chart else []


def find_group_stage(campaign: Campaign) -> int | None:
    """Finds the Pathways stage that the group is at, which is that of its slowest Lead, if it has any."""
    return min((at.stage for at in _list_group_progress(campaign)), default=None)


def has_group_finished(campaign: Campaign) -> bool:
    return {at.finished for at in _list_group_progress(campaign)} == {True}


def _list_group_progress(campaign: Campaign) -> list[Progress]:
    """Lists how far each Lead of the group has got. Those who were skipped or joined late do not count."""
    walks = (lead.walk for lead in campaign.leads if lead.walk and lead.player is not None)
    return [walk.at for walk in walks if walk.pace is Pace.TOGETHER]


def is_asked(campaign: Campaign, lead: Lead) -> bool:
    if not (campaign.pathways.begun and lead.walk) or lead.walk.at.finished:
        return False
    stage = find_group_stage(campaign)
    return lead.walk.pace is not Pace.TOGETHER or stage is None or lead.walk.at.stage <= stage


def list_awaited_leads(campaign: Campaign) -> list[Lead]:
    together = (lead for lead in campaign.leads if lead.walk and lead.walk.pace is Pace.TOGETHER)
    return [lead for lead in together if lead.player is not None and is_asked(campaign, lead)]


def list_awaited_players(campaign: Campaign) -> tuple[str, ...]:
    return tuple(dict.fromkeys(lead.player for lead in list_awaited_leads(campaign) if lead.player))


def find_question(campaign: Campaign, lead: Lead) -> PathwaysQuestion | None:
    """Finds a Lead's current question: None while it waits for the others, or has finished."""
    if not (lead.walk and is_asked(campaign, lead)):
        return None
    chart, at = get_chart(campaign), lead.walk.at
    if at.stage == len(chart.stages):
        if at.step < chart.final_value_steps:
            return _ask_grant(campaign, lead, Grant(up=(Kind.VALUE,)))
        blanks = (_make_answer(each) for each in list_blanks(lead) if each.id not in at.later)
        return PathwaysQuestion(QuestionKind.BLANKS, (*blanks, FINISH))
    stage = chart.stages[at.stage]
    if at.step < len(stage.arrows):
        return _ask_arrow(campaign, lead, stage.arrows[at.step], at)
    if at.step == len(stage.arrows):
        return PathwaysQuestion(QuestionKind.PATH, tuple(map(_make_answer, chart.open_paths(at.paths))))
    return _ask_grant(campaign, lead, get_grants(chart, at)[at.step - len(stage.arrows) - 1])


def get_grants(chart: Chart, at: Progress) -> tuple[Grant, ...]:
    """Gets the grants of the path taken in this stage; none until one is picked."""
    path = chart.stages[at.stage].path(at.paths[at.stage]) if len(at.paths) > at.stage else None
    return path.grants if path else ()


def list_granted_values(campaign: Campaign, grant: Grant) -> list[str]:
    """Lists the Values that a grant can step up, by the names that they have in this campaign.

    If the campaign has dropped one of them, any Value may be chosen.
    """
    ours = campaign.settings.values
    now = {was: name for name, was in match_renames(get_chart(campaign).values, ours).items()}
    return [now[value] for value in grant.values] if set(grant.values) <= set(now) else list(ours)


def _ask_grant(campaign: Campaign, lead: Lead, granted: Grant) -> PathwaysQuestion:
    for grant in (granted, WILD, Grant(new=(Kind.DISTINCTION,))):
        values = list_granted_values(campaign, grant)
        steps = (t for t in lead.traits if (t.kind in grant.up or t.name in values) and _can_step_up(t))
        kinds = (*grant.new, *(kind for kind in grant.first if not lead.of_kind(kind)))
        if answers := (*_offer_new_traits(lead, kinds), *map(_make_answer, steps)):
            instead_of = None if grant is granted else granted
            return PathwaysQuestion(QuestionKind.GRANT, answers, grant=grant, instead_of=instead_of)
    return PathwaysQuestion(QuestionKind.GRANT, (MOVE_ON,), grant=granted)


def _can_step_up(trait: Trait) -> bool:
    """Whether a Trait is below d12 and not Shutdown, counting a challenged Drive at its full size."""
    return not trait.shutdown and trait.rating + 2 * trait.down < Die.D12


def _offer_new_traits(lead: Lead, kinds: tuple[Kind, ...]) -> list[AnswerOption]:
    found = []
    for kind in dict.fromkeys(kinds) if len(lead.traits) < limits.TRAITS else ():
        found.append(AnswerOption(f"New {kind.label}", Trait(kind, "", Die.D4.value), new=True))
        for heritage in lead.of_kind(Kind.HERITAGE) if kind is Kind.ABILITY else ():
            attached = Trait(kind, "", Die.D4.value, heritage=heritage.name)
            found.append(AnswerOption(f"New Ability of {heritage.name}", attached, new=True))
    return found


def _ask_arrow(campaign: Campaign, lead: Lead, step: MapStep, at: Progress) -> PathwaysQuestion:
    drawn, own = build_table_map(campaign), make_lead_shape(lead)
    joined: defaultdict[Shape, set[Shape]] = defaultdict(set)
    for arrow in drawn.arrows:
        joined[arrow.source].add(arrow.target)

    def fits(shape: Shape, end: ArrowEnd) -> bool:
        if end in _MINE:
            return shape.kind is _MINE[end] and shape in joined[own]
        if end is ArrowEnd.MY_SQUARE:
            return shape == own
        return end is ArrowEnd.ANY or shape.kind is _ANYONES.get(end)

    def fitting(ends: tuple[ArrowEnd, ...]) -> list[Shape]:
        return [shape for shape in drawn.shapes if any(fits(shape, end) for end in ends)]

    new = [option for end, option in _NEW.items() if end in step.targets]
    ends, held = fitting(step.targets), {names.key(trait.name) for trait in lead.traits}

    def targets(source: Shape) -> Iterator[AnswerOption]:
        """Yields the legal targets of an arrow from `source`, lazily, as callers may need only one."""
        is_own, taken = source == own, {source, *joined[source]}
        if len(lead.traits) < limits.TRAITS if is_own else len(campaign.sketch.lines) < limits.SKETCHED:
            yield from new
            free = (end for end in ends if end not in taken)
            yield from (_make_answer(end) for end in free if not (is_own and names.key(end.name) in held))

    source = own if ArrowEnd.MY_SQUARE in step.sources else at.source and drawn.find(at.source)
    # A source that has been erased, or has no target left, is asked for again.
    if source and (source == own or source.kind is not ShapeKind.LEAD) and (found := tuple(targets(source))):
        return PathwaysQuestion(QuestionKind.TARGET, found, source)
    sources = [] if source == own else [each for each in fitting(step.sources) if any(targets(each))]
    return PathwaysQuestion(QuestionKind.SOURCE, tuple(map(_make_answer, sources)) or (MOVE_ON,))


def _make_answer(subject: Shape | Path | Trait | Blank) -> AnswerOption:
    """Makes the option for a shape, path or Trait. A name such as New York is quoted, to tell it from New."""
    key = names.key(subject.name)
    is_confusing = key.startswith(("new", '"')) or key == names.key(FINISH.name)
    return AnswerOption(f"“{subject.name}”" if is_confusing else subject.name, subject)
