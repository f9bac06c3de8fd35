"""Reading the history, and undoing or redoing a change."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from bot.announcing.announcements import Render
from bot.features.history import views as say
from bot.features.ids import ConfirmRedo, ConfirmUndo, HistoryFile, HistoryPage
from bot.interactions.member_names import fetch_member_names, list_channel_names
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Redraw, Tap
from bot.interactions.uploads import CONFIRMED
from bot.storage import ledger
from bot.storage.ledger import LedgerEntry
from bot.storage.store import Choose, Store
from bot.ui.post import News, Post
from engine.actions.outcome import Outcome
from engine.actions.undo import choice
from engine.actions.undo.choice import AskBeforeRedo, AskFirst, RefusedChange, UndoableEntry, UndoHistory
from engine.campaign.state import Campaign

_MOST_IN_A_FILE = 200_000


async def load_history_page(
    reply: Reply, campaign: Campaign, lead: int, start: int | None, *, older: bool
) -> Post:
    entries = await reply.read(
        ledger.read_visible,
        campaign,
        reply.viewer,
        lead or None,
        say.PER_PAGE + 1,
        start=start,
        older=older,
    )
    return say.render_page(campaign, lead, entries, older=older, first=start is None)


async def make_history_file(reply: Reply, lead: int) -> Post:
    await reply.take_turn()
    # Loaded after the wait, in which the caller may have stopped being a GM.
    campaign = await reply.campaign()
    entries = await reply.read(ledger.read_visible, campaign, reply.viewer, lead or None, _MOST_IN_A_FILE)
    largest = reply.interaction.filesize_limit
    members = await fetch_member_names(
        reply, await asyncio.to_thread(say.list_members_named, campaign, entries)
    )
    known = say.Names(members, list_channel_names(reply))
    return await asyncio.to_thread(say.render_file, campaign, lead, entries[::-1], largest, known)


@handles(HistoryPage)
async def turn_history(reply: Reply, tap: Tap[HistoryPage]) -> None:
    to = tap.control
    await reply.update(
        await load_history_page(reply, await reply.campaign(), to.lead, to.start, older=to.older)
    )


@handles(HistoryFile)
async def send_history(reply: Reply, tap: Tap[HistoryFile]) -> None:
    await reply.send(await make_history_file(reply, tap.control.lead))


# Undoing a change, at once or from its Confirm button, and redoing one.


async def undo_or_ask(reply: Reply, choose: Choose, redraw: Redraw | None = None) -> None:
    """Undoes the change that `choose` picks or, if that raises AskFirst, asks the caller to confirm."""
    can_redo = True

    def pick(campaign: Campaign, past: UndoHistory) -> UndoableEntry:
        nonlocal can_redo
        chosen = choose(campaign, past)
        can_redo = bool(chosen.footprint.touched)
        return chosen

    tell = _retell(reply, lambda outcome, member: say.render_undo(outcome, member, can_redo=can_redo))
    try:
        await reply.change(pick, tell, redraw, write=Store.undo)
    except AskFirst as why:
        others = (why.later_roll, why.passed_over, why.elsewhere.number if why.elsewhere else None)
        await reply.send(say.ask_to_undo(*await _read_entries(reply, why.number, *filter(None, others)), why))
    except RefusedChange as why:
        await _refuse(reply, why)


@handles(ConfirmUndo)
async def confirm(reply: Reply, tap: Tap[ConfirmUndo]) -> None:
    def choose(campaign: Campaign, past: UndoHistory) -> UndoableEntry:
        return choice.choose_undo(campaign, reply.actor, past, entry=tap.control.entry)

    await undo_or_ask(reply, choose, lambda _: CONFIRMED)


async def redo_or_ask(reply: Reply, entry: int | None, redraw: Redraw | None = None) -> None:
    def choose(campaign: Campaign, past: UndoHistory) -> UndoableEntry:
        return choice.choose_redo_or_ask(campaign, reply.actor, past, entry)

    try:
        await reply.change(choose, _retell(reply, say.render_redo), redraw, write=Store.redo)
    except AskBeforeRedo as why:
        await reply.send(say.ask_to_redo(*await _read_entries(reply, why.number), why))
    except RefusedChange as why:
        await _refuse(reply, why)


@handles(ConfirmRedo)
async def confirm_redo(reply: Reply, tap: Tap[ConfirmRedo]) -> None:
    await redo_or_ask(reply, tap.control.entry, lambda _: CONFIRMED)


async def _refuse(reply: Reply, why: RefusedChange) -> None:
    _, entries = await _read_entries(reply, *why.numbers)
    await reply.send(say.render_refusal(why, entries))


async def _read_entries(reply: Reply, *numbers: int) -> tuple[Campaign, dict[int, LedgerEntry]]:
    campaign = await reply.campaign(for_caller=True)
    entries = {number: await reply.read(ledger.read_entry, campaign.id, number) for number in numbers}
    return campaign, {number: _show_to_caller(reply, campaign, each) for number, each in entries.items()}


def _retell(reply: Reply, tell: Callable[[Outcome[LedgerEntry], str], News]) -> Render[LedgerEntry]:
    """Announces an undo or a redo only to those who could see the original."""

    def render(outcome: Outcome[LedgerEntry]) -> News:
        entry, before = outcome.report, outcome.before
        if not (entry.summary and reply.place.readers.channel.may_read(before, entry.room)):
            entry = _show_to_caller(reply, before, replace(entry, for_gms=None) if entry.summary else entry)
        return tell(outcome.reporting(entry), reply.actor.id)

    return render


def _show_to_caller(reply: Reply, campaign: Campaign, entry: LedgerEntry) -> LedgerEntry:
    read = entry.read_by(campaign, reply.place.readers.caller)
    return read or replace(entry, summary="A change that cannot be shown here.")
