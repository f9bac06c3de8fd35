"""Every module of commands and controls. Importing one registers its handlers."""

# ruff: noqa: F401

from copy import copy

from discord import app_commands

import bot.features.asides.controls
import bot.features.campaign.commands
import bot.features.campaign.controls
import bot.features.catching_up.controls
import bot.features.growth.commands
import bot.features.growth.controls
import bot.features.hand.commands
import bot.features.hand.controls.gm_moves
import bot.features.hand.controls.lead_moves
import bot.features.history.commands
import bot.features.history.controls
import bot.features.map.commands
import bot.features.map.controls
import bot.features.notes.controls
import bot.features.pathways.commands
import bot.features.pathways.controls
import bot.features.play.commands
import bot.features.play.controls.builder
import bot.features.play.controls.rolls
import bot.features.play.controls.triggers
import bot.features.season.commands
import bot.features.season.controls
import bot.features.sheets.commands
import bot.features.sheets.controls
import bot.features.signature.commands
import bot.features.signature.controls
import bot.features.story.commands
import bot.features.story.controls
import bot.features.table.commands
import bot.features.table.controls
from bot.features.games import is_played
from bot.interactions.commands import COMMANDS, TopLevel
from engine.campaign.settings import Game


def list_commands(games: Game = Game.BOTH) -> list[TopLevel]:
    """Lists the commands by name, less those of a game that is not offered."""
    return [
        _trim_group(command, games) if isinstance(command, app_commands.Group) else command
        for name, command in sorted(COMMANDS.items())
        if is_played(name, games)
    ]


def _trim_group(group: app_commands.Group, games: Game) -> app_commands.Group:
    """Returns a command group without the commands of a game not offered. It copies, as bots share groups."""
    kept = [each for each in group.commands if is_played(each.qualified_name, games)]
    if len(kept) == len(group.commands):
        return group
    trimmed = app_commands.Group(name=group.name, description=group.description)
    for each in kept:
        trimmed.add_command(copy(each))
    return trimmed
