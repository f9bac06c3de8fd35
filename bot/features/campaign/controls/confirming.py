"""Sending an export, and the Confirm buttons of an import, a deletion and /forgetme."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.features.campaign.ids import DeleteCampaign, ForgetMember, ImportCampaign
from bot.features.campaign.views import campaigns as say
from bot.features.table.upkeep.boards import Boards
from bot.interactions.reply import Reply
from bot.interactions.routing import Handlers
from bot.interactions.taps import Tap
from bot.interactions.uploads import CONFIRMED, fetch_held
from bot.messaging import delivery
from bot.storage import channel_links, episode_records, erasing, gm_notes, portraits, story
from bot.storage.campaign_file import read_campaign, write_parts
from bot.storage.channel_links import NoCampaign
from bot.storage.database import Unavailable
from bot.storage.ledger import Ticket
from bot.storage.store import Store
from bot.ui.post import Edit
from engine.actions.access import require_gm
from engine.actions.campaign import campaigns, copies, transfer
from engine.actions.outcome import Outcome
from engine.actions.story.portraits import list_digests
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal


async def read_whole(reply: Reply, doing: str) -> Campaign:
    """Loads a campaign for its GM, with its season, story, notes and portraits. It is unfiltered."""
    whole = await reply.services.store.whole(reply.place)
    require_gm(whole, reply.actor, doing)
    whole = await reply.read(episode_records.load_season, whole)
    episodes = [whole.episode.id, *(record.episode.id for record in whole.season)]
    whole = replace(whole, story=await reply.read(story.read, whole.id, episodes, spoken=True))
    whole = replace(whole, gm_notes=await reply.read(gm_notes.read, whole))
    return replace(whole, portraits=await reply.read(portraits.read, whole.id, list_digests(whole)))


async def send_export(reply: Reply, whole: Campaign) -> None:
    file = await asyncio.to_thread(transfer.export_campaign, whole, reply.actor)
    parts = await asyncio.to_thread(write_parts, file, reply.interaction.filesize_limit)
    await reply.send(say.render_export(file, parts))


async def import_campaign(reply: Reply, tap: Tap[ImportCampaign]) -> None:
    upload, actor = tap.control.upload, reply.actor
    await reply.take_turn()
    file = await asyncio.to_thread(read_campaign, await fetch_held(reply, upload))
    if reply.place.campaign is None:
        start = partial(Store.start, upload=upload)
        rule = partial(transfer.import_new, actor=actor, file=file)
        await reply.change(rule, say.render_imported, close=CONFIRMED, write=start)
        return
    server = await reply.read(channel_links.read_server, reply.place)
    present = await read_whole(reply, "replace it from a file")
    is_copy = await asyncio.to_thread(copies.is_copy, file, present)
    if not is_copy and (present.leads or present.story):
        await send_export(reply, present)

    def replace_campaign(campaign: Campaign) -> Outcome[None]:
        if campaign.next_id != present.next_id:
            raise Refusal("Someone played just then, and that would be lost. Tap Confirm again.")
        done = transfer.import_over(campaign, server, actor, file)
        return replace(done, campaign=copies.keep_story(done.campaign, present, actor)) if is_copy else done

    await reply.change(
        replace_campaign, say.render_imported, close=CONFIRMED, write=partial(Store.write, upload=upload)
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
            ended = Edit("This has ended, because its campaign was deleted.")
            await delivery.try_edit(reply.services.client, posted.channel, posted.message, ended)


async def forget(reply: Reply, tap: Tap[ForgetMember]) -> None:
    everywhere, erase = tap.control.everywhere, tap.control.erase_leads
    member, store = reply.actor.id, reply.services.store
    guild = None if everywhere else reply.place.guild
    await store.run(erasing.delete_uploads, member, guild)
    knowing = await store.read(erasing.find_campaigns_with, member, guild)
    rule, word = (
        partial(campaigns.forget, member=member, erase_leads=erase),
        say.render_forget_entry,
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
        await reply.services.follow(written)


HANDLERS: Handlers = {ImportCampaign: import_campaign, DeleteCampaign: delete_campaign, ForgetMember: forget}
