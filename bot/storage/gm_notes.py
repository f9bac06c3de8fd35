"""The rows of the GMs' notes. Play never loads them, and no ledger entry tells of them."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from sqlalchemy import Connection, delete, insert, select, update

from bot.storage.database import compute
from bot.storage.documents import GM_NOTE
from bot.storage.schema import campaigns, gm_notes
from engine.actions.story.gm_notes import carry_over, follow_characters
from engine.campaign.state import Campaign
from engine.campaign.story import GmNote


def read(connection: Connection, campaign: Campaign) -> tuple[GmNote, ...]:
    """Reads every note, oldest first. The caller must have checked that a GM is asking."""
    query = select(gm_notes.c.doc).where(gm_notes.c.campaign_id == campaign.id).order_by(gm_notes.c.id)
    docs = connection.scalars(query).all()
    return compute(lambda: follow_characters(campaign, map(GM_NOTE.load, docs)), sum(map(len, docs)))


def put(connection: Connection, campaign: Campaign, make: Callable[[tuple[GmNote, ...]], GmNote]) -> GmNote:
    """Stores the note that `make` gives when shown the others. One with no id is new."""
    # Taking an id first locks the campaign, so that two GMs cannot both pass the limit.
    counted = update(campaigns).where(campaigns.c.id == campaign.id).values(next_id=campaigns.c.next_id + 1)
    unused = connection.execute(counted.returning(campaigns.c.next_id)).scalar_one() - 1
    note = make(read(connection, campaign))
    note = replace(note, id=note.id or unused)
    remove(connection, campaign.id, note.id)
    _add(connection, campaign.id, [note])
    return note


def remove(connection: Connection, campaign: int, note: int) -> None:
    connection.execute(delete(gm_notes).where(gm_notes.c.campaign_id == campaign, gm_notes.c.id == note))


def follow(connection: Connection, before: Campaign, after: Campaign) -> None:
    """Stores the notes that an import brings, and keeps the others with their characters and episodes."""
    if after.gm_notes or before.episode.id != after.episode.id:
        stored = read(connection, before)
        if (kept := compute(lambda: carry_over(before, after, stored), 1000 * len(stored))) != stored:
            connection.execute(delete(gm_notes).where(gm_notes.c.campaign_id == before.id))
            _add(connection, before.id, kept)


def _add(connection: Connection, campaign: int, notes: Iterable[GmNote]) -> None:
    rows = [{"campaign_id": campaign, "id": each.id, **GM_NOTE.columns(each)} for each in notes]
    connection.execute(insert(gm_notes), rows)
