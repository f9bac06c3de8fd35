"""Registering the slash commands, only when Discord's copy differs."""

import logging
from typing import Any

from discord import app_commands

from bot.messaging.delivery import retry

log = logging.getLogger(__name__)

# Discord adds fields of its own, and leaves out those at their default.
_COMPARED = ("name", "type", "description", "required", "autocomplete", "min_length", "max_length", "nsfw")
_ZERO_MATTERS = ("value", "min_value", "max_value")
_UNORDERED = ("contexts", "integration_types", "channel_types")


async def sync_if_changed(tree: app_commands.CommandTree[Any]) -> None:
    if await find_outdated(tree):
        await retry(tree.sync)
        log.info("Registered %d commands", len(tree.get_commands()))


async def find_outdated(tree: app_commands.CommandTree[Any]) -> list[str]:
    """The names of the commands that Discord lacks, has in another form, or should no longer have."""
    client = tree.client
    # Not the public `fetch_commands`, whose objects lose context 0: servers, the only one used here.
    registered = await retry(lambda: client.http.get_global_commands(client.application_id))
    theirs = {each["name"]: _summarise(each) for each in registered}
    ours = {each.name: _summarise(each.to_dict(tree)) for each in tree.get_commands()}
    return sorted(name for name in theirs | ours if theirs.get(name) != ours.get(name))


def _summarise(spec: Any) -> object:
    return (
        [spec.get(field) or None for field in _COMPARED],
        [spec.get(field) for field in _ZERO_MATTERS],
        # We send a number, and Discord gives back a string.
        str(spec.get("default_member_permissions")),
        [set(spec.get(field) or ()) for field in _UNORDERED],
        [_summarise(each) for field in ("options", "choices") for each in spec.get(field) or ()],
    )
