"""The kinds of option: fixed choices, and names with autocomplete."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from typing import Annotated, Any

import discord
from discord.app_commands import Choice, Range, Transformer

from bot.interactions import suggestions
from bot.interactions.reply import get_services, read_actor, read_place
from bot.interactions.suggestions import LONGEST, Suggest, Suggestion, SuggestionContext
from bot.storage import channel_links
from bot.storage.channel_links import NoCampaign
from bot.storage.database import Unavailable
from bot.ui.questions import MENU
from bot.ui.text import cut
from engine.core import limits, names
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.signature.points import Currency
from engine.signature.successes import Method

log = logging.getLogger(__name__)


class Choices(Transformer):
    """An option with fixed choices, which are sent as lower-case words."""

    def __init__(self, meanings: Mapping[str, Any]) -> None:
        self._meanings = meanings

    @property
    def choices(self) -> list[Choice[int | float | str]]:
        return [Choice(name=word, value=word) for word in self._meanings]

    async def transform(self, interaction: discord.Interaction, value: Any, /) -> Any:
        return self._meanings[value]


def one_of(*members: Enum) -> Choices:
    return Choices({str(member): member for member in members})


class AutocompletedOption(Transformer, ABC):
    """A text option with suggestions. They restrict nothing, so the engine checks what arrives."""

    @abstractmethod
    async def suggestions(self, interaction: discord.Interaction, typed: str) -> list[Suggestion]: ...

    async def value_meant(self, interaction: discord.Interaction, text: str) -> str:
        """Turns a suggestion's label into its value, since clients often send the one for the other."""
        return suggestions.find_value(await self.suggestions(interaction, ""), text) or text

    async def transform(self, interaction: discord.Interaction, value: Any, /) -> Any:
        return _UnresolvedText(self, value)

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
class _UnresolvedText:
    """An option's text, which may be a suggestion's label and not its value.

    Finding out reads the database, so it is put off until the reply can be deferred.
    """

    option: AutocompletedOption
    text: str


async def resolve_labels(interaction: discord.Interaction, options: Mapping[str, Any]) -> dict[str, Any]:
    """Turns each suggestion's label among a command's options into its value."""
    meant = dict(options)
    for name, sent in options.items():
        if isinstance(sent, _UnresolvedText):
            try:
                meant[name] = await sent.option.value_meant(interaction, sent.text)
            except NoCampaign:
                meant[name] = sent.text
    return meant


class NameOption(AutocompletedOption):
    """A text option that autocompletes with names from the campaign.

    Reading a label back takes a database read. To save it, set `labelled` to False if each label is the same
    as its value, or give `is_label` to tell the text that could be one from a bare name.
    """

    def __init__(
        self, suggest: Suggest, *, labelled: bool = True, is_label: Callable[[str], object] = bool
    ) -> None:
        self._suggest, self._labelled, self._is_label = suggest, labelled, is_label

    async def suggestions(self, interaction: discord.Interaction, typed: str) -> list[Suggestion]:
        asking = await _make_context(interaction, typed)
        if self._labelled:
            asking = replace(asking, typed=suggestions.strip_label(asking.campaign, typed))
        return await asyncio.to_thread(suggestions.list_suggestions, self._suggest, asking)

    async def value_meant(self, interaction: discord.Interaction, text: str) -> str:
        if not (self._labelled and self._is_label(text)):
            return text
        asking = await _make_context(interaction, text)
        return await asyncio.to_thread(suggestions.resolve_label, self._suggest, asking)


TraitOption = partial(NameOption, is_label=suggestions.has_figures)
"""An option whose labels add dice or odds to a Trait's name."""


async def _make_context(interaction: discord.Interaction, typed: str) -> SuggestionContext:
    place = read_place(interaction)
    campaign = await get_services(interaction).store.campaign(place, place.readers.caller)
    filled = {
        name: suggestions.strip_label(campaign, sent) if isinstance(sent, str) and name != "lead" else sent
        for name, sent in interaction.namespace
    }
    return SuggestionContext(campaign, read_actor(interaction, place.readers), typed, filled)


class CampaignNames(AutocompletedOption):
    async def suggestions(self, interaction: discord.Interaction, typed: str) -> list[Suggestion]:
        store = get_services(interaction).store
        server = await store.read(channel_links.read_server, read_place(interaction))
        return [(name, name) for name in server.campaigns if names.simplify(typed) in names.simplify(name)]


def read_member_id(member: discord.User) -> str:
    if member.bot:
        raise Refusal("That is a bot. Choose a person.")
    return str(member.id)


def read_optional_id(member: discord.User | None) -> str | None:
    return read_member_id(member) if member else None


OwnLead = Annotated[str, NameOption(suggestions.own_leads, labelled=False)]
AnyLead = Annotated[str, NameOption(suggestions.any_lead, labelled=False)]
OtherLead = Annotated[str, NameOption(suggestions.other_leads, labelled=False)]
Heritage = Annotated[str, TraitOption(suggestions.heritages)]
Challengeable = Annotated[str, TraitOption(suggestions.challengeable)]
AnyDie = Annotated[Die, one_of(*Die)]
PointKind = Annotated[Currency, one_of(*Currency)]
LuckMethod = Annotated[Method, one_of(*Method)]
Points = Range[int, 1, limits.NUMBER]
Speech = Range[str, 1, limits.SPEECH_WITH_ROLL]
Signed = Range[int, -limits.NUMBER, limits.NUMBER]
