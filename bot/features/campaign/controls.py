"""Changing a campaign's settings and channels, and importing, exporting or deleting it."""

import asyncio
import json
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import TypeAdapter

from bot.announcing.announcements import Render
from bot.features.campaign import views as say
from bot.features.ids import ConfirmSettings, DeleteCampaign, ForgetMember, ImportCampaign, PlayByTheBook
from bot.features.table.upkeep import Boards
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Tap, Unconfirmed
from bot.interactions.uploads import CONFIRMED, confirm_held, fetch_held, hold
from bot.messaging import delivery, rooms
from bot.storage import channel_links, episode_records, erasing, gm_notes, portraits, story
from bot.storage.campaign_file import read_campaign, write_parts
from bot.storage.channel_links import NoCampaign
from bot.storage.database import Unavailable
from bot.storage.ledger import Ticket
from bot.storage.store import change_channels, create_campaign, delete_campaign, forget_member
from bot.ui.controls import Control
from bot.ui.post import Edit
from engine.actions.access import require_gm
from engine.actions.campaign import campaigns, transfer
from engine.actions.campaign import settings as house_rules
from engine.actions.campaign.settings import WouldDelete
from engine.actions.outcome import Outcome
from engine.actions.story.speeches import list_digests
from engine.campaign.settings import PlotRules, Settings
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal
from engine.core.rooms import Privacy, Room, Venue


class LinkChannel(Control, verb="link"):
    """Confirms linking this channel or, if `parent` is set, this thread's channel."""

    parent: bool


class CoverServer(Control, verb="cover"):
    """Confirms opening a private game to the whole server."""


class MarkOrdinary(Control, verb="ordinary"):
    """Confirms showing this channel's asides to the table."""


# Each of these serves a command, which may ask first, and also the Confirm button on that private question.


@handles(LinkChannel)
async def link(reply: Reply, tap: Tap[LinkChannel], *, remove: bool = False) -> None:
    reply.focus_on(campaign=tap.control.campaign)
    place, room = reply.place, reply.place.readers.room
    if tap.control.parent and place.parent:
        # Nobody can type a command in a forum itself, only in its posts.
        room, place = Room(place.parent, Privacy.PRIVATE), replace(place, channel=place.parent, parent=None)
    if remove:
        unlinked = partial(say.render_unlinked, place=place)
        await _change_channels(reply, lambda c, _: campaigns.unlink(c, reply.actor, place.channel), unlinked)
        return
    before = await reply.store.whole(reply.place)
    home = place.readers.find_home(before)
    shut_out = await rooms.find_absent(reply.interaction.guild, Venue(aside=home), before.players)

    def rule(campaign: Campaign, _linked: Collection[int]) -> Outcome[None]:
        outcome = campaigns.link(campaign, reply.actor, place.channel, room, shut_out)
        if not reply.on_a_private_message and campaigns.would_show_story(campaign, reply.actor, room):
            raise Unconfirmed(say.ask_to_open(campaign, "all who can read this channel"), tap.control)
        return outcome

    await _change_channels(reply, rule, partial(say.render_linked, place=place))


@handles(CoverServer)
async def cover(reply: Reply, _tap: Tap[CoverServer] | None = None, *, whole_server: bool = True) -> None:
    room, may_ask = reply.place.readers.room, whole_server and not reply.on_a_private_message
    here = room.id if room else reply.place.channel

    def rule(campaign: Campaign, linked: Collection[int]) -> Outcome[None]:
        outcome = campaigns.cover(campaign, reply.actor, linked, here, whole_server=whole_server)
        if may_ask and campaigns.would_show_story(campaign, reply.actor, None):
            raise Unconfirmed(say.ask_to_open(campaign, "the whole server"), CoverServer(campaign.id))
        return outcome

    await _change_channels(reply, rule, say.render_covered)


async def _change_channels(
    reply: Reply, rule: Callable[[Campaign, Collection[int]], Outcome[None]], tell: Render[None]
) -> None:
    close = CONFIRMED if reply.on_a_private_message else None
    saved = await reply.commit(
        lambda ticket: reply.store.run(change_channels, ticket, rule, tell), close=close
    )
    await reply.services.get(Boards).retire_unless_in(saved.after.id, saved.after.channels)


@handles(MarkOrdinary)
async def set_ordinary(reply: Reply, tap: Tap[MarkOrdinary] | None = None, *, ordinary: bool = True) -> None:
    def rule(campaign: Campaign) -> Outcome[bool]:
        outcome = campaigns.set_ordinary(campaign, reply.actor, reply.place.readers.room, ordinary=ordinary)
        if ordinary and not tap:
            raise Unconfirmed(say.MAKE_ORDINARY, MarkOrdinary(campaign.id))
        return outcome

    await reply.change(rule, say.render_ordinary_set, close=CONFIRMED if tap else None)


# Sending an export, and the Confirm buttons of an import, a deletion and /forgetme.


async def read_whole(reply: Reply, doing: str) -> Campaign:
    """Loads a campaign for its GM, with its season, story, notes and portraits. It is unfiltered."""
    whole = await reply.store.whole(reply.place)
    require_gm(whole, reply.actor, doing)
    whole = await reply.store.read(episode_records.load_season, whole)
    episodes = [whole.episode.id, *(record.episode.id for record in whole.season)]
    whole = replace(whole, story=await reply.store.read(story.read, whole.id, episodes, spoken=True))
    whole = replace(whole, gm_notes=await reply.store.read(gm_notes.read, whole))
    return replace(whole, portraits=await reply.store.read(portraits.read, whole.id, list_digests(whole)))


async def send_export(reply: Reply, whole: Campaign) -> None:
    file = await asyncio.to_thread(transfer.export_campaign, whole, reply.actor)
    parts = await asyncio.to_thread(write_parts, file, reply.interaction.filesize_limit)
    await reply.send(say.render_export(file, parts))


@handles(ImportCampaign)
async def import_campaign(reply: Reply, tap: Tap[ImportCampaign]) -> None:
    upload, actor = tap.control.upload, reply.actor
    await reply.take_turn()
    file = await asyncio.to_thread(read_campaign, await fetch_held(reply, upload))
    if reply.place.campaign is None:
        rule = partial(transfer.import_new, actor=actor, file=file)
        await reply.commit(
            lambda ticket: reply.store.run(create_campaign, ticket, rule, say.render_imported, upload),
            close=CONFIRMED,
        )
        return
    server = await reply.store.read(channel_links.read_server, reply.place)
    present = await read_whole(reply, "replace the campaign from a file")
    is_copy = await asyncio.to_thread(transfer.is_copy, file, present)
    if not is_copy and (present.leads or present.story):
        await send_export(reply, present)

    def replace_campaign(campaign: Campaign) -> Outcome[None]:
        if campaign.next_id != present.next_id:
            raise Refusal("Someone has just made a move that would be lost. To go ahead, tap Confirm again.")
        done = transfer.import_over(campaign, server, actor, file)
        return replace(done, campaign=transfer.keep_story(done.campaign, present, actor)) if is_copy else done

    await confirm_held(reply, upload, replace_campaign, say.render_imported)


@handles(DeleteCampaign)
async def confirm_deletion(reply: Reply, _tap: Tap[DeleteCampaign]) -> None:
    check = partial(campaigns.require_deletable, actor=reply.actor)
    campaign, waiting = await reply.store.run(delete_campaign, reply.ticket, check)
    await reply.update(CONFIRMED)
    await reply.send(say.render_deleted(campaign, reply.actor.id))
    await reply.services.get(Boards).discard(campaign.id)
    for posted in waiting:
        if posted.message:
            ended = Edit("The campaign was deleted, so there is nothing left to answer here.")
            await delivery.try_edit(reply.services.client, posted.channel, posted.message, ended)


@handles(ForgetMember)
async def forget(reply: Reply, tap: Tap[ForgetMember]) -> None:
    everywhere, erase = tap.control.everywhere, tap.control.erase_leads
    member, store = reply.actor.id, reply.store
    guild = None if everywhere else reply.place.guild
    await store.run(erasing.delete_uploads, member, guild)
    knowing = await store.read(erasing.find_campaigns_with, member, guild)
    done = []
    try:
        for place in knowing:
            with suppress(NoCampaign):
                # With no actor or interaction, the ledger's entry for this cannot name them.
                ticket = Ticket(place, reply.ticket.at)
                done.append(await store.run(forget_member, ticket, member, erase, say.render_forget_entry))
    except Unavailable as error:
        if not done:
            raise
        await reply.send(say.render_half_forgotten(len(done), len(knowing), str(error)))
    else:
        await reply.update(Edit(say.describe_forgotten(len(done))))
    for written in done:
        await reply.services.follow(written)


# Changing settings, which asks first if that would delete anything from a sheet.

_JSON = TypeAdapter(Settings)


async def change(reply: Reply, given: dict[str, Any], close: Edit | None = None) -> None:
    try:
        await reply.change(
            lambda c: house_rules.change_keeping_all(c, reply.actor, replace(c.settings, **given)),
            say.render_settings_changed,
            close=close,
        )
    except WouldDelete as question:
        upload = await hold(reply, _JSON.dump_json(Settings(**given), include=set(given)))
        await reply.send(say.ask_to_drop_traits(await reply.campaign(), question, upload))


@handles(ConfirmSettings)
async def confirm(reply: Reply, tap: Tap[ConfirmSettings]) -> None:
    upload = tap.control.upload
    data = await fetch_held(reply, upload)
    held = _JSON.validate_json(data)
    # Only the settings that were typed are applied, so that any other changed meanwhile is kept.
    given = {name: getattr(held, name) for name in json.loads(data)}
    await confirm_held(
        reply,
        upload,
        lambda c: house_rules.change(c, reply.actor, replace(c.settings, **given)),
        say.render_settings_changed,
    )


@handles(PlayByTheBook)
async def play_by_the_book(reply: Reply, _tap: Tap[PlayByTheBook]) -> None:
    await change(reply, {"plot_rules": PlotRules.BOOK})
