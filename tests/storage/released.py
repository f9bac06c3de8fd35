"""Opening the fixtures of a released format on today's table. `discord` is a fixture's ids and controls."""

import re
import sqlite3
from contextlib import closing

from discord import ComponentType, MessageFlags

from bot.storage.address import parse_url
from bot.storage.admin.restoring import restore
from engine.text.sheet_writer import write_sheet
from tests.fixtures.make import ids_of
from tests.support.messages import Message


def on_this_table(text, table, discord, rooms=None):
    """Swaps the ids of the server, channel and members for those of today's simulation."""
    now = ids_of(table) | {name: str(room.id) for name, room in (rooms or {}).items()}
    swaps = {old: now[name] for name, old in discord["ids"].items()}
    return re.sub("|".join(swaps), lambda found: swaps[found[0]], text)


async def resume(table, tmp_path, database, discord, rooms=None):
    """The table an hour later, on the old database."""
    with closing(sqlite3.connect(f"{database.as_uri()}?immutable=1", uri=True)) as old:
        dump = on_this_table("\n".join(old.iterdump()), table, discord, rooms)
    with closing(sqlite3.connect(tmp_path / "old.db")) as copy:
        copy.executescript(dump)
    await table.wait(hours=1)
    async with table.offline():
        await table.store.database.close()
        await restore(parse_url(table.database_url), tmp_path / "old.db")
    return table


def old_message(table, name, discord, channel=None):
    backend = table.backend
    controls = discord["controls"][name]
    content, flags = name, 0
    if any(part["type"] != ComponentType.action_row.value for part in controls):
        content, flags = None, MessageFlags(components_v2=True).value
    stored = backend.create_message(
        (channel or table.channel).id,
        backend.bot_user.id,
        content,
        components=controls,
        flags=flags,
        broadcast=False,
    )
    return Message(table, stored)


def gist(campaign):
    """An export numbers things afresh, so this is all but the ids."""
    sheets = [(lead.player, lead.bonus, write_sheet(lead, campaign.settings)) for lead in campaign.leads]
    asked = [(each.reason, each.complication, each.agreed, each.expires) for each in campaign.requests]
    table = (campaign.name, campaign.settings, campaign.gms, campaign.away, campaign.pool, campaign.trouble)
    return sheets, asked, table, len(campaign.waiting)
