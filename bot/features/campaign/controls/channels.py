"""Changing which channels a campaign covers. Before a private game is shown to more people, it asks."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bot.announcing.announcements import Render
from bot.features.campaign.views import coverage as say
from bot.features.table.upkeep.boards import Boards
from bot.interactions.reply import Reply
from bot.interactions.routing import Handlers
from bot.interactions.uploads import CONFIRMED
from bot.messaging import rooms
from bot.storage.store import Store
from bot.ui.controls import Control
from bot.ui.questions import ask_to_confirm
from bot.ui.text import bold
from engine.actions.campaign import coverage
from engine.actions.campaign.coverage import Channels, Links
from engine.actions.outcome import Outcome
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal
from engine.core.rooms import Privacy, Room, Venue


class LinkChannel(Control, verb="link"):
    """Confirms linking this channel or, if `parent` is set, this thread's channel."""

    parent: bool


class CoverServer(Control, verb="cover"):
    """Confirms opening a private game to the whole server."""


class _WouldShowStory(Refusal):
    def __init__(self, campaign: Campaign, control: Control) -> None:
        self.campaign, self.control = campaign, replace(control, campaign=campaign.id)


async def link(reply: Reply, control: LinkChannel, *, remove: bool = False, confirmed: bool = False) -> None:
    reply.focus_on(campaign=control.campaign)
    place, room = reply.place, reply.place.onlookers.room
    if control.parent and place.parent:
        # Nobody can type a command in a forum itself, only in its posts.
        room, place = Room(place.parent, Privacy.PRIVATE), replace(place, channel=place.parent, parent=None)
    before = await reply.services.store.whole(reply.place)
    home = None if remove else place.onlookers.find_home(before)
    shut_out = await rooms.find_absent(reply.interaction.guild, Venue(aside=home), before.players)

    def rule(campaign: Campaign, links: Links) -> Outcome[Channels]:
        outcome = (coverage.unlink if remove else coverage.link)(campaign, reply.actor, links, place.channel)
        if not (remove or confirmed) and coverage.would_show_story(campaign, reply.actor, room):
            raise _WouldShowStory(campaign, control)
        if room and not remove:
            return replace(outcome, campaign=coverage.move_table(campaign, reply.actor, room, shut_out))
        return outcome

    tell = say.render_unlinked if remove else partial(say.render_linked, former=before.home)
    await _change(reply, rule, partial(tell, place=place), confirmed)


async def cover(reply: Reply, *, whole_server: bool, confirmed: bool = False) -> None:
    room = reply.place.onlookers.room
    here = room.id if room else reply.place.channel

    def rule(campaign: Campaign, links: Links) -> Outcome[Channels]:
        outcome = coverage.cover(campaign, reply.actor, links, here, whole_server=whole_server)
        if whole_server and not confirmed and coverage.would_show_story(campaign, reply.actor, None):
            raise _WouldShowStory(campaign, CoverServer(0))
        return outcome

    await _change(reply, rule, say.render_covered, confirmed)


async def _change(
    reply: Reply,
    rule: Callable[[Campaign, Links], Outcome[Channels]],
    tell: Render[Channels],
    confirmed: bool,
) -> None:
    try:
        saved = await reply.change(rule, tell, close=CONFIRMED if confirmed else None, write=Store.cover)
    except _WouldShowStory as asked:
        who = (
            "the whole server" if isinstance(asked.control, CoverServer) else "all who can read this channel"
        )
        question = (
            f"{bold(asked.campaign.name)} is a private game. Open it to {who}? Its story so far will show "
            f"there, "
            "with its sheets and history. Only its asides stay private."
        )
        await reply.send(ask_to_confirm(question, asked.control))
        return
    await reply.services.get(Boards).retire_unless_in(saved.after.id, saved.report)


HANDLERS: Handlers = {
    LinkChannel: lambda reply, tap: link(reply, tap.control, confirmed=True),
    CoverServer: lambda reply, _: cover(reply, whole_server=True, confirmed=True),
}
