"""What the daily backup of a large database costs the play that goes on during it."""

import asyncio
import time
from statistics import median

from tests.benchmarks import crowd
from tests.benchmarks.burst import DEADLINE
from tests.benchmarks.figures import Figure, ms
from tests.benchmarks.hosting import hosted
from tests.benchmarks.writes import REST, TURNS, WARM_UP, Gifts

SLOWER, PATIENCE = 2, 600


async def measure():
    async with hosted() as (bot, [group]):
        await group.gift().send().answer()
        await bot.logs("Backed up")
        await bot.kill()
        size = crowd.fill(bot, group)
        await bot.start()
        gifts, folder = Gifts(bot, group), bot.folder / "backups"

        async def give():
            await asyncio.sleep(REST)
            return await gifts()

        usual = [await give() for _ in range(WARM_UP + TURNS)][WARM_UP:]
        # With its only backup gone, the next is due.
        next(folder.glob("*.db")).unlink()
        began, during = time.perf_counter(), []
        async with asyncio.timeout(PATIENCE):
            while not any(folder.glob("*.db")):
                during.append(await give())
        took = time.perf_counter() - began
        usual += [await give() for _ in range(TURNS)]
        was, now = median(usual), median(during)
        return [
            Figure(
                f"A point change during the backup of {size}",
                f"{now / was:.2f} × ({ms(now)} against {ms(was)}); slowest of {len(during):,} "
                f"{ms(max(during))}; the backup and its check took {took:.0f} s",
                f"at most {SLOWER} ×, and none over {DEADLINE} s",
                now <= SLOWER * was and max(during) < DEADLINE,
                gifts.faults(),
            )
        ]
