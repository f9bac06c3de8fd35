"""A campaign played straight on the store, with no Discord."""

import itertools
import sqlite3
from contextlib import asynccontextmanager, closing
from dataclasses import replace
from datetime import UTC, datetime

from bot.storage import ledger, schema
from bot.storage.address import get_file, parse_url
from bot.storage.admin.migrating import migrate
from bot.storage.channel_links import DiscordPlace
from bot.storage.database import open_database
from bot.storage.ledger import Ticket
from bot.storage.store import Store, create_campaign, delete_campaign, undo_change
from bot.ui.post import News, Post
from engine.actions.access import Actor
from engine.actions.campaign import campaigns
from engine.actions.play import plot, rolling
from engine.actions.sheets import leads
from engine.actions.signature import points, requests
from engine.actions.undo import choice

NOW = datetime(2026, 1, 1, tzinfo=UTC)
# As large as Discord's own ids, which do not fit in 32 bits.
GUILD, CHANNEL = 1_300_000_000_000_000_000, 1_310_000_000_000_000_000
HERE = DiscordPlace(GUILD, CHANNEL)
GM, ANN, BEN = Actor("900", manages_channel=True), Actor("901"), Actor("902")
_interactions = itertools.count(1_400_000_000_000_000_000)


def worded(summary="A change.", about=None):
    return lambda _: News(Post(""), summary=summary, about=about)


class Play:
    def __init__(self, database, place=HERE):
        self.database, self.store, self.place = database, Store(database), place

    def at(self, place):
        return Play(self.database, place)

    def ticket(self, actor=GM, interaction=None):
        return Ticket(self.place, NOW, actor.id, interaction or next(_interactions))

    async def start(self, name="Harvest Moon"):
        written = await self.store.run(
            create_campaign, self.ticket(), lambda s: campaigns.start_campaign(s, GM, name), worded()
        )
        return written.outcome.campaign

    async def begin(self):
        """Ann plays Mara and Ben plays Theo, each with 3 Plot Points."""
        await self.start()
        await self.do(leads.create, "Mara", by=ANN)
        await self.do(leads.create, "Theo", by=BEN)
        return self

    async def do(self, action, *arguments, by=GM, word=None, interaction=None, **options):
        def rule(campaign):
            return action(campaign, by, *arguments)

        written = await self.store.write(self.ticket(by, interaction), rule, word or worded(), **options)
        return written.outcome.report

    async def give(self, points=1, **options):
        await self.do(plot.give_plot, "Mara", points, **options)

    async def roll(self, by=ANN):
        return await self.do(
            rolling.roll_dice, None, rolling.RollRequest("love, duty"), lambda sides: 3, by=by
        )

    async def ask_for_a_draw(self):
        await self.do(points.open_pool)
        return await self.do(requests.draw, None, 2, NOW, by=ANN)

    async def undo(self):
        await self.store.run(
            undo_change, self.ticket(), lambda c, past: choice.choose_undo(c, GM, past), worded()
        )

    async def delete(self):
        await self.store.run(
            delete_campaign, self.ticket(), lambda campaign: campaigns.require_deletable(campaign, GM)
        )

    async def campaign(self, roll=None):
        return await self.store.whole(replace(self.place, ids=(roll,) if roll else ()))

    async def plot(self):
        return (await self.campaign()).lead("Mara").plot

    async def entries(self):
        """Oldest first."""
        return await self.read(ledger.read_numbered, (await self.campaign()).id, range(10_000))

    async def read(self, query, *arguments, **options):
        return await self.database.read(lambda db: query(db, *arguments, **options))

    async def write(self, change, *arguments):
        return await self.database.write(lambda db: change(db, *arguments))

    async def sql(self, statement):
        await self.database.write(lambda db: db.exec_driver_sql(statement).close())

    async def rows(self):
        def read(db):
            tables = schema.metadata.sorted_tables
            return {each.name: db.execute(each.select().order_by(*each.primary_key)).all() for each in tables}

        return await self.database.read(read)


@asynccontextmanager
async def opened(url):
    await migrate(url)
    database = open_database(url)
    try:
        yield Play(database)
    finally:
        await database.close()


def sqlite_url(path):
    return f"sqlite:///{path}"


def outsider(url, **options):
    """Another program's connection to a SQLite file."""
    return closing(sqlite3.connect(get_file(parse_url(url)), isolation_level=None, **options))
