"""The bot itself: `create_bot`, its events, and sending its commands to Discord."""

import asyncio
import logging
import secrets
import ssl
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import aiohttp
import certifi
import discord
from discord import app_commands

from bot.features import registry
from bot.features.asides.upkeep import Asides
from bot.features.hand.controls.moves import OUTDATED
from bot.features.signature.upkeep import Ballots, normalise_emoji
from bot.features.signature.views.ballots import NO, YES
from bot.features.table.upkeep import Boards, Reminders
from bot.interactions.answering import answer
from bot.interactions.reply import Reply
from bot.interactions.routing import route
from bot.messaging.delivery import retry
from bot.storage import story
from bot.storage.admin.migrating import migrate
from bot.storage.channel_links import Shard
from bot.storage.database import Unavailable, open_database
from bot.storage.store import Store
from bot.upkeep.services import Services
from engine.campaign.settings import Game
from engine.core.dice import Roller
from engine.core.names import tidy
from engine.core.refusal import Refusal

log = logging.getLogger(__name__)

# Discord adds fields of its own, and leaves out those at their default.
_COMPARED = ("name", "type", "description", "required", "autocomplete", "min_length", "max_length", "nsfw")
_ZERO_MATTERS = ("value", "min_value", "max_value")
_UNORDERED = ("contexts", "integration_types", "channel_types")


async def find_outdated(tree: app_commands.CommandTree[Any]) -> list[str]:
    """The names of the commands that Discord lacks, has in another form, or should no longer have."""
    client = tree.client
    # Not the public `fetch_commands`, whose objects lose context 0: servers, the only one used here.
    registered = await retry(lambda: client.http.get_global_commands(client.application_id))
    theirs = {each["name"]: _summarise(each) for each in registered}
    ours = {each.name: _summarise(each.to_dict(tree)) for each in tree.get_commands()}
    return sorted(name for name in theirs | ours if theirs.get(name) != ours.get(name))


def _summarise(spec: Any) -> object:
    return (
        [spec.get(field) or None for field in _COMPARED],
        [spec.get(field) for field in _ZERO_MATTERS],
        # We send a number, and Discord gives back a string.
        str(spec.get("default_member_permissions")),
        [set(spec.get(field) or ()) for field in _UNORDERED],
        [_summarise(each) for field in ("options", "choices") for each in spec.get(field) or ()],
    )


# The Discord client: it wires events to the parts that handle them.

_CONNECTIONS = 100
_TO_INVITE = "tagscene invite prints the link."
_TO_BEGIN = "To begin a game, type /campaign start in the channel where you play."


class Tree(app_commands.CommandTree["Tagscene"]):
    async def on_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError, /
    ) -> None:
        """Answers a command that failed before it reached its handler."""

        async def fail(_reply: Reply) -> None:
            if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
                raise Refusal("That command has just changed. Restart Discord, then try it again.")
            raise error

        if interaction.type is not discord.InteractionType.autocomplete:
            await answer(interaction, fail)


class Tagscene(discord.AutoShardedClient):
    def __init__(self, database_url: str, roll: Roller, games: Game = Game.BOTH, **shards: Any) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True, guild_reactions=True, guild_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            **shards,
        )
        self.closing, self.games = False, games
        self.store = Store(open_database(database_url))
        self.services = Services(self, self.store, roll, (Boards, Ballots, Reminders, Asides))
        self.tree = Tree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        for command in registry.list_commands(games):
            self.tree.add_command(command)

    async def login(self, token: str) -> None:
        # Left alone, discord.py opens a socket for each reply in a burst, and runs out of file descriptors.
        # Its `connector` option is no use here: a connector needs a running loop, and `create_bot` has none.
        self.http.connector = aiohttp.TCPConnector(
            limit=0, limit_per_host=_CONNECTIONS, ssl=load_certificates()
        )
        await super().login(token)

    async def setup_hook(self) -> None:
        await migrate(self.store.database.url)
        if await find_outdated(self.tree):
            await retry(self.tree.sync)
            log.info("Registered %d commands", len(self.tree.get_commands()))

    async def close(self) -> None:
        self.closing = True
        # First, so that a picture still being drawn gives way to its text.
        self.services.drawer.close()
        self.services.heavy_work.close()
        await self.services.scheduler.finish()
        try:
            # discord.py cannot close a sharded client that never began to log in.
            if isinstance(self.loop, asyncio.AbstractEventLoop):
                await super().close()
        finally:
            await self.store.database.close()

    async def on_ready(self) -> None:
        if not self.guilds:
            log.info("The bot is online as %s, and is in no server yet. %s", self.user, _TO_INVITE)
            return
        where = f"“{tidy(self.guilds[0].name)}”" if len(self.guilds) == 1 else f"{len(self.guilds):,} servers"
        log.info("The bot is online as %s, in %s. %s", self.user, where, _TO_BEGIN)

    async def on_shard_ready(self, shard_id: int) -> None:
        """Catches up on missed events, at start-up and after a failed RESUME."""
        log.info("%s is ready", "Tagscene" if self.shard_count == 1 else f"Shard {shard_id}")
        await self.services.resume(Shard(shard_id, self.shard_count or 1))

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            await route(interaction, OUTDATED)
        if interaction.guild_id and not self.closing:
            await self.services.retention.used(interaction.guild_id)

    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        if normalise_emoji(event.emoji) in (YES, NO) and self.user and event.user_id != self.user.id:
            await self.services.get(Ballots).heard_of(event.message_id)

    on_raw_reaction_remove = on_raw_reaction_add

    async def on_raw_reaction_clear(self, event: discord.RawReactionClearEvent) -> None:
        await self.services.get(Ballots).heard_of(event.message_id)

    on_raw_reaction_clear_emoji = on_raw_reaction_clear

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self.services.get(Boards).note_deletions([event.message_id])
        # Once its message is gone, nobody could take a speech out of the story.
        with suppress(Unavailable):
            if not self.closing and (posted := await self.store.read(story.find_posted, event.message_id)):
                await self.services.remove_passage(posted.campaign, posted.passage.id)

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        self.services.get(Boards).note_deletions(event.message_ids)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        is_private = event.thread_type is discord.ChannelType.private_thread
        await self.services.get(Asides).review_server(event.guild_id, event.thread_id if is_private else None)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.services.get(Asides).review_server(channel.guild.id)

    async def on_guild_channel_update(self, _before: object, channel: discord.abc.GuildChannel) -> None:
        await self.services.get(Asides).review_server(channel.guild.id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.services.retention.removed(guild.id, discord.utils.utcnow())

    async def on_guild_join(self, guild: discord.Guild) -> None:
        log.info("The bot has joined the server “%s”. %s", tidy(guild.name), _TO_BEGIN)
        await self.services.retention.removed(guild.id, None)


def create_bot(
    database_url: str,
    *,
    roll: Roller | None = None,
    shard_count: int | None = 1,
    shard_ids: Sequence[int] | None = None,
    games: str = Game.BOTH,
) -> Tagscene:
    """Builds the bot. `roll(sides)` is its only source of chance; `shard_count=None` lets Discord choose.

    With `games` at "smallville" or "signature", the other game's commands are not registered.
    """
    ids = None if shard_ids is None else list(shard_ids)
    return Tagscene(database_url, roll or _roll_fairly, Game(games), shard_count=shard_count, shard_ids=ids)


def load_certificates() -> ssl.SSLContext:
    """Loads the system's root certificates and certifi's, since Python from python.org has none on macOS."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def _roll_fairly(sides: int) -> int:
    return secrets.randbelow(sides) + 1
