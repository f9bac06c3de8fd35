"""Reading the history, and undoing or redoing a change."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

import discord
from discord.app_commands import Range

from bot.features.history import views as say
from bot.features.ids import ConfirmRedo, ConfirmUndo, HistoryFile, HistoryPage
from bot.interactions.commands import command
from bot.interactions.member_names import fetch_member_names, list_channel_names
from bot.interactions.options import AnyLead, read_optional_id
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
EntryNumber = Range[int, 1, 2**31 - 1]


@command(private=True)
async def history(reply: Reply, lead: AnyLead | None = None, file: bool = False) -> None:
    """Read what has happened, with the dice.

    Args:
        lead: Only what concerns this Lead
        file: True to get all of it as a file
    """
    about = 0 if lead is None else (await reply.campaign()).lead(lead).id
    load = make_history_file if file else load_history_page
    await reply.send(await load(reply, about))


@command()
async def undo(reply: Reply, lead: AnyLead | None = None, entry: EntryNumber | None = None) -> None:
    """Take back the latest change. Players undo their own, if no dice or vote were in it.

    Args:
        lead: Take back this Lead's latest change instead
        entry: Take back the change with this number in /history instead
    """
    await undo_or_ask(
        reply, lambda c, past: choice.choose_undo_or_ask(c, reply.actor, past, lead, entry, reply.ticket.at)
    )


@command()
async def redo(reply: Reply, entry: EntryNumber | None = None) -> None:
    """Take back the latest undo. Players redo what they undid.

    Args:
        entry: Redo the undone change with this number in /history instead
    """
    await undo_or_ask(reply, lambda c, past: choice.choose_redo(c, reply.actor, past, entry), redoing=True)


@command()
async def dicestats(reply: Reply, member: discord.User | None = None) -> None:
    """Compare the faces that have come up with what fair dice would give.

    Args:
        member: Only the rolls that this member made
    """
    campaign, who = await reply.campaign(), read_optional_id(member)
    faces = await reply.store.read(ledger.count_faces, campaign.id, who)
    await reply.send(say.render_dice_stats(campaign, faces, who))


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
    known = await fetch_member_names(reply, named) | list_channel_names(reply)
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
    return read or replace(entry, summary="That change is private, so I cannot show it here.")
