"""Reading the history, and undoing or redoing a change."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from bot.features.history import views as say
from bot.features.ids import ConfirmRedo, ConfirmUndo, HistoryFile, HistoryPage
from bot.interactions.member_names import fetch_member_names, list_channel_names
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Redraw, Tap
from bot.interactions.uploads import CONFIRMED
from bot.storage import ledger
from bot.storage.ledger import LedgerEntry
from bot.storage.store import Choose, redo_change, undo_change
from bot.ui.post import News, Post
from engine.actions.outcome import Outcome
from engine.actions.undo import choice
from engine.actions.undo.changes import RefusedChange
from engine.actions.undo.choice import AskFirst, UndoableEntry, UndoHistory
from engine.campaign.state import Campaign

_MOST_IN_A_FILE = 200_000


async def load_history_page(reply: Reply, lead: int, start: int | None = None, *, older: bool = True) -> Post:
    campaign, most = await reply.campaign(), say.PER_PAGE + 1
    entries = await reply.store.read(
        ledger.read_visible, campaign, reply.viewer, lead or None, most, start=start, older=older
    )
    return say.render_page(campaign, lead, entries, older=older, first=start is None)


async def make_history_file(reply: Reply, lead: int) -> Post:
    await reply.take_turn()
    # Loaded after the wait, in which the caller may have stopped being a GM.
    campaign = await reply.campaign()
    entries = await reply.store.read(
        ledger.read_visible, campaign, reply.viewer, lead or None, _MOST_IN_A_FILE
    )
    named = await asyncio.to_thread(say.list_members_named, campaign, entries)
    known = say.Names(await fetch_member_names(reply, named), list_channel_names(reply))
    largest = reply.interaction.filesize_limit
    return await asyncio.to_thread(say.render_file, campaign, lead, entries[::-1], largest, known)


@handles(HistoryPage)
async def turn_history(reply: Reply, tap: Tap[HistoryPage]) -> None:
    to = tap.control
    await reply.update(await load_history_page(reply, to.lead, to.start, older=to.older))


@handles(HistoryFile)
async def send_history(reply: Reply, tap: Tap[HistoryFile]) -> None:
    await reply.send(await make_history_file(reply, tap.control.lead))


# Undoing a change, at once or from its Confirm button, and redoing one.


async def undo_or_ask(
    reply: Reply, choose: Choose, redraw: Redraw | None = None, *, redoing: bool = False
) -> None:
    """Undoes or redoes the change that `choose` picks or, if that raises AskFirst, asks the caller first."""
    chosen: UndoableEntry

    def pick(campaign: Campaign, past: UndoHistory) -> UndoableEntry:
        nonlocal chosen
        chosen = choose(campaign, past)
        return chosen

    def tell(outcome: Outcome[LedgerEntry]) -> News:
        entry, before = outcome.report, outcome.before
        # It is announced only to those who could see the original.
        if not (entry.summary and reply.place.readers.channel.may_read(before, entry.room)):
            entry = _show_to_caller(reply, before, replace(entry, for_gms=None) if entry.summary else entry)
        return say.render_undo(outcome.reporting(entry), reply.actor.id, chosen)

    try:
        write = redo_change if redoing else undo_change
        await reply.commit(lambda ticket: reply.store.run(write, ticket, pick, tell), redraw)
    except AskFirst as why:
        others = (why.later_roll, why.passed_over, why.elsewhere.number if why.elsewhere else None)
        campaign, entries = await _read_entries(reply, [why.change.number, *filter(None, others)])
        await reply.send(say.ask_first(campaign, entries, why))
    except RefusedChange as why:
        _, entries = await _read_entries(reply, why.numbers or [chosen.number])
        await reply.send(say.render_refusal(why, entries.values()))


@handles(ConfirmUndo, ConfirmRedo)
async def confirm(reply: Reply, tap: Tap[ConfirmUndo | ConfirmRedo]) -> None:
    redoing = isinstance(tap.control, ConfirmRedo)

    def choose(campaign: Campaign, past: UndoHistory) -> UndoableEntry:
        pick = choice.choose_redo if redoing else choice.choose_undo
        return pick(campaign, reply.actor, past, entry=tap.control.entry)

    await undo_or_ask(reply, choose, lambda _: CONFIRMED, redoing=redoing)


async def _read_entries(reply: Reply, numbers: Sequence[int]) -> tuple[Campaign, dict[int, LedgerEntry]]:
    campaign = await reply.campaign(for_caller=True)
    entries = [await reply.store.read(ledger.read_entry, campaign.id, number) for number in numbers]
    return campaign, {each.number: _show_to_caller(reply, campaign, each) for each in entries}


def _show_to_caller(reply: Reply, campaign: Campaign, entry: LedgerEntry) -> LedgerEntry:
    read = entry.read_by(campaign, reply.place.readers.caller)
    return read or replace(entry, summary="I cannot show that change here.")
