import asyncio
import sys
from pathlib import Path
from subprocess import PIPE

from bot.storage.admin import revisions
from tests.storage.play import opened

ROOT = Path(__file__).parents[2]


async def reports(racers):
    return sorted([(await racer.stdout.readline()).decode().strip() for racer in racers])


async def next_step(racers):
    for racer in racers:
        racer.stdin.write(b"\n")
    return await reports(racers)


async def test_two_processes_migrate_once_and_apply_each_interaction_once(database_url):
    command = [sys.executable, "-m", "tests.storage.racer", database_url]
    racers = [
        await asyncio.create_subprocess_exec(*command, own, stdin=PIPE, stdout=PIPE, cwd=ROOT)
        for own in ("1000", "2000")
    ]
    try:
        assert await reports(racers) == ["ready", "ready"]
        assert await next_step(racers) == [revisions.get_latest(), "None"]
        async with opened(database_url) as play:
            await play.begin()
            assert sum(map(int, await next_step(racers))) == 20
            assert await play.plot() == 3 + 60
            assert [entry.number for entry in await play.entries()] == list(range(1, 64))
    finally:
        for racer in racers:
            racer.stdin.close()
            await racer.wait()
