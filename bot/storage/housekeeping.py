"""Every few entries: totalling the dice, and dropping old undo data and dead rolls."""

import json
from collections import Counter
from collections.abc import Collection

from sqlalchemy import Connection, bindparam, delete, insert, select

from bot.announcing.live import list_live_items
from bot.storage import undo_data
from bot.storage.documents import ROLL
from bot.storage.schema import captions, dice_tallies, ledger, posted_messages, rolls
from engine.actions.play.after_roll import is_dead
from engine.campaign.state import Campaign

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


def drop(connection: Connection, campaign: int) -> None:
    """Deletes a campaign's cached count of dice faces, which can be rebuilt from the ledger."""
    connection.execute(delete(dice_tallies).where(_OURS), {"owner": campaign})


def _tally(connection: Connection, campaign: int) -> Tally:
    since, doc = connection.execute(_TOTAL, {"owner": campaign}).first() or (0, "[]")
    tally: Tally = Counter({(actor, sides, face): times for actor, sides, face, times in json.loads(doc)})
    for actor, rolled in connection.execute(_SINCE, {"owner": campaign, "since": since}):
        tally.update((actor, sides, face) for sides, face in json.loads(rolled))
    return tally


_UNDO_DATA_EVERY, _THE_REST_EVERY = 10, 50
"""How many ledger entries pass between two runs of each job."""


def tidy_if_due(connection: Connection, number: int, before: Campaign, after: Campaign) -> None:
    if number % _UNDO_DATA_EVERY == 0:
        undo_data.prune(connection, after.id)
    if number % _THE_REST_EVERY == 0:
        doc = json.dumps([[*key, times] for key, times in _tally(connection, after.id).items()])
        drop(connection, after.id)
        connection.execute(insert(dice_tallies), {"campaign_id": after.id, "entries": number, "doc": doc})
    if number % _THE_REST_EVERY == 0 or before.episode.id != after.episode.id:
        _prune_rolls(connection, after)


def delete_rolls(connection: Connection, campaign: int, ids: Collection[int]) -> None:
    """Deletes rolls and the records of their messages. The ledger keeps their dice."""
    if not ids:
        return
    for key in (rolls.c.id, posted_messages.c.item_id, captions.c.item_id):
        one = delete(key.table).where(key.table.c.campaign_id == campaign, key == bindparam("roll"))
        connection.execute(one, [{"roll": each} for each in ids])


def _prune_rolls(connection: Connection, campaign: Campaign) -> None:
    # Ids only rise, so a roll of this episode has a higher id than the episode.
    earlier = select(rolls.c.doc).where(rolls.c.campaign_id == campaign.id, rolls.c.id < campaign.episode.id)
    if docs := connection.scalars(earlier).all():
        restorable = {episode.id for episode in undo_data.list_restorable_episodes(connection, campaign)}
        loaded = list(map(ROLL.load, docs))
        dead = [roll.id for roll in loaded if is_dead(campaign, roll, restorable)]
        delete_rolls(connection, campaign.id, dead)
        # So go the records of those episodes' other messages, such as ballots, unless they are still live.
        live = {*list_live_items(campaign), *(roll.id for roll in loaded)}
        old = select(posted_messages.c.item_id).where(
            posted_messages.c.campaign_id == campaign.id,
            posted_messages.c.item_id < min(campaign.episode.id, *restorable, campaign.next_id),
            posted_messages.c.result.is_(None),
        )
        delete_rolls(connection, campaign.id, set(connection.scalars(old)) - live)
