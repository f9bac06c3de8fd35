"""A campaign with years of history."""

import sqlite3
from contextlib import closing

from tests.benchmarks.figures import Figure, ms
from tests.benchmarks.hosting import hosted
from tests.benchmarks.stalls import STALL, measure_cost
from tests.benchmarks.writes import ratio, rolls

OLD, YOUNG, LATER = 50_000, 60, 100


async def measure():
    async with hosted() as (bot, [old]), hosted() as (other, [young]):
        await rolls(old)()
        await bot.kill()
        lengthen_history(bot, OLD, old)
        await bot.start()
        for group in (old, young):
            for _ in range(YOUNG):
                await rolls(group)()
        stats = await ratio(f"/dicestats at {OLD:,} entries, against {YOUNG}", 2, _stats(old), _stats(young))
        file = old.command(old.gm, "history", file=True)
        stall = (await measure_cost(bot, file)).stall
        assert file.messages[0].attachments, file.text
        measured = f"{ms(file.answered)}; blocks the loop {ms(stall)}"
        filed = Figure(f"/history file at {OLD:,} entries", measured, "off the loop", stall <= STALL)
        return [stats, filed, await _pruned(other, young)]


async def _pruned(bot, group):
    [(made,)] = bot.query("SELECT count(*) FROM rolls")
    await group.do(group.gm, "episode start", force=True)
    for _ in range(LATER):
        await group.gift().send().answer()
    [(kept,)] = bot.query("SELECT count(*) FROM rolls")
    what = f"Rolls of the last episode, {LATER} changes into the next"
    return Figure(what, f"{kept} of {made} kept", "pruned", made > 0 and kept == 0)


def _stats(group):
    async def stats():
        return (await group.do(group.gm, "dicestats")).answered

    return stats


def lengthen_history(bot, entries, group):
    """With copies of its last entry, a roll."""
    with closing(sqlite3.connect(bot.database)) as db, db:
        db.row_factory = sqlite3.Row
        ours = "campaign_id = (SELECT id FROM campaigns WHERE guild_id = ?)"
        last = db.execute(f"SELECT * FROM ledger WHERE {ours} ORDER BY number DESC", (group.guild,))
        model = dict(last.fetchone())
        model |= {"interaction_id": None, "undo": None, "footprint": None}
        insert = f"INSERT INTO ledger ({', '.join(model)}) VALUES ({', '.join(f':{name}' for name in model)})"
        db.executemany(insert, (model | {"number": number} for number in range(model["number"] + 1, entries)))
