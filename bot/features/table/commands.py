"""/table, /pending and /help, with their buttons."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Annotated

import discord

from bot.announcing.live import find_item_id
from bot.features.asides.upkeep import Asides
from bot.features.growth.views import advancing
from bot.features.ids import CallOffAnywhere, GoOnWithout, HelpTopic
from bot.features.season.commands import make_prep_post, make_recap_post, read_season
from bot.features.season.views import arcs, episodes
from bot.features.sheets.views import sheets
from bot.features.signature.commands import group as wildpool_group
from bot.features.table.upkeep import Boards
from bot.features.table.views import board
from bot.features.table.views import pending as listing
from bot.features.table.views.help import PAGES, render_help
from bot.interactions.commands import command
from bot.interactions.options import Choices
from bot.interactions.reply import Reply, get_hosted_games
from bot.interactions.routing import handles
from bot.interactions.taps import Tap
from bot.messaging import delivery, permissions
from bot.storage import posted_messages
from bot.storage.database import Unavailable
from bot.storage.posted_messages import PostedMessage
from bot.ui.post import Edit, Post
from bot.ui.questions import PagedView, TurnPage
from bot.ui.text import mention
from engine.actions import access
from engine.actions.growth.advancing import get_advance_odds
from engine.actions.pending import go_on_without
from engine.actions.season.arcs import build_arc
from engine.actions.visibility import asides
from engine.actions.visibility.audience import filter_campaign
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal

Topic = Annotated[str, Choices({topic: topic for topic in PAGES})]


@command(name="help", private=True)
async def help_(reply: Reply, topic: Topic | None = None) -> None:
    """Find out how to do something.

    Args:
        topic: What you want to do
    """
    await reply.send(await make_help_post(reply, topic))


# Finding what waits for an answer, and posting it again.


@command()
async def pending(reply: Reply, repost: bool = False) -> None:
    """List the votes, approvals, Contests and offers that wait. Deleted ones are posted again.

    Args:
        repost: True to post this scene's again here, deleted or not; up to 10 at a time
    """
    await reply.services.get(Asides).review(reply.place)
    campaign = await reply.campaign()
    if repost:
        access.require_at_table(campaign, reply.actor, "post these again")
    found = await reply.store.read(posted_messages.find_waiting, campaign)
    again = await _choose_reposts(reply, campaign, found, every=repost)
    aside = await _list_asides(reply, campaign)
    if campaign.waiting or campaign.cues or not aside:
        await reply.send(listing.render_pending(campaign, found, again))
    if aside:
        await reply.send(aside)
    reply.focus_on(campaign=campaign.id)
    mend = partial(reply.services.live_messages.mend, reply.place, responder=reply.responder)
    for posted in found.values():
        # A reply needs no permission, so it can carry a result that the bot could not post by itself.
        if posted.result and (posted.aside is None or posted.channel == reply.place.channel):
            await mend(posted.item)
    for item in again:
        await mend(find_item_id(campaign, item), new=Post(""))


async def _list_asides(reply: Reply, shown: Campaign) -> Post | None:
    """Lists in private what waits where this channel cannot read it, as far as the caller may know."""
    whole, caller = await reply.store.whole(reply.place), reply.place.readers.caller
    if (whole.waiting, whole.cues) == (shown.waiting, shown.cues):
        return None
    seen, is_gm = filter_campaign(whole, asides.admit_to_what_waits(whole, caller)), caller.is_gm(whole)
    unseen = [each.venue for each in whole.waiting_items if is_gm and each.id not in seen.waiting]
    items = (seen.waiting - shown.waiting) | {each.id for each in seen.cues if each not in shown.cues}
    if not (unseen or items):
        return None
    links = listing.make_links(seen, await reply.store.read(posted_messages.find_waiting, seen))
    return listing.render_pending_aside(seen, items, unseen, links, is_gm=is_gm)


async def _choose_reposts(
    reply: Reply, campaign: Campaign, found: Mapping[int, PostedMessage], *, every: bool
) -> list[int]:
    """Chooses which of this scene's items to post again: those whose message is gone, or `every` one.

    It takes at most `POSTED_AT_ONCE`, oldest message first, so that repeating `/pending` reaches the others.
    """
    posted = {item: found.get(find_item_id(campaign, item)) for item in campaign.waiting}
    message_of = {item: each.message or 0 for item, each in posted.items() if each}
    here = reply.actor.readers
    elsewhere = {each.id for each in campaign.items if not access.is_in_scene(campaign, here, each)}
    again: list[int] = []
    for item in sorted(campaign.waiting - elsewhere, key=lambda item: (message_of.get(item, 0), item)):
        if len(again) < listing.POSTED_AT_ONCE and (every or await _is_gone(reply, posted[item], campaign)):
            again.append(item)
    return again


async def _is_gone(reply: Reply, posted: PostedMessage | None, campaign: Campaign) -> bool:
    if posted is None or posted.message is None:
        return True
    if listing.is_board_out_of_sight(campaign, posted, reply.place.readers.channel):
        return True
    try:
        await delivery.get_message(reply.interaction.client, posted.channel, posted.message).fetch()
    except delivery.FAILURES as error:
        return isinstance(error, discord.NotFound)
    return False


@command()
async def table(reply: Reply, pin: bool | None = None) -> None:
    """Show everyone's Growth, Stress and points, the pools, and what is pending.

    Args:
        pin: True pins a board here that follows play; False takes the board down
    """
    campaign = await reply.campaign()
    if pin is not None:
        access.require_at_table(campaign, reply.actor, "pin or unpin its summary")
    if pin:
        await _put_up_board(reply, campaign)
    elif pin is False and await reply.services.get(Boards).retire(campaign.id):
        who = mention(reply.actor.id)
        await reply.send(Post(f"{who} takes down the pinned summary. `/table pin:True` pins a new one."))
    else:
        await reply.send(board.render_table(campaign))


async def _put_up_board(reply: Reply, campaign: Campaign) -> None:
    if permissions.list_lacking(reply.interaction.app_permissions, "view_channel"):
        raise Refusal("To keep a pinned /table up to date, I need View Channel here. Ask an admin for it.")
    post = board.render_board(campaign)
    message = await reply.send(post)
    posted = PostedMessage(reply.place.guild, campaign.id, 0, reply.place.channel, message)
    if message and (why := await reply.services.get(Boards).pin(posted, post.text)):
        advice = "It will still update. Pin it yourself, or use `/table pin:True` again."
        await reply.send(Post(f"{why} {advice}", private=True))


@command(wildpool_group)
async def status(reply: Reply) -> None:
    """Show what the Wild Pool holds, and the open requests."""
    await reply.send(board.render_pool_status(await reply.campaign()))


# Turning the pages of help or of a long view, and ending a wait that is going nowhere.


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
            post = await make_recap_post(reply, *episodes.unpack_subject(subject), page)
        case PagedView.SEASON:
            read = await read_season(reply)
            post = arcs.render_arc(read.campaign, build_arc(read, read.campaign.lead(subject)), page)
        case PagedView.PREP:
            post = await make_prep_post(reply, page)
        case PagedView.PENDING:
            found = await reply.store.read(posted_messages.find_waiting, campaign)
            post = listing.render_pending(campaign, found, page=page)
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
    saved = await reply.act(lambda o: listing.render_going_on(o, item), go_on_without, item, lead, reply.roll)
    # The notice keeps its buttons for as long as anyone else is awaited.
    if item not in saved.after.waiting:
        await reply.edit_tapped(Edit())


@handles(CallOffAnywhere)
async def call_off_anywhere(reply: Reply, tap: Tap[CallOffAnywhere]) -> None:
    seen, guild = await reply.campaign(for_caller=True), reply.interaction.guild
    access.require_gm(seen, reply.actor, "call that off")
    waiting = (await reply.store.whole(reply.place)).waiting_items
    channels = {each.id: f"In {each.name}" for each in (*guild.channels, *guild.threads)} if guild else {}
    item = int(tap.choose(listing.ask_what_to_call_off(seen, waiting, channels)))
    await reply.change(
        lambda c: asides.call_off(c, reply.actor, item),
        listing.render_called_off,
        close=tap.close_with("Done. It is called off."),
    )
