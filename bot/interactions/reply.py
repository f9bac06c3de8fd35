"""All that the handler of a command or a control needs: read the campaign, change it, and answer."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from types import EllipsisType
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

import discord

from bot.announcing.announcements import Announcement, Render, make_private, prepare_announcement
from bot.interactions.context import read_actor, require_running
from bot.interactions.outbox import Outbox
from bot.interactions.taps import Redraw
from bot.messaging import permissions, rooms
from bot.messaging.delivery import is_in_view
from bot.storage import episode_records
from bot.storage.channel_links import DiscordPlace, NoCampaign
from bot.storage.database import Connection
from bot.storage.ledger import Ticket
from bot.storage.store import MakeAnnouncement, Store, Written
from bot.ui.post import Audience, Edit, Post
from bot.ui.text import CONTENT, lines, size
from engine.actions.access import LeadRef, get_lead_to_view
from engine.actions.outcome import Outcome
from engine.actions.visibility.asides import admit_to_what_waits
from engine.actions.visibility.audience import Viewer, filter_campaign, names_hidden_feature
from engine.campaign.state import Campaign
from engine.core.rooms import Privacy

P = ParamSpec("P")
R = TypeVar("R")
RuleT = TypeVar("RuleT")
_NAMING_OPTIONS = ("lead", "opponent", "target", "to", "by", "contest", "shared_with", "source")
"""The options in which a character can be named, even by a few letters."""
Write = Callable[[Store, Ticket, RuleT, MakeAnnouncement[R, Announcement]], Awaitable[Written[Announcement]]]


@dataclass(frozen=True, slots=True)
class Saved:
    """A committed change. `before` and `after` are as the channel may see them, and `post` announces it."""

    before: Campaign
    after: Campaign
    post: Post | None
    _written: Written[Announcement]

    def as_seen_by(self, viewer: Viewer) -> Campaign:
        return filter_campaign(self._written.outcome.campaign, viewer)

    @property
    def report(self) -> Any:
        return self._written.outcome.report


@dataclass(frozen=True, slots=True)
class Announcer(Generic[R]):
    """A function that builds a change's whole Announcement itself, in place of the usual steps.

    Undo and redo need this, since who may read them depends on the original change.
    """

    word: MakeAnnouncement[R, Announcement]


class Reply:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox, self._store = outbox, outbox.services.store
        self.interaction, self.services = outbox.interaction, outbox.services
        self.actor = read_actor(self.interaction, outbox.place.onlookers)
        self.roll, self._answers_in_place = self.services.roll, outbox.on_a_private_message
        # Worked out now, since wording may run in a thread, which must not read discord.py's cache.
        self.obstacles_to_reactions = permissions.list_obstacles_to_reactions(
            self.interaction.client, self.interaction.channel, self.interaction.app_permissions
        )
        self.ticket = Ticket(outbox.place, discord.utils.utcnow(), self.actor.id, self.interaction.id)

    @property
    def place(self) -> DiscordPlace:
        return self.ticket.place

    @property
    def viewer(self) -> Viewer:
        """Who will read the answer."""
        private = self._outbox.responder.audience is Audience.CALLER or self._answers_in_place
        return self.place.onlookers.caller if private else self.place.onlookers.channel

    @property
    def redraws_in_private(self) -> bool:
        return self._outbox.redraws_in_private

    def make_private(self) -> None:
        """Makes the answer private, so that `Reply.campaign` includes what only the caller may see."""
        self._outbox.responder.audience = Audience.CALLER

    def guard_options(self, options: Mapping[str, object]) -> None:
        """Keeps a command's options from the channel if they are secret, or until the campaign can tell."""
        if any(options.get(name) for name in ("secret", "blind", "hidden")):
            self._outbox.responder.hides_options = True
        elif any(options.get(name) for name in _NAMING_OPTIONS):
            self._outbox.responder.hides_options = None

    def _check_options(self, whole: Campaign) -> None:
        responder = self._outbox.responder
        if self.interaction.command and not responder.hides_options:
            typed = {name: text for name, text in self.interaction.namespace if isinstance(text, str)}
            named = [text for name, text in typed.items() if name in _NAMING_OPTIONS]
            responder.hides_options = names_hidden_feature(whole, self.actor.id, named, typed.values())

    def make_public(self) -> None:
        """Answers a tap on a private message in the channel, so `campaign` is filtered for the channel."""
        self._answers_in_place = False

    def focus_on(self, *, campaign: int | None = None, roll: int = 0) -> None:
        """Points this reply at another `campaign` than the channel's, or has it load this `roll` too."""
        place = replace(self.place, campaign=campaign or self.place.campaign, ids=(*self.place.ids, roll))
        self.ticket = replace(self.ticket, place=place)

    async def take_turn(self) -> None:
        """Waits for a slot for heavy work, which sending a file frees. Refuses past the rate limit."""
        await self._outbox.take_turn(counted=True)
        require_running(self.interaction)

    async def campaign(
        self, *, for_caller: bool = False, about: LeadRef | EllipsisType = ..., with_season: bool = False
    ) -> Campaign:
        """Loads the campaign, filtered for whoever will read the answer.

        Set `for_caller` to filter it for the caller instead. If that shows them a secret, all that the
        handler sends becomes private. It also does if the Lead named in `about` is a hidden Feature.
        """
        whole = await self._store.whole(self.place)
        self._check_options(whole)
        caller, channel = self.place.onlookers.caller, self.place.onlookers.channel
        if with_season:
            whole = await self.read(episode_records.load_season, whole)
        if about is not ... and get_lead_to_view(filter_campaign(whole, caller), self.actor, about).hidden:
            self.make_private()
        viewer = caller if for_caller else self.viewer
        view = filter_campaign(whole, viewer if viewer is channel else admit_to_what_waits(whole, viewer))
        self._outbox.read_secrets |= viewer is not channel and view != filter_campaign(whole, channel)
        return view

    async def find_absent(self) -> tuple[str, ...]:
        """Finds the players and GMs who cannot see this channel. Only in an aside does it ask Discord."""
        where = self.place.onlookers
        if where.absent is None and where.room and where.room.privacy is not Privacy.OPEN:
            with suppress(NoCampaign):
                whole = await self._store.whole(self.place)
                others = {*whole.voters, *whole.gms} - {self.actor.id}
                absent = await rooms.find_absent(self.interaction.guild, where.venue_in(whole), others)
                self.ticket = replace(
                    self.ticket, place=replace(self.place, onlookers=replace(where, absent=absent))
                )
        return self.place.onlookers.absent or ()

    async def read(
        self, query: Callable[Concatenate[Connection, P], R], *args: P.args, **options: P.kwargs
    ) -> R:
        """Runs one of `bot.storage`'s queries, as in `reply.read(ledger.read_entry, campaign, number)`."""
        return await self._store.read(query, *args, **options)

    async def change(
        self,
        rule: Callable[[Campaign], Outcome[R]],
        tell: Render[R],
        redraw: Redraw | None = None,
        *,
        close: Edit | None = None,
        upload: int | None = None,
    ) -> Saved:
        """Applies a rule, commits it, and announces it with `tell`.

        `redraw` draws the tapped message again.
        `close` instead replaces a private question with its final text, and a second tap on it is then
        refused.
        `upload` is the id of a stored file that the change uses up.
        """
        saved = await self.commit(rule, tell, closing=bool(close), upload=upload)
        await self.announce(saved, (lambda _: close) if close else redraw)
        return saved

    async def commit(
        self,
        rule: Callable[[Campaign], Outcome[R]],
        tell: Render[R],
        *,
        closing: bool,
        upload: int | None = None,
    ) -> Saved:
        """Applies a rule and commits it, as `change` does, without announcing it. Call `announce` next."""
        once = self.interaction.message.id if closing and self.interaction.message else self.interaction.id

        def write(store: Store, ticket: Ticket, *rest: Any) -> Awaitable[Written[Announcement]]:
            return store.write(replace(ticket, interaction=once), *rest, upload=upload)

        return await self.save(write, rule, tell)

    async def save(self, write: Write[RuleT, R], rule: RuleT, tell: Render[R] | Announcer[R]) -> Saved:
        """Commits a change with `write`, a Store method such as `Store.undo`. Call `announce` next."""
        if self._store.is_behind:
            self._outbox.responder.defer_now()
        await self.find_absent()
        word = (
            tell.word
            if isinstance(tell, Announcer)
            else prepare_announcement(self.services.views, tell, self.place.onlookers)
        )
        written = await write(self._store, self.ticket, rule, word)
        self._outbox.committed = True
        self._check_options(written.before)
        before, after = (
            filter_campaign(each, self.place.onlookers.channel)
            for each in (written.before, written.outcome.campaign)
        )
        return Saved(before, after, written.wording.post, written)

    async def announce(self, saved: Saved, redraw: Redraw | None = None) -> int | None:
        edit = redraw(saved.as_seen_by(self.viewer)) if redraw else None
        return await self._outbox.announce(saved._written, saved.post, edit)

    async def announce_on_tapped(self, saved: Saved, *, prompt: str) -> None:
        """Announces a change by editing the tapped message, or in a new post if that is old or too long.

        Either way, the message loses its buttons and the line `prompt`.
        """
        message, post = self.interaction.message, saved.post
        assert message is not None and post is not None
        kept = lines(*(line for line in message.content.split("\n") if line != prompt))
        is_public = post.audience is Audience.CHANNEL and not message.flags.ephemeral
        fits = is_public and not post.then and size(lines(kept, post.text)) <= CONTENT
        if fits and is_in_view(message.id):
            await self.announce(replace(saved, post=None), lambda _: Edit(lines(kept, post.text)))
        else:
            await self.announce(saved, lambda _: Edit(kept))

    async def send(self, post: Post) -> int | None:
        """Sends a message that changes nothing, and returns its id."""
        private = self._outbox.responder.audience is Audience.CALLER and not self._outbox.committed
        return await self._outbox.send(make_private(post) if private else post)

    async def update(self, shown: Post | Edit) -> None:
        """Answers by changing the tapped message."""
        await self._outbox.update(shown)
