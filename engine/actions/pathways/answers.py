"""Answering a question of Pathways, and taking the answer back."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, LeadRef
from engine.actions.map import mapping
from engine.actions.map.sketching import build_table_map
from engine.actions.outcome import Outcome, put_leads
from engine.actions.pathways import questions
from engine.actions.pathways.chart import Path
from engine.actions.pathways.questions import AnswerOption, Blank, PathwaysQuestion, QuestionKind
from engine.actions.pathways.stages import explain_not_asked, get_lead_and_walk
from engine.campaign.lead import Lead
from engine.campaign.map import make_lead_shape
from engine.campaign.sketch import Shape
from engine.campaign.state import Campaign
from engine.campaign.walk import Pace, Progress, Taken, Walk
from engine.core import names
from engine.core.dice import step_rating
from engine.core.refusal import Refusal
from engine.core.traits import Trait


@dataclass(frozen=True, slots=True)
class QuestionAnswered:
    lead: int
    asked: PathwaysQuestion
    answer: AnswerOption


def get_question(campaign: Campaign, lead: Lead) -> PathwaysQuestion:
    if asked := questions.find_question(campaign, lead):
        return asked
    raise Refusal(explain_not_asked(campaign, lead))


def answer_question(
    campaign: Campaign, actor: Actor, ref: LeadRef, choice: str, name: str = "", text: str = ""
) -> Outcome[QuestionAnswered]:
    """Answers a Lead's current Pathways question with the option called `choice`.

    `name` names the new Trait or shape, if the option makes one. `text` is its label or statement.
    """
    lead, walk = get_lead_and_walk(campaign, actor, ref)
    asked = get_question(campaign, lead)
    chosen = names.pick(asked.answers, choice, "There is no choice")
    if chosen.new and not names.key(name):
        raise Refusal(f"{chosen.name} needs a name. Give one in the name option.")
    text = names.clean_text(text)
    after, taken = _apply_answer(campaign, lead, asked, chosen, name, text)
    walk = _record_answer(campaign, walk, taken, _move_on(walk.at, asked, chosen, text))
    after = put_leads(after, replace(after.lead(lead.id), walk=walk))
    return Outcome(after, QuestionAnswered(lead.id, asked, chosen))


def take_back_answer(campaign: Campaign, actor: Actor, ref: LeadRef = None) -> Outcome[Lead]:
    lead, walk = get_lead_and_walk(campaign, actor, ref)
    if not can_go_back(campaign, walk):
        raise Refusal(f"{lead.name} has no answer to take back in this stage. /trait edit corrects a sheet.")
    last = walk.taken[-1]
    _require_not_built_on(campaign, lead, last)
    if last.now:
        held = lead.trait_with_id(last.now.id)
        if held is None or replace(held, name=last.now.name, heritage=last.now.heritage) != last.now:
            raise Refusal(f"{last.now.name} has changed since, so I cannot take that answer back.")
        was = last.was and replace(last.was, name=held.name, heritage=held.heritage)
        lead = lead.changing(held, was) if was else lead.removing(held)
    if last.line:
        if last.line not in campaign.sketch.lines:
            raise Refusal("That arrow has been changed or erased, so I cannot take it back.")
        campaign = replace(campaign, sketch=campaign.sketch.without(last.line))
    pace = Pace.SKIPPED if last.caught_up else walk.pace
    lead = replace(lead, walk=Walk(last.before, pace, walk.taken[:-1]))
    return Outcome(put_leads(campaign, lead), lead).about(lead)


def can_go_back(campaign: Campaign, walk: Walk) -> bool:
    """Whether a Lead's last Pathways answer can be taken back.

    If that answer finished a stage, it can be taken back only until the whole group has left the stage.
    """
    if not walk.taken:
        return False
    stage, last = questions.find_group_stage(campaign), walk.taken[-1].before.stage
    return last == walk.at.stage or walk.pace is not Pace.TOGETHER or stage is None or stage <= last


def _apply_answer(
    campaign: Campaign, lead: Lead, asked: PathwaysQuestion, chosen: AnswerOption, name: str, text: str
) -> tuple[Campaign, Taken]:
    """Writes an answer on the sheet or the map, and notes what that changed."""
    assert lead.walk
    was, taken = None, Taken(lead.walk.at)
    match chosen.subject:
        case Shape() as target if asked.source:
            if chosen.new:
                target = mapping.make_shape(build_table_map(campaign), name, target.kind)
            taken = replace(taken, new_shape=chosen.new)
            if asked.source != make_lead_shape(lead):
                line = mapping.make_line(asked.source, target, text)
                return mapping.add_line(campaign, line), replace(taken, line=line)
            now = mapping.make_arrow_trait(target, text)
        case Blank() as blank if text:
            was, now = blank.trait, blank.fill(text)
        case Trait() as new if chosen.new:
            now = Trait(new.kind, names.clean_name(name), new.rating, text, heritage=new.heritage)
        case Trait() as old:
            was, now = old, replace(old, rating=step_rating(old.rating, 1), text=text or old.text)
        case _:
            return campaign, taken
    campaign = put_leads(campaign, lead.changing(was, now) if was else lead.adding(now))
    return campaign, replace(taken, was=was, now=campaign.lead(lead.id).trait(now.name))


def _move_on(at: Progress, asked: PathwaysQuestion, chosen: AnswerOption, text: str) -> Progress:
    match chosen.subject:
        case Path() as path:
            at = replace(at, paths=(*at.paths, path.name))
        case Shape() as source if asked.source is None:
            return replace(at, source=source.stored)
        case Blank() as blank:
            return at if text else replace(at, later=(*at.later, blank.id))
        case None if asked.asks is QuestionKind.BLANKS:
            return replace(at, finished=True, later=())
    return replace(at, step=at.step + 1, source=None)


def _record_answer(campaign: Campaign, walk: Walk, taken: Taken, at: Progress) -> Walk:
    chart, stage = questions.get_chart(campaign), questions.find_group_stage(campaign)
    if at.stage < len(chart.stages):
        steps = len(chart.stages[at.stage].arrows) + len(questions.get_grants(chart, at))
        at = replace(at, stage=at.stage + 1, step=0) if at.step > steps else at
    caught_up = walk.pace is Pace.SKIPPED and stage is not None and at.stage > stage
    earlier = (each for each in walk.taken if each.before.stage == walk.at.stage)
    kept = () if at.finished else (*earlier, replace(taken, caught_up=caught_up))
    return Walk(at, Pace.TOGETHER if caught_up else walk.pace, kept)


def _require_not_built_on(campaign: Campaign, lead: Lead, last: Taken) -> None:
    """Refuses to take back an answer that made a shape, if another arrow now touches that shape."""
    if not last.new_shape:
        return
    drawn, held = build_table_map(campaign), last.now and lead.trait_with_id(last.now.id)
    shape = drawn.find(last.line.target) if last.line else held and names.find(drawn.shapes, held.name)
    if shape and len(drawn.touching(shape)) > 1:
        raise Refusal(f"Someone has drawn another arrow at {shape.name}, so I cannot take that back.")
