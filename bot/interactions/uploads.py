"""Keeping what a member has sent until a button is tapped: a file to confirm, or a refused form to reopen."""

import asyncio
import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace

import discord

from bot.announcing.announcements import R, Render
from bot.interactions.reply import Reply
from bot.interactions.taps import Tap, Unanswered
from bot.messaging.delivery import FAILURES
from bot.messaging.responder import read_control_id
from bot.storage import uploads
from bot.storage.database import Connection
from bot.storage.ledger import Ticket
from bot.ui.controls import LONGEST_ID, Control
from bot.ui.post import Button, Edit, Form, FormField
from bot.ui.questions import Cancel
from engine.actions.outcome import Outcome
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal

ORIGIN = "@"
"""In a retried form's `custom_id`, this comes before the id of the public message that first opened it."""
_LONGEST_TEXT = 4000
_MOST_FORMS = 1000
CONFIRMED = Edit("Done, as you asked.")
_SECONDS = 60
"""The longest wait for a download, which holds a slot that other servers may be waiting for."""


async def download(reply: Reply, file: discord.Attachment) -> bytes:
    """Downloads an attachment, after waiting for a slot for heavy work."""
    await reply.take_turn()
    try:
        async with asyncio.timeout(_SECONDS):
            return await file.read()
    except FAILURES:
        raise Refusal("I could not download that file from Discord. Please attach it again.") from None


async def hold(
    reply: Reply, data: bytes, keep: Callable[[Connection, Ticket, bytes], None] = uploads.keep
) -> int:
    """Stores data for a button, by default as a file, and sets the alarm that deletes it. Gives its id."""
    await reply.store.run(keep, reply.ticket, data)
    await reply.services.retention.set_alarm(reply.place.guild)
    return reply.interaction.id


async def fetch_held(reply: Reply, upload: int) -> bytes:
    return await reply.store.read(uploads.fetch, reply.ticket, upload)


async def confirm_held(
    reply: Reply, upload: int, rule: Callable[[Campaign], Outcome[R]], tell: Render[R]
) -> None:
    """Makes the change that a held file was waiting for, which uses the file up."""
    await reply.commit(lambda ticket: reply.store.write(ticket, rule, tell, upload), close=CONFIRMED)


async def cancel(reply: Reply, tap: Tap[Cancel]) -> None:
    if tap.control.upload:
        await reply.store.run(uploads.discard, tap.control.upload)
    await reply.update(Edit("Cancelled. Nothing was changed."))


class ReopenForm(Control, verb="reopen"):
    upload: int


async def keep_form(reply: Reply, form: Form, control: Control | str, typed: Mapping[str, str]) -> Button:
    """Stores a form with what was typed in it, and returns a button that reopens it, even after a restart."""
    fields = tuple(replace(each, default=typed.get(each.name, "")) for each in form.fields)
    data = json.dumps({**asdict(replace(form, fields=fields)), "custom_id": str(control)}).encode()
    return Button("Edit and try again", ReopenForm(0, await hold(reply, data, uploads.keep_form)), "primary")


def note_opened(reply: Reply, control: str, form: Form) -> None:
    """Remembers the latest forms that were opened, since a submission has no title or labels."""
    opened = reply.services.open_forms
    opened.pop(control, None)
    opened[control] = form
    if len(opened) > _MOST_FORMS:
        del opened[next(iter(opened))]


async def keep_submitted(reply: Reply, typed: Mapping[str, str]) -> Button:
    """Keeps a refused form. A form cannot open another, so its refusal needs the button that this returns."""
    control, message = read_control_id(reply.interaction), reply.interaction.message
    # After a restart, the names of its fields stand in for their labels.
    fields = (
        FormField(name, name.capitalize(), _LONGEST_TEXT, required=False, paragraph=True) for name in typed
    )
    form = reply.services.open_forms.get(control) or Form("Try again", tuple(fields))
    if message and not message.flags.ephemeral:
        from_origin = f"{control}{ORIGIN}{message.id}"
        control = from_origin if len(from_origin) <= LONGEST_ID else control
    return await keep_form(reply, form, control, typed)


async def reopen(reply: Reply, tap: Tap[ReopenForm]) -> None:
    form = json.loads(await reply.store.read(uploads.fetch_form, reply.ticket, tap.control.upload))
    fields = tuple(FormField(**each) for each in form["fields"])
    raise Unanswered(Form(form["title"], fields), form["custom_id"])
