"""What one episode leaves in the channel, beside an earlier release."""

import asyncio
import json
import os
import sys
from dataclasses import replace
from pathlib import Path

from tests.benchmarks import episode
from tests.benchmarks.figures import Figure
from tests.benchmarks.hosting import RELEASED, last_release, scratch

GOALS = {"Posts": 0.6, "Lines": 0.4, "Requests to Discord": 0.7}


async def measure():
    with last_release() as source:
        then, now = await _play(source), await _play(Path.cwd())
    faults = [] if then["sheets"] == now["sheets"] else ["The two releases ended with different sheets."]
    figures = [
        Figure(
            f"{what} in the reference episode",
            f"{new / old:.2f} × ({new} against {old})",
            f"at most {goal} × commit {RELEASED}",
            new <= goal * old,
            faults,
        )
        for (what, goal), old, new in zip(GOALS.items(), _count(then), _count(now), strict=True)
    ]
    floor = f"; {now['interactions']} are the one answer that each tap, form or command must have"
    figures[-1] = replace(figures[-1], measured=figures[-1].measured + floor)
    taps = now["quiet_taps"]
    dearer = [each for each in taps if each["requests"] > 1]
    private = sum(each["from_private"] for each in dearer)
    measured = (
        f"{len(taps) - len(dearer)} of {len(taps)} take one; {private} of the rest answer a private "
        f"message and edit a public one; the dearest takes {max(each['requests'] for each in taps)}"
    )
    return [
        *figures,
        Figure("A tap that pings nobody and posts nothing", measured, "one request", not dearer),
    ]


def _count(played):
    lines = sum(bool(line.strip()) for post in played["posts"] for line in post["text"].splitlines())
    return len(played["posts"]), lines, played["requests"]


async def _play(source):
    with scratch() as folder:
        file, environment = folder / "played.json", {**os.environ, "PYTHONPATH": str(source)}
        # With -P the script's own folder is not searched, so `tests` and `bot` are those of `source`.
        command = sys.executable, "-P", episode.__file__, file
        process = await asyncio.create_subprocess_exec(*command, cwd=source, env=environment)
        assert await process.wait() == 0
        return json.loads(file.read_text())
