"""Sharing out files, pictures and imports, so that no member or server can take the bot from the others."""

import asyncio
import math
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import datetime
from weakref import WeakValueDictionary

from discord.ext.commands import Cooldown, CooldownMapping
from discord.utils import utcnow

from engine.core.refusal import Refusal

FOR_A_MEMBER, FOR_A_SERVER = 30, 90
"""Jobs in a minute."""
IN_LINE = 10
"""The most jobs of one server that run or wait."""
_AT_ONCE = 2
"""Jobs that run at once: two, so one server's long job blocks no other, and play still has a connection."""
_LONGEST_REST = 10


class HeavyWork:
    """Queues slow jobs, one at a time for each server, so that a busy server cannot hold up the others."""

    def __init__(self) -> None:
        self._members = CooldownMapping[int](Cooldown(FOR_A_MEMBER, 60), lambda member: member)
        self._servers = CooldownMapping[int](Cooldown(FOR_A_SERVER, 60), lambda server: server)
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._in_line: Counter[int] = Counter()
        self._running = asyncio.Semaphore(_AT_ONCE)
        self._closing = asyncio.Event()

    def close(self) -> None:
        """Ends the rests between jobs, so that they do not use up the time that closing allows."""
        self._closing.set()

    def admit(self, server: int, member: int, at: datetime) -> None:
        """Counts a job toward its member's and its server's rate limits. Refuses it if it is over either."""
        now, rates = at.timestamp(), {"member": (self._members, member), "server": (self._servers, server)}
        reached = [
            (wait, f"That is a lot of files and recaps for one {whose}: I can do {bucket.rate} a minute")
            for whose, (buckets, key) in rates.items()
            if (bucket := buckets.get_bucket(key, now)) and (wait := bucket.get_retry_after(now))
        ]
        if reached:
            wait, limit = max(reached, key=lambda each: each[0])
            raise Refusal(f"{limit}. Try again in {max(2, math.ceil(wait))} seconds. You can still play.")
        if self._in_line[server] >= IN_LINE:
            raise Refusal("I am still working on other files and recaps for this server. Try again soon.")
        for buckets, key in rates.values():
            buckets.update_rate_limit(key, now)

    @asynccontextmanager
    async def turn(self, server: int) -> AsyncIterator[Callable[[], Awaitable[None]]]:
        """Holds a slot for one heavy job. It waits for this server's earlier jobs, then for a free slot.

        It yields a function that frees the slot early, for other servers. This server's next job still waits.
        """
        self._in_line[server] += 1
        try:
            async with self._locks.setdefault(server, asyncio.Lock()):
                async with AsyncExitStack() as slot:
                    await slot.enter_async_context(self._running)
                    began = utcnow()
                    yield slot.aclose
                # A job slows all play a little, so one server's queue gets only half of the time.
                if self._in_line[server] > 1:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(min((utcnow() - began).total_seconds(), _LONGEST_REST)):
                            await self._closing.wait()
        finally:
            self._in_line -= Counter([server])
