"""Who is acting, on which Lead, and whether they may."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from engine.actions.visibility.audience import Readers, knows_of
from engine.campaign.lead import Lead
from engine.campaign.requests import Request
from engine.campaign.scene import Offer
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, Item, by_id
from engine.core import names
from engine.core.refusal import Refusal
from engine.core.rooms import Elsewhere, Venue
from engine.signature.successes import Clash
from engine.smallville.contests import Contest
from engine.smallville.crowds import Crowd

C = TypeVar("C", bound=Request | Contest | Crowd | Clash | Offer)
LeadRef = str | int | None
"""A way to name a Lead: its name as typed, its id from a button, or None for the caller's own."""

_NAME_ONE = "Say which with the lead option, or set your usual one with /lead use."


class WhichLead(Refusal):
    """The caller may act on several characters, and has not said which."""


@dataclass(frozen=True, slots=True)
class Actor:
    """The member who is acting, with their Discord permissions. `readers` says who can see them act."""

    id: str
    manages_server: bool = False
    manages_channel: bool = False
    readers: Readers = field(default=Readers(), compare=False)

    def venue_in(self, campaign: Campaign) -> Venue:
        return self.readers.venue_in(campaign)


def is_gm(campaign: Campaign, actor: Actor) -> bool:
    return actor.id in campaign.gms


def require_gm(campaign: Campaign, actor: Actor, doing: str, game: Game | None = None) -> None:
    if game:
        campaign.settings.require(game)
    if not is_gm(campaign, actor):
        raise Refusal(f"Only a GM of {campaign.name} can {doing}. Ask one to do it.")


def require_at_table(campaign: Campaign, actor: Actor, doing: str) -> None:
    if not is_gm(campaign, actor) and actor.id not in campaign.players:
        raise Refusal(f"Only a Player or a GM of {campaign.name} can {doing}. To join, use /lead create.")


def is_in_scene(campaign: Campaign, where: Readers, item: Item) -> bool:
    return where.room is None or item.venue.shares_scene(where.venue_in(campaign))


def list_known(campaign: Campaign, actor: Actor, items: Iterable[C]) -> list[C]:
    """Keeps the items that the caller knows of, with those of their own scene first."""
    known = [each for each in items if knows_of(campaign, actor.readers.caller, each)]
    return sorted(known, key=lambda each: not is_in_scene(campaign, actor.readers, each))


def hide_unknown_offer(campaign: Campaign, actor: Actor, lead: Lead) -> Lead:
    """Gives a sheet as the caller knows it: without a step-back offer that is a secret from them."""
    if lead.scene.offer is None or knows_of(campaign, actor.readers.caller, lead.scene.offer):
        return lead
    return replace(lead, scene=replace(lead.scene, offer=None))


def require_in_scene(campaign: Campaign, where: Readers, item: Item) -> None:
    """Refuses a move on a roll, Contest or request from outside the scene where it began."""
    if not is_in_scene(campaign, where, item):
        shown_by = item.turn if isinstance(item, Contest) else item.id
        raise Elsewhere("That belongs to another scene, so make your move there.", item.venue, shown_by)


def may_act_on(campaign: Campaign, actor: Actor, lead: Lead) -> bool:
    return lead.player == actor.id or is_gm(campaign, actor)


def list_played_by(campaign: Campaign, actor: Actor) -> list[Lead]:
    """Lists the characters a member plays: their own Leads, and for a GM those with no player."""
    return [lead for lead in campaign.active if actor.id in campaign.list_controllers(lead)]


def find_own_lead(campaign: Campaign, actor: Actor) -> Lead | None:
    """Finds the Lead chosen with /lead use, or else the caller's only one."""
    chosen = by_id(campaign.leads, dict(campaign.using).get(actor.id))
    if chosen and may_act_on(campaign, actor, chosen):
        return chosen
    owned = [lead for lead in campaign.leads if lead.player == actor.id]
    owned = [lead for lead in owned if not lead.retired] or owned
    return owned[0] if len(owned) == 1 else None


def get_lead_to_view(campaign: Campaign, actor: Actor, ref: LeadRef) -> Lead:
    """Gets the named Lead, or the caller's own, without checking who plays it."""
    if lead := find_own_lead(campaign, actor) if ref is None else campaign.lead(ref):
        if lead.is_name_only:
            raise Refusal(f"{lead.name} is a hidden Feature, so only a GM can see or use that sheet.")
        return lead
    if owned := [lead.name for lead in campaign.leads if lead.player == actor.id]:
        raise WhichLead(f"You play {names.join(owned)}. {_NAME_ONE}")
    if is_gm(campaign, actor):
        if not campaign.leads:
            raise Refusal(f"{campaign.name} has no Leads yet. Use /lead create or /lead import.")
        everyone = names.join([lead.name for lead in campaign.leads], "or")
        raise WhichLead(f"Whose sheet do you mean: {everyone}? {_NAME_ONE}")
    raise Refusal(f"You have no Lead in {campaign.name} yet. Make one with /lead create.")


def get_lead_to_change(campaign: Campaign, actor: Actor, ref: LeadRef, game: Game | None = None) -> Lead:
    """Gets the named Lead, or the caller's own. Refuses all but its player and the GMs."""
    if game:
        campaign.settings.require(game)
    lead = get_lead_to_view(campaign, actor, ref)
    if not may_act_on(campaign, actor, lead):
        who = "a GM" if lead.player is None else f"{lead.name}'s player or a GM"
        raise Refusal(f"{lead.name} is not your Lead. Only {who} can do that.")
    return lead


def find_lead_to_change(campaign: Campaign, actor: Actor, ref: LeadRef) -> Lead | None:
    """Like `get_lead_to_change`, but gives None if the caller has no Lead and names none."""
    return find_own_lead(campaign, actor) if ref is None else get_lead_to_change(campaign, actor, ref)
