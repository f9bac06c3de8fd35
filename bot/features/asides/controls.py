"""Telling a GM what is an aside, and sharing one with the table."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from bot.features.asides.upkeep import Asides
from bot.features.ids import PickAside, ShareAside
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Tap
from bot.storage import episode_records, story
from bot.ui.post import Button, Edit, News, Option, Post
from bot.ui.questions import Cancel, FollowUp, ask_to_confirm
from bot.ui.text import bold, bullets, lines
from engine.actions.access import require_gm
from engine.actions.visibility import asides
from engine.actions.visibility.audience import Viewer
from engine.campaign.state import Campaign
from engine.campaign.story import PassageKind
from engine.core.rooms import Privacy, Room

SHARE = "Share with the table"
_MOST_LISTED = 10


async def _read_asides(reply: Reply, episodes: Collection[int] | None) -> tuple[Campaign, dict[Room, str]]:
    """Loads the whole campaign and, for a GM, the asides of these episodes or of them all."""
    whole = await reply.store.whole(reply.place)
    if reply.actor.id not in whole.gms:
        return whole, {}
    whole = await reply.store.read(episode_records.load_season, whole)
    episodes = episodes or [whole.episode.id, *(record.episode.id for record in whole.season)]
    told = await reply.store.read(story.read_asides, whole.id, episodes)
    found = asides.list_asides(replace(whole, story=told), episodes)
    unread = (room for room in found if not reply.place.readers.caller.may_read(whole, room))
    if threads := {room.id for room in unread if room.privacy is Privacy.PRIVATE_THREAD}:
        await reply.services.get(Asides).review(reply.place, threads)
        whole = await reply.store.whole(reply.place)
    return whole, found


async def note_asides(reply: Reply, episodes: Collection[int], readers: Viewer) -> tuple[Post, ...]:
    """Makes the private note that tells a GM which asides of these episodes `readers` are not being shown."""
    campaign, found = await _read_asides(reply, episodes)
    if not found:
        return ()
    caller = reply.place.readers.caller
    left_out = [room for room in found if not readers.may_read(campaign, room)]
    listed = [
        f"{bold(found[room])}, in <#{room.id}>"
        if caller.may_read(campaign, room)
        else f"Something in <#{room.id}>. To read or share it, use `/episode recap` there."
        for room in left_out or found
    ]
    listed = list(dict.fromkeys(listed))
    text = lines(
        f"{'I left out' if left_out else 'That includes'} what was played in private:",
        *bullets(listed[-_MOST_LISTED:]),
        f"There are {len(listed) - _MOST_LISTED} more." if len(listed) > _MOST_LISTED else "",
    )
    can_share = any(caller.may_read(campaign, room) for room in found)
    rows = ((Button(SHARE, PickAside(campaign.id)),),) if can_share else ()
    return (Post(text, rows, private=True),)


async def ask_if_summary_is_aside(reply: Reply, campaign: Campaign) -> None:
    """Asks a GM who has just ended an episode in an aside whether the table may read the summary."""
    text = (
        "You wrote that summary in private, where not everyone can read it. Share it? It would open the next "
        "episode as “Previously”, and appear in the recap and the season's export."
    )
    for passage in campaign.story:
        if passage.kind is PassageKind.SUMMARY and passage.room:
            sharing = Button(SHARE, _make_control(campaign, passage.room), "primary")
            await reply.send(Post(text, ((sharing, Button("Keep it here", Cancel(0))),), private=True))


@handles(PickAside)
async def pick_aside(reply: Reply, tap: Tap[PickAside]) -> None:
    reply.make_private()
    campaign, found = await _read_asides(reply, None)
    require_gm(campaign, reply.actor, "share a private scene")
    caller = reply.place.readers.caller
    readable: Mapping[str, Room] = {
        f"{room.id}.{room.scene}": room for room in reversed(found) if caller.may_read(campaign, room)
    }
    options = [Option(found[room], value, _name_room(reply, room)) for value, room in readable.items()]
    none = "There is no private scene that you can share from here."
    room = readable.get(tap.choose_unless_alone(FollowUp("Share which private scene?", options, none)))
    if room is None:
        await reply.update(Edit("That has already been shared with everyone."))
        return
    question = (
        f"Share {bold(found[room])}, from <#{room.id}>, with everyone? It will appear in the recap, the "
        "season's export and `/history`. You cannot take this back. Later play there stays private."
    )
    post = ask_to_confirm(question, _make_control(campaign, room))
    await (reply.update(post) if tap.answers_a_question else reply.send(post))


def _name_room(reply: Reply, room: Room) -> str:
    guild = reply.interaction.guild
    channel = guild.get_channel_or_thread(room.id) if guild else None
    return f"In {channel.name}" if channel else "Its channel is closed or gone"


def _make_control(campaign: Campaign, room: Room) -> ShareAside:
    return ShareAside(campaign.id, room.id, room.privacy, room.scene)


@handles(ShareAside)
async def share(reply: Reply, tap: Tap[ShareAside]) -> None:
    room = Room(tap.control.room, tap.control.privacy, tap.control.scene)
    done = Edit("I have shared it. Everyone can now read it in `/episode recap` and `/season export`.")
    news = News(Post(""), summary="The GM shares a private scene.", lists_changes=False, quiet=True)
    await reply.change(lambda c: asides.share(c, reply.actor, room), lambda _: news, close=done)
