"""What the whole table sees of Pathways: its board, and its announcements."""

from dataclasses import replace

from bot.announcing.live import draws_live
from bot.features.ids import BeginPathways, JoinPathways, MyTurn, make_play_rows
from bot.features.sheets.views.sheets import describe_lead_in_use
from bot.ui.post import Button, LiveMessage, News, Post, Rows
from bot.ui.text import bold, bullets, lines, mention, mentions, plain
from engine.actions import pending
from engine.actions.outcome import Outcome
from engine.actions.pathways.questions import (
    find_group_stage,
    get_chart,
    has_group_finished,
    is_asked,
    list_awaited_leads,
    list_joined_leads,
)
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.campaign.walk import Pace
from engine.core import names
from engine.core.traits import Kind

_LISTED = 12


@draws_live
def draw_board(campaign: Campaign, item: int) -> LiveMessage | None:
    is_ours = campaign.pathways.chart and campaign.pathways.id == item
    return replace(_draw_progress(campaign), quiet=True) if is_ours else None


def _draw_progress(campaign: Campaign) -> LiveMessage:
    title = f"### Pathways: {plain(campaign.name)}"
    join = Button("Join", JoinPathways(campaign.id), "success")
    each = bullets(_describe_progress(campaign, lead) for lead in list_joined_leads(campaign))
    each[_LISTED:] = [f"- and {len(each) - _LISTED} more"] if len(each) > _LISTED else []
    if not campaign.pathways.begun:
        intro = "Make your Leads together, stage by stage, and draw the map of who matters to whom."
        begin = Button("Begin", BeginPathways(campaign.id))
        status = "Tap **Join** and name your Lead. A GM taps **Begin** once everyone is in."
        return LiveMessage(lines(title, intro, *each), status, ((join, begin),))
    if not campaign.in_pathways:
        return LiveMessage(
            lines(title, *each), "Everyone has finished. A newcomer can still join.", ((join,),)
        )
    stage = find_group_stage(campaign)
    heading = (
        format_stage_title(campaign, stage) if stage is not None and list_awaited_leads(campaign) else ""
    )
    status = f"Waiting for {mentions(_list_awaited_players(campaign), campaign.away)}." if heading else ""
    if has_group_finished(campaign):
        status = "The group has finished. The rest can catch up."
    return LiveMessage(lines(title, heading, *each), status, ((*make_turn_rows(campaign)[0], join),))


def describe_wait(campaign: Campaign) -> str:
    if not campaign.pathways.begun:
        return "Pathways is waiting for players to join, and for a GM to begin"
    awaited = pending.list_awaited_by_item(campaign)[campaign.pathways.id]
    return f"Pathways is waiting for {mentions(awaited, campaign.away)}"


def make_turn_rows(campaign: Campaign) -> tuple[tuple[Button, ...]]:
    return ((Button("My turn", MyTurn(campaign.id), "primary"),),)


def format_stage_title(campaign: Campaign, stage: int) -> str:
    stages = get_chart(campaign).stages
    if stage == len(stages):
        return "**Finishing touches**"
    return f"**Stage {stage + 1} of {len(stages)}: {plain(stages[stage].name)}**"


def render_started(outcome: Outcome[None]) -> News:
    return News(Post(""), item=outcome.campaign.pathways.id, summary="Pathways is open to join.")


def render_joined(outcome: Outcome[Lead]) -> News:
    campaign, lead = outcome.campaign, outcome.report
    text = f"{bold(lead.name)} joins Pathways as {mention(lead.player)}'s Lead."
    if lead.of_kind(Kind.RELATIONSHIP):
        text += " They start with a d4 Relationship with each of the other Leads."
    has_others = any(other.player == lead.player for other in campaign.leads if other.id != lead.id)
    is_in_use = (lead.player, lead.id) in campaign.using
    switched = describe_lead_in_use(lead, lead.player or "") if has_others and is_in_use else ""
    if not campaign.pathways.begun:
        return News(Post(text), switched, about=lead.id, covers=("trait",))
    tail = lines("The others have begun, so catch up at your own pace.", switched)
    return News(Post(text, make_turn_rows(campaign)), tail, about=lead.id, covers=("trait",))


def render_begun(outcome: Outcome[None]) -> Post:
    return render_stage_opened(outcome.campaign, "Pathways begins.")


def render_stage_opened(campaign: Campaign, above: str = "") -> Post:
    stage, stages = find_group_stage(campaign) or 0, get_chart(campaign).stages
    prompt = plain(stages[stage].prompt) if stage < len(stages) else ""
    call = (
        f"{mentions(_list_awaited_players(campaign), campaign.away)}: tap **My turn**."
        if list_awaited_leads(campaign)
        else ""
    )
    rows: Rows = make_turn_rows(campaign)
    return Post(
        lines(above, format_stage_title(campaign, stage), prompt, call),
        rows,
        pings=_list_awaited_players(campaign),
    )


def render_ending(campaign: Campaign) -> Post:
    """Announces that Pathways is over and play can begin, naming any Leads who have yet to finish."""
    behind = [lead.name for lead in list_joined_leads(campaign) if lead.walk and not lead.walk.at.finished]
    ready = "Every Lead is ready."
    if behind:
        ready = f"The group is ready. {plain(names.join(behind))} can catch up with **My turn**."
    [buttons] = make_play_rows(campaign.id)
    buttons += make_turn_rows(campaign)[0] if behind else ()
    return Post(f"{ready} Tap **Play** for the first roll.", (buttons,))


def render_skipped(member: str) -> Post:
    return Post(f"The group goes on without {mention(member)}, who can catch up with `/pathways step`.")


def render_cancelled(_outcome: Outcome[None]) -> News:
    return News(
        Post("Pathways is cancelled. The Leads and the map stay as they are."),
        "If that was a mistake, use `/undo`.",
    )


def _list_awaited_players(campaign: Campaign) -> tuple[str, ...]:
    return tuple(dict.fromkeys(lead.player for lead in list_awaited_leads(campaign) if lead.player))


def _describe_progress(campaign: Campaign, lead: Lead) -> str:
    assert lead.walk
    who, paths = f"{bold(lead.name)} ({mention(lead.player)})", " → ".join(map(plain, lead.walk.at.paths))
    state = ""
    if lead.walk.at.finished:
        state = "finished"
    elif lead.walk.pace is not Pace.TOGETHER:
        state = "catching up"
    elif campaign.pathways.begun and not is_asked(campaign, lead):
        state = "ready"
    return ": ".join(filter(None, (who, ", ".join(filter(None, (paths, state))))))
