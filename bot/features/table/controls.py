"""Turning the pages of help or of a long view, and ending a wait that is going nowhere."""

import asyncio
from contextlib import suppress

from bot.features.growth.views import advancing
from bot.features.ids import CallOffAnywhere, GoOnWithout, HelpTopic
from bot.features.season import controls as season_controls
from bot.features.season.views import arcs, episodes
from bot.features.sheets.views import sheets
from bot.features.table.views import board, pending
from bot.features.table.views.help import render_help
from bot.interactions.reply import Reply, get_hosted_games
from bot.interactions.routing import handles
from bot.interactions.taps import Tap
from bot.storage import posted_messages
from bot.storage.database import Unavailable
from bot.ui.post import Edit, Post
from bot.ui.questions import PagedView, TurnPage
from engine.actions.access import require_gm
from engine.actions.growth.advancing import get_advance_odds
from engine.actions.pending import go_on_without
from engine.actions.season.arcs import build_arc
from engine.actions.visibility import asides
from engine.campaign.settings import Game
from engine.core.refusal import Refusal


@handles(TurnPage)
async def turn_page(reply: Reply, tap: Tap[TurnPage]) -> None:
    campaign, subject, page = await reply.campaign(), tap.control.subject, tap.control.page
    match tap.control.view:
        case PagedView.SHEET:
            post = await asyncio.to_thread(sheets.render_sheet, campaign, campaign.lead(subject), page)
        case PagedView.TABLE:
            post = board.render_table(campaign, page)
        case PagedView.ODDS:
            post = advancing.render_odds(campaign, *get_advance_odds(campaign, reply.actor, subject), page)
        case PagedView.RECAP:
            post = await season_controls.make_recap_post(reply, *episodes.unpack_subject(subject), page)
        case PagedView.SEASON:
            read = await season_controls.read_season(reply)
            post = arcs.render_arc(read.campaign, build_arc(read, read.campaign.lead(subject)), page)
        case PagedView.PREP:
            post = await season_controls.make_prep_post(reply, page)
        case PagedView.PENDING:
            found = await reply.store.read(posted_messages.find_waiting, campaign)
            post = pending.render_pending(campaign, found, page=page)
    await reply.update(post)


async def make_help_post(reply: Reply, topic: str | None) -> Post:
    """Makes a page of help for the game that is played here. It needs neither a campaign nor the database."""
    game = get_hosted_games(reply.interaction)
    if game is Game.BOTH:
        with suppress(Refusal, Unavailable):
            game = (await reply.campaign()).settings.game
    return render_help(topic, game)


@handles(HelpTopic)
async def turn_help(reply: Reply, tap: Tap[HelpTopic]) -> None:
    await reply.update(await make_help_post(reply, tap.take_answer()))


@handles(GoOnWithout)
async def go_on(reply: Reply, tap: Tap[GoOnWithout]) -> None:
    item, lead = tap.control.item, tap.control.lead
    saved = await reply.change(
        lambda c: go_on_without(c, reply.actor, item, lead, reply.roll),
        lambda o: pending.render_going_on(o, item),
    )
    # The notice keeps its buttons for as long as anyone else is awaited.
    if item not in saved.after.waiting:
        await reply.edit_tapped(Edit())


@handles(CallOffAnywhere)
async def call_off_anywhere(reply: Reply, tap: Tap[CallOffAnywhere]) -> None:
    seen, guild = await reply.campaign(for_caller=True), reply.interaction.guild
    require_gm(seen, reply.actor, "call that off")
    waiting = (await reply.store.whole(reply.place)).waiting_items
    channels = {each.id: f"In {each.name}" for each in (*guild.channels, *guild.threads)} if guild else {}
    item = int(tap.choose(pending.ask_what_to_call_off(seen, waiting, channels)))
    await reply.change(
        lambda c: asides.call_off(c, reply.actor, item),
        pending.render_called_off,
        close=tap.close_with("I have called that off."),
    )
