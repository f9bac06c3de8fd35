"""Going on without a player who has fallen silent."""

from engine.actions import pending
from engine.actions.access import Actor, require_gm
from engine.actions.campaign import campaigns
from engine.actions.outcome import Outcome
from engine.actions.play import contests, crowds, inflicting
from engine.actions.signature import actions, requests
from engine.actions.story.cues import drop_cues
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id
from engine.core.dice import Roller
from engine.core.refusal import Refusal


def list_silent_leads(campaign: Campaign, item: int, members: tuple[str, ...]) -> list[Lead]:
    """Lists the Leads of `members` that the item or speech with this id is waiting for.

    A vote waits for members and not for Leads, so it gives one Lead for each member.
    """
    theirs = [lead for lead in campaign.leads if lead.player in members]
    if wait := by_id(tuple(campaign.conflicts), item) or by_id(campaign.cues, item):
        return [lead for lead in theirs if lead.id in pending.list_leads_to_move(campaign, wait)]
    return list({lead.player: lead for lead in theirs}.values())


def list_waits_on_the_away(campaign: Campaign) -> dict[int, tuple[str, ...]]:
    """Maps the id of each Contest, Test, action or speech that waits for members who are away, to them."""
    passable = {each.id for each in (*campaign.conflicts, *campaign.cues)}
    found = {}
    for item, members in sorted(pending.list_awaited_by_item(campaign).items()) if campaign.away else ():
        if item in passable and (away := tuple(each for each in members if each in campaign.away)):
            found[item] = away
    return found


def go_on_without(campaign: Campaign, actor: Actor, item: int, lead: int, dice: Roller) -> Outcome[object]:
    """Lets a GM move play past a Lead whose player is not answering, spending none of that Lead's points.

    In a vote, the player is marked away. In a group Test or a Showdown the Lead drops out or, if they won,
    inflicts no more Stress. A Contest is called off, unless all that is left is for the Lead to take its
    Stress. An action is called off, and a speech needs no answer.
    """
    require_gm(campaign, actor, "go on without someone")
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
    raise Refusal("We are no longer waiting for them there. /pending shows what is still open.")
