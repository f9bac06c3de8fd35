"""Every few entries: dropping old undo data and dead rolls."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, delete, select

from bot.announcing.live import list_live_items
from bot.storage import undo_data
from bot.storage.documents import ROLL
from bot.storage.schema import captions, posted_messages, rolls
from engine.actions.play.after_roll import is_dead
from engine.campaign.state import Campaign

_UNDO_DATA_EVERY, _ROLLS_EVERY = 10, 50
"""How many ledger entries pass between two runs of each job."""


def tidy_if_due(connection: Connection, number: int, before: Campaign, after: Campaign) -> None:
    if number % _UNDO_DATA_EVERY == 0:
        undo_data.prune(connection, after.id)
    if number % _ROLLS_EVERY == 0 or before.episode.id != after.episode.id:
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
