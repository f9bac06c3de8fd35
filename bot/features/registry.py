"""Collecting every feature's commands and handlers, for the client."""

from collections.abc import Iterator
from copy import copy
from importlib import import_module
from pkgutil import walk_packages
from types import ModuleType
from typing import Any

from discord import app_commands

from bot import features
from bot.features.games import is_played
from bot.interactions import forms, uploads
from bot.interactions.routing import Handlers
from bot.ui.questions import Cancel
from engine.campaign.settings import Game


def list_commands(
    games: Game = Game.BOTH,
) -> list[app_commands.Command[Any, ..., None] | app_commands.Group | app_commands.ContextMenu]:
    """Lists the `COMMANDS` of every feature's command modules, less those of a game that is not offered."""
    every = (command for module in _import_layer("commands") for command in getattr(module, "COMMANDS", ()))
    return [
        _trim_group(command, games) if isinstance(command, app_commands.Group) else command
        for command in every
        if is_played(command.name, games)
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


def list_handlers() -> Handlers:
    """Merges the `HANDLERS` of every feature's control modules with those that all features share."""
    found: Handlers = {forms.ReopenForm: forms.reopen, Cancel: uploads.cancel}
    for module in _import_layer("controls"):
        found = {**found, **getattr(module, "HANDLERS", {})}
    return found


def _import_layer(layer: str) -> Iterator[ModuleType]:
    for module in walk_packages(features.__path__, "bot.features."):
        if layer in module.name.split("."):
            yield import_module(module.name)
