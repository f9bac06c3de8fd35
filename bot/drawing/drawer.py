"""Runs drawing functions in a worker process, one at a time, each within a time limit.

Graphviz and matplotlib are large, not thread-safe, and cannot be interrupted, so the bot never imports them.
"""

import asyncio
import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import ParamSpec, TypeVar, cast

log = logging.getLogger(__name__)
P = ParamSpec("P")
T = TypeVar("T")


class NotDrawn(Exception):
    """Raised when a picture cannot be drawn. Its text completes the sentence "The picture …"."""


class Drawer:
    """Sends drawing jobs to the worker process, which it starts at the first job and after any crash."""

    seconds = 20.0
    """The time limit for one job. The first on a new machine includes listing its fonts."""

    def __init__(self) -> None:
        # A subprocess and plain pipes, since multiprocessing would import the whole bot into the worker.
        self._worker: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()
        self._closed = False

    async def draw(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs a function in the worker process, and returns its result.

        The function and its arguments are pickled, and the worker imports its module, so keep that module
        light.
        """
        return cast(T, await asyncio.to_thread(self._run, pickle.dumps(partial(function, *args, **kwargs))))

    def close(self) -> None:
        """Ends the worker. A job that is running or waiting raises `NotDrawn`."""
        self._closed = True
        if worker := self._worker:
            worker.kill()
        with self._turn:
            self._stop()

    def _run(self, job: bytes) -> object:
        with self._turn:
            late = threading.Event()
            alarm = threading.Timer(self.seconds, self._interrupt, [late])
            try:
                worker = self._start_worker()
                assert worker.stdin and worker.stdout
                alarm.start()
                pickle.dump(job, worker.stdin)
                worker.stdin.flush()
                result, failure = pickle.load(worker.stdout)
            except (OSError, EOFError, pickle.UnpicklingError) as error:
                is_late = late.is_set()
                self._stop()
                log.warning("The drawing worker %s: %r", "ran out of time" if is_late else "ended", error)
                raise NotDrawn("took too long to draw" if is_late else "could not be drawn") from error
            finally:
                alarm.cancel()
        if failure:
            log.error("Drawing failed in the worker:\n%s", failure)
            raise NotDrawn("could not be drawn")
        return result

    def _start_worker(self) -> subprocess.Popen[bytes]:
        if not self._closed and (self._worker is None or self._worker.poll() is not None):
            self._stop()
            self._worker = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            )
        # Asked again, since `close` may have come meanwhile and found no worker to kill.
        if self._closed or self._worker is None:
            raise NotDrawn("could not be drawn just now")
        return self._worker

    def _interrupt(self, late: threading.Event) -> None:
        late.set()
        if worker := self._worker:
            worker.kill()

    def _stop(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            # Leaving the block closes the pipes, which may be broken, and waits for the process.
            with suppress(OSError), worker:
                worker.kill()


def _work() -> None:
    """Runs as the worker process: reads pickled jobs and writes pickled results, until its input ends."""
    # Ctrl-C reaches every process of a terminal, and the bot ends this one itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(5)
    # A library that prints must not write into a result.
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    while True:
        try:
            job = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        try:
            result = pickle.dumps((pickle.loads(job)(), None))
        except Exception:
            result = pickle.dumps((None, traceback.format_exc()))
        results.write(result)
        results.flush()


if __name__ == "__main__":
    _work()
