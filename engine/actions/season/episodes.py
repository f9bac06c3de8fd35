"""Ending an episode, and starting the next."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, hide_unknown_offer, require_gm
from engine.actions.growth.advancing import count_attempts_left
from engine.actions.outcome import Outcome, put_leads
from engine.actions.play.contest_deeds import record_contest_end, record_showdown_end
from engine.actions.season.records import make_episode_record
from engine.actions.signature.points import has_pool_share, pays_from_pool
from engine.actions.story.speeches import summarise
from engine.campaign.lead import Lead
from engine.campaign.scene import TagScene
from engine.campaign.settings import Refresh
from engine.campaign.state import Campaign, Episode
from engine.core import names
from engine.core.refusal import Refusal
from engine.signature.points import Currency
from engine.smallville import trouble
from engine.smallville.contests import Contest
from engine.smallville.crowds import Crowd


@dataclass(frozen=True, slots=True)
class EpisodeStarted:
    """The report of a new episode, with what the last one left unfinished.

    `unused` are the Leads who had Tag Scene attempts left.
    `unresolved` are the Leads with a challenged Drive or an open step-back offer.
    `contests` and `crowds` are the Contests, Tests and Showdowns that were still open.
    """

    unused: list[Lead]
    unresolved: list[Lead]
    contests: tuple[Contest, ...]
    crowds: tuple[Crowd, ...] = ()


def end_episode(
    campaign: Campaign, actor: Actor, title: str | None = None, summary: str | None = None
) -> Outcome[None]:
    """Ends the episode. It can be given a title now, since the first starts without one."""
    require_gm(campaign, actor, "end an episode")
    title = names.clean_name(title) if title else campaign.episode.title
    campaign = summarise(campaign, actor, summary) if summary else campaign
    return Outcome(replace(campaign, episode=replace(campaign.episode, ended=True, title=title)), None)


def start_episode(
    campaign: Campaign,
    actor: Actor,
    title: str | None = None,
    *,
    force: bool = False,
    clear_stress: bool = False,
    new_season: bool = False,
) -> Outcome[EpisodeStarted]:
    require_gm(campaign, actor, "start an episode")
    settings, episode = campaign.settings, campaign.episode
    if title and not (new_season or episode.title or episode.ended or campaign.has_play):
        # Nothing has been played in this episode, so it only gets the title.
        named = replace(episode, title=names.clean_name(title))
        return Outcome(replace(campaign, episode=named), EpisodeStarted([], [], ()))
    cast = [hide_unknown_offer(campaign, actor, lead) for lead in campaign.cast if settings.smallville]
    unresolved = [lead for lead in cast if lead.challenged or lead.scene.offer]
    if unresolved and not force:
        who = names.join([*map(_describe_unresolved, unresolved)])
        how = "Wait for them, or use force:True to carry challenged Drives over and end step-back offers."
        raise Refusal(f"These Tag Scenes are not finished: {who}. {how}")
    if any(lead.scene.offer for lead in campaign.cast) and not force:
        raise Refusal("Something is still waiting in a private scene. Wait for it, or use force:True.")
    unused = [lead for lead in cast if count_attempts_left(settings, lead)]
    waiting = tuple(each for each in campaign.crowds if each.awaited)
    report = EpisodeStarted(unused, unresolved, campaign.contests, waiting)
    for won in (each for each in waiting if each.winner):
        campaign = record_showdown_end(campaign, won)
    for over in (each for each in campaign.contests if not each.under_way):
        campaign = record_contest_end(campaign, over)
    campaign, episode_id = campaign.take_id()
    campaign = replace(campaign, season=(*campaign.season, make_episode_record(campaign, episode_id)))
    last, title = campaign.episode, names.clean_name(title) if title else ""
    season, number = (last.season + 1, 1) if new_season else (last.season, last.number + 1)
    episode = Episode(number, episode_id, title, season=season)
    campaign = put_leads(campaign, *(_renew_lead(campaign, lead, clear_stress) for lead in campaign.leads))
    campaign = replace(
        campaign,
        episode=episode,
        trouble=trouble.START,
        scenes=(replace(campaign.scene, number=1, title="", id=episode_id, played=False, cues=()),),
        contests=(),
        # What is cut short is kept a while, so that its message can be drawn without its prompt.
        crowds=tuple(replace(each, closed=True) for each in waiting),
        clashes=tuple(replace(each, called_off=True) for each in campaign.clashes if each.waits),
    )
    if settings.signature and settings.refresh is Refresh.EPISODE:
        campaign = _top_up_points(campaign)
    return Outcome(campaign, report)


def is_repeated_start(campaign: Campaign, title: str | None) -> bool:
    """Whether /episode start is probably being repeated by mistake: an unplayed episode has this title."""
    is_unplayed = not (campaign.has_play or campaign.episode.ended)
    return bool(title and is_unplayed and names.is_same(title, campaign.episode.title))


def _describe_unresolved(lead: Lead) -> str:
    drives = [drive.name for drive in lead.challenged]
    return f"{lead.name} ({names.join([*drives, 'a step-back offer'] if lead.scene.offer else drives)})"


def _renew_lead(campaign: Campaign, lead: Lead, clear_stress: bool) -> Lead:
    smallville = campaign.settings.smallville
    return replace(
        lead.keeping_effects(lambda _venue: False),
        traits=tuple(replace(trait, uses=0, advanced=False, out_of_action=False) for trait in lead.traits),
        stress=() if clear_stress and smallville else lead.stress,
        plot=campaign.settings.plot_points if smallville else lead.plot,
        bonus=0 if campaign.settings.signature else lead.bonus,
        scene=TagScene(),
        deeds=(),
    )


def _top_up_points(campaign: Campaign) -> Campaign:
    """Refills everyone's Wild and Heart Points, or the Wild Pool if it is open.

    While it is open, frozen Heart Points are not refilled, since the pool may still hold that hero's share.
    """
    for currency in Currency:
        pooled = 0
        for lead in campaign.leads:
            allotted = campaign.settings.allotment(lead.side)[currency]
            if has_pool_share(campaign, lead, currency):
                pooled += allotted
                if currency is Currency.HEART and (lead.hearts_pooled or 0) < allotted:
                    campaign = put_leads(campaign, replace(lead, hearts_pooled=allotted))
            elif lead.purse[currency] < allotted and not pays_from_pool(campaign, lead):
                campaign = put_leads(campaign, replace(lead, purse=lead.purse.holding(currency, allotted)))
        if campaign.pool[currency] < pooled:
            campaign = replace(campaign, pool=campaign.pool.holding(currency, pooled))
    return campaign
