"""Runs jobs now or later. When the bot closes, running jobs are finished and waiting ones dropped."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager

from bot.messaging.delivery import FAILURES, is_temporary
from bot.storage.database import Unavailable

log = logging.getLogger(__name__)
Job = Callable[[], Awaitable[None]]

RETRY = 30.0
_GRACE = 20.0


class Scheduler:
    def __init__(self) -> None:
        self._alarms: dict[Hashable, asyncio.Task[None]] = {}
        self._in_hand: set[Hashable] = set()
        self._idle = asyncio.Event()
        self._closing = False

    @contextmanager
    def in_hand(self, key: Hashable) -> Iterator[bool]:
        """Marks the work with this key as running, so that closing waits for it.

        It yields False if that work is running already, as when an interaction is delivered twice.
        """
        if key in self._in_hand:
            yield False
            return
        self._in_hand.add(key)
        self._idle.clear()
        try:
            yield True
        finally:
            self._in_hand.discard(key)
            if not self._in_hand:
                self._idle.set()

    async def now(self, key: Hashable, job: Job) -> None:
        """Runs a job, and again later if Discord or the database is down. Errors are logged, never raised."""
        with self.in_hand(object()):
            try:
                await job()
            except (Unavailable, *FAILURES) as error:
                log.warning("Could not finish %s: %s", key, error)
                if is_temporary(error):
                    self.later(key, RETRY, job)
            except Exception:
                log.exception("%s failed", key)

    def later(self, key: Hashable, seconds: float, job: Job) -> None:
        """Schedules a job, in place of any that is waiting under the same key."""
        self.cancel(key)
        if not self._closing:
            self._alarms[key] = asyncio.create_task(self._ring(key, seconds, job))

    def is_set(self, key: Hashable) -> bool:
        return key in self._alarms

    def cancel(self, key: Hashable) -> None:
        if alarm := self._alarms.pop(key, None):
            alarm.cancel()

    async def finish(self) -> None:
        """Waits for running jobs and drops scheduled ones, which the next start reads from the database."""
        self._closing = True
        for key in list(self._alarms):
            self.cancel(key)
        if self._in_hand:
            try:
                await asyncio.wait_for(self._idle.wait(), _GRACE)
            except TimeoutError:
                log.warning("Closing with %d things still in hand", len(self._in_hand))

    async def _ring(self, key: Hashable, seconds: float, job: Job) -> None:
        await asyncio.sleep(seconds)
        del self._alarms[key]
        await self.now(key, job)
