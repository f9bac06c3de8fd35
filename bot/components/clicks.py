from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from typing import Any

import discord

from bot.messaging.reply import Reply
from bot.render.post import Edit
from engine.campaign.state import Campaign


@dataclass(frozen=True, slots=True)
class Click:
    """`choices` are a menu's picked values. `typed` holds a form's fields, or None if it was no form.

    `shown` is the first text of a Components V2 message that was tapped.
    """

    arguments: list[str]
    choices: tuple[str, ...]
    typed: dict[str, str] | None
    shown: str = ""

    @classmethod
    def of(cls, interaction: discord.Interaction, arguments: list[str]) -> "Click":
        data: Any = interaction.data
        submitted = interaction.type is discord.InteractionType.modal_submit
        parts = interaction.message.components if interaction.message else []
        shown = next((part.content for part in parts if isinstance(part, discord.TextDisplay)), "")
        return cls(
            arguments, tuple(data.get("values", ())), dict(_fields(data)) if submitted else None, shown
        )

    @property
    def chosen(self) -> str | None:
        """The value picked in a menu that takes one."""
        return next(iter(self.choices), None)

    @property
    def ids(self) -> list[int]:
        return [int(argument) for argument in self.arguments]


Handler = Callable[[Reply, Click], Awaitable[None]]


def no_controls(_campaign: Campaign) -> Edit:
    return Edit()


def _fields(node: Any) -> Iterator[tuple[str, str]]:
    if "value" in node:
        yield node["custom_id"], node["value"] or ""
    for child in (*node.get("components", ()), *([node["component"]] if "component" in node else ())):
        yield from _fields(child)
