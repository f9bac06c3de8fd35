"""One command or click, from start to finish: commit, then talk, and never leave it unanswered."""

import logging
import re
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any, Protocol, TypeVar, cast

import discord

from bot.messaging import delivery, permissions, rooms
from bot.messaging.responder import Responder
from bot.render import current
from bot.render.announcements import Announcement, Tell, for_the_caller, worded
from bot.render.post import Audience, Edit, Form, Post, Showing
from bot.render.text import plain
from bot.storage.channel_links import Place
from bot.storage.database import Unavailable
from bot.storage.ledger import Ticket
from bot.storage.posted_messages import PostedMessage
from bot.storage.store import Repeated, Word, Written
from bot.upkeep.services import Services
from engine.actions.access import Actor, LeadRef, named_lead
from engine.actions.audience import ANYONE, Viewer, seen_by
from engine.actions.outcome import Outcome
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal

log = logging.getLogger(__name__)
R = TypeVar("R")
Clicked = Callable[[Campaign], Edit]
"""What the clicked message becomes after a change. Rolls, Contests, offers and ballots need none."""

_STANDS = "The change was saved, and `/history` has it."


class Host(Protocol):
    services: Services
    closing: bool


def services_of(interaction: discord.Interaction) -> Services:
    return cast(Host, interaction.client).services


def place_of(interaction: discord.Interaction, campaign: int | None = None) -> Place:
    channel = interaction.channel
    parent = channel.parent_id if isinstance(channel, discord.Thread) else None
    guild, ids = interaction.guild_id or 0, _ids_in(interaction)
    return Place(guild, interaction.channel_id or 0, parent, campaign, ids, rooms.onlookers(interaction))


def _ids_in(interaction: discord.Interaction) -> tuple[int, ...]:
    """The numbers in a control's arguments, and in the values picked from it."""
    data: Any = interaction.data or {}
    parts = [*data.get("custom_id", "").split(":")[2:], *data.get("values", ())]
    return tuple(int(number) for part in parts for number in re.findall("[0-9]+", part))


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
        self.place = place_of(interaction, campaign)
        self.actor = replace(actor_of(interaction), onlookers=self.place.onlookers)
        self.now = discord.utils.utcnow()
        self.ticket = Ticket(self.place, self.now, self.actor.id, interaction.id)
        # Worked out now, since wording may run in a thread, which must not read discord.py's cache.
        self.obstacles_to_reactions = permissions.obstacles_to_reactions(
            interaction.client, interaction.channel, interaction.app_permissions
        )
        self.committed = False
        self.origin: int | None = None
        """For a form that is tried again, the public message that first opened it."""
        self._read_secrets = False
        """The handler has been shown more than the channel may see, so what it sends is private."""
        self._shown: set[int] = set()
        self._slow_work: list[tuple[int | None, Callable[[], Awaitable[Edit]]]] = []

    @property
    def clicked_message(self) -> int | None:
        return self.origin or (self.interaction.message.id if self.interaction.message else None)

    def concerning(self, roll: int) -> None:
        """Has a roll loaded with the campaign, where no tapped control names it."""
        self.place = replace(self.place, ids=(*self.place.ids, roll))
        self.ticket = replace(self.ticket, place=self.place)

    def once_per_message(self) -> None:
        """Records the change under the tapped message's id, so that a second tap counts as a repeat."""
        if message := self.interaction.message:
            self.ticket = replace(self.ticket, interaction=message.id)

    @property
    def viewer(self) -> Viewer:
        """Who will read the answer."""
        private = self.responder.audience is Audience.CALLER or self._on_a_private_message
        return self.place.onlookers.caller if private else self.place.onlookers.channel

    @property
    def _on_a_private_message(self) -> bool:
        return bool(self.interaction.message and self.interaction.message.flags.ephemeral)

    async def campaign(self) -> Campaign:
        """As those who will read the answer may see it."""
        return self.seen(await self.store.whole(self.place), self.viewer)

    async def callers_campaign(self) -> Campaign:
        """As the caller may see it, for a private answer to a public command or button."""
        return self.seen(await self.store.whole(self.place), self.place.onlookers.caller)

    async def campaign_to_show(self, lead: LeadRef) -> Campaign:
        """For an answer about one character, which is private if that is a hidden Feature."""
        whole = await self.store.whole(self.place)
        if named_lead(seen_by(whole, self.place.onlookers.caller), self.actor, lead).hidden:
            self.responder.audience = Audience.CALLER
        return self.seen(whole, self.viewer)

    async def campaign_in_play(self) -> Campaign:
        """For asking the caller in private what they mean to do. They pick only from what they can see."""
        return await self.callers_campaign()

    def seen(self, whole: Campaign, viewer: Viewer) -> Campaign:
        view, channel = seen_by(whole, viewer), self.place.onlookers.channel
        self._read_secrets |= viewer is not channel and view != seen_by(whole, channel)
        return view

    def worded(self, tell: Tell[R]) -> Word[R, Announcement]:
        return worded(tell, self.place.onlookers)

    async def change(
        self,
        rule: Callable[[Campaign], Outcome[R]],
        tell: Tell[R],
        clicked: Clicked | None = None,
        *,
        upload: int | None = None,
    ) -> None:
        if self.store.is_behind:
            self.responder.defer_now()
        written = await self.store.write(self.ticket, rule, self.worded(tell), upload=upload)
        await self.announce(written, clicked)

    async def announce(self, written: Written[Announcement], clicked: Clicked | None = None) -> None:
        self.committed = True
        edit = clicked(seen_by(written.outcome.campaign, self.viewer)) if clicked else None
        before, after = written.before, written.outcome.campaign
        opened_or_ended = {each.id for each in before.requests} ^ {each.id for each in after.requests}
        async with self.services.ballots.announcing([(after.id, item) for item in opened_or_ended]):
            # New words for the clicked message are the answer itself; new buttons alone can follow it.
            if edit and edit.text is not None and not self.origin:
                await self.responder.update(edit)
            await self._recognise_clicked(seen_by(before, ANYONE))
            heard = await self._send(written.wording.post)
            if not heard:
                apology = f"Discord would not take my announcement. {_STANDS}"
                await self.send(Post(apology, audience=Audience.CALLER))
            if edit and (edit.text is None or self.origin):
                await self.tidy(edit)
            await self.services.follow(written, heard=bool(heard), fresh=self._shown)

    async def send(self, post: Post) -> int | None:
        return await self._send(for_the_caller(post) if self._read_secrets else post)

    async def _send(self, post: Post) -> int | None:
        message = await (self._show(post, post.shows) if post.shows else self.responder.send(post))
        if message and post.later:
            self._slow_work.append((message, post.later))
        for more in post.then:
            await self._send(more)
        return message

    async def post_again(self, campaign: Campaign, item: int) -> None:
        async with self.services.ballots.announcing([(campaign.id, item)]):
            await self.send(current.posted_again(campaign, item, self.obstacles_to_reactions))

    async def update(self, shown: Post | Edit) -> None:
        if self._read_secrets and not self._on_a_private_message:
            await self.send(shown if isinstance(shown, Post) else Post(shown.text or "…", shown.rows))
            return
        await self.responder.update(Edit(shown.text, shown.rows, shown.files or None))
        if isinstance(shown, Post) and shown.later:
            self._slow_work.append((None, shown.later))

    async def finish(self) -> None:
        """Does the slow work of the posts that were sent, now that nothing waits for it."""
        for message, work in self._slow_work:
            edit = await work()
            await (self.responder.amend(message, edit) if message else self.responder.update(edit))

    async def _recognise_clicked(self, campaign: Campaign) -> None:
        message, place = self.interaction.message, self.place
        if message and not message.flags.ephemeral:
            for item in current.offering(campaign, self.interaction.custom_id or "", place.ids):
                posted = PostedMessage(place.guild, campaign.id, item, place.channel, message.id)
                await self.services.redraws.recognise(posted)

    async def _show(self, post: Post, shows: Showing) -> int | None:
        def posted(message: int) -> PostedMessage:
            where = (self.place.guild, shows.campaign, shows.item, self.place.channel, message)
            return PostedMessage(*where, above=shows.above, below=shows.below)

        if shows.ballot:
            if message := await self.responder.send(post):
                await self.services.ballots.adopt(posted(message))
            return message
        async with self.services.workers.turn((shows.campaign, shows.item)):
            if message := await self.responder.send(post):
                await self.services.redraws.adopt(posted(message))
                self._shown.add(shows.item)
        return message

    async def ask(self, form: Form) -> None:
        self.services.open_forms.add(form)
        await self.responder.ask(form)

    async def tidy(self, edit: Edit) -> None:
        if message := self.clicked_message:
            await delivery.tidy(self.interaction.client, self.place.channel, message, edit)

    async def refuse(self, why: Refusal) -> None:
        await self.send(Post(plain(str(why)), audience=Audience.CALLER))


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
            await reply.finish()
        except Refusal as why:
            await reply.refuse(why)
        except Exception as error:
            await reply.send(Post(_apology(reply, error), audience=Audience.CALLER))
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
