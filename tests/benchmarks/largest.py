"""Every command and control, in the largest campaign that the limits allow."""

from bot.storage.database import open_database
from tests.benchmarks.figures import Figure, ms
from tests.benchmarks.full_campaign import LARGEST, import_campaign, make_campaign, pack
from tests.benchmarks.hosting import hosted
from tests.benchmarks.snapshots import Snapshots
from tests.benchmarks.stalls import STALL
from tests.benchmarks.walk import Walk
from tests.benchmarks.walk_script import PARTS


async def measure():
    walk = await take_walk(LARGEST)
    by_stall = sorted(walk.stalls.items(), key=lambda each: -each[1])
    over, unreached = [each for each in by_stall if each[1] > STALL], walk.list_unreached()
    return [
        Figure(
            f"The longest stalls of the loop in {len(by_stall)} steps, in the largest campaign",
            "; ".join(f"{ms(stall)} for {name}" for name, stall in over or by_stall[:3]),
            f"at most {ms(STALL)}",
            not over,
            walk.errors,
        ),
        Figure("Commands and controls not reached", ", ".join(unreached) or "none", "none", not unreached),
    ]


async def take_walk(leads):
    async with hosted(leads=()) as (bot, [group]):
        database, gm = open_database(bot.environment["DATABASE_URL"]), group.gm
        walk, campaign = Walk(bot, group, Snapshots(database)), make_campaign(group, leads)
        try:
            await import_campaign(group, campaign)
            async with walk.snapshots.rewinding():
                await walk.run(gm, "campaign import", file=pack(campaign))
            for part in PARTS:
                async with walk.snapshots.rewinding():
                    await part(walk.run, gm, *group.players[:2], walk)
                # Each step looks through every message for new controls.
                group.standin.backend.messages[group.channel].clear()
        finally:
            await database.close()
        walk.errors = [line for line in bot.log.splitlines() if " ERROR " in line]
    return walk
