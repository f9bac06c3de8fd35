"""Every command and control, in the largest campaign that the limits allow and in one a tenth of its size."""

from bot.storage.database import open_database
from tests.benchmarks.figures import Figure, ms
from tests.benchmarks.full_campaign import LARGEST, import_campaign, make_campaign, pack
from tests.benchmarks.hosting import hosted, megabytes
from tests.benchmarks.snapshots import Snapshots
from tests.benchmarks.stalls import STALL, Cost, measure_cost
from tests.benchmarks.walk import Walk
from tests.benchmarks.walk_script import PARTS
from tests.support.postgres import throwaway_server

TENTH = round(LARGEST / 10)
GROWTH, NOTICEABLE = 15, 0.1
"""Ten times the input may take ten times the work, and half again for noise, once it takes this long."""
UNDO_MB, KEPT = 300, 30


async def on_sqlite():
    return _report("SQLite", *[await _walk_twice(take_walk, leads) for leads in (TENTH, LARGEST)])


async def on_postgres():
    async def walk(leads):
        with throwaway_server(durable=True) as url:
            return await take_walk(leads, {"DATABASE_URL": url})

    return _report("PostgreSQL", *[await _walk_twice(walk, leads) for leads in (TENTH, LARGEST)])


async def _walk_twice(walk, leads):
    """Gives each step its longer stall and its shorter processor time, since one reading can be far out."""
    first, second = walks = await walk(leads), await walk(leads)
    for name in first.costs | second.costs:
        tried = [each.costs[name] for each in walks if name in each.costs]
        # The dice differ, so a step may be refused in one walk, which takes next to no work.
        done = [each.costs[name] for each in walks if name in each.reached] or tried
        first.costs[name] = Cost(max(cost.stall for cost in tried), min(cost.work for cost in done))
    first.reached |= second.reached
    first.errors += second.errors
    return first


async def take_walk(leads, environment=(), parts=PARTS):
    async with hosted(leads=(), environment=environment) as (bot, [group]):
        database, gm = open_database(bot.environment["DATABASE_URL"]), group.gm
        walk, campaign = Walk(bot, group, Snapshots(database)), make_campaign(group, leads)
        try:
            await import_campaign(group, campaign)
            async with walk.snapshots.rewinding():
                await walk.run(gm, "campaign import", file=pack(campaign))
            for part in parts:
                async with walk.snapshots.rewinding():
                    await part(walk.run, gm, *group.players[:2], walk)
        finally:
            await database.close()
        walk.errors = [line for line in bot.log.splitlines() if " ERROR " in line]
    return walk


def _report(where, tenth, largest):
    by_stall = sorted(largest.costs.items(), key=lambda each: -each[1].stall)
    over = [each for each in by_stall if each[1].stall > STALL]
    growth = {
        name: cost.work / tenth.costs[name].work
        for name, cost in largest.costs.items()
        if name in tenth.reached & largest.reached and cost.work > NOTICEABLE
    }
    by_growth = sorted(growth.items(), key=lambda each: -each[1])
    steep = [each for each in by_growth if each[1] > GROWTH]
    unreached = largest.list_unreached()
    return [
        Figure(
            f"The longest stalls of the loop in {len(by_stall)} steps, in the largest campaign on {where}",
            "; ".join(f"{ms(cost.stall)} for {name}" for name, cost in over or by_stall[:3]),
            f"at most {ms(STALL)}",
            not over,
            [*tenth.errors, *largest.errors],
        ),
        Figure(
            "Their processor time, against a campaign a tenth of the size",
            "; ".join(f"{times:.1f} × for {name}" for name, times in steep or by_growth[:3]),
            f"at most {GROWTH} ×",
            not steep,
        ),
        Figure("Commands and controls not reached", ", ".join(unreached) or "none", "none", not unreached),
    ]


async def undo():
    async with hosted(leads=()) as (bot, [group]):
        await import_campaign(group, make_campaign(group))
        # Each of these changes every sheet, so its undo data holds them all.
        for at in range(KEPT):
            await group.do(group.gm, "wildpool close" if at % 2 else "wildpool open")
        await bot.kill()
        await bot.start()
        cost = await measure_cost(bot, undone := group.command(group.gm, "undo"))
        assert undone.announced, undone.text
        peak = megabytes(bot.pid, "VmHWM")
    what = f"/undo in the largest campaign, with {KEPT} changes of every sheet kept"
    measured = f"{ms(undone.answered)}; stalls the loop {ms(cost.stall)}; the process peaks at {peak:.0f} MB"
    return [Figure(what, measured, f"under {UNDO_MB} MB", peak < UNDO_MB)]
