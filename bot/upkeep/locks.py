"""One lock for each roll, Contest turn, offer and request, so that work on its message never overlaps."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

Key = tuple[int, int]
"""A campaign's id, and the id of a roll, Contest turn, offer or request in it."""


@dataclass
class MessageLock:
    """The lock that jobs on one live message take in turn.

    For a ballot, `count_due` is set when its reactions should be read again, and `replies` counts the
    commands that are about to send it or its result in their own reply.
    """

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    count_due: bool = False
    replies: int = 0


class MessageLocks:
    """The lock of each live message, made on demand and dropped once no job holds it."""

    def __init__(self) -> None:
        self._busy: WeakValueDictionary[Key, MessageLock] = WeakValueDictionary()

    def __getitem__(self, key: Key) -> MessageLock:
        return self._busy.setdefault(key, MessageLock())

    @asynccontextmanager
    async def turn(self, key: Key) -> AsyncIterator[MessageLock]:
        held = self[key]
        async with held.lock:
            yield held
