"""Turning a handler into a slash command. Its docstring gives the descriptions that Discord shows."""

import functools
import inspect
from collections.abc import Callable, Coroutine
from typing import Any

import discord
from discord import app_commands

from bot.interactions.answering import answer
from bot.interactions.options import resolve_labels
from bot.interactions.reply import Reply

Handler = Callable[..., Coroutine[Any, Any, None]]
Command = app_commands.Command[Any, ..., None]


def command(
    group: app_commands.Group | None = None, name: str | None = None, *, private: bool = False
) -> Callable[[Handler], Command]:
    """Registers a handler that takes a Reply as a slash command. A `private` one answers the caller alone."""

    def define(handler: Handler) -> Command:
        @functools.wraps(handler)
        async def callback(interaction: discord.Interaction, **options: Any) -> None:
            async def handle(reply: Reply) -> None:
                if private or options.get("private"):
                    reply.make_private()
                await handler(reply, **await resolve_labels(interaction, options))

            await answer(interaction, handle)

        if "lead" in inspect.signature(handler).parameters and "lead:" not in (handler.__doc__ or ""):
            app_commands.describe(lead="Whose sheet, if not your own Lead's")(callback)
        register: Any = group.command if group else app_commands.command
        defined: Command = register(name=name or handler.__name__)(callback)
        return defined

    return define
