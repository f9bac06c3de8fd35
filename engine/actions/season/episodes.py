"""Ending an episode, and starting the next."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, require_gm
from engine.actions.growth.advancing import attempts_left
from engine.actions.outcome import Outcome, put
from engine.actions.play.contest_deeds import noted
from engine.actions.play.paying import pays_from_pool
from engine.actions.play.scenes import after_scene
from engine.actions.season.records import record_of
from engine.actions.signature.wildpool import shares_in_pool
from engine.campaign.lead import Lead
from engine.campaign.scene import TagScene
from engine.campaign.settings import Refresh
from engine.campaign.state import Campaign, Episode, Scene
from engine.core import names
from engine.core.refusal import Refusal
from engine.signature.points import Currency
from engine.smallville import trouble
from engine.smallville.contests import Contest


@dataclass(frozen=True, slots=True)
class Started:
    """The Leads, as they stood, who left attempts unused or something unresolved, and what was still open."""

    unused: list[Lead]
    unresolved: list[Lead]
    contests: tuple[Contest, ...]


def end(campaign: Campaign, actor: Actor, title: str | None = None) -> Outcome[None]:
    """A title can be given now, since the first episode starts without one."""
    require_gm(campaign, actor, "end an episode")
    title = names.clean_name(title) if title else campaign.episode.title
    return Outcome(replace(campaign, episode=replace(campaign.episode, ended=True, title=title)), None)


def start(
    campaign: Campaign,
    actor: Actor,
    title: str | None = None,
    *,
    force: bool = False,
    clear_stress: bool = False,
) -> Outcome[Started]:
    require_gm(campaign, actor, "start an episode")
    settings = campaign.settings
    cast = campaign.cast if settings.smallville else []
    unresolved = [lead for lead in cast if lead.challenged or lead.scene.offer]
    if unresolved and not force:
        raise Refusal(
            f"Still unresolved: {names.listed([_unresolved(lead) for lead in unresolved])}. Wait for them, "
            "or set force to True: challenged Drives then carry over, and step-back offers end."
        )
    report = Started([lead for lead in cast if attempts_left(settings, lead)], unresolved, campaign.contests)
    for over in (each for each in campaign.contests if not each.under_way):
        campaign = noted(campaign, over)
    campaign, episode_id = campaign.minted()
    campaign = replace(campaign, season=(*campaign.season, record_of(campaign, episode_id)))
    episode = Episode(campaign.episode.number + 1, episode_id, names.clean_name(title) if title else "")
    campaign = put(campaign, *(_renewed(campaign, lead, clear_stress) for lead in campaign.leads))
    campaign = replace(campaign, episode=episode, trouble=trouble.START, scene=Scene(), contests=())
    if settings.signature and settings.refresh is Refresh.EPISODE:
        campaign = _topped_up(campaign)
    return Outcome(campaign, report)


def _unresolved(lead: Lead) -> str:
    drives = [drive.name for drive in lead.challenged]
    return f"{lead.name} ({names.listed([*drives, 'a step-back offer'] if lead.scene.offer else drives)})"


def _renewed(campaign: Campaign, lead: Lead, clear_stress: bool) -> Lead:
    smallville = campaign.settings.smallville
    return replace(
        after_scene(lead),
        traits=tuple(replace(trait, uses=0, advanced=False, out_of_action=False) for trait in lead.traits),
        stress=() if clear_stress and smallville else lead.stress,
        plot=campaign.settings.plot_points if smallville else lead.plot,
        bonus=0 if campaign.settings.signature else lead.bonus,
        scene=TagScene(),
        deeds=(),
    )


def _topped_up(campaign: Campaign) -> Campaign:
    """With the pool open a frozen hero is not refilled: their share may be in the pool already."""
    for currency in Currency:
        pooled = 0
        for lead in campaign.leads:
            allotted = campaign.settings.allotment(lead.side)[currency]
            if shares_in_pool(campaign, lead, currency):
                pooled += allotted
            elif lead.purse[currency] < allotted and not pays_from_pool(campaign, lead):
                campaign = put(campaign, replace(lead, purse=lead.purse.holding(currency, allotted)))
        campaign = replace(
            campaign, pool=campaign.pool.holding(currency, max(campaign.pool[currency], pooled))
        )
    return campaign
