"""The records of ended episodes. Only the commands that look back load them.

A record is never taken out by an undo. It is found by the id of the episode that followed it, so it is out of
the season while that episode's start is undone, and back in when that is redone.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from bot.storage import undo_data
from bot.storage.database import compute
from bot.storage.documents import EPISODE_RECORD
from bot.storage.schema import episodes
from engine.actions.season import records as season_records
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, Episode, EpisodeRecord

_OURS = episodes.c.campaign_id == bindparam("owner")
_ONE = _OURS & (episodes.c.id == bindparam("record"))


def list_episodes(connection: Connection, campaign: Campaign) -> list[Episode]:
    """Lists every episode of every season, oldest first, without reading its sheets."""
    earlier = _read_predecessors(connection, campaign.id)
    return [*reversed([earlier[at] for at in _walk_back(earlier, campaign.episode.id)]), campaign.episode]


def load_season(connection: Connection, campaign: Campaign) -> Campaign:
    wanted = set(_walk_back(_read_predecessors(connection, campaign.id), campaign.episode.id))
    rows = connection.execute(select(episodes.c.id, episodes.c.doc).where(_OURS), {"owner": campaign.id})
    docs = [doc for at, doc in rows if at in wanted]
    return replace(
        campaign, season=compute(lambda: tuple(map(EPISODE_RECORD.load, docs)), sum(map(len, docs)))
    )


def add(connection: Connection, before: Campaign, records: Sequence[EpisodeRecord]) -> None:
    if not records:
        return
    _prune(connection, before)
    docs = compute(lambda: [EPISODE_RECORD.dump(each) for each in records])
    rows = [
        {
            "campaign_id": before.id,
            "id": each.id,
            "episode_id": each.episode.id,
            "number": each.episode.number,
            "title": each.episode.title,
            "season": each.episode.season,
            "doc": doc,
        }
        for each, doc in zip(records, docs, strict=True)
    ]
    connection.execute(insert(episodes), rows)


def load_all(connection: Connection, campaign: int) -> list[EpisodeRecord]:
    """Loads every episode record, oldest first, including undone ones that a redo could restore."""
    query = select(episodes.c.doc).where(_OURS).order_by(episodes.c.id)
    docs = connection.scalars(query, {"owner": campaign}).all()
    return compute(lambda: [EPISODE_RECORD.load(doc) for doc in docs])


def forget(connection: Connection, campaign: int, member: str, erased: Collection[Lead]) -> None:
    records = load_all(connection, campaign)
    scrubbed = compute(lambda: [season_records.forget_in(each, member, erased) for each in records])
    for was, now in zip(records, scrubbed, strict=True):
        if was != now:
            row = {"owner": campaign, "record": now.id, "doc": EPISODE_RECORD.dump(now)}
            connection.execute(update(episodes).where(_ONE), row)


def _read_predecessors(connection: Connection, campaign: int) -> dict[int, Episode]:
    """Maps each episode's id to the episode before it."""
    query = select(*episodes.c["id", "number", "episode_id", "title", "season"]).where(_OURS)
    rows = connection.execute(query, {"owner": campaign})
    return {row.id: Episode(row.number, row.episode_id, row.title, season=row.season) for row in rows}


def _walk_back(earlier: dict[int, Episode], at: int) -> Iterator[int]:
    """Yields the ids of the records that lead up to an episode, newest first."""
    while at in earlier:
        yield at
        at = earlier[at].id


def _prune(connection: Connection, campaign: Campaign) -> None:
    """Deletes the records that no undo or redo can bring back into the season."""
    earlier = _read_predecessors(connection, campaign.id)
    unused = earlier.keys() - set(_walk_back(earlier, campaign.episode.id))
    for episode in undo_data.list_restorable_episodes(connection, campaign) if unused else ():
        unused -= set(_walk_back(earlier, episode.id))
    if unused:
        connection.execute(
            delete(episodes).where(_ONE), [{"owner": campaign.id, "record": at} for at in unused]
        )
