"""Reading the history, a page at a time or as a file."""

import asyncio

from bot.features.history.ids import HistoryFile, TurnHistory
from bot.features.history.views import history
from bot.interactions.member_names import fetch_member_names, list_channel_names
from bot.interactions.reply import Reply
from bot.interactions.routing import Handlers
from bot.interactions.taps import Tap
from bot.storage import ledger
from bot.ui.post import Post
from engine.campaign.state import Campaign

_MOST_IN_A_FILE = 200_000


async def load_history_page(
    reply: Reply, campaign: Campaign, lead: int, start: int | None, *, older: bool
) -> Post:
    entries = await reply.read(
        ledger.read_visible,
        campaign,
        reply.viewer,
        lead or None,
        history.PER_PAGE + 1,
        start=start,
        older=older,
    )
    return history.render_page(campaign, lead, entries, older=older, first=start is None)


async def make_history_file(reply: Reply, lead: int) -> Post:
    await reply.take_turn()
    # Loaded after the wait, in which the caller may have stopped being a GM.
    campaign = await reply.campaign()
    entries = await reply.read(ledger.read_visible, campaign, reply.viewer, lead or None, _MOST_IN_A_FILE)
    largest = reply.interaction.filesize_limit
    members = await fetch_member_names(
        reply, await asyncio.to_thread(history.list_members_named, campaign, entries)
    )
    known = history.Names(members, list_channel_names(reply))
    return await asyncio.to_thread(history.render_file, campaign, lead, entries[::-1], largest, known)


async def turn_history(reply: Reply, tap: Tap[TurnHistory]) -> None:
    to = tap.control
    await reply.update(
        await load_history_page(reply, await reply.campaign(), to.lead, to.start, older=to.older)
    )


async def send_history(reply: Reply, tap: Tap[HistoryFile]) -> None:
    await reply.send(await make_history_file(reply, tap.control.lead))


HANDLERS: Handlers = {TurnHistory: turn_history, HistoryFile: send_history}
