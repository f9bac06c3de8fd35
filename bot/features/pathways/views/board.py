"""What the whole table sees of Pathways: its board, and its announcements."""

from bot.features.pathways.ids import BeginPathways, JoinPathways, MyTurn
from bot.features.sheets.views.sheets import in_use
from bot.ui.post import Button, Drawing, News, Post, Rows, Showing
from bot.ui.text import bold, bullets, lines, mention, mentions, plain
from engine.actions import pending
from engine.actions.outcome import Outcome
from engine.actions.pathways.questions import awaited, chart_of, group_stage, is_asked, walkers
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.campaign.walk import Pace
from engine.core.traits import Kind

_LISTED = 12


def board(campaign: Campaign) -> Drawing:
    title = f"### Pathways: {plain(campaign.name)}"
    join = Button("Join", JoinPathways(campaign.id), "success")
    each = bullets(_standing(campaign, lead) for lead in walkers(campaign))
    each[_LISTED:] = [f"- and {len(each) - _LISTED} more"] if len(each) > _LISTED else []
    if not campaign.pathways.begun:
        intro = "Make your Leads together, stage by stage, and draw the map of who matters to whom."
        begin = Button("Begin", BeginPathways(campaign.id))
        status = "Tap **Join** and name your Lead. A GM taps **Begin** once everyone is in."
        return Drawing(lines(title, intro, *each), status, ((join, begin),))
    if not campaign.in_pathways:
        return Drawing(lines(title, *each), "Everyone has finished. A newcomer can still join.", ((join,),))
    stage = group_stage(campaign)
    heading = stage_title(campaign, stage) if stage is not None and awaited(campaign) else ""
    status = f"Waiting for {mentions(_awaited(campaign))}." if heading else ""
    return Drawing(lines(title, heading, *each), status, ((*my_turn(campaign)[0], join),))


def waiting_line(campaign: Campaign) -> str:
    if not campaign.pathways.begun:
        return "Pathways: waiting for players to join, and for a GM to begin"
    return f"Pathways: waiting for {mentions(pending.awaited(campaign)[campaign.pathways.id])}"


def my_turn(campaign: Campaign) -> tuple[tuple[Button, ...]]:
    return ((Button("My turn", MyTurn(campaign.id), "primary"),),)


def stage_title(campaign: Campaign, stage: int) -> str:
    stages = chart_of(campaign).stages
    if stage == len(stages):
        return "**Finishing touches**"
    return f"**Stage {stage + 1} of {len(stages)}: {plain(stages[stage].name)}**"


def started(outcome: Outcome[None]) -> News:
    campaign, now = outcome.campaign, board(outcome.campaign)
    post = Post(now.body, now.rows, shows=Showing(campaign.id, campaign.pathways.id))
    return News(post, now.status, summary="Pathways is started.")


def joined(outcome: Outcome[Lead]) -> News:
    campaign, lead = outcome.campaign, outcome.report
    text = f"{bold(lead.name)} joins Pathways as {mention(lead.player)}'s Lead."
    if lead.of_kind(Kind.RELATIONSHIP):
        text += " Each pair of Leads starts with d4 Relationships."
    has_others = any(other.player == lead.player for other in campaign.leads if other.id != lead.id)
    is_in_use = (lead.player, lead.id) in campaign.using
    switched = in_use(lead, lead.player or "") if has_others and is_in_use else ""
    if not campaign.pathways.begun:
        return News(Post(text), switched, about=lead.id)
    tail = lines("The others have begun, so walk the stages at your own pace.", switched)
    return News(Post(text, my_turn(campaign)), tail, about=lead.id)


def begun(outcome: Outcome[None]) -> Post:
    return stage_opened(outcome.campaign, "Pathways begins.")


def stage_opened(campaign: Campaign, above: str = "") -> Post:
    stage, stages = group_stage(campaign) or 0, chart_of(campaign).stages
    prompt = plain(stages[stage].prompt) if stage < len(stages) else ""
    call = f"{mentions(_awaited(campaign))}: tap **My turn**." if awaited(campaign) else ""
    rows: Rows = my_turn(campaign)
    return Post(lines(above, stage_title(campaign, stage), prompt, call), rows, pings=_awaited(campaign))


def skipped(member: str) -> Post:
    return Post(f"Pathways no longer waits for {mention(member)}, who can catch up with `/pathways step`.")


def cancelled(_outcome: Outcome[None]) -> News:
    return News(
        Post("Pathways is cancelled. The Leads and the map stay as they are."), "`/undo` takes it up again."
    )


def _awaited(campaign: Campaign) -> tuple[str, ...]:
    return tuple(dict.fromkeys(lead.player for lead in awaited(campaign) if lead.player))


def _standing(campaign: Campaign, lead: Lead) -> str:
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
