"""Running a large campaign's pure steps in a thread, so that the event loop stays free for other servers."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from sqlalchemy.util import await_only

T = TypeVar("T")

HEAVY = 100_000
"""The characters of stored JSON from which a step takes longer than the hop to a thread and back."""

# As many threads as there are connections, so that a transaction never waits for one.
_THREADS = ThreadPoolExecutor(10, thread_name_prefix="transaction")


def compute(step: Callable[[], T], size: int = HEAVY) -> T:
    """Runs a step that uses no connection: in a thread if `size` is at least `HEAVY`, or else directly.

    `size` is the characters of JSON that it works on. Call this only from within a transaction's work.
    """
    if size < HEAVY:
        return step()

    def run() -> T:
        try:
            return step()
        except StopIteration as error:
            # A future cannot carry this one, and would leave the transaction waiting for ever.
            raise RuntimeError("the step raised StopIteration") from error

    return await_only(asyncio.get_running_loop().run_in_executor(_THREADS, run))
