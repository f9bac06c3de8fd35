"""Running a handler so that its interaction is always answered: by a question, a refusal or an apology."""

import logging
import secrets
from collections.abc import Awaitable, Callable
from typing import Any

import discord

from bot.interactions import uploads
from bot.interactions.member_names import name_mentions
from bot.interactions.reply import STANDS, Reply, get_services, require_running
from bot.interactions.taps import Stale, Tap, Unanswered, Unconfirmed, draw_again
from bot.messaging.permissions import require_may_post
from bot.storage import posted_messages
from bot.storage.database import Unavailable
from bot.storage.ledger import Repeated
from bot.ui.controls import Control
from bot.ui.post import Form, Post, Rows
from bot.ui.questions import ask_to_confirm
from bot.ui.text import plain
from engine.core.refusal import Refusal
from engine.core.rooms import Elsewhere

log = logging.getLogger(__name__)


async def answer(
    interaction: discord.Interaction,
    handle: Callable[[Reply], Awaitable[Any]],
    tap: Tap[Any] | None = None,
    origin: int | None = None,
) -> None:
    """Runs a handler, and replies for it if it raises: with its question, its refusal or an apology."""
    with get_services(interaction).scheduler.in_hand(interaction.id) as first:
        if not first:
            return
        reply = Reply(interaction, tap.control if tap else None, origin)
        try:
            if interaction.guild_id is None:
                raise Refusal("I work in a server's channels, not in direct messages.")
            require_running(interaction)
            await _run(handle, reply, tap)
        except Refusal as why:
            await reply.send(Post(plain(str(why)), private=True))
        except Exception as error:
            await reply.send(Post(_word_apology(reply, error), private=True))
        finally:
            reply.responder.stop_clock()
            await reply.end_turn()


async def _run(handle: Callable[[Reply], Awaitable[Any]], reply: Reply, tap: Tap[Any] | None) -> None:
    try:
        if tap and tap.typed and any(tap.typed.values()):
            require_may_post(reply.interaction)
            tap.typed = {field: await name_mentions(reply, text) for field, text in tap.typed.items()}
        await handle(reply)
        await reply.finish()
    except Unanswered as asked:
        await _ask(reply, asked, tap)
    except Unconfirmed as asked:
        await reply.send(ask_to_confirm(str(asked), asked.control))
    except Refusal as why:
        await _refuse(reply, why, tap)


async def _ask(reply: Reply, asked: Unanswered, tap: Tap[Any] | None) -> None:
    """Asks a handler's question: opens a form, or shows a menu, in place of the previous question if any."""
    if isinstance(asked.question, Form):
        if any(field.required for field in asked.question.fields):
            require_may_post(reply.interaction)
        uploads.note_opened(reply, str(asked.control), asked.question)
        await reply.responder.ask(asked.question, str(asked.control))
        return
    post = asked.question
    if not isinstance(post, Post):
        assert isinstance(asked.control, Control)
        post = post.render(asked.control, (tap and tap.page) or 0)
    await (reply.update(post) if tap and tap.answers_a_question else reply.send(post))


async def _refuse(reply: Reply, why: Refusal, tap: Tap[Any] | None) -> None:
    """Sends a refusal in private, redraws a stale message, and offers to reopen a refused form."""
    redraw = why.redraw if isinstance(why, Stale) else None
    redrawn = await draw_again(redraw, await reply.campaign()) if redraw else None
    if redrawn and reply.on_a_private_message:
        await reply.update(redrawn)
    rows: Rows = ()
    if tap and tap.typed and any(tap.typed.values()) and not (reply.committed or redrawn):
        rows = ((await uploads.keep_submitted(reply, tap.typed),),)
    link = await _find_link(reply, why) if isinstance(why, Elsewhere) else ""
    if str(why):
        await reply.send(Post(plain(str(why)) + link, rows, private=True))
    if redrawn and not reply.on_a_private_message:
        await reply.edit_tapped(redrawn)


async def _find_link(reply: Reply, why: Elsewhere) -> str:
    posted = await reply.store.read(posted_messages.find, (await reply.campaign()).id, why.item)
    if posted and posted.message:
        return f" [Go to it](<{posted.link}>)"
    return f" Go to <#{why.venue.channel}>." if why.venue.channel else ""


def _word_apology(reply: Reply, error: Exception) -> str:
    if isinstance(error, Repeated):
        return "That has already been done. You can see it in `/history`."
    if isinstance(error, Unavailable):
        log.warning("Interaction %s: the database %s (%s)", reply.interaction.id, error, error.__cause__)
        if reply.committed:
            return f"{STANDS} Now the database {error}, so if a message is missing, use `/pending`."
        if error.maybe_saved:
            return f"The database {error}, so I cannot tell if that was saved. Check `/history` first."
        return f"Nothing was changed: the database {error}. Try again soon, or tell whoever hosts this bot."
    reference = secrets.token_hex(4)
    log.error("Reference %s: interaction %s failed", reference, reply.interaction.id, exc_info=error)
    fate = STANDS if reply.committed else "Nothing was changed."
    return f"Something went wrong on my side. {fate} Give whoever hosts this bot the reference `{reference}`."
