"""How far each member has followed the story."""

import json
from collections.abc import Collection, Iterable

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from bot.storage.ledger import Ticket
from bot.storage.schema import bookmarks
from engine.campaign.state import Campaign

_THEIRS = (bookmarks.c.campaign_id == bindparam("owner")) & (bookmarks.c.member == bindparam("reader"))
_FIND, _MOVE = select(*bookmarks.c["passage", "shown"]).where(_THEIRS), update(bookmarks).where(_THEIRS)


def find(connection: Connection, campaign: int, member: str) -> tuple[int, frozenset[int]] | None:
    """Finds the passage id up to which a member has followed the story, and the later ones shown to them."""
    row = connection.execute(_FIND, {"owner": campaign, "reader": member}).first()
    return (row.passage, frozenset(json.loads(row.shown))) if row else None


def move(connection: Connection, campaign: int, member: str, after: int, shown: Collection[int] = ()) -> None:
    place = {"passage": after, "shown": json.dumps(sorted(shown))}
    if not connection.execute(_MOVE, {"owner": campaign, "reader": member, **place}).rowcount:
        connection.execute(insert(bookmarks), {"campaign_id": campaign, "member": member, **place})


def follow(connection: Connection, ticket: Ticket, before: Campaign, after: Campaign) -> None:
    """Moves to the story's end the bookmark of whoever has just joined, spoken, rolled or moved it on."""
    caught_up: Iterable[str] = set(after.players) - set(before.players)
    is_next_episode = after.season and after.season[-1].episode == before.episode
    if after.story and after.episode.id != before.episode.id and not is_next_episode:
        # An import stores the whole story again, and none of it is news.
        connection.execute(delete(bookmarks).where(bookmarks.c.campaign_id == after.id))
        caught_up = {*after.players, *after.gms}
    elif ticket.actor and (after.story or len(after.rolls) > len(before.rolls)):
        caught_up = {*caught_up, ticket.actor}
    for member in caught_up:
        move(connection, after.id, member, after.next_id - 1)
