"""The slash commands. Each translates its options, applies one action and replies."""

from typing import Any

from discord import app_commands

from bot.commands import (
    campaign,
    dice,
    episode,
    growth,
    help,
    history,
    lead,
    map,
    pathways,
    pending,
    play,
    plot,
    points,
    privacy,
    season,
    signature,
    table,
    tagscene,
    triggers,
    wildpool,
)

ALL: tuple[app_commands.Command[Any, ..., None] | app_commands.Group, ...] = tuple(
    command
    for part in (
        campaign,
        lead,
        pathways,
        map,
        play,
        plot,
        triggers,
        dice,
        growth,
        tagscene,
        episode,
        season,
        points,
        wildpool,
        signature,
        table,
        pending,
        history,
        privacy,
        help,
    )
    for command in part.COMMANDS
)
