"""Every command. Importing a feature's modules registers its handlers."""

from copy import copy
from importlib import import_module
from pkgutil import walk_packages

from discord import app_commands

from bot import features
from bot.features.games import is_played
from bot.interactions.commands import COMMANDS, TopLevel
from engine.campaign.settings import Game

for module in walk_packages(features.__path__, "bot.features."):
    import_module(module.name)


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
