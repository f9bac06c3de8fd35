"""A write and the burst on a PostgreSQL server on the same machine, from one process and from two."""

import asyncio
from contextlib import AsyncExitStack
from statistics import median

import asyncpg

from tests.benchmarks.burst import COMMANDS, SERVERS, acknowledged, prepare_burst, shuffle
from tests.benchmarks.figures import Figure, miscounted, ms
from tests.benchmarks.hosting import hosted
from tests.benchmarks.writes import REST, TURNS, WARM_UP
from tests.support.postgres import throwaway_server


async def measure():
    return [*await _with(1), *await _with(2)]


async def _with(processes):
    """Each process has its own stand-in and its own servers, as a shard has."""
    with throwaway_server(durable=True) as url:
        async with AsyncExitStack() as stack:
            hosting = {"servers": SERVERS // processes, "environment": {"DATABASE_URL": url}}
            shares = [(await stack.enter_async_context(hosted(**hosting)))[1] for _ in range(processes)]
            for worker, groups in enumerate(shares):
                _mark_ids(groups[0].standin.backend, worker)
            times = await asyncio.gather(*(_one_at_a_time(groups[0]) for groups in shares))
            before = await _plot_points(url)
            gifts, others = await prepare_burst([group for groups in shares for group in groups])
            sent = shuffle(*gifts, *others)
            await asyncio.gather(*(each.send().answer(patience=180) for each in sent))
            faults = miscounted(sum(gift.announced for gift in gifts), await _plot_points(url) - before)
    where = f"on PostgreSQL, from {'one process' if processes == 1 else 'two processes at once'}"
    write = Figure(
        f"A point change {where}", ms(median(each for share in times for each in share)), "measured", True
    )
    return [write, acknowledged(f"{COMMANDS:,} commands at once {where}", sent, faults)]


def _mark_ids(backend, worker):
    """As Discord does, so that two ids of one millisecond differ."""
    unmarked = backend.snowflake
    backend.snowflake = lambda: unmarked() | worker << 17


async def _one_at_a_time(group):
    times = []
    for _ in range(WARM_UP + TURNS):
        times.append((await group.gift().send().answer()).answered)
        await asyncio.sleep(REST)
    return times[WARM_UP:]


async def _plot_points(url):
    connection = await asyncpg.connect(url)
    try:
        return await connection.fetchval("SELECT sum(plot) FROM leads")
    finally:
        await connection.close()
