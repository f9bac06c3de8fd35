"""The ledger: who did what, and the dice that fell."""

import json
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, bindparam, insert, select

from bot.storage import undo_data
from bot.storage.channel_links import Place
from bot.storage.schema import ledger
from engine.actions.outcome import Outcome

_PRUNE_EVERY = 10


@dataclass(frozen=True, slots=True)
class Ticket:
    """Where, when and by whom. The bot's own doings, such as counting a ballot, have no actor."""

    place: Place
    at: datetime
    actor: str | None = None
    interaction: int | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    number: int
    at: datetime
    actor: str | None
    summary: str
    undone: bool


_APPEND = insert(ledger)
_ENTRY = (ledger.c.number, ledger.c.at, ledger.c.actor, ledger.c.summary, ledger.c.undone)


def append(
    connection: Connection,
    ticket: Ticket,
    number: int,
    campaign: int,
    outcome: Outcome[object],
    summary: str,
    about: Collection[int],
    kept: Mapping[str, str | None],
) -> None:
    """`kept` are the columns that let the change be undone. A secret roll is entered with no faces."""
    faces = [] if outcome.secret else [(face.sides, face.value) for face in outcome.faces]
    row = {
        "campaign_id": campaign,
        "number": number,
        "interaction_id": ticket.interaction,
        "actor": ticket.actor,
        "at": int(ticket.at.timestamp()),
        "summary": summary,
        "about": "".join(f",{lead}" for lead in sorted(about)) + ",",
        "faces": json.dumps(faces) if outcome.faces else None,
        "undone": False,
        **kept,
    }
    connection.execute(_APPEND, row)
    if number % _PRUNE_EVERY == 0:
        undo_data.prune(connection, campaign)


def has(connection: Connection, interaction: int | None) -> bool:
    found = select(ledger.c.number).where(ledger.c.interaction_id == bindparam("interaction"))
    return connection.scalar(found, {"interaction": interaction}) is not None


def entry(connection: Connection, campaign: int, number: int) -> Entry:
    return entries(connection, campaign, None, 1, start=number)[0]


def entries(
    connection: Connection,
    campaign: int,
    lead: int | None,
    count: int,
    *,
    start: int | None = None,
    older: bool = True,
) -> list[Entry]:
    """Up to `count` entries from number `start` on, going back or forward in time."""
    query = select(*_ENTRY).where(ledger.c.campaign_id == campaign).limit(count)
    if lead is not None:
        query = query.where(ledger.c.about.contains(f",{lead},"))
    if start is not None:
        query = query.where(ledger.c.number <= start if older else ledger.c.number >= start)
    query = query.order_by(ledger.c.number.desc() if older else ledger.c.number)
    return [_entry(row) for row in connection.execute(query)]


def faces(connection: Connection, campaign: int, actor: str | None) -> Counter[tuple[int, int]]:
    """How often each (sides, face) has come up, undone rolls included."""
    query = select(ledger.c.faces).where(ledger.c.campaign_id == campaign, ledger.c.faces.is_not(None))
    if actor is not None:
        query = query.where(ledger.c.actor == actor)
    return Counter((sides, face) for row in connection.scalars(query) for sides, face in json.loads(row))


def _entry(row: Row[*tuple[Any, ...]]) -> Entry:
    return Entry(row.number, datetime.fromtimestamp(row.at, UTC), row.actor, row.summary, row.undone)
