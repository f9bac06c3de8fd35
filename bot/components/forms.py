"""A refused form opens again with its text. A form cannot answer a form, so the refusal has a button.

This covers every form that `Reply.ask` opens, with nothing more from its handler.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace

from bot.components.clicks import Click, Handler
from bot.messaging.reply import Reply
from bot.render.controls import ORIGIN, Verb, custom_id
from bot.render.post import Audience, Button, Field, Form, Post
from bot.render.text import plain
from bot.storage import uploads
from engine.core.refusal import Refusal

_LONGEST_ID = 100
_LONGEST_TEXT = 4000


async def refuse(reply: Reply, why: Refusal, typed: Mapping[str, str]) -> None:
    """Keeps the form with what was typed in it, so that its button works after a restart too."""
    data = json.dumps(asdict(_as_submitted(reply, typed))).encode()
    await reply.store.run(uploads.keep_form, reply.ticket, data)
    await reply.services.retention.set_alarm(reply.place.guild)
    again = Button("Edit and try again", custom_id(Verb.REOPEN, 0, reply.interaction.id), "primary")
    await reply.send(Post(plain(str(why)), rows=((again,),), audience=Audience.CALLER))


async def reopen(reply: Reply, click: Click) -> None:
    kept = await reply.store.read(uploads.fetch_form, reply.ticket, *click.ids)
    form = json.loads(kept)
    await reply.ask(Form(form["title"], form["custom_id"], tuple(Field(**each) for each in form["fields"])))


def _as_submitted(reply: Reply, typed: Mapping[str, str]) -> Form:
    control, message = reply.interaction.custom_id or "", reply.interaction.message
    # A submission has no title or labels. After a restart, the names of its fields stand in for them.
    form = reply.services.open_forms.get(control) or Form(
        "Try again",
        control,
        tuple(
            Field(name, name.capitalize(), _LONGEST_TEXT, required=False, paragraph=True) for name in typed
        ),
    )
    if message and not message.flags.ephemeral:
        from_origin = f"{control}{ORIGIN}{message.id}"
        control = from_origin if len(from_origin) <= _LONGEST_ID else control
    fields = tuple(replace(field, default=typed.get(field.name, "")) for field in form.fields)
    return Form(form.title, control, fields)


HANDLERS: dict[str, Handler] = {Verb.REOPEN: reopen}
