"""Reopening a refused form with its text. A form cannot open another, so the refusal has a button."""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace

from bot.interactions.reply import Reply
from bot.interactions.taps import Tap, Unanswered
from bot.messaging.responder import read_control_id
from bot.storage import uploads
from bot.ui.controls import LONGEST_ID, Control
from bot.ui.post import Button, Form, FormField

ORIGIN = "@"
"""In a retried form's `custom_id`, this comes before the id of the public message that first opened it."""
_LONGEST_TEXT = 4000


class ReopenForm(Control, verb="reopen"):
    upload: int


async def keep(reply: Reply, form: Form, control: Control | str, typed: Mapping[str, str]) -> Button:
    """Stores a form with what was typed in it, and returns a button that reopens it, even after a restart."""
    filled = replace(
        form, fields=tuple(replace(each, default=typed.get(each.name, "")) for each in form.fields)
    )
    data = json.dumps({**asdict(filled), "custom_id": str(control)}).encode()
    await reply.services.store.run(uploads.keep_form, reply.ticket, data)
    await reply.services.retention.set_alarm(reply.place.guild)
    return Button("Edit and try again", ReopenForm(0, reply.interaction.id), "primary")


async def keep_submitted(reply: Reply, typed: Mapping[str, str]) -> Button:
    control, message = read_control_id(reply.interaction), reply.interaction.message
    # A submission has no title or labels. After a restart, the names of its fields stand in for them.
    fields = (
        FormField(name, name.capitalize(), _LONGEST_TEXT, required=False, paragraph=True) for name in typed
    )
    form = reply.services.open_forms.get(control) or Form("Try again", tuple(fields))
    if message and not message.flags.ephemeral:
        from_origin = f"{control}{ORIGIN}{message.id}"
        control = from_origin if len(from_origin) <= LONGEST_ID else control
    return await keep(reply, form, control, typed)


async def reopen(reply: Reply, tap: Tap[ReopenForm]) -> None:
    form = json.loads(await reply.read(uploads.fetch_form, reply.ticket, tap.control.upload))
    raise Unanswered(
        Form(form["title"], tuple(FormField(**each) for each in form["fields"])), form["custom_id"]
    )
