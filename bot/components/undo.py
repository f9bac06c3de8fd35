"""Undoing a change, at once or from its Confirm button, and redoing one."""

from collections.abc import Callable
from dataclasses import replace

from bot.components.clicks import Click, Handler
from bot.messaging.reply import Reply
from bot.render import undo as say
from bot.render.announcements import Announcement, announcement
from bot.render.controls import Verb
from bot.render.post import Edit, News
from bot.storage import ledger
from bot.storage.ledger import Entry
from bot.storage.store import Word
from engine.actions import undo_choice
from engine.actions.outcome import Outcome
from engine.actions.undo_choice import AskFirst, Kept, Past
from engine.campaign.state import Campaign


async def undo_or_ask(reply: Reply, lead: str | None, entry: int | None) -> None:
    def choose(campaign: Campaign, past: Past) -> Kept:
        chosen = undo_choice.to_undo(campaign, reply.actor, past, lead, entry)
        undo_choice.require_unsurprising(campaign, reply.actor, past, chosen, reply.now)
        return chosen

    try:
        await reply.announce(await reply.store.undo(reply.ticket, choose, _worded(reply, say.undone)))
    except AskFirst as why:
        campaign = await reply.callers_campaign()
        entry_read = _as_read(reply, campaign, await reply.store.read(ledger.entry, campaign.id, why.number))
        await reply.send(say.question(campaign, entry_read, why))


async def confirm(reply: Reply, click: Click) -> None:
    (entry,) = click.ids
    written = await reply.store.undo(
        reply.ticket,
        lambda c, past: undo_choice.to_undo(c, reply.actor, past, entry=entry),
        _worded(reply, say.undone),
    )
    await reply.announce(written, lambda _: Edit("Confirmed."))


async def redo(reply: Reply, entry: int | None) -> None:
    written = await reply.store.redo(
        reply.ticket,
        lambda c, past: undo_choice.to_redo(c, reply.actor, past, entry),
        _worded(reply, say.redone),
    )
    await reply.announce(written)


def _worded(reply: Reply, tell: Callable[[Campaign, Outcome[Entry], str], News]) -> Word[Entry, Announcement]:
    """An undo is told to no more people than its change was."""

    def retell(before: Campaign, outcome: Outcome[Entry]) -> News:
        return tell(before, outcome, reply.actor.id)

    def word(before: Campaign, outcome: Outcome[Entry]) -> Announcement:
        entry, onlookers = outcome.report, reply.place.onlookers
        is_here = onlookers.channel.may_read(before, entry.room)
        if not (entry.summary and is_here):
            read = _as_read(reply, before, entry if not entry.summary else replace(entry, for_gms=None))
            outcome = outcome.reporting(read)
        return announcement(retell, before, outcome, onlookers, screened=not entry.summary)

    return word


def _as_read(reply: Reply, campaign: Campaign, entry: Entry) -> Entry:
    read = entry.read_by(campaign, reply.place.onlookers.caller)
    return read or replace(entry, summary="A change that cannot be shown here.")


HANDLERS: dict[str, Handler] = {Verb.UNDO: confirm}
