"""Answering a question of Pathways, and taking the answer back."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, LeadRef
from engine.actions.map import mapping
from engine.actions.map.sketching import build_table_map
from engine.actions.outcome import Outcome, put_leads
from engine.actions.pathways.chart import Path
from engine.actions.pathways.questions import (
    AnswerOption,
    Blank,
    PathwaysQuestion,
    QuestionKind,
    find_group_stage,
    find_question,
    get_chart,
    get_grants,
)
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
    before: Campaign
    asked: PathwaysQuestion
    answer: AnswerOption


def answer_question(
    campaign: Campaign, actor: Actor, ref: LeadRef, choice: str, name: str = "", text: str = ""
) -> Outcome[QuestionAnswered]:
    """Answers a Lead's current Pathways question with the option called `choice`.

    `name` names the new Trait or shape, if the option makes one. `text` is its label or statement.
    """
    lead, walk = get_lead_and_walk(campaign, actor, ref)
    asked = find_question(campaign, lead)
    if asked is None:
        raise Refusal(explain_not_asked(campaign, lead))
    chosen = names.pick(asked.answers, choice, "This question has no answer")
    if chosen.new and not names.key(name):
        raise Refusal(f"{chosen.name} needs a name. Give one in the name option.")
    after, taken, at = _apply_answer(campaign, lead, walk.at, asked, chosen, name, names.clean_text(text))
    after = _record_answer(after, after.lead(lead.id), walk, taken, at)
    return Outcome(after, QuestionAnswered(lead.id, campaign, asked, chosen))


def take_back_answer(campaign: Campaign, actor: Actor, ref: LeadRef = None) -> Outcome[Lead]:
    lead, walk = get_lead_and_walk(campaign, actor, ref)
    if not can_go_back(campaign, walk):
        raise Refusal(f"{lead.name} has no answer to take back in this stage. /trait edit corrects a sheet.")
    last = walk.taken[-1]
    _require_not_built_on(campaign, lead, last)
    if last.now:
        held = lead.trait_with_id(last.now.id)
        if held is None or replace(held, name=last.now.name, heritage=last.now.heritage) != last.now:
            raise Refusal(f"{last.now.name} has been changed since, so that answer stands.")
        was = last.was and replace(last.was, name=held.name, heritage=held.heritage)
        lead = lead.changing(held, was) if was else lead.removing(held)
    if last.line:
        if last.line not in campaign.sketch.lines:
            raise Refusal("That arrow has been changed or erased since, so that answer stands.")
        campaign = replace(campaign, sketch=campaign.sketch.without(last.line))
    lead = replace(
        lead, walk=Walk(last.before, Pace.SKIPPED if last.caught_up else walk.pace, walk.taken[:-1])
    )
    return Outcome(put_leads(campaign, lead), lead).about(lead)


def can_go_back(campaign: Campaign, walk: Walk) -> bool:
    """Whether a Lead's last Pathways answer can be taken back.

    If that answer finished a stage, it can be taken back only until the whole group has left the stage.
    """
    if not walk.taken:
        return False
    stage, last = find_group_stage(campaign), walk.taken[-1].before.stage
    return last == walk.at.stage or walk.pace is not Pace.TOGETHER or stage is None or stage <= last


def _apply_answer(
    campaign: Campaign,
    lead: Lead,
    at: Progress,
    asked: PathwaysQuestion,
    chosen: AnswerOption,
    name: str,
    text: str,
) -> tuple[Campaign, Taken, Progress]:
    onward = replace(at, step=at.step + 1, source=None)
    match chosen.subject:
        case Path() as path:
            return campaign, Taken(at), replace(onward, paths=(*at.paths, path.name))
        case Shape() as source if asked.source is None:
            return campaign, Taken(at), replace(at, source=source.stored)
        case Shape() as target if asked.source:
            target = (
                mapping.make_shape(build_table_map(campaign), name, target.kind) if chosen.new else target
            )
            if asked.source == make_lead_shape(lead):
                campaign, taken = _write_trait(
                    campaign, lead, at, None, mapping.make_arrow_trait(target, text)
                )
            else:
                line = mapping.make_line(asked.source, target, text)
                campaign, taken = mapping.add_line(campaign, line), Taken(at, line=line)
            return campaign, replace(taken, new_shape=chosen.new), onward
        case Blank() as blank if not text:
            return campaign, Taken(at), replace(at, later=(*at.later, blank.id))
        case Blank() as blank:
            return *_write_trait(campaign, lead, at, blank.trait, blank.fill(text)), at
        case Trait() as new if chosen.new:
            made = Trait(new.kind, names.clean_name(name), new.rating, text, heritage=new.heritage)
            return *_write_trait(campaign, lead, at, None, made), onward
        case Trait() as old:
            raised = replace(old, rating=step_rating(old.rating, 1), text=text or old.text)
            return *_write_trait(campaign, lead, at, old, raised), onward
    return (
        campaign,
        Taken(at),
        replace(at, finished=True, later=()) if asked.asks is QuestionKind.BLANKS else onward,
    )


def _write_trait(
    campaign: Campaign, lead: Lead, at: Progress, was: Trait | None, now: Trait
) -> tuple[Campaign, Taken]:
    campaign = put_leads(campaign, lead.changing(was, now) if was else lead.adding(now))
    return campaign, Taken(at, was, campaign.lead(lead.id).trait(now.name))


def _record_answer(campaign: Campaign, lead: Lead, walk: Walk, taken: Taken, at: Progress) -> Campaign:
    chart, stage = get_chart(campaign), find_group_stage(campaign)
    if at.stage < len(chart.stages) and at.step > len(chart.stages[at.stage].arrows) + len(
        get_grants(chart, at)
    ):
        at = replace(at, stage=at.stage + 1, step=0)
    caught_up = walk.pace is Pace.SKIPPED and stage is not None and at.stage > stage
    kept = (
        *(each for each in walk.taken if each.before.stage == walk.at.stage),
        replace(taken, caught_up=caught_up),
    )
    return put_leads(
        campaign,
        replace(lead, walk=Walk(at, Pace.TOGETHER if caught_up else walk.pace, () if at.finished else kept)),
    )


def _require_not_built_on(campaign: Campaign, lead: Lead, last: Taken) -> None:
    """Refuses to take back an answer that made a shape, if another arrow now touches that shape."""
    if not last.new_shape:
        return
    drawn, held = build_table_map(campaign), last.now and lead.trait_with_id(last.now.id)
    shape = drawn.find(last.line.target) if last.line else held and names.find(drawn.shapes, held.name)
    if shape and len(drawn.touching(shape)) > 1:
        raise Refusal(f"Someone has drawn another arrow at {shape.name}, so that answer stands.")
