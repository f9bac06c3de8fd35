"""One writing command at a time, as a ratio. The two sides take turns, so that noise falls on both."""

import asyncio
from contextlib import asynccontextmanager
from itertools import count, cycle
from statistics import median
from time import perf_counter

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.ext.asyncio import create_async_engine

from bot.storage.schema import leads, ledger
from tests.benchmarks import crowd
from tests.benchmarks.figures import Figure, miscounted, ms
from tests.benchmarks.hosting import hosted
from tests.support.standin_group import LEADS

WARM_UP, TURNS = 20, 100
REST = 0.004
"""Between turns, so that one side's tidying up is not timed as the other's work."""


class Gifts:
    """Times `/plot give`, to each Lead in turn."""

    def __init__(self, bot, group, names=LEADS):
        self._bot, self._group, self._names = bot, group, cycle(names)
        self._before, self._given = bot.plot_points(), 0

    async def __call__(self):
        self._given += 1
        return (await self._group.gift(next(self._names)).send().answer()).answered

    def faults(self):
        return miscounted(self._given, self._bot.plot_points() - self._before)


async def against_a_bare_transaction():
    async with hosted() as (bot, [group]), hosted() as (stopped, _):
        await stopped.kill()
        gifts = Gifts(bot, group)
        async with _open_bare(stopped.database) as bare:
            return [
                await ratio("A point change, against a bare transaction", 1.3, gifts, bare, [gifts]),
                await ratio("A command with no database, against the same", 0.3, _plain_dice(group), bare),
                await ratio(
                    "A roll of three dice, against a point change", 1.5, rolls(group), gifts, [gifts]
                ),
            ]


@asynccontextmanager
async def _open_bare(database):
    """Gives a function that times three plain statements, on SQLAlchemy and aiosqlite as they come."""
    engine = create_async_engine(f"sqlite+aiosqlite:///{database}")
    mara = (leads.c.campaign_id == 1) & (leads.c.id == bindparam("lead"))
    read, change, append = select(leads).where(mara), update(leads).where(mara), insert(ledger)
    entry = {"campaign_id": 1, "at": 0, "summary": "A Plot Point", "about": ",", "undone": False}
    numbers = count(1000)

    async def transact():
        number, started = next(numbers), perf_counter()
        async with engine.begin() as connection:
            await connection.exec_driver_sql("BEGIN IMMEDIATE")
            row = (await connection.execute(read, {"lead": 1})).one()
            await connection.execute(change, {"lead": 1, "plot": row.plot + 1})
            await connection.execute(append, {**entry, "number": number, "interaction_id": number})
        return perf_counter() - started

    try:
        async with engine.connect() as connection:
            await connection.exec_driver_sql("PRAGMA synchronous=FULL")
        yield transact
    finally:
        await engine.dispose()


def _plain_dice(group):
    """Times the way in and out alone. The first goal leaves it 0.3 of a transaction."""

    async def roll():
        return (await group.command(group.gm, "dice", roll="d6", secret=True).send().answer()).answered

    return roll


def rolls(group):
    async def roll():
        return (await group.do(group.players[0], "roll", dice="love, theo, genius")).answered

    return roll


async def in_a_large_database():
    async with hosted() as (bot, [group]), hosted() as (small, [small_group]):
        await group.gift().send().answer()
        await bot.kill()
        size = crowd.fill(bot, group)
        await bot.start()
        sides = [Gifts(bot, group), Gifts(small, small_group)]
        return [await ratio(f"The same with {size}, against one campaign", 1.2, *sides, sides)]


async def in_a_large_campaign():
    names = [f"{name} {number}" for number in range(10) for name in LEADS]
    async with hosted(leads=names) as (bot, [group]), hosted() as (small, [small_group]):
        sides = [Gifts(bot, group, names), Gifts(small, small_group)]
        return [await ratio("The same with 40 Leads, against four", 3, *sides, sides)]


async def ratio(what, goal, one, other, audited=()):
    times = {one: [], other: []}
    for _ in range(WARM_UP + TURNS):
        for side, taken in times.items():
            taken.append(await side())
            await asyncio.sleep(REST)
    above, below = (median(taken[WARM_UP:]) for taken in times.values())
    faults = [fault for side in audited for fault in side.faults()]
    measured = f"{above / below:.2f} × ({ms(above)} against {ms(below)})"
    return Figure(what, measured, f"at most {goal} ×", above / below <= goal, faults)
