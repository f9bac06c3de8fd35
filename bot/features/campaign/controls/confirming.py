"""The Confirm buttons for importing or deleting a campaign, and for being forgotten."""

import asyncio
from contextlib import suppress
from functools import partial

from bot.announcing import live
from bot.announcing.announcements import prepare_announcement
from bot.features.campaign.ids import DeleteCampaign, ForgetMember, ImportCampaign
from bot.features.campaign.views import campaigns as say
from bot.features.table.upkeep.boards import Boards
from bot.features.table.views import live_messages
from bot.interactions.reply import Reply
from bot.interactions.routing import Handlers
from bot.interactions.taps import Tap
from bot.interactions.uploads import CONFIRMED, fetch_held
from bot.messaging import delivery
from bot.storage import channel_links, erasing
from bot.storage.campaign_file import read_campaign
from bot.storage.channel_links import NoCampaign
from bot.storage.database import Unavailable
from bot.storage.ledger import Ticket
from bot.storage.store import Store
from bot.ui.post import Edit
from engine.actions.campaign import campaigns, transfer


async def import_campaign(reply: Reply, tap: Tap[ImportCampaign]) -> None:
    upload, actor = tap.control.upload, reply.actor
    await reply.take_turn()
    file = await asyncio.to_thread(read_campaign, await fetch_held(reply, upload))
    if reply.place.campaign is None:
        start = partial(Store.start, upload=upload)
        saved = await reply.save(
            start, lambda server: transfer.import_new(server, actor, file), say.render_imported
        )
        await reply.announce(saved, lambda _: CONFIRMED)
        return
    server = await reply.read(channel_links.read_server, reply.place)
    await reply.change(
        lambda c: transfer.import_over(c, server, actor, file),
        say.render_imported,
        close=CONFIRMED,
        upload=upload,
    )


async def delete_campaign(reply: Reply, _tap: Tap[DeleteCampaign]) -> None:
    campaign, waiting = await reply.services.store.delete(
        reply.ticket, lambda c: campaigns.require_deletable(c, reply.actor)
    )
    await reply.update(CONFIRMED)
    await reply.send(say.render_deleted(campaign, reply.actor.id))
    await reply.services.get(Boards).discard(campaign.id)
    for posted in waiting:
        if posted.message:
            await delivery.try_edit(
                reply.services.client, posted.channel, posted.message, live.render_campaign_deleted(posted)
            )


async def forget(reply: Reply, tap: Tap[ForgetMember]) -> None:
    everywhere, erase = tap.control.everywhere, tap.control.erase_leads
    member, store = reply.actor.id, reply.services.store
    guild = None if everywhere else reply.place.guild
    await store.run(erasing.delete_uploads, member, guild)
    knowing = await store.read(erasing.find_campaigns_with, member, guild)
    rule, word = (
        partial(campaigns.forget, member=member, erase_leads=erase),
        prepare_announcement(live_messages, say.render_forget_entry),
    )
    done = []
    try:
        for place in knowing:
            with suppress(NoCampaign):
                # With no actor or interaction, the ledger's entry for this cannot name them.
                done.append(
                    await store.forget(Ticket(place, reply.ticket.at), member, rule, word, erase=erase)
                )
    except Unavailable as error:
        if not done:
            raise
        await reply.send(say.render_half_forgotten(len(done), len(knowing), str(error)))
    else:
        await reply.update(Edit(say.describe_forgotten(len(done))))
    for written in done:
        await reply.services.follow(written, heard=False)


HANDLERS: Handlers = {ImportCampaign: import_campaign, DeleteCampaign: delete_campaign, ForgetMember: forget}
