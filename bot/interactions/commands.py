"""Turning a handler into a slash command. Its docstring gives the descriptions that Discord shows."""

import functools
import inspect
from collections.abc import Callable, Coroutine
from typing import Any

import discord
from discord import app_commands

from bot.interactions.answering import answer
from bot.interactions.member_names import name_mentions
from bot.interactions.options import resolve_labels
from bot.interactions.reply import Reply

Handler = Callable[..., Coroutine[Any, Any, None]]
Command = app_commands.Command[Any, ..., None]
TopLevel = Command | app_commands.Group | app_commands.ContextMenu
COMMANDS: dict[str, TopLevel] = {}


def command(
    group: app_commands.Group | None = None, name: str | None = None, *, private: bool = False
) -> Callable[[Handler], Command]:
    """Registers a handler as a slash command. If `private` is set, only the caller sees its answer."""

    def define(handler: Handler) -> Command:
        @functools.wraps(handler)
        async def callback(interaction: discord.Interaction, **options: Any) -> None:
            async def handle(reply: Reply) -> None:
                if private or options.get("private"):
                    reply.make_private()
                reply.guard_options(options)
                meant = await resolve_labels(interaction, options)
                # An option with suggestions names something that is stored, and must match it as typed.
                for option in defined.parameters:
                    if type(text := meant.get(option.name)) is str and not option.autocomplete:
                        meant[option.name] = await name_mentions(reply, text)
                await handler(reply, **meant)

            await answer(interaction, handle)

        if "lead" in inspect.signature(handler).parameters and "lead:" not in (handler.__doc__ or ""):
            app_commands.describe(lead="Whose sheet, if not your own Lead's")(callback)
        register: Any = group.command if group else app_commands.command
        defined: Command = register(name=name or handler.__name__)(callback)
        top = defined.root_parent or defined
        COMMANDS[top.name] = top
        return defined

    return define


def message_command(name: str) -> Callable[[Handler], app_commands.ContextMenu]:
    """Registers a handler under Apps in every message's menu. It answers the caller alone."""

    def define(handler: Handler) -> app_commands.ContextMenu:
        async def callback(interaction: discord.Interaction, message: discord.Message) -> None:
            async def handle(reply: Reply) -> None:
                reply.make_private()
                await handler(reply, message)

            await answer(interaction, handle)

        callback.__doc__ = handler.__doc__
        COMMANDS[name] = defined = app_commands.ContextMenu(name=name, callback=callback)
        return defined

    return define
