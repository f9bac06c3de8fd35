"""The GM's screen: a rule runs without what its actor may not know, so no refusal can tell of it."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import TypeVar

from engine.actions import stress, using
from engine.actions.audience import Viewer, hidden_in, without_hidden
from engine.actions.outcome import Outcome, check_waiting, put
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id, dropped, placed
from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.smallville.contests import Contest
from engine.smallville.stress import taken

R = TypeVar("R")


def playable(campaign: Campaign, actor: str | None, channel: Viewer) -> Campaign:
    """What a rule is handed. The bot's own doings have no actor, and get it all."""
    if actor is None:
        return campaign
    if elsewhere := _tests_elsewhere(campaign, channel):
        campaign = replace(campaign, contests=tuple(c for c in campaign.contests if c not in elsewhere))
    return without_hidden(campaign) if _is_screened(campaign, actor) else campaign


def applied(
    rule: Callable[[Campaign], Outcome[R]], campaign: Campaign, actor: str | None, channel: Viewer
) -> Outcome[R]:
    """The rule's outcome, with all that it was not shown put back."""
    shown = playable(campaign, actor, channel)
    outcome = rule(shown)
    if shown is campaign:
        return outcome
    after = outcome.campaign
    for lead in campaign.leads if _is_screened(campaign, actor) else ():
        if lead.hidden:
            after = _with_hidden(after, lead, by_id(shown.leads, lead.id))
    for test in _tests_elsewhere(campaign, channel) if after.episode.id == campaign.episode.id else ():
        if all(by_id(after.leads, lead) for lead in test.leads):
            after = after.with_contest(test)
    limits.within(
        len(after.leads), limits.LEADS, "Leads and Features in a campaign", "Ask a GM to make room."
    )
    check_waiting(after)
    return replace(outcome, campaign=after)


def contests_elsewhere(campaign: Campaign, channel: Viewer) -> list[Contest]:
    """The Contests and Tests in a room that not all the readers of this channel can see."""
    rooms = dict(campaign.rooms)
    return [each for each in campaign.contests if not channel.may_read(campaign, rooms.get(each.id))]


def latest_here(campaign: Campaign, channel: Viewer, lead: Lead, target: str | None = None) -> int | None:
    """What a use in this channel bears on. Its announcement would bring any other Contest into the open."""
    elsewhere = contests_elsewhere(campaign, channel)
    their_rolls = {side.roll for each in elsewhere for side in each.sides}
    here = replace(
        campaign,
        contests=tuple(each for each in campaign.contests if each not in elsewhere),
        latest_rolls=tuple((who, roll) for who, roll in campaign.latest_rolls if roll not in their_rolls),
    )
    return using.latest(here, lead, target)


def _is_screened(campaign: Campaign, actor: str | None) -> bool:
    return actor not in campaign.gms and bool(hidden_in(campaign))


def _tests_elsewhere(campaign: Campaign, channel: Viewer) -> list[Contest]:
    """The waiting Tests that this channel cannot see. A roll made here must not answer them."""
    return [each for each in contests_elsewhere(campaign, channel) if each.test and each.under_way]


def _with_hidden(campaign: Campaign, real: Lead, shown: Lead | None) -> Campaign:
    """The real sheet takes the Stress, Plot Points, aid and deeds that the rule gave to the bare name."""
    now = by_id(campaign.leads, real.id)
    real = replace(real, name=_free_name(campaign, real))
    if shown is None or now is None or now == shown:
        return replace(campaign, leads=placed(campaign.leads, real))
    if replace(now, stress=(), plot=0, aid=shown.aid, deeds=()) != shown:
        raise Refusal(f"{shown.name} is the GM's Feature, so ask a GM to do that.")
    campaign = put(campaign, replace(real, plot=real.plot + now.plot, aid=now.aid).having_done(*now.deeds))
    for blow in now.stress:
        lead = campaign.lead(real.id)
        campaign = stress.borne(campaign, lead, taken(lead.stress_of(blow.name), blow.name, blow.die))
    return campaign


def _free_name(campaign: Campaign, hidden: Lead) -> str:
    """A player who takes a hidden Feature's name keeps it, since a refusal would give the Feature away."""
    others = dropped(campaign.leads, hidden.id)
    if not names.find(others, hidden.name):
        return hidden.name
    stem = hidden.name[: limits.NAME - len(" (hidden 100)")].strip()
    each = (f"{stem} (hidden{f' {at}' if at > 1 else ''})" for at in count(1))
    return next(name for name in each if not names.find(others, name))
