"""Drawing a large map, and what that costs the bot's other commands and its memory."""

import asyncio
import time
from random import Random
from statistics import median

from tests.benchmarks.figures import Figure, ms
from tests.benchmarks.hosting import hosted, megabytes
from tests.benchmarks.writes import REST, Gifts

SHAPES, ARROWS, ROUNDS = 40, 80, 11
SECONDS, SLOWER, LIMIT_MB = 1.5, 1.5, 150


async def measure():
    async with hosted(servers=2) as (bot, [drawing, other]):
        await fill_map(drawing)
        gifts, times, beside, usual = Gifts(bot, other), [], [], []
        for _ in range(ROUNDS):
            picture = asyncio.create_task(_picture(drawing))
            while not picture.done():
                beside.append(await gifts())
                await asyncio.sleep(REST)
            times.append(await picture)
            while len(usual) < len(beside):
                usual.append(await gifts())
                await asyncio.sleep(REST)
        peak, faults = megabytes(bot.pid, "VmHWM"), gifts.faults()
    first, later, slower = times[0], median(times[1:]), median(beside) / median(usual)
    return [
        Figure(
            f"A map of {SHAPES} shapes and {ARROWS} arrows",
            f"{ms(later)}; the first, which starts the worker, {ms(first)}",
            f"within {SECONDS} s",
            max(first, later) <= SECONDS,
        ),
        Figure(
            "A point change while it is drawn",
            f"{slower:.2f} × ({ms(median(beside))} against {ms(median(usual))})",
            f"at most {SLOWER} ×",
            slower <= SLOWER,
            faults,
        ),
        Figure("The bot's own process", f"peak {peak:.1f} MB", f"under {LIMIT_MB} MB", peak < LIMIT_MB),
    ]


async def fill_map(group):
    """Adds to what the four sheets hold, until the map is of the stated size."""
    lines = (await group.do(group.gm, "map show", format="text")).text.splitlines()[1:]
    shapes = [line.split("**")[1] for line in lines if line.startswith("**")]
    added, rng = [f"Neighbour {number}" for number in range(10, 10 + SHAPES - len(shapes))], Random(1)
    for name in added:
        await group.do(group.gm, "map add", name=name, kind=rng.choice(["extra", "location"]))
    pairs = [(source, target) for source in added for target in shapes + added if source != target]
    for source, target in rng.sample(pairs, ARROWS - sum(line.startswith("- ") for line in lines)):
        await group.do(group.gm, "map arrow", source=source, target=target, label="knows the secret of")


async def _picture(group):
    """Seconds from the command to the edit that brings the picture."""
    began = time.perf_counter()
    asked = await group.do(group.gm, "map show")
    await group.standin.until(lambda: asked.messages[0].attachments)
    return time.perf_counter() - began
