"""The ledger: who did what, and the dice that fell."""

import json
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

from sqlalchemy import Connection, Row, bindparam, insert, select

from bot.announcing.announcements import Announcement
from bot.storage.channel_links import DiscordPlace
from bot.storage.database import compute
from bot.storage.schema import ledger
from engine.actions.outcome import Outcome
from engine.actions.visibility.audience import NEVER_SHARED, Viewer
from engine.campaign.state import Campaign
from engine.core.rooms import Privacy, Room

_ENTRY_SIZE = 400
"""About how many characters an entry has."""
_READ_AT_ONCE, _MOST_AT_ONCE = 100, 2000
"""Bounds on the entries read in one batch. Batches let the event loop do other work in between."""


@dataclass(frozen=True, slots=True)
class Ticket:
    """Where, when and by whom a change is made. `actor` is None for the bot's own, such as a vote count."""

    place: DiscordPlace
    at: datetime
    actor: str | None = None
    interaction: int | None = None
    tapped: int | None = None
    """The id of the public message whose control was used, if any."""


class Repeated(Exception):
    """Raised when an interaction has been applied already, as when Discord delivers it twice."""


@dataclass(frozen=True, slots=True)
class LedgerEntry:
    """One entry of the history. `for_gms` is the GMs' version of `summary`, if hidden Features change it."""

    number: int
    at: datetime
    actor: str | None
    summary: str
    undone: bool
    for_gms: str | None = None
    room: Room | None = None
    redoes: int | None = None

    def read_by(self, campaign: Campaign, viewer: Viewer) -> "LedgerEntry | None":
        """Returns the entry as this viewer may read it, or None if they may not.

        If Discord does not say who can read the entry's channel, the member who made it still may.
        """
        summary = (viewer.is_gm(campaign) and self.for_gms) or self.summary
        if (room := self.room) and self.undone and campaign.find_standing_room(room) != room:
            room = replace(room, scene=NEVER_SHARED)
        is_their_own = self.actor == viewer.member and room and viewer.is_unknown(room)
        if not summary or not (is_their_own or viewer.may_read(campaign, room)):
            return None
        return replace(self, summary=summary, for_gms=None)


_APPEND = insert(ledger)
_ENTRY = ledger.c[
    "number", "at", "actor", "summary", "undone", "for_gms", "room_id", "privacy", "scene_id", "redoes"
]


def append(
    connection: Connection,
    ticket: Ticket,
    number: int,
    outcome: Outcome[object],
    announcement: Announcement,
    kept: Mapping[str, object],
) -> None:
    """Adds an entry to the ledger. `kept` holds its undo columns. A secret roll's faces are not stored."""
    item, room = announcement.item, outcome.room
    faces = [] if outcome.secret else [(face.sides, face.value) for face in outcome.faces]
    row = {
        "campaign_id": outcome.campaign.id,
        "number": number,
        "interaction_id": ticket.interaction,
        "actor": ticket.actor,
        "at": int(ticket.at.timestamp()),
        "summary": announcement.summary,
        "for_gms": announcement.for_gms,
        "room_id": room and room.id,
        "privacy": room and room.privacy.value,
        "scene_id": room and room.scene,
        "about": "".join(f",{lead}" for lead in sorted(announcement.about)) + (f",i{item}," if item else ","),
        "faces": json.dumps(faces) if outcome.faces else None,
        "undone": False,
        **kept,
    }
    connection.execute(_APPEND, row)


def has(connection: Connection, interaction: int | None) -> bool:
    found = select(ledger.c.number).where(ledger.c.interaction_id == bindparam("interaction"))
    return connection.scalar(found, {"interaction": interaction}) is not None


def read_entry(connection: Connection, campaign: int, number: int) -> LedgerEntry:
    """Reads an entry. A redo reads as the change that it brought back, under its own number."""
    [entry] = read_numbered(connection, campaign, [number])
    if entry.redoes is None:
        return entry
    first = read_entry(connection, campaign, entry.redoes)
    return replace(first, number=number, actor=entry.actor, redoes=entry.redoes)


def read_visible(
    connection: Connection,
    campaign: Campaign,
    viewer: Viewer,
    lead: int | None,
    count: int,
    *,
    start: int | None = None,
    older: bool = True,
) -> list[LedgerEntry]:
    """Reads up to `count` entries that the viewer may see, from number `start` on, going back or forward."""
    found: list[LedgerEntry] = []
    screened = not viewer.is_gm(campaign) and any(each.id == lead and each.feature for each in campaign.leads)
    wanted = min(max(count, _READ_AT_ONCE), _MOST_AT_ONCE)
    number = ledger.c.number
    query = select(*_ENTRY).filter_by(campaign_id=campaign.id).order_by(number.desc() if older else number)
    query = query if lead is None else query.where(ledger.c.about.contains(f",{lead},"))
    while len(found) < count:
        onward = query if start is None else query.where(number <= start if older else number >= start)
        rows = connection.execute(onward.limit(wanted)).all()
        # Listing a move behind the screen under a Feature would say whose move it was.
        shown = (_parse_entry(row) for row in rows if not (screened and row.for_gms))
        visible = filter(None, (each.read_by(campaign, viewer) for each in shown))
        found += compute(partial(list, visible), _ENTRY_SIZE * len(rows))
        if len(rows) < wanted:
            break
        start = rows[-1].number + (-1 if older else 1)
    return found[:count]


def read_about_item(connection: Connection, campaign: int, item: int) -> list[LedgerEntry]:
    """Reads the entries about the roll or other item with this id, oldest first."""
    query = select(*_ENTRY).where(ledger.c.campaign_id == campaign, ledger.c.about.endswith(f",i{item},"))
    return [_parse_entry(row) for row in connection.execute(query.order_by(ledger.c.number))]


def read_numbered(connection: Connection, campaign: int, numbers: Collection[int]) -> list[LedgerEntry]:
    query = select(*_ENTRY).where(ledger.c.campaign_id == campaign, ledger.c.number.in_(numbers))
    return [_parse_entry(row) for row in connection.execute(query.order_by(ledger.c.number))]


def count_faces(connection: Connection, campaign: int, member: str | None) -> Counter[tuple[int, int]]:
    """Counts how often each (sides, face) has come up, undone rolls included."""
    query = select(ledger.c.faces).where(ledger.c.campaign_id == campaign, ledger.c.faces.is_not(None))
    # Format 2 kept the faces of what a hidden Feature did behind the screen, in entries that only GMs read.
    query = query.where(ledger.c.summary != "")
    rolls = connection.scalars(query.where(ledger.c.actor == member) if member else query).all()
    return compute(lambda: Counter((sides, face) for each in rolls for sides, face in json.loads(each)))


def _parse_entry(row: Row[*tuple[Any, ...]]) -> LedgerEntry:
    at = datetime.fromtimestamp(row.at, UTC)
    room = row.privacy and Room(row.room_id, Privacy(row.privacy), row.scene_id or 0)
    return LedgerEntry(row.number, at, row.actor, row.summary, row.undone, row.for_gms, room, row.redoes)
