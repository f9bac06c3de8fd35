"""The portraits' rows, which no write loads. A sheet or a speech whose portrait has gone just shows none."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, delete, insert, or_, select

from bot.storage.schema import portraits
from engine.campaign.state import Campaign
from engine.campaign.story import Portrait
from engine.core import limits

_OURS = portraits.c.campaign_id == bindparam("owner")
_NAMED = portraits.c.digest.in_(bindparam("digests", expanding=True))
_READ = select(portraits.c.digest, portraits.c.jpeg, portraits.c.giver).where(_OURS, _NAMED)
_DELETE = delete(portraits).where(_OURS, _NAMED)


def follow(connection: Connection, before: Campaign, after: Campaign) -> None:
    """Stores the portraits that a change added. Past the limit, it deletes the oldest that no sheet uses."""
    if not after.portraits:
        return
    ours = {"owner": after.id}
    connection.execute(_DELETE, {**ours, "digests": [each.digest for each in after.portraits]})
    new = {"campaign_id": after.id, "given": after.next_id}
    rows = [
        {**new, "digest": each.digest, "jpeg": each.jpeg, "giver": each.giver} for each in after.portraits
    ]
    connection.execute(insert(portraits), rows)
    stored = connection.scalars(
        select(portraits.c.digest).where(_OURS).order_by(portraits.c.given), ours
    ).all()
    worn = {lead.portrait for lead in (*before.leads, *after.leads)}
    if (excess := len(stored) - limits.PORTRAITS) > 0:
        connection.execute(
            _DELETE, {**ours, "digests": [each for each in stored if each not in worn][:excess]}
        )


def read(connection: Connection, campaign: int, digests: Collection[str]) -> tuple[Portrait, ...]:
    rows = connection.execute(_READ, {"owner": campaign, "digests": list(digests)})
    return tuple(Portrait(*row) for row in sorted(map(tuple, rows)))


def forget(connection: Connection, campaign: int, member: str, erased: Collection[str]) -> None:
    """Deletes the portraits that a member gave, and those with the `erased` digests."""
    doomed = delete(portraits).where(_OURS, or_(portraits.c.giver == member, _NAMED))
    connection.execute(doomed, {"owner": campaign, "digests": list(erased)})
