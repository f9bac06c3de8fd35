"""`python -m tests.benchmarks [row ...]`: prints each figure beside its goal. See docs/speed.md."""

import argparse
import asyncio
import sys

from tests.benchmarks import (
    backup,
    burst,
    channel,
    kills,
    largest,
    memory,
    sharing,
    story,
    writes,
)

ROWS = {
    "write": writes.against_a_bare_transaction,
    "database": writes.in_a_large_database,
    "campaign": writes.in_a_large_campaign,
    "backup": backup.measure,
    "burst": burst.measure,
    "sharing": sharing.measure,
    "largest": largest.measure,
    "story": story.measure,
    "channel": channel.measure,
    "kills": kills.measure,
    "memory": memory.measure,
}
UNTIMED = ("kills", "memory")
"""The long rows. Neither reads a clock, so they run side by side, after the rest."""


async def run(rows):
    """A missed goal is only reported: the machine may be busy. A lost or doubled change fails the run."""
    faulty = [await report(row) for row in rows if row not in UNTIMED]
    faulty += await asyncio.gather(*(report(row) for row in rows if row in UNTIMED))
    return 1 if any(faulty) else 0


async def report(row):
    figures = await ROWS[row]()
    print(*figures, sep="\n", flush=True)
    return any(figure.faults for figure in figures)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
    parser.add_argument("rows", nargs="*", metavar="row", help=f"any of {', '.join(ROWS)}; all by default")
    rows = parser.parse_args().rows
    if unknown := [row for row in rows if row not in ROWS]:
        parser.error(f"no row called {', '.join(unknown)}; choose from {', '.join(ROWS)}")
    return asyncio.run(run(rows or ROWS))


if __name__ == "__main__":
    sys.exit(main())
