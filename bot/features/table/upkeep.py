"""What the bot does for the table unasked: pinned boards, and reminders."""

import logging
from collections.abc import Container
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

import discord

from bot.announcing import live
from bot.features.table.views import board, pending
from bot.messaging import delivery, mentions, rooms
from bot.messaging.delivery import FAILURES, Code, get_error_code
from bot.storage import posted_messages, silences
from bot.storage.channel_links import DiscordPlace, NoCampaign, Shard
from bot.storage.posted_messages import PostedMessage
from bot.storage.silences import Silence
from bot.ui.post import Edit
from bot.upkeep.services import Keeper, Services
from engine.actions.pending import list_members_to_remind
from engine.campaign.state import WHOLE_SERVER, Campaign

log = logging.getLogger(__name__)
DEBOUNCE = 8.0


@dataclass(slots=True)
class _Board:
    """A pinned board's message and its state.

    `shown` is the hash of its text, if known. `remark` says why it could not be pinned, if so. `lost` is set
    once the message can no longer be edited, so that a new one is posted.
    """

    posted: PostedMessage
    message: discord.PartialMessage
    shown: int | None = None
    remark: str = ""
    lost: bool = False
    drawing: bool = False


class Boards(Keeper):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._boards: dict[int, _Board] = {}

    async def resume(self, shard: Shard) -> None:
        found = await self._store.read(posted_messages.list_boards, shard)
        for at, posted in enumerate(found):
            self._keep(posted)
            # Spread out, so that thousands of boards leave room under Discord's rate limit for play.
            # The alarm has a key of its own, so that play need not wait for it.
            refresh = partial(self._refresh, posted.campaign)
            self._scheduler.later(("resumed board", posted.campaign), DEBOUNCE + at / 2, refresh)

    async def on_change(self, place: DiscordPlace, before: Campaign, after: Campaign) -> None:
        self.touch(after.id)

    def touch(self, campaign: int) -> None:
        if campaign in self._boards and not self._scheduler.is_set(("board", campaign)):
            self._scheduler.later(("board", campaign), DEBOUNCE, partial(self._refresh, campaign))

    def note_deletions(self, messages: Container[int]) -> None:
        for campaign, kept in self._boards.items():
            if kept.posted.message in messages:
                kept.lost = True
                self.touch(campaign)

    async def pin(self, posted: PostedMessage, text: str) -> str:
        """Makes a message the campaign's board, and pins it. Gives the reason if it could not be pinned."""
        await self._store.run(posted_messages.move_board, posted.campaign, posted)
        old = self._boards.get(posted.campaign)
        kept = self._keep(posted)
        kept.shown = hash(text)
        if old:
            await _remove(old)
        kept.remark = await _pin(kept)
        # Play may have moved on since the text was drawn.
        self.touch(posted.campaign)
        return kept.remark

    async def retire(self, campaign: int) -> bool:
        """Takes down a campaign's pinned board, and returns whether it had one."""
        if campaign not in self._boards:
            return False
        await self._store.run(posted_messages.move_board, campaign, None)
        await self.discard(campaign)
        return True

    async def retire_unless_in(self, campaign: int, channels: tuple[int, ...]) -> None:
        """Takes a board down if it is in a channel that its campaign has left."""
        if kept := self._boards.get(campaign):
            parent = getattr(self._client.get_channel(kept.posted.channel), "parent_id", None)
            if {WHOLE_SERVER, kept.posted.channel, parent}.isdisjoint(channels):
                await self.retire(campaign)

    async def discard(self, campaign: int) -> None:
        """Deletes the message of a board that the database no longer lists."""
        if old := self._boards.pop(campaign, None):
            await _remove(old)

    async def _refresh(self, campaign: int) -> None:
        kept = self._boards.get(campaign)
        if kept is None:
            return
        if kept.drawing:
            # A slow edit must not land on top of a later one.
            self.touch(campaign)
            return
        kept.drawing = True
        try:
            await self._draw(kept)
        except NoCampaign:
            await self.discard(campaign)
        except discord.NotFound:
            # Its channel is gone.
            if self._is_current(kept):
                await self.retire(campaign)
        finally:
            kept.drawing = False

    async def _draw(self, kept: _Board) -> None:
        posted = kept.posted
        readers = rooms.find_viewer(self._client, posted.guild, posted.channel)
        campaign = await self._store.campaign(posted.place, readers)
        post = board.render_board(campaign, kept.remark)
        if self._is_current(kept) and not kept.lost and hash(post.text) != kept.shown:
            if await _try_edit(self._client, kept.message, Edit(post.text, post.rows)):
                kept.shown = hash(post.text)
            else:
                kept.lost = True
        if self._is_current(kept) and kept.lost:
            post = board.render_board(campaign)
            sent = await delivery.send_to(self._client, posted.channel, post, f"t{posted.message}")
            if self._is_current(kept):
                await self.pin(replace(posted, message=sent), post.text)
            else:
                await delivery.get_message(self._client, posted.channel, sent).delete()

    def _is_current(self, kept: _Board) -> bool:
        """Checks that a board was not moved or taken down while it was being drawn."""
        return self._boards.get(kept.posted.campaign) is kept

    def _keep(self, posted: PostedMessage) -> _Board:
        assert posted.message is not None
        kept = _Board(posted, delivery.get_message(self._client, posted.channel, posted.message))
        self._boards[posted.campaign] = kept
        return kept


async def _try_edit(client: discord.Client, message: discord.PartialMessage, edit: Edit) -> bool:
    try:
        await delivery.edit_message(client, message.channel.id, message.id, edit)
    except discord.NotFound:
        return False
    except discord.HTTPException as error:
        if error.code != Code.THREAD_ARCHIVED:
            raise
        # Posting a new board would unarchive the thread, so do that only if the text has changed.
        wanted = await mentions.name_outsiders(client, message.channel.id, edit)
        return (await message.fetch()).content == wanted.text
    return True


async def _pin(kept: _Board) -> str:
    try:
        await delivery.retry(kept.message.pin)
    except FAILURES as error:
        log.warning("Could not pin the board of campaign %s: %s", kept.posted.campaign, error)
        if get_error_code(error) == Code.PINS_FULL:
            return board.PINS_FULL
        return board.CANNOT_PIN if isinstance(error, discord.Forbidden) else board.PIN_FAILED
    return ""


async def _remove(old: _Board) -> None:
    try:
        await delivery.retry(old.message.delete)
    except FAILURES as error:
        log.info("Could not remove the old board of campaign %s: %s", old.posted.campaign, error)


# Reminding whoever a Contest, Test or request has waited on for too long, and later telling the GMs.


class Reminders(Keeper):
    """Sends reminders. Each campaign has one timer, set for the earliest reminder that could be due."""

    async def resume(self, shard: Shard) -> None:
        for campaign in await self._store.read(silences.list_campaigns, shard):
            await self._scheduler.now(("remind", campaign), partial(self._review, campaign))

    async def on_change(self, place: DiscordPlace, before: Campaign, after: Campaign) -> None:
        key, review = ("remind", after.id), partial(self._review, after.id)
        hours = after.settings.remind_hours
        if hours != before.settings.remind_hours:
            await self._scheduler.now(key, review)
        elif hours and (after.requests or after.conflicts or after.cues) and not self._scheduler.is_set(key):
            self._scheduler.later(key, timedelta(hours=hours).total_seconds(), review)

    async def _review(self, campaign_id: int) -> None:
        found = await self._store.read(silences.list_silences, campaign_id)
        if not found:
            return
        campaign, waits = await self._store.campaign(found[0].place), []
        patience = timedelta(hours=campaign.settings.remind_hours)
        for silence in found if patience else ():
            now = discord.utils.utcnow()
            due = silence.reminded + 2 * patience if silence.reminded else silence.since + patience
            if due > now:
                waits.append(due - now)
            elif await self._remind(campaign, silence) and not silence.reminded:
                await self._store.run(silences.mark_reminded, campaign_id, silence, now)
                waits.append(patience)
            else:
                await self._store.run(silences.end, campaign_id, silence)
        if waits:
            # No later than `patience`, since `on_change` sets no alarm while this one is set.
            seconds = min(*waits, patience).total_seconds()
            self._scheduler.later(("remind", campaign_id), seconds, partial(self._review, campaign_id))

    async def _remind(self, campaign: Campaign, silence: Silence) -> bool:
        """Pings the members whose move it is or, if they were reminded already, the GMs.

        It returns False if it is nobody's move.
        """
        members = list_members_to_remind(campaign, silence.item, discord.utils.utcnow())
        if silence.reminded:
            members = tuple(each for each in members if each not in campaign.gms)
        if not members:
            return False
        item = live.find_item_id(campaign, silence.item)
        posted = await self._store.read(posted_messages.find, campaign.id, item)
        render = pending.render_notice_for_gms if silence.reminded else pending.render_reminder
        nonce = f"{'g' if silence.reminded else 'm'}{campaign.id}.{silence.item}.{silence.since:%j%H}"
        try:
            post = render(campaign, silence.item, members, posted)
            await delivery.send_to(self._client, (posted or silence.place).channel, post, nonce)
        except discord.HTTPException as error:
            if delivery.is_temporary(error):
                raise
            log.warning("Could not remind anyone of %s: %s", (campaign.id, silence.item), error)
        return True
