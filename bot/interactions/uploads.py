"""Members' files: fetching them, and keeping them in the database until a Confirm button is tapped."""

import asyncio

import discord

from bot.interactions.reply import Reply
from bot.interactions.taps import Tap
from bot.messaging.delivery import FAILURES
from bot.storage import uploads
from bot.ui.post import Edit
from bot.ui.questions import Cancel
from engine.core.refusal import Refusal

_SECONDS = 60
"""The longest wait for a download, which holds a slot that other servers may be waiting for."""


async def download(reply: Reply, file: discord.Attachment) -> bytes:
    """Downloads an attachment, after waiting for a slot for heavy work."""
    await reply.take_turn()
    try:
        async with asyncio.timeout(_SECONDS):
            return await file.read()
    except FAILURES:
        raise Refusal("Discord would not give me that file. Attach it again.") from None


async def hold(reply: Reply, data: bytes) -> int:
    """Keeps a file until its Confirm button is tapped, and gives its id."""
    await reply.services.store.run(uploads.keep, reply.ticket, data)
    await reply.services.retention.set_alarm(reply.place.guild)
    return reply.interaction.id


async def fetch_held(reply: Reply, upload: int) -> bytes:
    return await reply.read(uploads.fetch, reply.ticket, upload)


CONFIRMED = Edit("You confirmed it, and it is done.")


async def cancel(reply: Reply, tap: Tap[Cancel]) -> None:
    if tap.control.upload:
        await reply.services.store.run(uploads.discard, tap.control.upload)
    await reply.update(Edit("Cancelled. Nothing was changed."))
