"""Who acts and where, read from an interaction."""

from typing import Protocol, cast

import discord

from bot.messaging import rooms
from bot.storage.channel_links import DiscordPlace
from bot.ui.controls import Control
from bot.upkeep.services import Services
from engine.actions.access import Actor
from engine.actions.visibility.audience import Readers
from engine.campaign.settings import Game
from engine.core.refusal import Refusal


class Host(Protocol):
    services: Services
    closing: bool
    games: Game


def get_services(interaction: discord.Interaction) -> Services:
    return cast(Host, interaction.client).services


def get_hosted_games(interaction: discord.Interaction) -> Game:
    return cast(Host, interaction.client).games


def require_running(interaction: discord.Interaction) -> None:
    if cast(Host, interaction.client).closing:
        raise Refusal("I am shutting down, so nothing was changed. Try again once I am back.")


def read_place(interaction: discord.Interaction, control: Control | None = None) -> DiscordPlace:
    channel = interaction.channel
    parent = channel.parent_id if isinstance(channel, discord.Thread) else None
    campaign, ids = (control.campaign or None, control.item_ids) if control else (None, ())
    guild = interaction.guild_id or 0
    return DiscordPlace(
        guild, interaction.channel_id or 0, parent, campaign, ids, rooms.find_readers(interaction)
    )


def read_actor(interaction: discord.Interaction, readers: Readers) -> Actor:
    held = interaction.permissions
    admin = held.administrator
    return Actor(str(interaction.user.id), admin or held.manage_guild, admin or held.manage_channels, readers)
