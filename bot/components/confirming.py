"""What asks first: importing or deleting a campaign, and being forgotten."""

import asyncio
from contextlib import suppress
from functools import partial

from bot.components.clicks import Click, Handler
from bot.messaging.reply import Reply
from bot.render import campaigns as say
from bot.render.announcements import worded
from bot.render.controls import Verb
from bot.render.post import Edit
from bot.storage import channel_links, erasing, uploads
from bot.storage.campaign_file import read_campaign
from bot.storage.channel_links import NoCampaign
from bot.storage.database import Unavailable
from bot.storage.ledger import Ticket
from engine.actions import campaigns, transfer
from engine.campaign.state import Campaign


async def hold(reply: Reply, data: bytes) -> int:
    """Keeps a file until its Confirm button is tapped, and gives its id."""
    await reply.store.run(uploads.keep, reply.ticket, data)
    await reply.services.retention.set_alarm(reply.place.guild)
    return reply.interaction.id


async def import_campaign(reply: Reply, click: Click) -> None:
    (upload,), actor, store = click.ids, reply.actor, reply.store
    file = await asyncio.to_thread(read_campaign, await held(reply, upload))
    if reply.place.campaign is None:
        word = reply.worded(say.imported)
        written = await store.start(
            reply.ticket, lambda server: transfer.import_new(server, actor, file), word, upload
        )
        await reply.announce(written, confirmed)
        return
    server = await store.read(channel_links.server, reply.place)
    await reply.change(
        lambda c: transfer.import_over(c, server, actor, file), say.imported, confirmed, upload=upload
    )


async def delete_campaign(reply: Reply, _click: Click) -> None:
    campaign, waiting = await reply.store.delete(
        reply.ticket, lambda c: campaigns.require_deletable(c, reply.actor)
    )
    await reply.update(confirmed(campaign))
    await reply.send(say.deleted(campaign, reply.actor.id))
    await reply.services.deleted(campaign.id, waiting)


async def forget(reply: Reply, click: Click) -> None:
    everywhere, erase = map(bool, click.ids)
    member, store = reply.actor.id, reply.store
    guild = None if everywhere else reply.place.guild
    await store.run(erasing.delete_uploads, member, guild)
    knowing = await store.read(erasing.knowing, member, guild)
    rule, word = partial(campaigns.forget, member=member, erase_leads=erase), worded(say.forgetting)
    done = []
    try:
        for place in knowing:
            with suppress(NoCampaign):
                # With no actor or interaction, the ledger's entry for this cannot name them.
                done.append(await store.forget(Ticket(place, reply.now), member, rule, word, erase=erase))
    except Unavailable as error:
        if not done:
            raise
        await reply.send(say.half_forgotten(len(done), len(knowing), str(error)))
    else:
        await reply.update(Edit(say.forgotten(len(done))))
    for written in done:
        await reply.services.follow(written, heard=False)


async def cancel(reply: Reply, click: Click) -> None:
    if click.arguments:
        await reply.store.run(uploads.discard, *click.ids)
    await reply.update(Edit("Cancelled. Nothing was changed."))


async def held(reply: Reply, upload: int) -> bytes:
    return await reply.store.read(uploads.fetch, reply.ticket, upload)


def confirmed(_campaign: Campaign) -> Edit:
    return Edit("Confirmed.")


HANDLERS: dict[str, Handler] = {
    Verb.IMPORT: import_campaign,
    Verb.DELETE: delete_campaign,
    Verb.FORGET: forget,
    Verb.CANCEL: cancel,
}
