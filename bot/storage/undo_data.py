"""What the ledger keeps so that its latest changes can be undone and redone."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from sqlalchemy import Connection, bindparam, select, update

from bot.storage.database import compute
from bot.storage.documents import CHANGE, FOOTPRINT
from bot.storage.ledger import LedgerEntry
from bot.storage.schema import ledger
from engine.actions.undo.changes import Change, mentions
from engine.actions.undo.choice import Footprint, UndoableEntry, UndoEntry, UndoHistory, compute_footprint
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, Episode
from engine.core import limits
from engine.core.rooms import Venue

_NOTHING = {"undo": None, "footprint": None, "redo": None, "undone_as": None}
_OURS = ledger.c.campaign_id == bindparam("owner")
_KEPT = (_OURS, ledger.c.undo.is_not(None))
_too_old = select(ledger.c.number).where(*_KEPT).order_by(ledger.c.number.desc()).offset(limits.UNDO).limit(1)
_PRUNE = (
    update(ledger)
    .where(*_KEPT, ledger.c.number <= _too_old.correlate(None).scalar_subquery())
    .values(_NOTHING)
)
_undoing = ledger.alias("undoing")
_ITS_UNDO = (_undoing.c.campaign_id == ledger.c.campaign_id) & (_undoing.c.number == ledger.c.undone_as)
_PAST = (
    select(*ledger.c["number", "actor", "footprint"], *_undoing.c["number", "actor", "at"])
    .outerjoin(_undoing, _ITS_UNDO)
    .where(*_KEPT)
    .order_by(ledger.c.number.desc())
)
_LAST_ROLL = (
    select(ledger.c.number)
    .where(_OURS, ledger.c.number > bindparam("since"), ledger.c.faces.is_not(None), ~ledger.c.undone)
    .order_by(ledger.c.number.desc())
    .limit(1)
)


def dump_columns(change: Change, after: Campaign, venue: Venue, *, redone: bool) -> dict[str, str]:
    """Gives the undo columns of a new ledger entry."""
    marks = replace(compute_footprint(change, after), redone=redone, venue=venue)
    return {"undo": CHANGE.dump(change), "footprint": FOOTPRINT.dump(marks)}


def prune(connection: Connection, campaign: int) -> None:
    connection.execute(_PRUNE, {"owner": campaign})


def read_past(connection: Connection, campaign: Campaign) -> UndoHistory:
    """Reads the footprint of each undoable change, first computing any that format 1 did not store."""
    prune(connection, campaign.id)
    kept = []
    for number, actor, marks, undone_as, by, at in connection.execute(_PAST, {"owner": campaign.id}).all():
        if marks is None:
            marks = FOOTPRINT.dump(compute_footprint(read_change(connection, campaign.id, number), campaign))
            _set(connection, campaign.id, number, footprint=marks)
        undone = undone_as and UndoEntry(undone_as, by, datetime.fromtimestamp(at, UTC))
        kept.append(UndoableEntry(number, actor, FOOTPRINT.load(marks), undone))
    last_roll = connection.scalar(_LAST_ROLL, {"owner": campaign.id, "since": kept[-1].number}) if kept else 0
    return UndoHistory(kept, last_roll or 0)


def read_change(connection: Connection, campaign: int, number: int, column: str = "undo") -> Change:
    """Reads what an entry's change replaced; or, from the column `redo`, what its undo replaced."""
    query = select(ledger.c[column]).where(_OURS, ledger.c.number == number)
    doc = connection.execute(query, {"owner": campaign}).scalar_one()
    return compute(lambda: CHANGE.load(doc), len(doc))


def list_restorable_episodes(connection: Connection, campaign: Campaign) -> Iterator[Episode]:
    """Yields each episode that an undo or a redo could make the current one."""
    for kept in read_past(connection, campaign).kept:
        if "episode" in kept.footprint.touched:
            for column in ("undo", "redo") if kept.undone else ("undo",):
                if episode := read_change(connection, campaign.id, kept.number, column).table.episode:
                    yield episode


def mark_undone(
    connection: Connection, campaign: int, entry: LedgerEntry, undo: int, reversal: Change | None
) -> None:
    """Notes that an entry was undone by the entry `undo`, and keeps what that replaced for a redo."""
    redo = reversal and compute(lambda: CHANGE.dump(reversal))
    _set(connection, campaign, entry.number, undone_as=undo, redo=redo)
    _mark(connection, campaign, entry.redoes or entry.number, undone=True)


def mark_redone(connection: Connection, campaign: int, entry: LedgerEntry) -> None:
    """Lets the original change stand again. From now on, it is the redo's own entry that can be undone."""
    _set(connection, campaign, entry.number, **_NOTHING)
    _mark(connection, campaign, entry.redoes or entry.number, undone=False)


def _mark(connection: Connection, campaign: int, original: int, *, undone: bool) -> None:
    """Marks a change, and every redo of it, as undone or as standing."""
    since = update(ledger).filter_by(campaign_id=campaign).where(ledger.c.number >= original)
    is_the_change = (ledger.c.number == original) | (ledger.c.redoes == original)
    connection.execute(since.where(is_the_change).values(undone=undone))


def forget(connection: Connection, campaign: Campaign, member: str, erased: Collection[Lead]) -> None:
    """Deletes the undo data that mentions a member or an erased Lead.

    Earlier changes to the same sheets or fields lose theirs too, since they can be undone only in order.
    """
    dropped = [Footprint(tuple(lead.id for lead in erased))]
    for kept in read_past(connection, campaign).kept:
        query = select(ledger.c.undo, ledger.c.redo).filter_by(campaign_id=campaign.id, number=kept.number)
        docs = filter(None, connection.execute(query).one())
        changes: list[Change] = compute(partial(list, map(CHANGE.load, docs)))
        is_named = compute(partial(mentions, [replace(each, actor=None) for each in changes], member, erased))
        if is_named or any(kept.footprint.overlaps(each) for each in dropped):
            _set(connection, campaign.id, kept.number, **_NOTHING)
            dropped += [] if kept.undone else [kept.footprint]
        elif changes[0].actor == member:
            _set(connection, campaign.id, kept.number, undo=CHANGE.dump(replace(changes[0], actor=None)))


def _set(connection: Connection, campaign: int, entry: int, **values: object) -> None:
    connection.execute(update(ledger).filter_by(campaign_id=campaign, number=entry).values(values))
