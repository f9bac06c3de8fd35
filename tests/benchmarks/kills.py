import random

from tests.benchmarks.figures import Figure
from tests.benchmarks.hosting import hosted
from tests.support.standin_kills import kill_during_writes

KILLS = 50


async def measure():
    chance, faults, cut_off = random.Random(1), [], 0
    async with hosted() as (bot, [group]):
        await group.do(group.gm, "wildpool open")
        for _ in range(KILLS):
            found, unanswered = await kill_during_writes(group, bot, chance)
            faults, cut_off = faults + found, cut_off + unanswered
            group.standin.forget_traffic()
    measured = f"{len(faults)} faults; {cut_off} commands were cut off unanswered"
    goal = "no change lost, doubled or half done; every vote finished and announced"
    return [Figure(f"kill -9 during writes, {KILLS} times", measured, goal, not faults, faults)]
