"""A long season: what it costs a roll, and the size of its page."""

import time

from tests.benchmarks.figures import Figure
from tests.benchmarks.hosting import hosted
from tests.benchmarks.writes import ratio, rolls
from tests.support.standin_group import LEADS
from tests.support.strictness import FILE_LIMIT

EPISODES = 100
CAST = (*LEADS, "Pia", "Quill")
DRIVES = ("Love", "Duty", "Truth", "Justice", "Power")


async def measure():
    async with hosted(leads=CAST) as (bot, [group]), hosted(leads=CAST) as (_, [new_group]):
        for number in range(1, EPISODES + 1):
            await _play(group, number)
        # The first player has two Leads.
        for each in (group, new_group):
            await each.command(each.players[0], "lead use", lead=CAST[0]).send().answer()
        [(kept,)] = bot.query("SELECT count(*) FROM episodes")
        what = f"/roll after {kept} episodes with {len(CAST)} Leads, against the first episode"
        return [await ratio(what, 1.2, rolls(group), rolls(new_group)), await _page(group)]


async def _play(group, number):
    """Three Contests, and for each Lead a challenge, a Tag Scene and a rewrite. Every third, an attempt."""
    gm, drive = group.gm, DRIVES[number % len(DRIVES)]
    for one, other in zip(CAST[::2], CAST[1::2], strict=True):
        stakes = f"{one} gets the truth out of {other} before the night is over"
        await group.do(gm, "contest", lead=one, opponent=other, dice="8d12", stakes=stakes)
        await group.do(gm, "contest", lead=other, opponent=one, dice="d4")
    for lead in CAST:
        await group.do(gm, "drive challenge", lead=lead, drive=drive)
        await group.do(
            gm, "tagscene", lead=lead, framing=f"{lead} sits on the water tower until it gets light"
        )
        statement = f"It took me {number} tries to learn what {drive} asks of me."
        await group.do(gm, "drive rewrite", lead=lead, drive=drive, statement=statement)
        if number % 3 == 0:
            await group.do(gm, "stepup", lead=lead, trait=f"Keepsake {number}", new="gear")
    await group.do(gm, "episode start", title=f"The Long Night, Part {number}", force=True)


async def _page(group):
    start = time.perf_counter()
    export = await group.command(group.gm, "season export").send().answer(patience=120)
    seconds = time.perf_counter() - start
    sizes = [each["size"] for message in export.messages for each in message.attachments]
    whole = bool(sizes) and "could not" not in export.text
    measured = f"{sum(sizes) / 2**20:.1f} MiB in {seconds:.1f} s" if whole else export.text
    goal = f"under {FILE_LIMIT >> 20} MiB, with every chart"
    return Figure("That season's page", measured, goal, whole and sum(sizes) < FILE_LIMIT)
