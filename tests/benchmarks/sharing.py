"""What one member's heaviest use costs another server."""

import asyncio
import sqlite3
import time
from contextlib import closing
from random import Random
from statistics import median

from tests.benchmarks.burst import DEADLINE
from tests.benchmarks.figures import Figure, ms
from tests.benchmarks.hosting import hosted
from tests.benchmarks.writes import rolls

ENTRIES, EPISODES = 5000, 100
SHAPES, ARROWS = 40, 80
SLOWER, REST, USUAL = 2, 0.02, 50


async def measure():
    async with hosted(servers=4) as (bot, [historic, seasoned, mapped, other]):
        await fill_map(mapped)
        for _ in range(EPISODES - 1):
            await seasoned.do(seasoned.gm, "episode start", force=True)
        await rolls(historic)()
        await bot.kill()
        lengthen_history(bot, ENTRIES, historic)
        await bot.start()
        await _fetch_picture(other)
        return [
            await _beside(other, f"at {ENTRIES:,} entries", 30, historic, "history", file=True),
            await _beside(other, f"at {EPISODES} episodes", 4, seasoned, "season export"),
            await _beside(other, "of 40 shapes", 20, mapped, "map show"),
        ]


async def _beside(other, size, times, group, command, **options):
    """Sends a command many times at once. Until the last file has come, another server plays."""
    usual = [await _play(other) for _ in range(USUAL)]
    sent = [group.command(group.players[0], command, **options).send() for _ in range(times)]
    picture, during = asyncio.create_task(_fetch_picture(other)), []
    while not all(each.answered and (_has_file(each) or "Try again" in each.text) for each in sent):
        during.append(await _play(other))
    drawn, refused = await picture, [each for each in sent if not _has_file(each)]
    (was, _), (now, slowest), (_, suggestions) = (
        (median(each), max(each)) for each in ([play for play, _ in usual], *zip(*during, strict=True))
    )
    return Figure(
        f"Another server, while one member sends {times} × /{command} {size}",
        f"/play {now / was:.2f} × ({ms(now)} against {ms(was)}), slowest {ms(slowest)}; "
        f"slowest suggestion {ms(suggestions)}; its map in {ms(drawn)}; {len(refused)} refused",
        f"/play at most {SLOWER} ×, no suggestion over {DEADLINE} s, and its picture",
        now <= SLOWER * was and suggestions < DEADLINE,
    )


async def _play(group):
    """Times `/play` and a suggestion."""
    times = []
    for name, options in (("play", {}), ("sheet", {"lead": "ma", "typing": "lead"})):
        times.append((await group.command(group.players[0], name, **options).send().answer()).answered)
        await asyncio.sleep(REST)
    return times


def _has_file(command):
    return any(message.attachments for message in command.messages)


async def _fetch_picture(group):
    began, asked = time.perf_counter(), await group.do(group.gm, "map show")
    await group.standin.until(lambda: _has_file(asked))
    return time.perf_counter() - began


def lengthen_history(bot, entries, group):
    """With copies of its last entry, a roll."""
    with closing(sqlite3.connect(bot.database)) as db, db:
        db.row_factory = sqlite3.Row
        ours = "campaign_id = (SELECT id FROM campaigns WHERE guild_id = ?)"
        last = db.execute(f"SELECT * FROM ledger WHERE {ours} ORDER BY number DESC", (group.guild,))
        model = dict(last.fetchone())
        model |= {"interaction_id": None, "undo": None, "footprint": None}
        insert = f"INSERT INTO ledger ({', '.join(model)}) VALUES ({', '.join(f':{name}' for name in model)})"
        db.executemany(insert, (model | {"number": number} for number in range(model["number"] + 1, entries)))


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
