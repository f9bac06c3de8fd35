"""Undoing a change, at once or from its Confirm button, and redoing one."""

from collections.abc import Callable
from dataclasses import replace

from bot.announcing.announcements import Render
from bot.features.history.ids import ConfirmRedo, ConfirmUndo
from bot.features.history.views import undo as say
from bot.interactions.reply import Reply
from bot.interactions.routing import Handlers
from bot.interactions.taps import Redraw, Tap
from bot.interactions.uploads import CONFIRMED
from bot.storage import ledger
from bot.storage.ledger import LedgerEntry
from bot.storage.store import Choose, Store
from bot.ui.post import News
from engine.actions.outcome import Outcome
from engine.actions.undo import choice
from engine.actions.undo.choice import AskBeforeRedo, AskFirst, UndoableEntry, UndoHistory
from engine.campaign.state import Campaign


async def undo_or_ask(reply: Reply, choose: Choose) -> None:
    """Undoes the change that `choose` picks or, if that raises AskFirst, asks the caller to confirm."""
    try:
        await reply.change(choose, _retell(reply, say.render_undo), write=Store.undo)
    except AskFirst as why:
        await reply.send(say.ask_to_undo(*await _read_entry(reply, why.number), why))


async def confirm(reply: Reply, tap: Tap[ConfirmUndo]) -> None:
    def choose(campaign: Campaign, past: UndoHistory) -> UndoableEntry:
        return choice.choose_undo(campaign, reply.actor, past, entry=tap.control.entry)

    await reply.change(choose, _retell(reply, say.render_undo), lambda _: CONFIRMED, write=Store.undo)


async def redo_or_ask(reply: Reply, entry: int | None, redraw: Redraw | None = None) -> None:
    def choose(campaign: Campaign, past: UndoHistory) -> UndoableEntry:
        return choice.choose_redo_or_ask(campaign, reply.actor, past, entry)

    try:
        await reply.change(choose, _retell(reply, say.render_redo), redraw, write=Store.redo)
    except AskBeforeRedo as why:
        await reply.send(say.ask_to_redo(*await _read_entry(reply, why.number), why))


async def confirm_redo(reply: Reply, tap: Tap[ConfirmRedo]) -> None:
    await redo_or_ask(reply, tap.control.entry, lambda _: CONFIRMED)


async def _read_entry(reply: Reply, number: int) -> tuple[Campaign, LedgerEntry]:
    campaign = await reply.campaign(for_caller=True)
    entry = await reply.read(ledger.read_entry, campaign.id, number)
    return campaign, _show_to_caller(reply, campaign, entry)


def _retell(reply: Reply, tell: Callable[[Outcome[LedgerEntry], str], News]) -> Render[LedgerEntry]:
    """Makes the `Render` of an undo or a redo, which tells nobody who could not read the original change."""

    def render(outcome: Outcome[LedgerEntry]) -> News:
        entry, before = outcome.report, outcome.before
        if not (entry.summary and reply.place.onlookers.channel.may_read(before, entry.room)):
            entry = _show_to_caller(reply, before, replace(entry, for_gms=None) if entry.summary else entry)
        return tell(outcome.reporting(entry), reply.actor.id)

    return render


def _show_to_caller(reply: Reply, campaign: Campaign, entry: LedgerEntry) -> LedgerEntry:
    read = entry.read_by(campaign, reply.place.onlookers.caller)
    return read or replace(entry, summary="A change that cannot be shown here.")


HANDLERS: Handlers = {ConfirmUndo: confirm, ConfirmRedo: confirm_redo}
