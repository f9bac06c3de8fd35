"""Answering one interaction: in time, once, and as publicly or privately as is meant."""

import asyncio
import logging
from functools import partial
from typing import Any

import discord

from bot.messaging import delivery, mentions, permissions
from bot.messaging.delivery import FAILURES, Code, as_edit, as_message, deliver, get_error_code, retry
from bot.messaging.mentions import Shown
from bot.ui.controls import LONGEST_ID, make_letter_token
from bot.ui.post import Edit, Form, Post
from engine.core.refusal import Refusal

log = logging.getLogger(__name__)

PATIENCE = 1.5
"""Seconds before deferring. Discord allows 3, of which the network takes its share both ways."""
_FROM_A_MENU, _FROM_ELSEWHERE = "^", "~"
_POSTED_APART = "I posted that separately, so that nobody sees what you typed."


def read_control_id(interaction: discord.Interaction) -> str:
    """Reads the id of the control that was used, without what `Responder.ask` adds to a form's."""
    return (interaction.custom_id or "").partition(_FROM_A_MENU)[0].partition(_FROM_ELSEWHERE)[0]


class Responder:
    """Answers one interaction, and defers it if the answer is slow.

    If `private` is set, only the caller sees the "thinking…" placeholder of a deferral.

    Discord shows everyone the options of a command whose answer is public. So if `hides_options` is set the
    answer is private, and public posts are sent apart from it. It is None until that is known.
    """

    def __init__(self, interaction: discord.Interaction) -> None:
        self.interaction = interaction
        self.private = False
        self.hides_options: bool | None = False
        self.has_spoken = False
        """Whether anything has been sent or edited as the answer."""
        self._original: int | None = None
        self._placeholder: bool | None = None
        self._deferring: asyncio.Task[None] | None = None
        self._already_answered = False
        self._on_a_private_message = bool(interaction.message and interaction.message.flags.ephemeral)
        picked = "values" in (interaction.data or {}) or _FROM_A_MENU in (interaction.custom_id or "")
        self._menu_shows_pick = self._on_a_private_message and picked
        self._clock = asyncio.get_running_loop().call_later(PATIENCE, self.defer_now)

    def defer_now(self) -> None:
        if not (self._deferring or self._clock.cancelled()):
            private = self.private or self.hides_options is not False
            self._deferring = asyncio.create_task(self._defer(private=private))

    def stop_clock(self) -> None:
        self._clock.cancel()

    async def send(self, post: Post) -> int | None:
        """Sends a post as a reply, or else straight to the channel. Returns its id, or None if both fail."""
        if not post.private:
            post = await self._name_outsiders(post)
        await self._clear_menu()
        lacks = permissions.list_lacking(self.interaction.app_permissions, "view_channel", "attach_files")
        if (post.files or post.later) and lacks:
            raise Refusal(f"To send a file here I need the {lacks[0]} permission. Ask an admin to give it.")
        parts = await delivery.split_post(post, can_attach=not lacks)
        if self.hides_options and not post.private:
            self.defer_now()
        await self._stop_deferral(before=parts[0])
        sent = [await self._send_by_any_route(part) for part in parts]
        if sent[0] is None and _needs_upload(parts[0]):
            raise Refusal("I could not send the file. If this is a private thread, add me and try again.")
        self.has_spoken = True
        return sent[0]

    async def update(self, edit: Edit) -> bool:
        """Answers a button, menu or form by editing the message that it is on. False if that fails."""
        if not self._on_a_private_message:
            edit = await self._name_outsiders(edit)
        await self._stop_deferral(before=edit)
        self._menu_shows_pick = False
        try:
            await deliver(lambda each: self._edit_tapped(**as_edit(each)), edit)
        except FAILURES as error:
            self._already_answered |= get_error_code(error) == Code.ALREADY_ANSWERED
            log.warning("Could not update the message of interaction %s: %s", self.interaction.id, error)
            return False
        self.has_spoken = True
        return True

    def awaits_update_of(self, message: int | None) -> bool:
        """Whether this is a tap on that message, which editing it would answer."""
        tapped = self.interaction.message
        return tapped is not None and tapped.id == message and not self.has_spoken

    async def finish(self) -> None:
        """Fills in the private answer to a command whose only posts were public, and sent apart from it."""
        if self.hides_options and self._placeholder:
            await self.send(Post(_POSTED_APART, private=True))

    async def amend(self, message: int, edit: Edit) -> None:
        """Edits a message that `send` posted. A private one can be reached only through the interaction."""
        interaction, edit = self.interaction, await self._name_outsiders(edit)
        request: Any = partial(interaction.followup.edit_message, message)
        if message == self._original:
            request = interaction.edit_original_response
        try:
            await retry(lambda: request(**as_edit(edit)))
        except FAILURES:
            if edit.without_files:
                await self.amend(message, Edit(edit.without_files, edit.rows))
            else:
                await delivery.try_edit(interaction.client, interaction.channel_id or 0, message, edit)

    async def ask(self, form: Form, custom_id: str) -> None:
        await self._stop_deferral()
        if self._answered:
            raise Refusal("I was too busy to open the form in time. Please try again.")
        # A phone shows whatever contents it first saw under a form's id, so each contents get their own.
        mark = _FROM_A_MENU if self._menu_shows_pick else _FROM_ELSEWHERE
        custom_id = f"{custom_id}{mark}{make_letter_token(repr(form), 4)}"[:LONGEST_ID]
        await retry(lambda: self.interaction.response.send_modal(delivery.as_modal(form, custom_id)))
        # In case the form is closed unsent. Discord does not promise this edit, so submitting makes it too.
        await self._clear_menu()

    async def _clear_menu(self) -> None:
        """Redraws a private menu that was used, since picking the entry that it still shows sends nothing."""
        interaction = self.interaction
        if not (self._menu_shows_pick and interaction.message):
            return
        self._menu_shows_pick, view = False, delivery.copy_controls(interaction.message)
        await self._stop_deferral()
        try:
            await self._edit_tapped(view=view)
        except FAILURES as error:
            log.info("Could not clear the menu of interaction %s: %s", interaction.id, error)

    async def _edit_tapped(self, **change: Any) -> None:
        if self._answered:
            await self.interaction.edit_original_response(**change)
        else:
            await self.interaction.response.edit_message(**change)

    @property
    def _answered(self) -> bool:
        return self._already_answered or self.interaction.response.is_done()

    async def _name_outsiders(self, shown: Shown) -> Shown:
        """It may ask Discord, so call it while the timer that defers the interaction is still running."""
        used = self.interaction
        return await mentions.name_outsiders(used.client, used.channel_id or 0, shown, used)

    async def _defer(self, *, private: bool) -> None:
        interaction = self.interaction
        thinking = interaction.message is None
        try:
            await retry(lambda: interaction.response.defer(ephemeral=private, thinking=thinking))
        except FAILURES as error:
            log.warning("Could not defer interaction %s: %s", interaction.id, error)
            if get_error_code(error) == Code.ALREADY_ANSWERED:
                await self._find_first_answer()
        else:
            self._placeholder = private if thinking else None

    async def _find_first_answer(self) -> int | None:
        """Fetches the id of the response that Discord says this interaction already has."""
        self._already_answered = True
        try:
            message = await self.interaction.original_response()
        except FAILURES as error:
            log.warning("Could not find the answer to interaction %s: %s", self.interaction.id, error)
            return None
        self._placeholder = message.flags.ephemeral if message.flags.loading else None
        return message.id

    async def _stop_deferral(self, before: Post | Edit | None = None) -> None:
        """Cancels the automatic deferral, or waits for it if it has begun.

        It defers at once `before` a file, since the time that uploading takes counts toward Discord's limit.
        """
        self.stop_clock()
        if before and _needs_upload(before) and not (self._deferring or self._answered):
            private = before.private if isinstance(before, Post) else self.private
            self._deferring = asyncio.create_task(self._defer(private=private))
        if self._deferring:
            await self._deferring

    async def _send_by_any_route(self, post: Post) -> int | None:
        interaction = self.interaction
        # Others would see a follow-up to a private message as a reply to something that cannot be loaded.
        from_private = self._on_a_private_message and self._answered
        apart = self.hides_options or (from_private and not post.later)
        if apart and (sent := await self._send_to_channel(post)):
            return sent
        try:
            return await deliver(self._respond, post)
        except FAILURES as error:
            log.warning("Could not answer interaction %s: %s", interaction.id, error)
            if get_error_code(error) == Code.ALREADY_ANSWERED:
                first = await self._find_first_answer()
                return first if self._placeholder is None else await self._send_by_any_route(post)
        return await self._send_to_channel(post)

    async def _send_to_channel(self, post: Post) -> int | None:
        interaction = self.interaction
        try:
            if not post.private and interaction.channel_id:
                nonce = f"{hash((interaction.id, post.text, post.cards)):x}"
                return await delivery.send_to(interaction.client, interaction.channel_id, post, nonce)
        except FAILURES as error:
            log.warning("Could not reach the channel of interaction %s: %s", interaction.id, error)
        return None

    async def _respond(self, post: Post) -> int | None:
        interaction, message = self.interaction, as_message(post)
        if not self._answered:
            response = await interaction.response.send_message(ephemeral=post.private, **message)
            self._original = response.message_id
            return self._original
        if self._placeholder is None:
            return await self._follow_up(post)
        # A placeholder's visibility is fixed, and an edit pings nobody.
        if self._placeholder == post.private and not post.pings:
            message.update(attachments=message.pop("files", []), allowed_mentions=delivery.IN_EDITS)
            sent = (await interaction.edit_original_response(**message)).id
            self._placeholder, self._original = None, sent
            return sent
        await interaction.edit_original_response(content="…")
        self._placeholder = None
        sent = await self._follow_up(post)
        try:
            await interaction.delete_original_response()
        except FAILURES as error:
            log.info("Could not remove the placeholder of interaction %s: %s", interaction.id, error)
        return sent

    async def _follow_up(self, post: Post) -> int:
        sent: discord.WebhookMessage = await self.interaction.followup.send(
            ephemeral=post.private, wait=True, **as_message(post)
        )
        return sent.id


def _needs_upload(shown: Post | Edit) -> bool:
    return any(not each.optional for each in shown.files or ())
