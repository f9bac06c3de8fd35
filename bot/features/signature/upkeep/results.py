"""Announcing a request's result when a reaction or a deadline decided it, so there is no reply to use."""

import logging
from collections.abc import Awaitable, Callable

import discord

from bot.announcing import live
from bot.features.signature.views import ballots
from bot.messaging import delivery, permissions
from bot.storage.posted_messages import PostedMessage
from bot.ui.post import Edit, Post

log = logging.getLogger(__name__)


async def announce(client: discord.Client, posted: PostedMessage, result: Post | None) -> bool:
    """Announces a request's result: by editing its ballot if that is recent, or else in a new post.

    If Discord refuses one way, it tries the other. It returns False if both are refused; an outage raises.
    """
    result = result or Post(posted.result or "")
    edit = live.put_on_ballot(posted, result) if delivery.is_in_view(posted.message or 0) else None
    if edit and await _write_on_ballot(client, posted, edit):
        return True
    try:
        await delivery.send_to(client, posted.channel, result, f"r{posted.campaign}.{posted.item}")
    except discord.HTTPException as error:
        _note_refusal(posted, error)
        needed = permissions.name_posting_permission(client.get_channel(posted.channel))
        cause = needed if delivery.get_error_code(error) == delivery.Code.NO_PERMISSION else None
        return await _write_on_ballot(client, posted, ballots.put_result_on_ballot(result, cause))
    await close_ballot(client, posted)
    return True


async def announce_by(
    send: Callable[[Post], Awaitable[int | None]], client: discord.Client, posted: PostedMessage
) -> bool:
    if told := await send(Post(posted.result or "")):
        await close_ballot(client, posted)
    return bool(told)


async def close_ballot(client: discord.Client, posted: PostedMessage) -> None:
    if posted.message:
        await delivery.try_edit(client, posted.channel, posted.message, Edit(posted.closing))


async def _write_on_ballot(client: discord.Client, posted: PostedMessage, edit: Edit) -> bool:
    if posted.message is None:
        return False
    try:
        await delivery.edit_message(client, posted.channel, posted.message, edit)
    except discord.HTTPException as error:
        _note_refusal(posted, error)
        return False
    return True


def _note_refusal(posted: PostedMessage, error: discord.HTTPException) -> None:
    if delivery.is_temporary(error):
        raise error
    log.warning("Could not show the result of request %s: %s", (posted.campaign, posted.item), error)
