"""Running Pathways: starting it, joining it, who is waited for, and each player's answers."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, LeadRef, find_own_lead, get_lead_to_change, require_gm
from engine.actions.map import mapping
from engine.actions.map.sketching import build_table_map
from engine.actions.outcome import Outcome, put_leads
from engine.actions.pathways import questions
from engine.actions.pathways.chart import Chart, Path, read_chart
from engine.actions.pathways.questions import AnswerOption, Blank, PathwaysQuestion, QuestionKind
from engine.actions.sheets import leads
from engine.campaign.lead import Lead, make_lead
from engine.campaign.map import make_lead_shape
from engine.campaign.settings import Game
from engine.campaign.sketch import Shape
from engine.campaign.state import Campaign
from engine.campaign.walk import Pace, Pathways, Progress, Taken, Walk
from engine.core import limits, names
from engine.core.dice import step_rating
from engine.core.refusal import Refusal
from engine.core.traits import Trait


def start_pathways(campaign: Campaign, actor: Actor, chart: str) -> Outcome[None]:
    require_gm(campaign, actor, "start Pathways", Game.SMALLVILLE)
    if campaign.in_pathways:
        raise Refusal("Pathways is under way. Find it with /pending, or end it with /pathways cancel.")
    read_chart(chart)
    campaign, board_id = _clear_pathways(campaign).take_id()
    return Outcome(replace(campaign, pathways=Pathways(board_id, chart)), None)


def join_pathways(campaign: Campaign, actor: Actor, name: str) -> Outcome[Lead]:
    """Joins Pathways with a new Lead, or with the caller's blank Lead of that name if there is one."""
    require_joinable(campaign, actor)
    lead = names.find(campaign.leads, name)
    if lead is None or lead not in list_leads_outside(campaign, actor):
        made = leads.create(campaign, actor, name)
        campaign, lead = made.campaign, made.report
    elif not is_blank(campaign, lead):
        how = f"Join with another name, or first remove {lead.name} with /lead delete."
        raise Refusal(f"{lead.name} has a sheet already, and Pathways starts from a blank one. {how}")
    if lead.find(lead.name):
        raise Refusal(f"{lead.name} is the name of a Value. Choose another name for your Lead.")
    lead = replace(lead, walk=Walk(pace=Pace.LATE if campaign.pathways.begun else Pace.TOGETHER))
    drawn, square = build_table_map(campaign), make_lead_shape(lead)
    for other in [other for other in campaign.cast if other.id != lead.id]:
        if not lead.find(other.name):
            lead = lead.adding(mapping.make_arrow_trait(make_lead_shape(other), ""))
        if other.walk and not drawn.between(make_lead_shape(other), square):
            campaign = put_leads(campaign, other.adding(mapping.make_arrow_trait(square, "")))
    return Outcome(put_leads(campaign, lead), lead).about(lead)


def list_leads_outside(campaign: Campaign, actor: Actor) -> list[Lead]:
    """Lists the caller's Leads that were not made in Pathways."""
    return [lead for lead in campaign.leads if lead.player == actor.id and not lead.walk]


def is_blank(campaign: Campaign, lead: Lead) -> bool:
    """Whether a Lead's Traits are still as /lead create made them, so that it can join Pathways."""
    return lead.traits == make_lead(lead.name, campaign.settings).traits


def begin(campaign: Campaign, actor: Actor) -> Outcome[None]:
    require_gm(campaign, actor, "begin Pathways")
    _require_started(campaign)
    if campaign.pathways.begun:
        raise Refusal("Pathways has begun already. /pathways step shows each player their question.")
    if not questions.list_joined_leads(campaign):
        raise Refusal("Nobody has joined yet. Players tap Join, or use /pathways join.")
    return Outcome(replace(campaign, pathways=replace(campaign.pathways, begun=True)), None)


def skip(campaign: Campaign, actor: Actor, member: str) -> Outcome[None]:
    require_gm(campaign, actor, "skip someone")
    _require_started(campaign)
    theirs = [lead for lead in questions.list_awaited_leads(campaign) if lead.player == member]
    if not theirs:
        raise Refusal("Pathways is not waiting for them, so there is nothing to skip.")
    skipped = (replace(lead, walk=replace(lead.walk, pace=Pace.SKIPPED)) for lead in theirs if lead.walk)
    return Outcome(put_leads(campaign, *skipped), None)


def cancel(campaign: Campaign, actor: Actor) -> Outcome[None]:
    """Ends Pathways early, leaving the Leads and the map as they are."""
    require_gm(campaign, actor, "cancel Pathways")
    if not campaign.pathways.chart:
        raise Refusal("Pathways has not been started, so there is nothing to cancel.")
    return Outcome(_clear_pathways(campaign), None)


def require_joinable(campaign: Campaign, actor: Actor) -> None:
    _require_started(campaign)
    for lead in campaign.leads:
        if lead.player == actor.id and lead.walk and not lead.walk.at.finished:
            raise Refusal(f"You have joined already, as {lead.name}. To rename them, use /lead edit.")


def get_lead_and_walk(campaign: Campaign, actor: Actor, ref: LeadRef = None) -> tuple[Lead, Walk]:
    """Gets the named Lead, or else the caller's (an unfinished one first), and its Pathways progress."""
    _require_started(campaign)
    theirs = [find_own_lead(campaign, actor), *(lead for lead in campaign.leads if lead.player == actor.id)]
    meant = theirs if ref is None else [get_lead_to_change(campaign, actor, ref)]
    found = [(lead, lead.walk) for lead in meant if lead and lead.walk]
    if not found:
        raise Refusal("You have no Lead in Pathways. Tap Join, or use /pathways join.")
    return min(found, key=lambda pair: pair[1].at.finished)


def explain_not_asked(campaign: Campaign, lead: Lead) -> str:
    if not campaign.pathways.begun:
        return "Pathways has not begun. A GM uses /pathways begin once everyone has joined."
    if lead.walk and lead.walk.at.finished:
        return f"{lead.name} is ready to play. To fill in any blanks, use /sheet and tap Edit."
    others = names.join([each.name for each in questions.list_awaited_leads(campaign)])
    return f"{lead.name} is done with this stage, and is waiting for {others}."


def check_pathways(campaign: Campaign) -> None:
    """Refuses a campaign in which a Lead's Pathways progress does not fit the chart."""
    chart = questions.get_chart(campaign) if campaign.pathways.chart else None
    for lead in campaign.leads:
        if walk := lead.walk:
            limits.check_count(len(walk.taken), 4 * limits.TRAITS, "answers in a stage of Pathways")
            places = (walk.at, *(each.before for each in walk.taken))
            if chart is None or lead.feature or not all(_is_valid_position(chart, at) for at in places):
                raise Refusal(f"{lead.name}'s place in Pathways does not fit the chart.")


def _is_valid_position(chart: Chart, at: Progress) -> bool:
    paths = [stage.path(name) for stage, name in zip(chart.stages, at.paths, strict=False)]
    are_paths_known = all(paths) and len(paths) == len(at.paths)
    if not (are_paths_known and 0 <= at.stage <= len(chart.stages) and at.step >= 0):
        return False
    if at.stage == len(chart.stages):
        return len(paths) == at.stage and at.step <= chart.final_value_steps
    granted = at.step - len(chart.stages[at.stage].arrows)
    if granted <= 0:
        return len(paths) == at.stage
    return len(paths) == at.stage + 1 and paths[-1] is not None and granted <= len(paths[-1].grants)


def _require_started(campaign: Campaign) -> None:
    campaign.settings.require(Game.SMALLVILLE)
    if not campaign.pathways.chart:
        raise Refusal("Pathways has not been started. A GM starts it with /pathways start.")


def _clear_pathways(campaign: Campaign) -> Campaign:
    cleared = tuple(replace(lead, walk=None) if lead.walk else lead for lead in campaign.leads)
    return replace(campaign, pathways=Pathways(), leads=cleared)


# Answering a question, and taking the answer back.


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
        raise Refusal(f"That needs a name. Choose {chosen.name} again, and fill in name: too.")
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
        why = f"it would take {shape.name} off the map, and someone has since drawn an arrow there"
        raise Refusal(f"I cannot take that answer back: {why}.")
