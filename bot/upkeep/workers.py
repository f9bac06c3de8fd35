"""One worker for each roll, Contest turn, offer and request, so that work on its message never overlaps."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

Key = tuple[int, int]
"""A campaign's id, and the id of a thing in it."""


@dataclass
class Worker:
    """Jobs take the `lock` in order. For a request, `count_due` says that its ballot should be read again,
    and `replies` counts the commands whose answer is about to carry its ballot or its result.
    """

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    count_due: bool = False
    replies: int = 0


class Workers:
    """A worker lasts while a job holds it in a variable. All that must outlast a job is in the database."""

    def __init__(self) -> None:
        self._busy: WeakValueDictionary[Key, Worker] = WeakValueDictionary()

    def __getitem__(self, key: Key) -> Worker:
        return self._busy.setdefault(key, Worker())

    @asynccontextmanager
    async def turn(self, key: Key) -> AsyncIterator[Worker]:
        worker = self[key]
        async with worker.lock:
            yield worker
