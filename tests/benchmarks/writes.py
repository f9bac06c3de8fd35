"""One writing command at a time, as a ratio. The two sides take turns, so that noise falls on both."""

import asyncio
from functools import partial
from itertools import cycle
from statistics import median
from time import perf_counter

import aiosqlite

from tests.benchmarks import crowd
from tests.benchmarks.figures import Figure, miscounted, ms
from tests.benchmarks.hosting import hosted, scratch
from tests.support.standin_group import LEADS

WARM_UP, TURNS = 30, 200
BARE = """
PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;
CREATE TABLE leads (plot, doc); CREATE TABLE ledger (doc);
INSERT INTO leads VALUES (0, hex(randomblob(1000)));
"""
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
    with scratch() as folder:
        async with hosted() as (bot, [group]), aiosqlite.connect(folder / "bare.db") as bare:
            await bare.executescript(BARE)
            gifts, floor = Gifts(bot, group), partial(_transact, bare)
            return [
                await ratio("A point change, against a bare transaction", 1.3, gifts, floor, [gifts]),
                await ratio(
                    "A roll of three dice, against a point change", 1.5, rolls(group), gifts, [gifts]
                ),
            ]


async def _transact(bare):
    """Times the least that a change could cost: read a sheet, write it, and add to a ledger."""
    started = perf_counter()
    await bare.execute("BEGIN IMMEDIATE")
    [(sheet,)] = await bare.execute_fetchall("SELECT doc FROM leads")
    await bare.execute("UPDATE leads SET plot = plot + 1, doc = ?", (sheet,))
    await bare.execute("INSERT INTO ledger VALUES (?)", (sheet,))
    await bare.commit()
    return perf_counter() - started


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
