"""Registering the slash commands, only when Discord's copy differs."""

import logging
from typing import Any

from discord import app_commands

from bot.messaging.delivery import retried

log = logging.getLogger(__name__)

# Discord adds fields of its own, and leaves out those at their default.
_COMPARED = ("name", "type", "description", "required", "autocomplete", "max_length", "contexts")
_ZERO_MATTERS = ("value", "min_value", "max_value")


async def sync_if_changed(tree: app_commands.CommandTree[Any]) -> None:
    client = tree.client
    theirs = await retried(lambda: client.http.get_global_commands(client.application_id))
    ours = [command.to_dict(tree) for command in tree.get_commands()]
    if {each["name"]: _gist(each) for each in theirs} != {each["name"]: _gist(each) for each in ours}:
        await retried(tree.sync)
        log.info("Registered %d commands", len(ours))


def _gist(spec: Any) -> object:
    return (
        [spec.get(field) or None for field in _COMPARED],
        [spec.get(field) for field in _ZERO_MATTERS],
        [_gist(each) for field in ("options", "choices") for each in spec.get(field) or ()],
    )
