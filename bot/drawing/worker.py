"""The worker process: it reads pickled jobs and writes pickled results, until its input ends."""

import os
import pickle
import signal
import sys
import traceback


def main() -> None:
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
    main()
