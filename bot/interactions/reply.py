"""All that the handler of a command or a control needs: read the campaign, change it, and answer."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack
from dataclasses import replace
from types import EllipsisType
from typing import Concatenate, ParamSpec, Protocol, TypeVar, cast

import discord

from bot.announcing.announcements import Render, make_private
from bot.interactions.taps import Redraw, draw_again
from bot.messaging import delivery, permissions, rooms
from bot.messaging.responder import Responder
from bot.storage import episode_records
from bot.storage.channel_links import DiscordPlace
from bot.storage.ledger import Ticket
from bot.storage.store import AbsentUnknown, Written
from bot.ui.controls import Control
from bot.ui.post import Edit, Post
from bot.upkeep.live_messages import ping_askers
from bot.upkeep.services import Services
from engine.actions.access import Actor, LeadRef, get_lead_to_view
from engine.actions.outcome import Outcome
from engine.actions.visibility.asides import admit_to_what_waits
from engine.actions.visibility.audience import Readers, Viewer, filter_campaign, names_hidden_feature
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal

R = TypeVar("R")
P = ParamSpec("P")
Action = Callable[Concatenate[Campaign, Actor, P], Outcome[R]]
_NAMING_OPTIONS = ("lead", "opponent", "target", "to", "by", "contest", "shared_with", "source")
"""The options in which a character can be named, even by a few letters."""
STANDS = "The change was saved, and you can see it in `/history`."
_NOT_POSTED = f"Discord would not let me post that. {STANDS}"


class Reply:
    """Reads, changes and answers for one interaction.

    `control` is the button or menu that was tapped, if any. For a retried form, `origin` is the id of the
    public message that first opened it.
    """

    def __init__(self, interaction: discord.Interaction, control: Control | None, origin: int | None) -> None:
        self.interaction, self.services, self._origin = interaction, get_services(interaction), origin
        self.store, self.roll = self.services.store, self.services.roll
        self.responder = Responder(interaction)
        place, message = read_place(interaction, control), interaction.message
        self.actor = read_actor(interaction, place.readers)
        self.on_a_private_message = self._answers_in_place = bool(message and message.flags.ephemeral)
        tapped = message.id if message and not message.flags.ephemeral else None
        self.ticket = Ticket(place, discord.utils.utcnow(), self.actor.id, interaction.id, tapped)
        self.committed = False
        self.announcement: int | None = None
        """The id of the message that announced the latest change."""
        self.read_secrets = False
        """The handler has been shown more than the channel may see, so what it sends is private."""
        self._turn = AsyncExitStack()
        self._free_slot: Callable[[], Awaitable[None]] | None = None
        self._slow_work: list[tuple[int | None, Callable[[], Awaitable[Edit]]]] = []

    @property
    def place(self) -> DiscordPlace:
        return self.ticket.place

    @property
    def viewer(self) -> Viewer:
        """Who will read the answer."""
        private = self.responder.private or self._answers_in_place
        return self.place.readers.caller if private else self.place.readers.channel

    @property
    def redraws_in_private(self) -> bool:
        """Whether a redraw would edit a private message. After a retried form it edits the public one."""
        return self.on_a_private_message and not self._origin

    @property
    def obstacles_to_reactions(self) -> list[str]:
        used = self.interaction
        return permissions.list_obstacles_to_reactions(used.client, used.channel, used.app_permissions)

    def make_private(self) -> None:
        """Makes the answer private, so that `Reply.campaign` includes what only the caller may see."""
        self.responder.private = True

    def guard_options(self, options: Mapping[str, object]) -> None:
        """Keeps a command's options from the channel if they are secret, or until the campaign can tell."""
        if any(options.get(name) for name in ("secret", "blind", "hidden")):
            self.responder.hides_options = True
        elif any(options.get(name) for name in _NAMING_OPTIONS):
            self.responder.hides_options = None

    def _check_options(self, whole: Campaign) -> None:
        responder = self.responder
        if self.interaction.command and not responder.hides_options:
            typed = {name: text for name, text in self.interaction.namespace if isinstance(text, str)}
            named = [text for name, text in typed.items() if name in _NAMING_OPTIONS]
            responder.hides_options = names_hidden_feature(whole, self.actor.id, named, typed.values())

    def make_public(self) -> None:
        """Answers a tap on a private message in the channel, so `campaign` is filtered for the channel."""
        self._answers_in_place = False

    def focus_on(self, *, campaign: int | None = None, latest_rolls: bool = False) -> None:
        """Points this reply at another `campaign` than the channel's, or has it load the latest rolls too."""
        place = replace(self.place, campaign=campaign or self.place.campaign, latest_rolls=latest_rolls)
        self.ticket = replace(self.ticket, place=place)

    async def take_turn(self, *, counted: bool = True) -> None:
        """Waits for a slot for heavy work, which sending a file frees. If `counted`, it may be refused."""
        if not self._free_slot:
            heavy_work, guild = self.services.heavy_work, self.place.guild
            if counted:
                heavy_work.admit(guild, self.interaction.user.id, self.interaction.created_at)
            self._free_slot = await self._turn.enter_async_context(heavy_work.turn(guild))
        if counted:
            require_running(self.interaction)

    async def end_turn(self) -> None:
        await self._turn.aclose()

    async def campaign(
        self, *, for_caller: bool = False, about: LeadRef | EllipsisType = ..., with_season: bool = False
    ) -> Campaign:
        """Loads the campaign, filtered for whoever will read the answer.

        Set `for_caller` to filter it for the caller instead. If that shows them a secret, all that the
        handler sends becomes private. It also does if the Lead named in `about` is a hidden Feature.
        """
        whole = await self.store.whole(self.place)
        self._check_options(whole)
        caller, channel = self.place.readers.caller, self.place.readers.channel
        if with_season:
            whole = await self.store.read(episode_records.load_season, whole)
        if about is not ... and get_lead_to_view(filter_campaign(whole, caller), self.actor, about).hidden:
            self.make_private()
        viewer = caller if for_caller else self.viewer
        view = filter_campaign(whole, viewer if viewer is channel else admit_to_what_waits(whole, viewer))
        self.read_secrets |= viewer is not channel and view != filter_campaign(whole, channel)
        return view

    async def find_absent(self, whole: Campaign) -> tuple[str, ...]:
        """Finds the players and GMs who cannot see this channel. Only in an aside does it ask Discord."""
        where = self.place.readers
        if where.absent is None:
            others = {*whole.voters, *whole.gms} - {self.actor.id}
            absent = await rooms.find_absent(self.interaction.guild, where.venue_in(whole), others)
            place = replace(self.place, readers=replace(where, absent=absent))
            self.ticket = replace(self.ticket, place=place)
        return self.place.readers.absent or ()

    async def act(
        self, tell: Render[R], action: Action[P, R], /, *args: P.args, **kwargs: P.kwargs
    ) -> Written:
        """Makes the `change` that is one of the engine's actions, taken by the caller."""
        return await self.change(lambda campaign: action(campaign, self.actor, *args, **kwargs), tell)

    async def change(
        self,
        rule: Callable[[Campaign], Outcome[R]],
        tell: Render[R],
        redraw: Redraw | None = None,
        *,
        close: Edit | None = None,
    ) -> Written:
        """Applies a rule, commits it, announces it with `tell`, and updates the messages that it outdates."""
        return await self.commit(lambda ticket: self.store.write(ticket, rule, tell), redraw, close=close)

    async def commit(
        self,
        write: Callable[[Ticket], Awaitable[Written]],
        redraw: Redraw | None = None,
        *,
        close: Edit | None = None,
        dress: Callable[[Written], Awaitable[Post]] | None = None,
    ) -> Written:
        """Stores a change with `write`, and then tells Discord of it.

        `redraw` draws the tapped message again. `close` instead replaces a private question with its final
        text, and a second tap on it is then refused. `dress` gives the announcement what must be fetched.
        """
        if self.store.is_behind:
            self.responder.defer_now()
        once = self.interaction.message.id if close and self.interaction.message else self.interaction.id
        try:
            written = await write(replace(self.ticket, interaction=once))
        except AbsentUnknown as aside:
            await self.find_absent(aside.whole)
            written = await write(replace(self.ticket, interaction=once))
        self.committed = True
        self._check_options(written.outcome.before)
        if dress:
            written = replace(written, announcement=replace(written.announcement, post=await dress(written)))
        live_messages, told = self.services.live_messages, written.announcement
        jobs = live_messages.plan(written, self.responder)

        edit = close or (await draw_again(redraw, written.as_seen_by(self.viewer)) if redraw else None)
        # New words for the tapped message are the answer itself; new buttons alone can follow it.
        if edit and edit.text is not None and not self._origin:
            await self.responder.update(_as_edit(edit))
            edit = None
        if told.shown_on or not told.quiet:
            if told.shown_on:
                self.announcement = await live_messages.carry_out(jobs.pop(0))
            else:
                post = ping_askers(replace(told.post, then=()), jobs, self.actor.id)
                self.announcement = await self._send(post)
            if not self.announcement:
                await self.send(Post(_NOT_POSTED, private=True))
            for post in told.post.then:
                await self._send(post)
        if edit:
            await self.edit_tapped(edit)
        await self.services.follow(written, jobs)
        return written

    async def send(self, post: Post) -> int | None:
        """Sends a message that changes nothing, and returns its id."""
        is_private = self.read_secrets or (self.responder.private and not self.committed)
        return await self._send(make_private(post) if is_private else post)

    async def update(self, shown: Post | Edit) -> None:
        """Answers by editing the tapped message, or in a new private one if the handler has read a secret."""
        if self.read_secrets and not self.on_a_private_message:
            await self.send(shown if isinstance(shown, Post) else Post(shown.text or "…", shown.rows))
            return
        await self.responder.update(_as_edit(shown))
        if isinstance(shown, Post) and shown.later:
            self._slow_work.append((None, shown.later))

    async def edit_tapped(self, shown: Post | Edit) -> None:
        """Changes a public message that was tapped, after something else has answered the tap."""
        if message := self._origin or (self.interaction.message and self.interaction.message.id):
            await delivery.try_edit(self.interaction.client, self.place.channel, message, _as_edit(shown))

    async def finish(self) -> None:
        """Runs the `later` work of each post sent, such as drawing a picture, and edits the result in."""
        await self.responder.finish()
        if not self._slow_work:
            return
        # A picture that comes with play, as after a stage of Pathways, is never refused.
        await self.take_turn(counted=False)
        edits = [(message, await work()) for message, work in self._slow_work]
        await self._let_other_servers_work()
        for message, edit in edits:
            await (self.responder.amend(message, edit) if message else self.responder.update(edit))

    async def _let_other_servers_work(self) -> None:
        """Frees the slot for heavy work, since sending a file is slow but takes no computing."""
        if self._free_slot:
            await self._free_slot()

    async def _send(self, post: Post) -> int | None:
        if post.files and not post.later:
            await self._let_other_servers_work()
        message = await self.responder.send(post)
        if message and post.later:
            self._slow_work.append((message, post.later))
        for more in post.then:
            await self._send(more)
        return message


def _as_edit(shown: Post | Edit) -> Edit:
    return shown if isinstance(shown, Edit) else Edit(shown.text, shown.rows, shown.files or None)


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
    readers = rooms.find_readers(interaction)
    return DiscordPlace(guild, interaction.channel_id or 0, parent, campaign, ids, readers)


def read_actor(interaction: discord.Interaction, readers: Readers) -> Actor:
    held = interaction.permissions
    admin = held.administrator
    return Actor(str(interaction.user.id), admin or held.manage_guild, admin or held.manage_channels, readers)
