"""The kinds of option: fixed choices, and names with autocomplete."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum
from typing import Annotated, Any

import discord
from discord.app_commands import Choice, Range, Transformer

from bot.interactions import labels, suggestions
from bot.interactions.context import get_services, read_actor, read_place
from bot.interactions.labels import LONGEST, Suggestion
from bot.interactions.suggestions import Asking, Suggest
from bot.messaging.delivery import FAILURES
from bot.storage import channel_links
from bot.storage.channel_links import NoCampaign
from bot.storage.database import Unavailable
from bot.ui.menus import MENU
from bot.ui.text import cut
from engine.campaign.state import Campaign
from engine.core import limits, names
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.signature.luck import DIFFICULTIES, Method
from engine.signature.points import Currency

log = logging.getLogger(__name__)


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

    async def value_meant(self, interaction: discord.Interaction, text: str) -> str:
        """Clients often send a suggestion's label in place of its value."""
        return labels.value_among(await self.suggestions(interaction, ""), text) or text

    async def transform(self, interaction: discord.Interaction, value: Any, /) -> Any:
        return _Sent(self, value)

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
        fitting = [(label, text) for label, text in found if 0 < len(text) <= LONGEST]
        return [Choice(name=cut(label, LONGEST), value=text) for label, text in fitting[:MENU]]


@dataclass(frozen=True, slots=True)
class _Sent:
    """Text that may be a label. Finding out reads the database, so it waits until a reply can be deferred."""

    option: Completed
    text: str


async def values_meant(interaction: discord.Interaction, options: Mapping[str, Any]) -> dict[str, Any]:
    """A command's options, with each suggestion's label turned into its value."""
    meant = dict(options)
    for name, sent in options.items():
        if isinstance(sent, _Sent):
            try:
                meant[name] = await sent.option.value_meant(interaction, sent.text)
            except NoCampaign:
                meant[name] = sent.text
    return meant


class Named(Completed):
    """Suggests names from the campaign. Unless `labelled`, each shows just its value, sparing a read."""

    def __init__(self, suggest: Suggest, *, labelled: bool = True) -> None:
        self._suggest, self._labelled = suggest, labelled

    async def suggestions(self, interaction: discord.Interaction, typed: str) -> list[Suggestion]:
        asking = await _asking(interaction, typed)
        if self._labelled:
            asking = replace(asking, typed=labels.undecorated(asking.campaign, typed))
        return suggestions.offers(self._suggest, asking)

    async def value_meant(self, interaction: discord.Interaction, text: str) -> str:
        if not self._labelled:
            return text
        return suggestions.value_meant(self._suggest, await _asking(interaction, text))


async def callers_campaign(interaction: discord.Interaction) -> Campaign:
    place = read_place(interaction)
    return await get_services(interaction).store.campaign(place, place.onlookers.caller)


async def _asking(interaction: discord.Interaction, typed: str) -> Asking:
    campaign = await callers_campaign(interaction)
    filled = {
        name: labels.undecorated(campaign, sent) if isinstance(sent, str) and name != "lead" else sent
        for name, sent in interaction.namespace
    }
    return Asking(campaign, read_actor(interaction), typed, filled)


class CampaignNames(Completed):
    async def suggestions(self, interaction: discord.Interaction, typed: str) -> list[Suggestion]:
        server = await get_services(interaction).store.read(channel_links.server, read_place(interaction))
        return [(name, name) for name in server.campaigns if names.bare(typed) in names.bare(name)]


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


OwnLead = Annotated[str, Named(suggestions.own_leads, labelled=False)]
AnyLead = Annotated[str, Named(suggestions.any_lead, labelled=False)]
OtherLead = Annotated[str, Named(suggestions.other_leads, labelled=False)]
Heritage = Annotated[str, Named(suggestions.heritages)]
Challengeable = Annotated[str, Named(suggestions.challengeable)]
AnyDie = Annotated[Die, one_of(*Die)]
PointKind = Annotated[Currency, one_of(*Currency)]
LuckMethod = Annotated[Method, one_of(*Method)]
Difficulty = Annotated[int, Difficulties()]
Points = Range[int, 1, limits.NUMBER]
Signed = Range[int, -limits.NUMBER, limits.NUMBER]
