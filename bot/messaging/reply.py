"""One command or click, from start to finish: commit, then talk, and never leave it unanswered."""

import logging
import secrets
from collections.abc import Awaitable, Callable
from typing import Any, Protocol, TypeVar, cast

import discord

from bot.messaging import delivery, permissions
from bot.messaging.responder import Responder
from bot.render import pending
from bot.render.announcements import Announcement, Tell, worded
from bot.render.post import Edit, Form, Post
from bot.render.text import plain
from bot.storage.channel_links import Place
from bot.storage.database import Unavailable
from bot.storage.ledger import Ticket
from bot.storage.posted_messages import PostedMessage
from bot.storage.store import Repeated, Written
from bot.upkeep.services import Services
from engine.actions.access import Actor
from engine.actions.outcome import Outcome
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal

log = logging.getLogger(__name__)
R = TypeVar("R")
Clicked = Callable[[Campaign], Edit]
"""What the clicked message becomes, given the campaign after the change."""

_STANDS = "The change was saved, and `/history` has it."
_LONG_QUEUE = 100
"""Behind this many writes a reply is deferred at once. If a crowd waited for the clock, it would be late."""


class Host(Protocol):
    services: Services
    closing: bool


def services_of(interaction: discord.Interaction) -> Services:
    return cast(Host, interaction.client).services


def place_of(interaction: discord.Interaction, campaign: int | None = None) -> Place:
    channel = interaction.channel
    parent = channel.parent_id if isinstance(channel, discord.Thread) else None
    return Place(interaction.guild_id or 0, interaction.channel_id or 0, parent, campaign)


def actor_of(interaction: discord.Interaction) -> Actor:
    held = interaction.permissions
    admin = held.administrator
    return Actor(str(interaction.user.id), admin or held.manage_guild, admin or held.manage_channels)


class Reply:
    def __init__(self, interaction: discord.Interaction, campaign: int | None) -> None:
        self.interaction = interaction
        self.responder = Responder(interaction)
        self.services = services_of(interaction)
        self.store, self.roll = self.services.store, self.services.roll
        self.actor, self.place = actor_of(interaction), place_of(interaction, campaign)
        self.now = discord.utils.utcnow()
        self.ticket = Ticket(self.place, self.now, self.actor.id, interaction.id)
        self.committed = False

    @property
    def ballot_lacks(self) -> list[str]:
        return permissions.lacking(self.interaction.app_permissions, *permissions.FOR_BALLOTS)

    async def campaign(self, roll: int | None = None) -> Campaign:
        return await self.store.campaign(self.place, roll)

    async def change(
        self,
        rule: Callable[[Campaign], Outcome[R]],
        tell: Tell[R],
        clicked: Clicked | None = None,
        *,
        roll: int | None = None,
        upload: int | None = None,
    ) -> None:
        if self.store.backlog >= _LONG_QUEUE:
            self.responder.defer_now()
        written = await self.store.write(self.ticket, rule, worded(tell), roll=roll, upload=upload)
        await self.announce(written, clicked)

    async def announce(self, written: Written[Announcement], clicked: Clicked | None = None) -> None:
        self.committed = True
        edit = clicked(written.outcome.campaign) if clicked else None
        async with self.services.announcing(written):
            # New words for the clicked message are the answer itself; new buttons alone can follow it.
            if edit and edit.text is not None:
                await self.responder.update(edit)
            heard = await self.send(written.wording.post)
            if not heard:
                await self.send(Post(f"Discord would not take my announcement. {_STANDS}", private=True))
            if edit and edit.text is None:
                await self.tidy(edit)
            await self.services.follow(written, heard=bool(heard))

    async def send(self, post: Post) -> int | None:
        message = await self.responder.send(post)
        if message and (waits := post.waits):
            posted = PostedMessage(self.place.guild, waits.campaign, waits.item, self.place.channel, message)
            await self.services.remember(posted, ballot=waits.ballot)
        for more in post.then:
            await self.send(more)
        return message

    async def post_again(self, campaign: Campaign, item: int) -> None:
        async with self.services.ballots.announcing([(campaign.id, item)]):
            await self.send(pending.waiting_post(campaign, item, self.ballot_lacks))

    async def update(self, shown: Post | Edit) -> None:
        await self.responder.update(Edit(shown.text, shown.rows))

    async def ask(self, form: Form) -> None:
        await self.responder.ask(form)

    async def tidy(self, edit: Edit) -> None:
        if message := self.interaction.message:
            await delivery.tidy(self.interaction.client, self.place.channel, message.id, edit)

    async def refuse(self, why: Refusal) -> None:
        await self.send(Post(plain(str(why)), private=True))


async def answer(
    interaction: discord.Interaction, handle: Callable[[Reply], Awaitable[Any]], campaign: int | None = None
) -> None:
    """Runs a handler, and answers for it if it fails."""
    with services_of(interaction).scheduler.in_hand(interaction.id) as first:
        if not first:
            return
        reply = Reply(interaction, campaign)
        try:
            if interaction.guild_id is None:
                raise Refusal("I work in a server's channels, not in direct messages.")
            if cast(Host, interaction.client).closing:
                raise Refusal("I am shutting down, so nothing was changed. Try again once I am back.")
            await handle(reply)
        except Refusal as why:
            await reply.refuse(why)
        except Exception as error:
            await reply.send(Post(_apology(reply, error), private=True))
        finally:
            reply.responder.stop_clock()


def _apology(reply: Reply, error: Exception) -> str:
    if isinstance(error, Repeated):
        return "That has been done already. `/history` has it."
    if isinstance(error, Unavailable):
        log.warning("Interaction %s: the database %s (%s)", reply.interaction.id, error, error.__cause__)
        if reply.committed:
            return (
                f"{_STANDS} But then the database failed: it {error}. `/pending` mends anything left waiting."
            )
        if error.maybe_saved:
            return f"The database {error}, so I cannot tell if that was saved. Check `/history` first."
        return f"Nothing was changed: the database {error}. Try again soon, or tell whoever hosts this bot."
    reference = secrets.token_hex(4)
    log.error("Reference %s: interaction %s failed", reference, reply.interaction.id, exc_info=error)
    fate = _STANDS if reply.committed else "Nothing was changed."
    return f"Something went wrong on my side. {fate} Give whoever hosts this bot the reference `{reference}`."
