"""Turning posts into discord.py objects within Discord's limits, and sending them to a channel."""

import asyncio
import io
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from datetime import timedelta
from enum import IntEnum
from functools import partial
from typing import Any, TypeVar

import aiohttp
import discord
from discord import ui

from bot.messaging.mentions import Shown, name_outsiders
from bot.ui.post import Button, Card, Edit, File, Form, FormField, Menu, Option, Post, Row, Rows, TextRow
from bot.ui.text import CONTENT, cut, fit_layout, lines, size, split_pages, strip_markup

log = logging.getLogger(__name__)
T = TypeVar("T")

FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)
"""The ways in which a request to Discord fails."""

IN_EDITS = discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=True)
"""The mentions allowed in an edit, which pings nobody. Without them a phone may show @unknown-user."""

_IN_VIEW = timedelta(minutes=10)
_PAUSES = (0.25, 0.75)
_MOST_MESSAGES = 3
_MOST_WITHOUT_FILES = 10


class Code(IntEnum):
    EXPLICIT_CONTENT = 20009
    PINS_FULL = 30003
    ALREADY_ANSWERED = 40060
    THREAD_ARCHIVED = 50083
    UPLOADS_LIMITED = 400001


def get_error_code(error: Exception) -> int:
    return error.code if isinstance(error, discord.HTTPException) else 0


def is_temporary(error: Exception) -> bool:
    """Whether a failed request could succeed later: after an outage or a rate limit, but not a refusal."""
    return not isinstance(error, discord.HTTPException) or error.status >= 500 or error.status == 429


async def retry(request: Callable[[], Awaitable[T]]) -> T:
    """Makes a request, and repeats it after a 503, the one server error that discord.py does not retry."""
    for pause in _PAUSES:
        try:
            return await request()
        except discord.HTTPException as error:
            if error.status != 503:
                raise
        await asyncio.sleep(pause)
    return await request()


async def deliver(request: Callable[[Shown], Awaitable[T]], shown: Shown) -> T:
    """Sends a post or an edit with `request`. If Discord refuses an optional file, it goes again without."""
    try:
        return await retry(lambda: request(shown))
    except discord.HTTPException as error:
        needed = tuple(each for each in shown.files or () if not each.optional)
        if error.code not in (Code.EXPLICIT_CONTENT, Code.UPLOADS_LIMITED) or needed == (shown.files or ()):
            raise
    bare = replace(shown, files=needed)
    if shown.cards:
        bare = replace(bare, cards=tuple(replace(card, picture="") for card in shown.cards))
    return await retry(lambda: request(bare))


async def split_post(post: Post, *, can_attach: bool) -> list[Post]:
    """Splits a long post into a few messages, or puts the whole in a file. The first has the controls."""
    if size(post.text) <= CONTENT or _is_layout(post.rows):
        return [post]
    return await asyncio.to_thread(_split, post, can_attach)


def _split(post: Post, can_attach: bool) -> list[Post]:
    first, *rest = split_pages(post.text)
    if len(rest) >= _MOST_MESSAGES and can_attach:
        whole = File("whole-message.txt", strip_markup(post.text).encode())
        opening = lines(first, "-# The whole text is in the file.")
        return [replace(post, text=opening, files=(*post.files, whole))]
    if len(rest) > _MOST_WITHOUT_FILES:
        rest[_MOST_WITHOUT_FILES:] = ["To send the rest, I need the Attach Files permission here."]
    more = (Post(text, pings=post.pings, private=post.private) for text in rest)
    return [replace(post, text=first), *more]


def as_message(post: Post) -> dict[str, Any]:
    """Gives discord.py's arguments for sending a post. Call it for each try, since sending uses up a file."""
    whole = as_edit(Edit(post.text, post.rows, post.files, cards=post.cards))
    whole["files"] = whole.pop("attachments")
    users = [discord.Object(int(member)) for member in dict.fromkeys(post.pings)]
    whole["allowed_mentions"] = IN_EDITS.merge(discord.AllowedMentions(users=users or False))
    return {name: value for name, value in whole.items() if value or name == "content"}


def as_edit(edit: Edit) -> dict[str, Any]:
    change: dict[str, Any] = {"allowed_mentions": IN_EDITS, "view": None}
    if _is_layout(edit.rows):
        change |= {"content": None, "view": _make_layout(fit_layout(edit.text or "…", edit.rows))}
    elif edit.rows:
        change["view"] = _make_view(edit.rows)
    if edit.text is not None:
        change.setdefault("content", cut(edit.text, CONTENT))
    if edit.files is not None:
        change["attachments"] = list(map(_make_file, edit.files))
    if edit.cards is not None:
        change["embeds"] = list(map(_make_embed, edit.cards))
    return change


def as_modal(form: Form, custom_id: str) -> ui.Modal:
    modal = ui.Modal(title=cut(form.title, 45), custom_id=custom_id)
    for field in form.fields:
        modal.add_item(ui.Label(text=cut(field.label, 45), component=_make_input(field)))
    modal.stop()
    return modal


def copy_controls(message: discord.Message) -> ui.View | ui.LayoutView:
    kind = ui.LayoutView if message.flags.components_v2 else ui.View
    view = kind.from_message(message, timeout=None)
    view.stop()
    return view


def _make_input(field: FormField) -> ui.Item[ui.Modal]:
    if field.upload:
        return ui.FileUpload(custom_id=field.name, required=field.required)
    if field.options:
        picked = field.default.split(",") if field.most > 1 else [field.default]
        options = [Option(label, value, chosen=value in picked) for label, value in field.options]
        menu = _make_menu(field.name, field.placeholder, options, field.most)
        menu.min_values, menu.required = 0, False
        return menu
    if field.checkbox:
        return ui.Checkbox(custom_id=field.name, default=bool(field.default))
    return ui.TextInput(
        custom_id=field.name,
        style=discord.TextStyle.paragraph if field.paragraph else discord.TextStyle.short,
        default=field.default[: field.longest] or None,
        placeholder=cut(field.placeholder, 100) or None,
        required=field.required,
        max_length=field.longest,
    )


def is_in_view(message: int) -> bool:
    """Whether a message is new enough that an edit of it will be noticed."""
    return discord.utils.utcnow() - discord.utils.snowflake_time(message) <= _IN_VIEW


def get_message(client: discord.Client, channel: int, message: int) -> discord.PartialMessage:
    """Makes a handle on a message without using discord.py's cache, which lacks archived threads."""
    return client.get_partial_messageable(channel).get_partial_message(message)


async def send_to(client: discord.Client, channel: int, post: Post, nonce: str) -> int:
    """Posts in a channel, and returns the first message's id.

    For a few minutes, sending again with the same `nonce` posts nothing twice.
    """
    target, sent = client.get_partial_messageable(channel), []
    post = await name_outsiders(client, channel, post)
    for at, part in enumerate(await split_post(post, can_attach=False)):
        send = partial(target.send, nonce=f"{nonce}.{at}"[-25:])
        sent.append(await deliver(lambda each: send(**as_message(each)), part))  # noqa: B023
    return sent[0].id


async def edit_message(
    client: discord.Client, channel: int, message: int, edit: Edit, *, keep_controls: bool = False
) -> None:
    def request(shown: Edit) -> Awaitable[discord.Message]:
        change = as_edit(shown)
        if keep_controls:
            del change["view"]
        return get_message(client, channel, message).edit(**change)

    await deliver(request, await name_outsiders(client, channel, edit))


async def try_edit(client: discord.Client, channel: int, message: int, edit: Edit) -> bool:
    """Edits a message, and returns whether that worked. A failure is only logged."""
    try:
        await edit_message(client, channel, message, edit)
    except FAILURES as error:
        log.info("Could not edit message %s in channel %s: %s", message, channel, error)
        return False
    return True


def _make_file(file: File) -> discord.File:
    return discord.File(io.BytesIO(file.data), file.name, description=file.alt and cut(file.alt, 1024))


def _make_embed(card: Card) -> discord.Embed:
    colour = discord.Colour.from_str(card.colour) if card.colour else None
    embed = discord.Embed(description=card.text, colour=colour)
    icon = f"attachment://{card.picture}" if card.picture else None
    return embed.set_author(name=card.name, icon_url=icon) if card.name else embed


def _is_layout(rows: Rows) -> bool:
    return any(isinstance(row, TextRow) for row in rows)


def _make_view(rows: Rows) -> ui.View:
    view = ui.View(timeout=None)
    for at, row in enumerate(rows):
        for control in _make_items(row):
            control.row = at
            view.add_item(control)
    # Stopped, so that discord.py keeps nothing: every control is routed by its id alone, restart or no.
    view.stop()
    return view


def _make_layout(rows: Rows) -> ui.LayoutView:
    view = ui.LayoutView(timeout=None)
    for row in rows:
        view.add_item(
            ui.TextDisplay(row.text) if isinstance(row, TextRow) else ui.ActionRow(*_make_items(row))
        )
    view.stop()
    return view


def _make_items(row: Row) -> list[ui.Item[Any]]:
    if isinstance(row, tuple):
        return list(map(_make_button, row))
    assert isinstance(row, Menu)
    return [_make_menu(str(row.control), row.placeholder, row.options, row.most)]


def _make_button(button: Button) -> ui.Button[Any]:
    style = discord.ButtonStyle[button.style]
    return ui.Button(label=cut(button.label, 80), custom_id=str(button.control), style=style)


def _make_menu(custom_id: str, placeholder: str, options: Sequence[Option], most: int) -> ui.Select[Any]:
    hint, most = cut(placeholder, 150) or None, min(most, len(options))
    menu = ui.Select[Any](custom_id=custom_id, placeholder=hint, max_values=most)
    for each in options:
        about = each.description and cut(each.description, 100)
        menu.add_option(label=cut(each.label, 100), value=each.value, description=about, default=each.chosen)
    return menu
