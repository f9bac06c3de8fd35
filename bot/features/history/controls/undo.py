"""Undoing a change, at once or from its Confirm button, and redoing one."""

from collections.abc import Callable
from dataclasses import replace

from bot.announcing.announcements import Announcement, make_announcement
from bot.features.history.ids import ConfirmRedo, ConfirmUndo
from bot.features.history.views import undo as say
from bot.features.table.views import live_messages
from bot.interactions.reply import Announcer, Reply, Saved
from bot.interactions.routing import Handlers
from bot.interactions.taps import Redraw, Tap
from bot.interactions.uploads import CONFIRMED
from bot.storage import ledger
from bot.storage.ledger import LedgerEntry
from bot.storage.store import Choose, Store
from bot.ui.post import News
from engine.actions.outcome import Outcome
from engine.actions.undo import choice
from engine.actions.undo.choice import AskBeforeRedo, AskFirst
from engine.campaign.state import Campaign


async def undo_or_ask(reply: Reply, choose: Choose) -> None:
    """Undoes the change that `choose` picks or, if that raises AskFirst, asks the caller to confirm."""
    try:
        await _announce(reply, await reply.save(Store.undo, choose, _make_announcer(reply, say.render_undo)))
    except AskFirst as why:
        await reply.send(say.ask_to_undo(*await _read_entry(reply, why.number), why))


async def confirm(reply: Reply, tap: Tap[ConfirmUndo]) -> None:
    entry = tap.control.entry
    saved = await reply.save(
        Store.undo,
        lambda c, past: choice.choose_undo(c, reply.actor, past, entry=entry),
        _make_announcer(reply, say.render_undo),
    )
    await _announce(reply, saved, lambda _: CONFIRMED)


async def redo_or_ask(reply: Reply, entry: int | None, redraw: Redraw | None = None) -> None:
    try:
        saved = await reply.save(
            Store.redo,
            lambda c, past: choice.choose_redo_or_ask(c, reply.actor, past, entry),
            _make_announcer(reply, say.render_redo),
        )
        await _announce(reply, saved, redraw, undone=False)
    except AskBeforeRedo as why:
        await reply.send(say.ask_to_redo(*await _read_entry(reply, why.number), why))


async def confirm_redo(reply: Reply, tap: Tap[ConfirmRedo]) -> None:
    await redo_or_ask(reply, tap.control.entry, lambda _: CONFIRMED)


async def _read_entry(reply: Reply, number: int) -> tuple[Campaign, LedgerEntry]:
    campaign = await reply.campaign(for_caller=True)
    entry = await reply.read(ledger.read_entry, campaign.id, number)
    return campaign, _show_to_caller(reply, campaign, entry)


async def _announce(reply: Reply, saved: Saved, redraw: Redraw | None = None, *, undone: bool = True) -> None:
    """Announces an undo or a redo. If the change added a line to a live message, it hides or restores it."""
    entry: LedgerEntry = saved.report
    key, redraws = (saved.after.id, entry.item or 0), reply.services.redraws
    marked = entry.item and entry.summary and await redraws.mark(key, say.find_sentence(entry), undone=undone)
    await reply.announce(saved, redraw)
    if marked:
        await redraws.redraw(key)


def _make_announcer(
    reply: Reply, tell: Callable[[Campaign, Outcome[LedgerEntry], str], News]
) -> Announcer[LedgerEntry]:
    """Makes the announcer of an undo or a redo, which tells nobody who could not read the original change."""

    def retell(before: Campaign, outcome: Outcome[LedgerEntry]) -> News:
        return tell(before, outcome, reply.actor.id)

    def word(before: Campaign, outcome: Outcome[LedgerEntry]) -> Announcement:
        entry, onlookers = outcome.report, reply.place.onlookers
        is_here = onlookers.channel.may_read(before, entry.room)
        if not (entry.summary and is_here):
            read = _show_to_caller(
                reply, before, entry if not entry.summary else replace(entry, for_gms=None)
            )
            outcome = outcome.reporting(read)
        told = make_announcement(
            live_messages, retell, before, outcome, onlookers, screened=not entry.summary
        )
        # A redo stands in for the change that it redoes, so Working shows it.
        return replace(told, item=entry.item) if tell is say.render_redo else told

    return Announcer(word)


def _show_to_caller(reply: Reply, campaign: Campaign, entry: LedgerEntry) -> LedgerEntry:
    read = entry.read_by(campaign, reply.place.onlookers.caller)
    return read or replace(entry, summary="A change that cannot be shown here.")


HANDLERS: Handlers = {ConfirmUndo: confirm, ConfirmRedo: confirm_redo}
