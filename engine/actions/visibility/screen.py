"""The GM's screen: a rule runs without the secrets its actor may not know, so no refusal can leak one."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from engine.actions.access import require_in_scene
from engine.actions.outcome import Outcome, R, check_waiting, put_leads
from engine.actions.play import stress
from engine.actions.sheets.leads import remove_lead
from engine.actions.visibility import audience
from engine.actions.visibility.audience import Readers, Viewer, find_hidden_ids, find_known_names
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id, diff_by_id, drop_by_id, put_by_id
from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.smallville.stress import worsen_stress


def hide_secrets(campaign: Campaign, actor: str | None, caller: Viewer) -> Campaign:
    """Removes the rolls that the caller cannot see and, unless they are a GM, the hidden Features' sheets.

    A Feature that they have not met is left out altogether, with its Contests, so that no rule can name it.
    So are other people's Contests in an aside that they cannot read. A GM keeps all, to be able to end them,
    and everyone keeps the requests and offers. So a rule finds any of those through `access.list_known`.
    If `actor` is None the bot itself is acting, and nothing is removed.
    """
    if actor is None:
        return campaign
    unseen = audience.find_unseen_items(campaign, caller)
    campaign = campaign.without(*(roll for roll in campaign.rolls if roll.id in unseen))
    hidden = find_hidden_ids(campaign)
    if actor in campaign.gms or not (hidden or unseen):
        return campaign
    known = find_known_names(campaign, caller)
    unmet = hidden - known.keys()
    for conflict in campaign.conflicts:
        if unmet.intersection(conflict.leads) or not audience.knows_of(campaign, caller, conflict):
            campaign = campaign.without(conflict)
    return audience.reduce_to_names(campaign, known)


def run_without_secrets(
    rule: Callable[[Campaign], Outcome[R]], campaign: Campaign, actor: str | None, where: Readers
) -> Outcome[R]:
    """Runs a rule on the campaign without its secrets, and then puts the secrets back into the outcome.

    It refuses if the rule acted on a roll or Contest of another scene, unless a GM called it off.
    """
    shown = hide_secrets(campaign, actor, where.caller)
    outcome = rule(shown)
    ended = campaign.waiting - outcome.campaign.waiting if actor in campaign.gms else set()
    for item in filter(None, map(campaign.find_item, outcome.items)):
        if item.id not in ended or outcome.faces:
            require_in_scene(campaign, where, item)
    if shown is campaign:
        return outcome
    after = outcome.campaign
    for roll in campaign.rolls:
        if not by_id(shown.rolls, roll.id):
            after = after.with_item(roll)
    if actor in campaign.gms:
        return replace(outcome, campaign=after)
    for lead in campaign.leads:
        if lead.hidden:
            after = _restore_hidden(after, lead, by_id(shown.leads, lead.id))
    after = _restore_conflicts(campaign, shown, after)
    remedy = "Ask a GM to make room."
    limits.check_count(len(after.leads), limits.LEADS, "Leads and Features in a campaign", remedy)
    # The report holds only a bare name, which is no secret if this channel knows it too.
    in_channel, to_caller = (find_known_names(campaign, each) for each in (where.channel, where.caller))
    leads = tuple(at for at in outcome.leads if at not in in_channel or in_channel[at] != to_caller.get(at))
    return replace(outcome, campaign=after, leads=leads)


def _restore_conflicts(whole: Campaign, shown: Campaign, after: Campaign) -> Campaign:
    """Puts back the conflicts that a rule was not shown, and applies to them what it did."""
    if len(shown.conflicts) == len(whole.conflicts):
        return after
    for conflict in whole.conflicts:
        if conflict not in shown.conflicts:
            after = after.with_item(conflict)
    for lead, _, now in diff_by_id(whole.leads, after.leads):
        if now is None:
            after = remove_lead(after, lead)
        elif now.stressed_out:
            after = stress.leave_conflicts(after, now)
    check_waiting(after, "Finish one that /pending lists.")
    return after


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
    real = replace(real, plot=real.plot + now.plot, aid=now.aid).having_done(*now.deeds)
    campaign = put_leads(campaign, real)
    for blow in now.stress:
        lead = campaign.lead(real.id)
        worse = worsen_stress(lead.stress_of(blow.name), blow.name, blow.die)
        campaign = stress.apply_stress(campaign, lead, worse)
    return campaign


def _find_free_name(campaign: Campaign, hidden: Lead) -> str:
    """Picks a new name for a hidden Feature whose name a player just used, as refusing would reveal it."""
    others = drop_by_id(campaign.leads, hidden.id)
    if not names.find(others, hidden.name):
        return hidden.name
    stem = hidden.name[: limits.NAME - len(" (hidden 100)")].strip()
    each = (f"{stem} (hidden{f' {at}' if at > 1 else ''})" for at in count(1))
    return next(name for name in each if not names.find(others, name))
