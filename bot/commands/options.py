"""The kinds of option: fixed choices, and names with autocomplete."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Mapping
from enum import Enum
from typing import Annotated, Any

import discord
from discord.app_commands import Choice, Range, Transformer

from bot.components import suggestions
from bot.components.suggestions import Asking, Suggest, Suggestion
from bot.messaging.delivery import FAILURES
from bot.messaging.reply import actor_of, place_of, services_of
from bot.render.controls import MENU
from bot.render.text import cut
from bot.storage import channel_links
from bot.storage.database import Unavailable
from engine.core import limits, names
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.signature.luck import DIFFICULTIES, Method
from engine.signature.points import Currency

log = logging.getLogger(__name__)
_LONGEST = 100


class Choices(Transformer):
    """Fixed choices, sent as lower-case words."""

    def __init__(self, meanings: Mapping[str, Any]) -> None:
        self._meanings = meanings

    @property
    def choices(self) -> list[Choice[int | float | str]]:
        return [Choice(name=word, value=word) for word in self._meanings]

    async def transform(self, interaction: discord.Interaction, value: Any, /) -> Any:
        return self._meanings[value]


def one_of(*members: Enum) -> Choices:
    return Choices({str(member): member for member in members})


class Difficulties(Transformer):
    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.integer

    @property
    def choices(self) -> list[Choice[int | float | str]]:
        return [Choice(name=f"{at}: {meaning}", value=at) for at, meaning in enumerate(DIFFICULTIES)]

    async def transform(self, interaction: discord.Interaction, value: Any, /) -> Any:
        return value


class Completed(Transformer, ABC):
    """Typed text, with suggestions. They restrict nothing, so the engine checks what arrives."""

    @abstractmethod
    async def suggestions(self, interaction: discord.Interaction, typed: str) -> list[Suggestion]: ...

    async def transform(self, interaction: discord.Interaction, value: Any, /) -> Any:
        return value

    async def autocomplete(
        self, interaction: discord.Interaction, value: Any, /
    ) -> list[Choice[int | float | str]]:
        try:
            found = await self.suggestions(interaction, str(value))
        except (Refusal, Unavailable):
            found = []
        except Exception:
            log.exception("Autocomplete failed in interaction %s", interaction.id)
            found = []
        # A value cut short would fill in something else than it shows.
        fitting = [(label, text) for label, text in found if 0 < len(text) <= _LONGEST]
        return [Choice(name=cut(label, _LONGEST), value=text) for label, text in fitting[:MENU]]


class Named(Completed):
    def __init__(self, suggest: Suggest) -> None:
        self._suggest = suggest

    async def suggestions(self, interaction: discord.Interaction, typed: str) -> list[Suggestion]:
        campaign = await services_of(interaction).store.campaign(place_of(interaction))
        return self._suggest(
            Asking(campaign, actor_of(interaction), typed, dict(iter(interaction.namespace)))
        )


class CampaignNames(Completed):
    async def suggestions(self, interaction: discord.Interaction, typed: str) -> list[Suggestion]:
        database, place = services_of(interaction).store.database, place_of(interaction)
        server = await database.read(lambda db: channel_links.server(db, place))
        return [(name, name) for name in server.campaigns if names.key(typed) in names.key(name)]


def member_id(member: discord.User) -> str:
    if member.bot:
        raise Refusal("That is a bot. Choose a person.")
    return str(member.id)


def optional_id(member: discord.User | None) -> str | None:
    return member_id(member) if member else None


async def contents(file: discord.Attachment) -> bytes:
    try:
        return await file.read()
    except FAILURES:
        raise Refusal("Discord would not give me that file. Attach it again.") from None


OwnLead = Annotated[str, Named(suggestions.own_leads)]
AnyLead = Annotated[str, Named(suggestions.any_lead)]
OtherLead = Annotated[str, Named(suggestions.other_leads)]
Heritage = Annotated[str, Named(suggestions.heritages)]
Challengeable = Annotated[str, Named(suggestions.challengeable)]
AnyDie = Annotated[Die, one_of(*Die)]
PointKind = Annotated[Currency, one_of(*Currency)]
LuckMethod = Annotated[Method, one_of(*Method)]
Difficulty = Annotated[int, Difficulties()]
Points = Range[int, 1, limits.NUMBER]
Signed = Range[int, -limits.NUMBER, limits.NUMBER]
