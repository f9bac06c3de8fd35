import asyncio
import os
import time

import pytest

from bot.drawing.drawer import Drawer, NotDrawn


@pytest.fixture
def drawer():
    drawer = Drawer()
    yield drawer
    drawer.close()


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


async def test_one_worker_serves_every_job_and_outlives_an_error_or_a_print(drawer):
    worker = await drawer.draw(os.getpid)
    with pytest.raises(NotDrawn, match="could not be drawn"):
        await drawer.draw(int, "x")
    await drawer.draw(print, "noise", flush=True)
    assert await drawer.draw(bytes, 300_000) == bytes(300_000)
    assert await drawer.draw(os.getpid) == worker != os.getpid()


async def test_a_crash_or_a_slow_job_is_reported_and_the_next_job_gets_a_new_worker(drawer):
    with pytest.raises(NotDrawn, match="could not be drawn"):
        await drawer.draw(os._exit, 1)
    worker = await drawer.draw(os.getpid)
    drawer.seconds, usual = 0.05, drawer.seconds
    with pytest.raises(NotDrawn, match="took too long"):
        await drawer.draw(time.sleep, 60)
    drawer.seconds = usual
    assert not is_running(worker)
    assert await drawer.draw(abs, -2) == 2


async def test_closing_ends_the_worker_and_its_jobs(drawer):
    worker = await drawer.draw(os.getpid)
    jobs = asyncio.gather(*(drawer.draw(time.sleep, 60) for _ in range(2)), return_exceptions=True)
    await asyncio.sleep(0)
    drawer.close()
    assert [type(each) for each in await jobs] == [NotDrawn, NotDrawn]
    assert not is_running(worker)
