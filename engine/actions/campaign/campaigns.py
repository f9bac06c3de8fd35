"""Starting a campaign, and who is in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.actions.access import Actor, is_gm, require_gm
from engine.actions.outcome import Outcome
from engine.actions.season.records import drop_contest_deeds
from engine.actions.sheets import leads
from engine.actions.signature.requests import end_requests
from engine.campaign.settings import Game, Settings
from engine.campaign.state import Campaign
from engine.core import limits, names
from engine.core.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Server:
    """The names of a server's campaigns, as seen by one member in one channel.

    `campaigns` are those that the member has access to, and `private` the others.
    `here` is the campaign linked to this channel, if any.
    `hidden_here` is set if this channel is hidden from @everyone.
    """

    campaigns: Sequence[str] = ()
    here: str | None = None
    private: Sequence[str] = ()
    hidden_here: bool = False


def start_campaign(server: Server, actor: Actor, name: str, game: Game = Game.BOTH) -> Outcome[bool]:
    """Starts a campaign, and reports whether it covers the whole server.

    It does if it is the server's first, and is started in a channel that is not hidden.
    """
    name, every = names.clean_name(name), [*server.campaigns, *server.private]
    remedy = "A GM makes room with /campaign delete."
    limits.check_count(len(every) + 1, limits.CAMPAIGNS, "campaigns on a server", remedy)
    if server.here is not None:
        raise Refusal(f"This channel already belongs to {server.here}. Start the new campaign in another.")
    if any(names.is_same(name, other) for other in every):
        raise Refusal(f"This server already has a campaign called {name}. Choose another name.")
    if every and not actor.manages_channel:
        why = "To start a campaign here, you need the Manage Channels permission."
        join = f" This server already has {names.join(server.campaigns)}. To join in, use /lead create."
        raise Refusal(why + join if server.campaigns else why)
    home, covers_server = actor.readers.room, not (every or server.hidden_here)
    shared = ((home.id, 0),) if home and not covers_server else ()
    campaign = Campaign(name, settings=Settings(game=game), gms=(actor.id,), home=home, shared=shared)
    return Outcome(campaign, covers_server, final=True)


def require_deletable(campaign: Campaign, actor: Actor) -> None:
    require_gm(campaign, actor, "delete it")


def set_gm(campaign: Campaign, actor: Actor, member: str, *, remove: bool = False) -> Outcome[None]:
    if not (is_gm(campaign, actor) or actor.manages_server):
        raise Refusal("Only a GM, or someone with the Manage Server permission, can change the GMs.")
    if (member in campaign.gms) != remove:
        raise Refusal("That member is not a GM here." if remove else "That member is a GM already.")
    gms = _without(campaign.gms, member) if remove else (*campaign.gms, member)
    if not gms:
        raise Refusal("That is the only GM. Add another with /campaign gm first.")
    limits.check_count(len(gms), limits.GMS, "GMs in a campaign", "Remove one with /campaign gm first.")
    return Outcome(replace(campaign, gms=gms), None)


def set_away(campaign: Campaign, actor: Actor, member: str, *, away: bool) -> Outcome[None]:
    if member != actor.id:
        require_gm(campaign, actor, "mark someone else away or back")
    if (member in campaign.away) == away:
        raise Refusal("That member is already marked away." if away else "That member is not marked away.")
    if away and member not in campaign.players:
        raise Refusal("That member has no Lead here, so no vote waits for them.")
    absent = (*campaign.away, member) if away else _without(campaign.away, member)
    return Outcome(replace(campaign, away=absent), None)


def forget(campaign: Campaign, member: str, *, erase_leads: bool) -> Outcome[list[int]]:
    """Removes a member's id from the campaign, and deletes their Leads too if `erase_leads` is set.

    Reports the ids of the deleted Leads.
    """
    theirs = [lead for lead in campaign.leads if lead.player == member]
    erased = [lead.id for lead in theirs if erase_leads]
    doomed = [each for each in campaign.requests if each.asker == member or each.lead in erased]
    campaign, decisions = end_requests(campaign, doomed, "Whoever asked has left the campaign.")
    for lead in erased:
        campaign = leads.remove_lead(campaign, lead)
    gone = [lead.name for lead in theirs if erase_leads]
    staying = (replace(each, player=None) if each in theirs else each for each in campaign.leads)
    requests = tuple(
        replace(
            request,
            reacted=_without(request.reacted, member),
            said=_without(request.said, member),
            approver=None if request.approver == member else request.approver,
        )
        for request in campaign.requests
    )
    campaign = replace(
        campaign,
        gms=_without(campaign.gms, member),
        away=_without(campaign.away, member),
        using=tuple(pair for pair in campaign.using if pair[0] != member),
        leads=tuple(drop_contest_deeds(each, gone) for each in staying),
        requests=requests,
        scenes=tuple(replace(each, absent=_without(each.absent, member)) for each in campaign.scenes),
    )
    return Outcome(campaign, erased, decisions=decisions, final=True)


def _without(members: tuple[str, ...], member: str) -> tuple[str, ...]:
    return tuple(each for each in members if each != member)
