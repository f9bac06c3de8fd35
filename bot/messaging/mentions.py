"""Keeping outsiders out of private threads: Discord adds whomever a bot mentions there, even in an edit.

Every public message and edit passes `name_outsiders`, in `delivery.py` or `responder.py`.
"""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import discord

from bot.ui.post import Edit, Post, TextRow
from bot.ui.text import cut, plain

log = logging.getLogger(__name__)
Shown = TypeVar("Shown", Post, Edit)
T = TypeVar("T")

_MENTION = re.compile(r"<@!?([0-9]+)>")
_MOST_ASKED = 40
_UNNAMED = "a member"


async def name_outsiders(
    client: discord.Client, channel_id: int, shown: Shown, interaction: discord.Interaction | None = None
) -> Shown:
    """In a private thread, replaces the mention of anyone not known to be in it with their name.

    Discord is asked each time, since it does not tell the bot when someone leaves a thread.
    """
    texts = [shown.text or "", *(row.text for row in shown.rows if isinstance(row, TextRow))]
    mentioned = dict.fromkeys(_MENTION.findall("\n".join(texts)))
    if interaction:
        mentioned.pop(str(interaction.user.id), None)
    if not mentioned:
        return shown
    channel = (interaction and interaction.channel) or client.get_channel(channel_id)
    # An archived thread is not in the cache. A channel that cannot be found may be a private thread.
    channel = channel or (await fetch_each(client.fetch_channel, [str(channel_id)])).get(str(channel_id))
    thread = channel if isinstance(channel, discord.Thread) else None
    if channel and not (thread and thread.is_private()):
        return shown

    pings = shown.pings if isinstance(shown, Post) else ()
    awaited_first = sorted(mentioned, key=lambda member: member not in pings)
    inside = await fetch_each(thread.fetch_member, awaited_first) if thread else {}
    outside = [member for member in awaited_first if member not in inside]
    found = await fetch_each(thread.guild.fetch_member, outside) if thread else {}
    # A bot that is no member of the server can still ask for the name on someone's account.
    users = await fetch_each(client.fetch_user, [member for member in outside if member not in found])
    known = {member: each.display_name for group in (users, found) for member, each in group.items()}
    return _replace_mentions(shown, {member: known.get(member, _UNNAMED) for member in outside})


def _replace_mentions(shown: Shown, names: dict[str, str]) -> Shown:
    def name(mention: re.Match[str]) -> str:
        # No longer than the mention, so that a message that fitted still does.
        return cut(plain(names[mention[1]]), len(mention[0])) if mention[1] in names else mention[0]

    rows = tuple(
        TextRow(_MENTION.sub(name, row.text)) if isinstance(row, TextRow) else row for row in shown.rows
    )
    shown = replace(shown, text=shown.text and _MENTION.sub(name, shown.text), rows=rows)
    if isinstance(shown, Post):
        return replace(shown, pings=tuple(member for member in shown.pings if member not in names))
    return shown


async def fetch_each(
    fetch: Callable[[int], Awaitable[T]], ids: Sequence[str], seconds: float = 2
) -> dict[str, T]:
    """Fetches these ids at once. Leaves out any that Discord does not find, refuses, or is slow with."""
    found = {}

    async def ask(each: str) -> None:
        try:
            found[each] = await asyncio.wait_for(fetch(int(each)), seconds)
        except Exception as error:
            if not isinstance(error, discord.NotFound):
                log.info("Could not look up %s: %r", each, error)

    await asyncio.gather(*map(ask, ids[:_MOST_ASKED]))
    return found
