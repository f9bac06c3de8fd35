"""How often each face has come up. A running total spares `/dicestats` all but the latest entries."""

import json
from collections import Counter

from sqlalchemy import Connection, bindparam, delete, insert, select

from bot.storage.schema import dice_tallies, ledger

Tally = Counter[tuple[str | None, int, int]]
"""How often each face came up, keyed by member, sides and face."""

_OURS = dice_tallies.c.campaign_id == bindparam("owner")
_TOTAL = select(dice_tallies.c.entries, dice_tallies.c.doc).where(_OURS)
_SINCE = select(ledger.c.actor, ledger.c.faces).where(
    ledger.c.campaign_id == bindparam("owner"),
    ledger.c.number > bindparam("since"),
    ledger.c.faces.is_not(None),
    # Format 2 kept the faces of what a hidden Feature did behind the screen, in entries that only GMs read.
    ledger.c.summary != "",
)


def count_faces(connection: Connection, campaign: int, member: str | None) -> Counter[tuple[int, int]]:
    """Counts how often each (sides, face) has come up, undone rolls included."""
    found: Counter[tuple[int, int]] = Counter()
    for (actor, sides, face), times in _tally(connection, campaign).items():
        if member in (None, actor):
            found[sides, face] += times
    return found


def bring_up_to(connection: Connection, campaign: int, last_entry: int) -> None:
    doc = json.dumps([[*key, times] for key, times in _tally(connection, campaign).items()])
    drop(connection, campaign)
    connection.execute(insert(dice_tallies), {"campaign_id": campaign, "entries": last_entry, "doc": doc})


def drop(connection: Connection, campaign: int) -> None:
    """Deletes a campaign's cached count of dice faces, which can be rebuilt from the ledger."""
    connection.execute(delete(dice_tallies).where(_OURS), {"owner": campaign})


def _tally(connection: Connection, campaign: int) -> Tally:
    since, doc = connection.execute(_TOTAL, {"owner": campaign}).first() or (0, "[]")
    tally: Tally = Counter({(actor, sides, face): times for actor, sides, face, times in json.loads(doc)})
    for actor, rolled in connection.execute(_SINCE, {"owner": campaign, "since": since}):
        tally.update((actor, sides, face) for sides, face in json.loads(rolled))
    return tally
