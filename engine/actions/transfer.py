"""A campaign leaving for a file, and coming back from one."""

from collections import defaultdict
from dataclasses import replace
from itertools import count

from engine.actions import campaigns
from engine.actions.access import Actor, require_gm
from engine.actions.campaigns import Server
from engine.actions.consistency import check_campaign
from engine.actions.outcome import Outcome
from engine.actions.requests import carry_votes, ended
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core import limits, names
from engine.core.dice import pool_of
from engine.core.refusal import Refusal
from engine.smallville.contests import Contestant

DAMAGED = "That file is damaged, so nothing was imported."


def exported(campaign: Campaign, actor: Actor) -> Campaign:
    """Numbered from 1, so that the same campaign always gives the same file."""
    require_gm(campaign, actor, "export it")
    # The ballots stay behind, and the agreement shown on them must not.
    for request in campaign.requests:
        campaign = carry_votes(campaign, request.id).campaign
    return renumbered(replace(campaign, id=0), 1)


def import_new(server: Server, actor: Actor, file: Campaign) -> Outcome[bool]:
    """Where no campaign covers the channel: allowed as starting one would be."""
    started = campaigns.start(server, actor, file.name)
    return replace(started, campaign=_arrived(file, actor, 1))


def import_over(campaign: Campaign, server: Server, actor: Actor, file: Campaign) -> Outcome[None]:
    """Replaces a campaign. Everything in the file gets new ids, so no old button can reach it."""
    require_gm(campaign, actor, "replace it from a file")
    others = (name for name in server.campaigns if name != campaign.name)
    if any(names.same(name, file.name) for name in others):
        file = replace(file, name=campaign.name)
    campaign, decisions = ended(campaign, campaign.requests, "The campaign was replaced from a file.")
    return Outcome(
        replace(_arrived(file, actor, campaign.next_id), id=campaign.id), None, decisions=decisions
    )


def renumbered(campaign: Campaign, first: int) -> Campaign:
    counter = count(first)
    new: defaultdict[int, int] = defaultdict(lambda: next(counter))
    for group in (campaign.leads, campaign.requests, campaign.contests):
        new.update({each.id: new[each.id] for each in group})

    def lead(each: Lead) -> Lead:
        scene, offer = each.scene, each.scene.offer
        offer = offer and replace(offer, id=new[offer.id])
        scene = replace(scene, id=None if scene.id is None else new[scene.id], offer=offer)
        return replace(each, id=new[each.id], scene=scene, bonus_id=next(counter) if each.bonus else 0)

    def side(each: Contestant) -> Contestant:
        return replace(each, lead=each.lead and new[each.lead], roll=0)

    present = {each.id for each in campaign.leads}
    campaign = replace(
        campaign,
        leads=tuple(map(lead, campaign.leads)),
        using=tuple((member, new[chosen]) for member, chosen in campaign.using if chosen in present),
        episode=replace(campaign.episode, id=next(counter)),
        requests=tuple(replace(each, id=new[each.id], lead=new[each.lead]) for each in campaign.requests),
        contests=tuple(
            replace(
                each,
                id=new[each.id],
                turn=next(counter),
                last=side(each.last),
                other=side(each.other),
                halted_by=each.halted_by and new[each.halted_by],
            )
            for each in campaign.contests
        ),
        rolls=(),
        latest_rolls=(),
    )
    return replace(campaign, next_id=next(counter))


def _arrived(file: Campaign, actor: Actor, first: int) -> Campaign:
    try:
        check_campaign(file)
    except Refusal as why:
        raise Refusal(f"{DAMAGED} {why}") from None
    gms = file.gms if actor.id in file.gms else (*file.gms[: limits.GMS - 1], actor.id)
    return renumbered(replace(file, gms=gms, trouble=pool_of(file.trouble)), first)
