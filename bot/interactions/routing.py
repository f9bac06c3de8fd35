"""Finding the handler of a control by its `custom_id` alone, so that it works after any restart."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import astuple, replace
from typing import Any, TypeVar

import discord

from bot.announcing.announcements import R, Render
from bot.interactions import uploads
from bot.interactions.answering import answer
from bot.interactions.reply import Action, Reply
from bot.interactions.taps import Tap
from bot.messaging.responder import read_control_id
from bot.ui.controls import Control
from bot.ui.post import Post
from bot.ui.questions import Cancel, read_page_request

Handler = TypeVar("Handler", bound=Callable[[Reply, Tap[Any]], Awaitable[None]])
HANDLERS: dict[type[Control], Callable[[Reply, Tap[Any]], Awaitable[None]]] = {
    uploads.ReopenForm: uploads.reopen,
    Cancel: uploads.cancel,
}


def handles(*kinds: type[Control]) -> Callable[[Handler], Handler]:
    """Registers the handler of these kinds of button, menu or form."""

    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(kinds, handler))
        return handler

    return register


def applies(kind: type[Control], action: Action[..., R], tell: Render[R]) -> None:
    """Handles a button that asks nothing. `action` takes the campaign, the actor and the button's fields."""

    @handles(kind)
    async def apply(reply: Reply, tap: Tap[Control]) -> None:
        _campaign, _answers, *fields = astuple(tap.control)
        await reply.act(tell, action, *fields)


async def route(interaction: discord.Interaction, outdated: Post) -> None:
    """Runs the handler of a tapped control, or answers with `outdated` if it is not understood."""
    custom_id, _, origin = read_control_id(interaction).partition(uploads.ORIGIN)
    verb = custom_id.partition(":")[0]
    try:
        kind = next(each for each in HANDLERS if each.verb == verb)
        control = kind.unpack(custom_id)
    except (StopIteration, ValueError):
        await answer(interaction, lambda reply: reply.send(outdated))
        return
    tap = _read_tap(interaction, control)
    await answer(interaction, lambda reply: HANDLERS[kind](reply, tap), tap, int(origin) if origin else None)


def _read_tap(interaction: discord.Interaction, control: Control) -> Tap[Control]:
    data: Any = interaction.data
    picked, message = data.get("values", []), interaction.message
    page = next((page for page in map(read_page_request, picked) if page is not None), None)
    if picked and page is None:
        control = replace(control, answers=(*control.answers, ",".join(picked)))
    typed = dict(_read_fields(data)) if interaction.type is discord.InteractionType.modal_submit else None
    is_private = bool(message and message.flags.ephemeral)
    return Tap(control, page, typed, is_private and (bool(picked) or typed is not None))


def _read_fields(node: Any) -> Iterator[tuple[str, str]]:
    if "value" in node:
        yield node["custom_id"], str(node["value"] or "")
    elif node.get("type") == discord.ComponentType.string_select.value:
        yield node["custom_id"], ",".join(node.get("values", ()))
    for child in (*node.get("components", ()), *([node["component"]] if "component" in node else ())):
        yield from _read_fields(child)
