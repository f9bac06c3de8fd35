"""Turning an uploaded picture into a portrait."""

import discord

from bot.drawing.drawer import NotDrawn
from bot.drawing.portrait import make_portrait
from bot.interactions.reply import Reply
from bot.interactions.uploads import download
from engine.actions.access import LeadRef, get_lead_to_change
from engine.core import limits
from engine.core.refusal import Refusal


async def read_upload(reply: Reply, lead: LeadRef, file: discord.Attachment) -> bytes:
    """Downloads a picture for a Lead that the caller may change, and makes a portrait of it."""
    get_lead_to_change(await reply.campaign(about=lead), reply.actor, lead)
    limits.check_count(file.size, limits.PICTURE_BYTES, "bytes (10 MiB) for a picture", "Send a smaller one.")
    try:
        made = await reply.services.drawer.draw(
            make_portrait, await download(reply, file), limits.PICTURE_PIXELS
        )
    except NotDrawn as why:
        raise Refusal(f"The portrait {why}. Try again, or send a smaller picture.") from None
    if isinstance(made, str):
        raise Refusal(made)
    return made
