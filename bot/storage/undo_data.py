"""What the ledger keeps so that its latest changes can be undone and redone."""

from collections.abc import Collection, Iterator
from dataclasses import fields, is_dataclass, replace
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, bindparam, or_, select, update

from bot.storage.database import compute
from bot.storage.documents import CHANGE, FOOTPRINT
from bot.storage.schema import ledger
from engine.actions.undo.changes import Change
from engine.actions.undo.choice import Footprint, UndoableEntry, UndoEntry, UndoHistory, compute_footprint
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
    connection: Connection, campaign: int, entry: int, undo: int, reversal: Change | None
) -> None:
    """Notes that an entry was undone by the entry `undo`, and keeps what that replaced for a redo."""
    redo = reversal and compute(lambda: CHANGE.dump(reversal))
    _set(connection, campaign, entry, undone=True, undone_as=undo, redo=redo)


def set_undone(connection: Connection, campaign: int, number: int, *, undone: bool) -> None:
    _set(connection, campaign, number, undone=undone)


def drop(connection: Connection, campaign: int, number: int) -> None:
    _set(connection, campaign, number, **_NOTHING)


def forget(connection: Connection, campaign: Campaign, member: str, erased_leads: Collection[int]) -> None:
    """Deletes the undo data that mentions a member or an erased Lead.

    Earlier changes to the same sheets or fields lose theirs too, since they can be undone only in order.
    """
    # The search only spares reading the changes that cannot hold them.
    found = or_(ledger.c.undo.contains(member), ledger.c.redo.contains(member))
    query = select(ledger.c.number, ledger.c.redo.is_not(None)).where(*_KEPT, found)
    suspects = {row[0]: row[1] for row in connection.execute(query, {"owner": campaign.id})}
    dropped = [Footprint(tuple(erased_leads))]
    for kept in read_past(connection, campaign).kept:
        number, doomed = kept.number, any(kept.footprint.overlaps(each) for each in dropped)
        if not doomed and number in suspects:
            nameless = replace(read_change(connection, campaign.id, number), actor=None)
            reversal = read_change(connection, campaign.id, number, "redo") if suspects[number] else None
            doomed = member in _list_strings((nameless, reversal))
            if not doomed:
                _set(connection, campaign.id, number, undo=CHANGE.dump(nameless))
        if doomed:
            drop(connection, campaign.id, number)
            dropped += [] if kept.undone else [kept.footprint]


def _list_strings(value: Any) -> Iterator[str]:
    """Yields every string nested anywhere in a value, so that a member's id is found in any field."""
    if isinstance(value, str):
        yield value
    elif is_dataclass(value):
        yield from _list_strings([getattr(value, each.name) for each in fields(value)])
    elif isinstance(value, dict | list | tuple):
        for part in value.items() if isinstance(value, dict) else value:
            yield from _list_strings(part)


def _set(connection: Connection, campaign: int, entry: int, **values: object) -> None:
    connection.execute(update(ledger).filter_by(campaign_id=campaign, number=entry).values(values))
