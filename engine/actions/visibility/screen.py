"""The GM's screen: a rule runs without the secrets its actor may not know, so no refusal can leak one."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import TypeVar

from engine.actions.outcome import Outcome, put_leads
from engine.actions.play import stress, using
from engine.actions.visibility.audience import (
    Viewer,
    find_hidden_ids,
    find_known_names,
    find_unseen_items,
    reduce_to_names,
)
from engine.campaign.lead import UNMET, Lead
from engine.campaign.state import Campaign, by_id, drop_by_id, put_by_id
from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.smallville.contests import Contest
from engine.smallville.stress import worsen_stress

R = TypeVar("R")


def hide_secrets(
    campaign: Campaign, actor: str | None, channel: Viewer, caller: Viewer | None = None
) -> Campaign:
    """Removes the rolls that the caller cannot see and, unless they are a GM, the hidden Features' sheets.

    Every Contest stays, since rules must check them all. If `actor` is None the bot itself is acting, and
    nothing is removed.
    """
    if actor is None:
        return campaign
    caller = caller or channel
    unseen = find_unseen_items(campaign, caller)
    if any(roll.id in unseen for roll in campaign.rolls):
        campaign = replace(campaign, rolls=tuple(roll for roll in campaign.rolls if roll.id not in unseen))
    if not _is_screened(campaign, actor):
        return campaign
    contesting = {lead: UNMET for each in campaign.conflicts for lead in each.leads}
    return reduce_to_names(campaign, contesting | find_known_names(campaign, caller))


def run_without_secrets(
    rule: Callable[[Campaign], Outcome[R]],
    campaign: Campaign,
    actor: str | None,
    channel: Viewer,
    caller: Viewer | None = None,
) -> Outcome[R]:
    """Runs a rule on the campaign without its secrets, and then puts the secrets back into the outcome.

    It refuses if the rule acted on a roll or Contest that the caller cannot see.
    """
    shown = hide_secrets(campaign, actor, channel, caller)
    outcome = rule(shown)
    if not find_unseen_items(campaign, caller or channel).isdisjoint(outcome.items):
        raise Refusal("That is in a channel or thread that you cannot see from here. Go there, or ask a GM.")
    if shown is campaign:
        return outcome
    after = outcome.campaign
    for roll in campaign.rolls:
        if not by_id(shown.rolls, roll.id):
            after = after.with_roll(roll)
    if not _is_screened(campaign, actor):
        return replace(outcome, campaign=after)
    for lead in campaign.leads:
        if lead.hidden:
            after = _restore_hidden(after, lead, by_id(shown.leads, lead.id))
    limits.check_count(
        len(after.leads), limits.LEADS, "Leads and Features in a campaign", "Ask a GM to make room."
    )
    # The report holds only a bare name, which is no secret if this channel knows it too.
    no_secret = (
        find_known_names(campaign, channel).items() & find_known_names(campaign, caller or channel).items()
    )
    leads = tuple(at for at in outcome.leads if at not in dict(no_secret))
    return replace(outcome, campaign=after, leads=leads)


def list_contests_elsewhere(campaign: Campaign, channel: Viewer) -> list[Contest]:
    """Lists the Contests and Tests in rooms that not all the readers of this channel can see."""
    unseen = find_unseen_items(campaign, channel)
    return [each for each in campaign.contests if each.id in unseen]


def find_latest_roll_here(
    campaign: Campaign, channel: Viewer, lead: Lead, target: str | None = None, thread: int | None = None
) -> int | None:
    """Finds the id of the Lead's latest roll or Contest turn that this channel can see."""
    unseen = find_unseen_items(campaign, channel)
    # A roll from before rolls had rooms is where its Contest is.
    unseen |= {side.roll for each in list_contests_elsewhere(campaign, channel) for side in each.sides}
    here = replace(
        campaign,
        contests=tuple(each for each in campaign.contests if each.id not in unseen),
        latest_rolls=tuple((who, roll) for who, roll in campaign.latest_rolls if roll not in unseen),
    )
    return using.find_latest_roll(here, lead, target, thread)


def _is_screened(campaign: Campaign, actor: str | None) -> bool:
    return actor not in campaign.gms and bool(find_hidden_ids(campaign))


def _restore_hidden(campaign: Campaign, real: Lead, shown: Lead | None) -> Campaign:
    """Puts a hidden Feature's real sheet back after a rule ran on `shown`, its name-only stand-in.

    The Stress, Plot Points, aid and deeds that the rule gave the stand-in are applied to the real sheet.
    """
    now = by_id(campaign.leads, real.id)
    real = replace(real, name=_find_free_name(campaign, real))
    if shown is None or now is None or now == shown:
        return replace(campaign, leads=put_by_id(campaign.leads, real))
    if replace(now, stress=(), plot=0, aid=shown.aid, deeds=()) != shown:
        raise Refusal(f"{shown.name} is the GM's Feature, so ask a GM to do that.")
    campaign = put_leads(
        campaign, replace(real, plot=real.plot + now.plot, aid=now.aid).having_done(*now.deeds)
    )
    for blow in now.stress:
        lead = campaign.lead(real.id)
        campaign = stress.apply_stress(
            campaign, lead, worsen_stress(lead.stress_of(blow.name), blow.name, blow.die)
        )
    return campaign


def _find_free_name(campaign: Campaign, hidden: Lead) -> str:
    """Picks a new name for a hidden Feature whose name a player just used, as refusing would reveal it."""
    others = drop_by_id(campaign.leads, hidden.id)
    if not names.find(others, hidden.name):
        return hidden.name
    stem = hidden.name[: limits.NAME - len(" (hidden 100)")].strip()
    each = (f"{stem} (hidden{f' {at}' if at > 1 else ''})" for at in count(1))
    return next(name for name in each if not names.find(others, name))
