"""Whom each request, Contest, speech or other item waits for, and going on without them."""

from collections.abc import Sequence
from datetime import datetime

from engine.actions.access import Actor, require_gm
from engine.actions.campaign import campaigns
from engine.actions.outcome import Outcome
from engine.actions.pathways.questions import list_awaited_players
from engine.actions.play import contests, crowds, inflicting
from engine.actions.signature import actions, requests
from engine.actions.story.speeches import drop_cues
from engine.campaign.lead import Lead
from engine.campaign.requests import Request
from engine.campaign.state import Campaign, Item, by_id
from engine.campaign.story import Cue
from engine.core.dice import Roller
from engine.core.refusal import Refusal
from engine.core.rooms import Venue
from engine.signature.successes import Clash
from engine.smallville.contests import Contest
from engine.smallville.crowds import Crowd


def list_awaited_by_item(campaign: Campaign) -> dict[int, tuple[str, ...]]:
    """Maps the id of everything that waits, Pathways too, to the members whom it waits for."""
    waits: list[Item | Cue] = [*campaign.waiting_items, *campaign.cues]
    found = {each.id: list_awaited(campaign, each) for each in waits}
    if campaign.pathways.id in campaign.waiting:
        found[campaign.pathways.id] = list_awaited_players(campaign)
    return found


def list_awaited(campaign: Campaign, item: Item | Cue) -> tuple[str, ...]:
    """Lists the members whose vote or move an item waits for."""
    if isinstance(item, Request):
        gms = list_present_for(campaign, None, item.venue) if requests.needs_gm(item) else ()
        return (*requests.list_awaited_voters(campaign, item), *gms)
    leads = (by_id(campaign.leads, each) for each in list_leads_to_move(campaign, item))
    members = (member for lead in leads for member in list_present_for(campaign, lead, item.venue))
    return tuple(dict.fromkeys(members))


def list_leads_to_move(campaign: Campaign, item: Item | Cue) -> Sequence[int | None]:
    """Lists the ids of the characters whose move it is. None stands for the GM's side of a Contest."""
    match item:
        case Contest():
            return [side.lead for side in item.awaited]
        case Crowd():
            return item.awaited
        case Clash():
            return [item.defender]
        case Cue():
            return [item.lead]
    return [lead.id for lead in campaign.leads if lead.scene.offer == item]


def list_wounders(campaign: Campaign, clash: Clash) -> tuple[str, ...]:
    """Lists who is asked to name an action's wound. Only a GM writes on a hidden Feature's sheet."""
    winner, loser = (by_id(campaign.leads, each) for each in (clash.winner, clash.loser))
    return list_present_for(campaign, winner if loser and not loser.hidden else None, clash.venue)


def list_present_for(campaign: Campaign, lead: Lead | None, venue: Venue) -> tuple[str, ...]:
    """Lists the members who act for a character at a venue or, for None, the GMs there.

    If none of them can see the venue, the move falls to the GMs.
    """
    members = campaign.list_controllers(lead)
    absent = campaign.scene_at(venue).absent if venue.aside else ()
    present = (tuple(each for each in group if each not in absent) for group in (members, campaign.gms))
    return next(filter(None, present), members)


def list_members_to_remind(campaign: Campaign, item: int, now: datetime) -> tuple[str, ...]:
    """Lists the members to remind that the request, Contest or other item with this id waits for them.

    Members who are away are left out. Nobody is reminded of a halted Contest or a lapsed vote.
    """
    contest, request = by_id(campaign.contests, item), by_id(campaign.requests, item)
    lapses = requests.find_deadline(campaign, request) if request else None
    if (contest and contest.halted_by is not None) or (lapses and lapses <= now):
        return ()
    return tuple(each for each in list_awaited_by_item(campaign).get(item, ()) if each not in campaign.away)


# Going on without a player who has fallen silent.


def list_silent_leads(campaign: Campaign, item: int, members: tuple[str, ...]) -> list[Lead]:
    """Lists the Leads of `members` that the item or speech with this id is waiting for.

    A vote waits for members and not for Leads, so it gives one Lead for each member.
    """
    theirs = [lead for lead in campaign.leads if lead.player in members]
    if wait := by_id(tuple(campaign.conflicts), item) or by_id(campaign.cues, item):
        return [lead for lead in theirs if lead.id in list_leads_to_move(campaign, wait)]
    return list({lead.player: lead for lead in theirs}.values())


def list_waits_on_the_away(campaign: Campaign) -> dict[int, tuple[str, ...]]:
    """Maps the id of each Contest, Test, action or speech that waits for members who are away, to them."""
    if not campaign.away:
        return {}
    passable = {each.id for each in (*campaign.conflicts, *campaign.cues)}
    found = {}
    for item, members in sorted(list_awaited_by_item(campaign).items()):
        if item in passable and (away := tuple(each for each in members if each in campaign.away)):
            found[item] = away
    return found


def go_on_without(campaign: Campaign, actor: Actor, item: int, lead: int, dice: Roller) -> Outcome[object]:
    """Lets a GM move play past a Lead whose player is not answering, spending none of that Lead's points.

    In a vote, the player is marked away. In a group Test or a Showdown the Lead drops out or, if they won,
    inflicts no more Stress. A Contest is called off, unless all that is left is for the Lead to take its
    Stress. An action is called off, and a speech needs no answer.
    """
    require_gm(campaign, actor, "skip a player who has not answered")
    player, request = campaign.lead(lead).player, by_id(campaign.requests, item)
    if request and player and player in requests.list_awaited_voters(campaign, request):
        return campaigns.set_away(campaign, actor, player, away=True).reporting(player)
    if (crowd := by_id(campaign.crowds, item)) and lead in crowd.awaited:
        if crowd.to_stress:
            return crowds.spare_the_rest(campaign, actor, item)
        return crowds.give_in(campaign, actor, lead, item)
    if (clash := by_id(campaign.clashes, item)) and clash.waits:
        return actions.call_off(campaign, actor, item)
    if cue := by_id(campaign.cues, item):
        return Outcome(drop_cues(campaign, lambda each: each == cue), cue, final=True)
    for contest in campaign.contests:
        if contest.turn == item and lead in (side.lead for side in contest.awaited):
            if contest.stress:
                return inflicting.take_stress(campaign, actor, contest.id, item, dice)
            return contests.call_off(campaign, actor, contest.id)
    raise Refusal("That answer is no longer needed. /pending shows what is still open.")
