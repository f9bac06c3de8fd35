"""Turning the pages of a long view. Each page is drawn afresh from the campaign as it is now."""

import asyncio

from bot.components import season
from bot.components.clicks import Click, Handler
from bot.components.member_names import channel_names, member_names
from bot.messaging.reply import Reply
from bot.render import advancing, arcs, board, episodes, history, pending, sheets
from bot.render.controls import Verb, View
from bot.render.help import Topic, help_page
from bot.render.post import Post
from bot.storage import ledger, posted_messages
from engine.actions import advance_odds
from engine.actions.arcs import arc_of
from engine.campaign.state import Campaign

_MOST_IN_A_FILE = 200_000


async def turn_page(reply: Reply, click: Click) -> None:
    campaign, subject, page = await reply.campaign(), int(click.arguments[1]), int(click.arguments[2])
    match View(click.arguments[0]):
        case View.SHEET:
            post = sheets.sheet(campaign, campaign.lead(subject), page)
        case View.TABLE:
            post = board.table(campaign, page)
        case View.ODDS:
            post = advancing.odds(campaign, *advance_odds.odds(campaign, reply.actor, subject), page)
        case View.RECAP:
            post = episodes.recap(await season.read_season(reply), subject or None, page)
        case View.SEASON:
            read = await season.read_season(reply)
            post = arcs.shown(read.campaign, arc_of(read, read.campaign.lead(subject)), page)
        case View.PREP:
            post = await season.prep_post(reply, page)
        case View.PENDING:
            found = await reply.store.read(posted_messages.waiting, campaign)
            post = pending.pending(campaign, found, page=page)
    await reply.update(post)


async def history_page(
    reply: Reply, campaign: Campaign, lead: int, start: int | None, *, older: bool
) -> Post:
    entries = await reply.store.read(
        ledger.read_by, campaign, reply.viewer, lead or None, history.PER_PAGE + 1, start=start, older=older
    )
    return history.page(campaign, lead, entries, older=older, first=start is None)


async def history_file(reply: Reply, campaign: Campaign, lead: int) -> Post:
    entries = await reply.store.read(ledger.read_by, campaign, reply.viewer, lead or None, _MOST_IN_A_FILE)
    largest = reply.interaction.filesize_limit
    members = await member_names(reply, await asyncio.to_thread(history.members_in, campaign, entries))
    known = history.Names(members, channel_names(reply))
    return await asyncio.to_thread(history.as_file, campaign, lead, entries[::-1], largest, known)


async def turn_history(reply: Reply, click: Click) -> None:
    lead, start, older = click.ids
    await reply.update(await history_page(reply, await reply.campaign(), lead, start, older=bool(older)))


async def send_history(reply: Reply, click: Click) -> None:
    await reply.send(await history_file(reply, await reply.campaign(), *click.ids))


async def turn_help(reply: Reply, click: Click) -> None:
    await reply.update(help_page(Topic(click.chosen or "")))


HANDLERS: dict[str, Handler] = {
    Verb.HELP: turn_help,
    Verb.PAGE: turn_page,
    Verb.HISTORY: turn_history,
    Verb.HISTORY_FILE: send_history,
}
