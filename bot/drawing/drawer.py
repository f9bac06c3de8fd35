"""Runs drawing functions in a worker process, one at a time, each within a time limit.

Graphviz and matplotlib are large, not thread-safe, and cannot be interrupted, so the bot never imports them.
"""

import asyncio
import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import ParamSpec, TypeVar, cast

log = logging.getLogger(__name__)
P = ParamSpec("P")
T = TypeVar("T")

SECONDS = 20.0
"""The time limit for one job. The first on a new machine includes listing its fonts."""


class NotDrawn(Exception):
    """Raised when a picture cannot be drawn. Its text completes the sentence "The picture …"."""


class Drawer:
    """Sends drawing jobs to the worker process, which it starts at the first job and after any crash."""

    def __init__(self) -> None:
        self.seconds = SECONDS
        # A thread and plain pipes, since multiprocessing would import the whole bot into the worker.
        self._queue = ThreadPoolExecutor(1, "drawing")
        self._worker: subprocess.Popen[bytes] | None = None
        self._starting = threading.Lock()
        self._closed = False

    async def draw(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs a function in the worker process, and returns its result.

        The function and its arguments are pickled, and the worker imports its module, so keep that module
        light.
        """
        if self._closed:
            raise NotDrawn("could not be drawn just now")
        job = pickle.dumps(partial(function, *args, **kwargs))
        return cast(T, await asyncio.get_running_loop().run_in_executor(self._queue, self._run, job))

    def close(self) -> None:
        """Ends the worker. A job that is running or waiting raises `NotDrawn`."""
        with self._starting:
            if self._closed:
                return
            self._closed = True
        if worker := self._worker:
            worker.kill()
            self._queue.submit(self._stop)
        self._queue.shutdown()

    def _run(self, job: bytes) -> object:
        late = threading.Event()
        alarm = threading.Timer(self.seconds, self._interrupt, [late])
        alarm.start()
        try:
            worker = self._start_worker()
            assert worker.stdin and worker.stdout
            pickle.dump(job, worker.stdin)
            worker.stdin.flush()
            result, failure = pickle.load(worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            self._stop()
            log.warning("The drawing worker %s: %r", "ran out of time" if late.is_set() else "ended", error)
            raise NotDrawn("took too long to draw" if late.is_set() else "could not be drawn") from error
        finally:
            alarm.cancel()
        if failure:
            log.error("Drawing failed in the worker:\n%s", failure)
            raise NotDrawn("could not be drawn")
        return result

    def _interrupt(self, late: threading.Event) -> None:
        late.set()
        with self._starting:
            if worker := self._worker:
                worker.kill()

    def _start_worker(self) -> subprocess.Popen[bytes]:
        with self._starting:
            if self._closed:
                raise NotDrawn("could not be drawn just now")
            if self._worker is None or self._worker.poll() is not None:
                self._stop()
                self._worker = subprocess.Popen(
                    [sys.executable, "-P", "-m", "bot.drawing.worker"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
                )
            return self._worker

    def _stop(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            # Leaving the block closes the pipes, which may be broken, and waits for the process.
            with suppress(OSError), worker:
                worker.kill()
