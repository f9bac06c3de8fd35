"""Sending all that one interaction says, and remembering the messages that must be kept current."""

from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import replace

import discord

from bot.announcing import live
from bot.announcing.announcements import Announcement, make_private
from bot.interactions.context import get_services, read_place
from bot.messaging import delivery
from bot.messaging.responder import Responder
from bot.storage import posted_messages
from bot.storage.posted_messages import PostedMessage
from bot.storage.store import Written
from bot.ui.controls import Control
from bot.ui.post import Addition, Audience, Edit, Post, Showing
from engine.actions.visibility.audience import ANYONE, filter_campaign
from engine.campaign.state import Campaign

STANDS = "The change was saved, and `/history` has it."


class Outbox:
    """Sends every message for one interaction.

    `control` is the button or menu that was tapped, if any. For a retried form, `origin` is the id of the
    public message that first opened it.
    """

    def __init__(self, interaction: discord.Interaction, control: Control | None, origin: int | None) -> None:
        self.interaction, self._control, self._origin = interaction, control, origin
        self.responder = Responder(interaction)
        self.services, self.place = get_services(interaction), read_place(interaction, control)
        self.committed = False
        self.read_secrets = False
        """The handler has been shown more than the channel may see, so what it sends is private."""
        self._shown: set[int] = set()
        self._answered = False
        self._turn = AsyncExitStack()
        self._free_slot: Callable[[], Awaitable[None]] | None = None
        self._slow_work: list[tuple[int | None, Callable[[], Awaitable[Edit]]]] = []

    @property
    def on_a_private_message(self) -> bool:
        return bool(self.interaction.message and self.interaction.message.flags.ephemeral)

    @property
    def redraws_in_private(self) -> bool:
        """Whether a redraw would edit a private message.

        After a retried form it edits the public `origin`.
        """
        return self.on_a_private_message and not self._origin

    async def send(self, post: Post) -> int | None:
        return await self._send(make_private(post) if self.read_secrets else post)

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

    async def announce(
        self, written: Written[Announcement], post: Post | None, edit: Post | Edit | None
    ) -> int | None:
        """Posts a change's announcement, edits the tapped message, and redraws outdated live messages.

        It returns the id of the announcement's message.
        """
        before, after = written.before, written.outcome.campaign
        opened_or_ended = {each.id for each in before.requests} ^ {each.id for each in after.requests}
        async with self.services.ballots.announcing([(after.id, item) for item in opened_or_ended]):
            # New words for the tapped message are the answer itself; new buttons alone can follow it.
            if edit and edit.text is not None and not self._origin:
                await self.responder.update(_as_edit(edit))
                edit, self._answered = None, True
            await self._recognise_tapped(before)
            if post and await self._decide_tapped_ballot(written, post):
                post = None
            message = await self._send(post) if post else None
            heard = post is None or bool(message)
            if not heard:
                await self.send(
                    Post(f"Discord would not take my announcement. {STANDS}", audience=Audience.CALLER)
                )
            if edit:
                await self.edit_tapped(edit)
            await self.services.follow(written, heard=heard, fresh=self._shown)
        return message

    async def take_turn(self, *, counted: bool) -> None:
        """Waits for a slot for a heavy job, and holds it until there is a file to send, or `end_turn`.

        If `counted` is set, the job counts toward the rate limits, and may be refused.
        """
        if self._free_slot:
            return
        if counted:
            interaction = self.interaction
            self.services.heavy_work.admit(self.place.guild, interaction.user.id, interaction.created_at)
        turn = self.services.heavy_work.turn(self.place.guild)
        self._free_slot = await self._turn.enter_async_context(turn)

    async def end_turn(self) -> None:
        await self._turn.aclose()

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
        message = post.adds and await self._add(post.adds)
        message = message or await (self._show(post, post.shows) if post.shows else self.responder.send(post))
        if message and post.later:
            self._slow_work.append((message, post.later))
        for more in post.then:
            await self._send(more)
        return message

    async def _decide_tapped_ballot(self, written: Written[Announcement], post: Post) -> bool:
        """Answers a tap that decided a request by editing the result into its ballot, if that is recent."""
        tapped, decided = self.interaction.message, written.wording.results
        if not tapped or len(decided) != 1 or self._answered or not delivery.is_in_view(tapped.id):
            return False
        [item], alone = decided, post.audience is Audience.CHANNEL and not post.then
        async with self.services.locks.turn((written.before.id, item)):
            posted = await self.services.store.read(posted_messages.find, written.before.id, item)
            edit = (
                live.put_on_ballot(posted, post) if alone and posted and posted.message == tapped.id else None
            )
            if edit and await self.responder.update(edit):
                self._shown.add(item)
        return item in self._shown

    async def _add(self, adds: Addition) -> int | None:
        """Adds text to a live message, and posts a link if it needs pointing out.

        None if the message is gone.
        """
        async with self.services.locks.turn((adds.campaign, adds.item)):
            posted = await self.services.store.read(posted_messages.find, adds.campaign, adds.item)
            if posted is None or posted.message is None:
                return None
            failed = False

            async def show(edit: Edit) -> bool:
                nonlocal failed
                failed = not await self._edit(posted, edit)
                return not failed

            # The words were chosen for this channel's readers, so they go into no other channel.
            added = posted.channel == self.place.channel and await self.services.redraws.add(
                posted, adds.words, show
            )
        if failed:
            return None
        if added:
            self._shown.add(adds.item)
        seen = added and (adds.quiet or delivery.is_in_view(posted.message))
        if not set(adds.pings) - {str(self.interaction.user.id)}:
            adds = replace(adds, call="", pings=())
        pointer = live.render_pointer(adds, posted, added=added, seen=seen)
        if adds.pings or not seen:
            return await self.responder.send(pointer) or (posted.message if added else None)
        if adds.words and not (self._answered or adds.quiet):
            await self.responder.send(
                make_private(live.render_pointer(adds, posted, added=False, seen=False))
            )
        return posted.message

    async def _edit(self, posted: PostedMessage, edit: Edit) -> bool:
        """Edits a message. If it is the one that was tapped, the edit is the tap's answer too."""
        tapped = self.interaction.message
        if self._answered or tapped is None or tapped.id != posted.message:
            return await delivery.try_edit(self.interaction.client, posted.channel, posted.message or 0, edit)
        self._answered = await self.responder.update(edit)
        return self._answered

    async def _recognise_tapped(self, campaign: Campaign) -> None:
        message, place = self.interaction.message, self.place
        if self._control and message and not message.flags.ephemeral:
            seen = filter_campaign(campaign, ANYONE)
            for item in live.find_items_with(self.services.views, seen, self._control):
                posted = PostedMessage(place.guild, campaign.id, item, place.channel, message.id)
                await self.services.redraws.recognise(posted)

    async def _show(self, post: Post, shows: Showing) -> int | None:
        """Sends a new live message, and records it as the one to keep up to date for its item."""

        def record(message: int) -> PostedMessage:
            where = (self.place.guild, shows.campaign, shows.item, self.place.channel, message)
            return PostedMessage(*where, above=shows.above, below=shows.below, said=shows.said)

        if shows.ballot:
            if message := await self.responder.send(post):
                await self.services.ballots.adopt(record(message))
            return message
        async with self.services.locks.turn((shows.campaign, shows.item)):
            if message := await self.responder.send(post):
                await self.services.redraws.adopt(record(message))
                self._shown.add(shows.item)
        return message


def _as_edit(shown: Post | Edit) -> Edit:
    return shown if isinstance(shown, Edit) else Edit(shown.text, shown.rows, shown.files or None)
