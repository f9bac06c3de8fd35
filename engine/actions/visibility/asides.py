"""Asides: who is there to answer in one, ending what waits in vain, and sharing one with the table."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from engine.actions import pending
from engine.actions.access import Actor, is_in_scene, require_gm
from engine.actions.outcome import Outcome, put_leads
from engine.actions.play.scenes import open_scene
from engine.actions.season.records import make_episode_record
from engine.actions.signature import actions, requests
from engine.actions.story.speeches import drop_cues
from engine.actions.visibility.audience import Readers, Viewer
from engine.campaign.requests import Request
from engine.campaign.scene import Offer
from engine.campaign.state import Campaign, Item, by_id
from engine.campaign.story import Cue, PassageKind
from engine.core import names
from engine.core.refusal import Refusal
from engine.core.rooms import TABLE, Elsewhere, Privacy, Room
from engine.signature.successes import Clash
from engine.smallville.contests import Contest
from engine.smallville.crowds import Crowd


def admit_to_what_waits(campaign: Campaign, viewer: Viewer) -> Viewer:
    """Lets a member see what waits for them in private threads, whose members permissions do not show."""
    waits: list[Item | Cue] = [*campaign.items, *campaign.cues]
    unlisted = [
        each
        for each in waits
        if (room := each.venue.aside) and (room.privacy is Privacy.PRIVATE_THREAD or viewer.is_unknown(room))
    ]
    awaited = pending.list_awaited_by_item(campaign) if unlisted else {}
    theirs = frozenset(each.id for each in unlisted if viewer.member in awaited.get(each.id, ()))
    return replace(viewer, awaited_by=theirs) if theirs else viewer


def require_all_present(before: Campaign, after: Campaign, where: Readers) -> None:
    """Refuses a change that opens a Contest, Test or request in an aside for someone who cannot see it."""
    for item in after.waiting_items:
        if where.absent and item.id not in before.waiting and is_in_scene(after, where, item):
            _require_present(after, item, where.absent)


def _require_present(campaign: Campaign, item: Item, absent: Collection[str]) -> None:
    what = "Try again in a channel that you share, or add them to this one."
    if isinstance(item, Request):
        voters = requests.list_awaited_voters(campaign, item)
        leads = [lead for lead in campaign.active if lead.player in voters]
        needs_gm, what = requests.needs_gm(item), "Ask in a channel that everyone can see."
    elif isinstance(item, Crowd | Clash) or (isinstance(item, Contest) and not item.decided):
        leads = [campaign.lead(each) for each in ([item.defender] if isinstance(item, Clash) else item.leads)]
        against_trouble = isinstance(item, Contest) and len(leads) == 1
        needs_gm = against_trouble or any(lead.player is None for lead in leads)
    else:
        return
    who = [f"{lead.name}'s player" for lead in leads if lead.player in absent]
    who += ["the GM"] if needs_gm and set(campaign.gms) <= set(absent) else []
    if who:
        why = f"That needs an answer from {names.join(who)}, who cannot see this channel. {what}"
        raise Elsewhere(why, campaign.scene.venue)


def call_off(campaign: Campaign, actor: Actor, item: int) -> Outcome[Item]:
    """Lets a GM end a Contest, Test, action or request from anywhere, even one that they cannot see."""
    require_gm(campaign, actor, "call that off")
    found = by_id(tuple(campaign.waiting_items), item)
    if found is None or isinstance(found, Offer):
        raise Refusal("That is over already. /pending shows what is still open.")
    return _end(Outcome(campaign, found), found, "A GM called it off.").reporting(found)


def follow_channels(
    campaign: Campaign,
    deleted: Collection[int],
    absent: Mapping[int, tuple[str, ...]],
    *,
    threads: Collection[int] = (),
) -> Outcome[list[Item]]:
    """Takes in what Discord says has changed, and ends and reports what nobody can answer any more.

    `deleted` are the channels and threads that are gone, and `threads` are the private threads among them
    that hold a part of the story. `absent` maps each aside's channel to the members who cannot see it.
    """
    outcome: Outcome[object] = Outcome(campaign, None)
    ended: list[Item] = []
    for item in campaign.waiting_items:
        venue, now = item.venue, outcome.campaign
        if venue.aside and venue.channel in absent:
            now, scene = (now, now.scene_at(venue)) if now.scene_at(venue).id else open_scene(now, venue)
            outcome = replace(outcome, campaign=now.with_scene(replace(scene, absent=absent[venue.channel])))
        if venue.key in deleted and (isinstance(item, Offer) or not now.is_aside(venue.aside)):
            outcome = replace(outcome, campaign=_move_to_table(now, item))
        elif venue.key in deleted:
            outcome = _end(outcome, item, "Its channel was deleted.")
            ended.append(item)
        elif _waits_in_vain(outcome.campaign, item, absent.get(venue.channel, ()) if venue.aside else ()):
            why = "Someone who has to answer cannot see this channel. Ask again where everyone can."
            outcome = _end(outcome, item, why)
            ended.append(item)
    after = drop_cues(outcome.campaign, lambda cue: cue.venue.key in deleted)
    kept = (lead.keeping_effects(lambda venue: venue.key not in deleted) for lead in after.leads)
    gone = tuple(sorted({*after.deleted_threads, *threads}))
    after = replace(after, leads=tuple(kept), deleted_threads=gone)
    return replace(outcome, campaign=after, final=True).reporting(ended)


def _waits_in_vain(campaign: Campaign, item: Item, absent: Collection[str]) -> bool:
    if isinstance(item, Request) and not set(absent).isdisjoint(requests.list_awaited_voters(campaign, item)):
        return True
    awaited = set(pending.list_awaited(campaign, item))
    return not isinstance(item, Offer) and bool(awaited) and awaited <= set(absent)


def _move_to_table(campaign: Campaign, item: Item) -> Campaign:
    """Moves to the table's scene what has lost its thread, and is no secret or is a step-back offer."""
    moved = replace(item, venue=TABLE)
    for roll in campaign.rolls:
        if item.id in (roll.contest, roll.crowd):
            campaign = campaign.with_item(replace(roll, venue=TABLE))
    if isinstance(moved, Offer):
        lead = next(each for each in campaign.leads if each.scene.offer == item)
        return put_leads(campaign, replace(lead, scene=replace(lead.scene, offer=moved)))
    return campaign.with_item(moved)


def _end(outcome: Outcome[object], item: Item, why: str) -> Outcome[object]:
    campaign, decisions = outcome.campaign, outcome.decisions
    if isinstance(item, Request):
        campaign, ended = requests.end_requests(campaign, [item], why)
        decisions += ended
    elif isinstance(item, Clash):
        campaign = actions.end_unanswered(campaign, item)
    elif isinstance(item, Crowd):
        campaign = campaign.with_item(replace(item, closed=True))
    elif isinstance(item, Contest):
        campaign = campaign.without(item)
    return replace(outcome, campaign=campaign, decisions=decisions).acting_on(item.id)


def list_asides(campaign: Campaign, episodes: Collection[int]) -> dict[Room, str]:
    """Lists the asides in these episodes' loaded story and deeds, oldest first, each with its name."""
    records = (*campaign.season, make_episode_record(campaign, 0))
    sheets = (sheet for record in records if record.episode.id in episodes for sheet in record.sheets)
    rooms = (room for sheet in sheets for room in (sheet.scene.room, *(deed.room for deed in sheet.deeds)))
    found = {campaign.find_standing_room(room): "" for room in rooms if room}
    for passage in campaign.story:
        if passage.room and passage.text and passage.episode in episodes:
            named = {PassageKind.TITLE: passage.text, PassageKind.SUMMARY: "The episode's summary"}
            room = campaign.find_standing_room(passage.room)
            found[room] = named.get(passage.kind) or found.get(room) or passage.scene_name
    asides = sorted(filter(campaign.is_aside, found), key=lambda room: room.scene)
    return {room: found[room] if room.scene and found[room] else "Earlier play" for room in asides}


def share(campaign: Campaign, actor: Actor, room: Room) -> Outcome[None]:
    """Makes one scene of an aside part of the table's story, for good. Later play there is an aside again."""
    require_gm(campaign, actor, "share a private scene")
    if not campaign.is_aside(room):
        raise Refusal("That has already been shared with everyone.")
    if not actor.readers.caller.may_read(campaign, room):
        raise Refusal("That private scene is in another channel. Go there, and use /episode recap.")
    if campaign.find_standing_room(room) != room:
        raise Refusal("That scene has been undone. To share the one before it, use /episode recap.")
    undone = ((room.id, each) for each, standing in campaign.undone_scenes if standing == room.scene)
    shared = (*campaign.shared, (room.id, room.scene), *undone)
    return Outcome(replace(campaign, shared=shared), None, final=True)


def share_older_play(campaign: Campaign, where: Readers) -> Campaign:
    """Counts play from before format 4 as the table's, in each linked channel that is at the table.

    That cannot be taken back, so it is done only while the game is at the table where it began. Its place may
    have been taken by the GMs' own channel, through a slip or a deletion.
    """
    home = campaign.home
    if home is None or (home.id, 0) not in campaign.shared or where.find_home(campaign) != home:
        return campaign
    linked = (Room(channel, Privacy.PRIVATE) for channel in campaign.channels if channel)
    found = [(room.id, 0) for room in linked if campaign.is_aside(room) and where.is_at_table(campaign, room)]
    return replace(campaign, shared=(*campaign.shared, *found)) if found else campaign
