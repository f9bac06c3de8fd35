"""One of the processes in test_processes.py. At each line of input it takes its next step, and reports."""

import asyncio
import sys

from bot.storage.admin.migrating import migrate
from bot.storage.ledger import Repeated
from engine.actions.play import plot
from tests.storage.play import opened


async def race(url, own):
    print("ready", flush=True)
    sys.stdin.readline()
    print((await migrate(url)).before, flush=True)
    async with opened(url) as play:
        sys.stdin.readline()
        # Half of the interactions are this process's own, and half reach both processes.
        ids = [interaction for n in range(1, 21) for interaction in (n, own + n)]
        steps = (play.do(plot.give_plot, "Mara", 1, interaction=each) for each in ids)
        results = await asyncio.gather(*steps, return_exceptions=True)
    print(sum(isinstance(each, Repeated) for each in results), flush=True)


if __name__ == "__main__":
    asyncio.run(race(sys.argv[1], int(sys.argv[2])))
