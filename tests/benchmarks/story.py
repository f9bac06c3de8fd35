"""A play-by-post campaign with years of speeches, and many scenes open at once."""

import sqlite3
from contextlib import closing

from tests.benchmarks.figures import Figure, ms
from tests.benchmarks.hosting import hosted
from tests.benchmarks.stalls import STALL, measure_stall
from tests.benchmarks.writes import ratio, rolls

SPEECHES, SCENES, EPISODES = 50_000, 25, 20
SPEECH = "She sets the lamp down between them. *You knew,* she says. *All this time, you knew.* " * 3


async def measure():
    async with hosted() as (bot, [old]), hosted() as (new_bot, [new]):
        for number in range(EPISODES):
            if number:
                await old.do(old.gm, "episode start", force=True)
            await _speeches(old)()
        await bot.kill()
        _lengthen_story(bot)
        await bot.start()
        threads = [await _open_scene(old, number) for number in range(SCENES)]
        ours, theirs = threads[0], await _open_scene(new, 0)
        size = f"with {SPEECHES:,} speeches and {SCENES} open scenes, against a new campaign"
        _rewind(bot, ours.players[1])
        return [
            await ratio(
                f"/play, with half of the story unread, {size}",
                1.2,
                _hands(ours, "100+ new"),
                _hands(theirs, "Catch up"),
            ),
            await ratio(f"/roll {size}", 1.2, rolls(ours), rolls(theirs)),
            await ratio(f"/say {size}", 1.2, _speeches(ours), _speeches(theirs)),
            await ratio(
                f"A page of Catch up {size} of 120 speeches",
                1.2,
                await _catching_up(bot, ours),
                await _catching_up(new_bot, theirs),
            ),
            await _page(bot, old),
        ]


def _speeches(group):
    async def say():
        return (await group.do(group.players[0], "say", text=SPEECH)).answered

    return say


def _hands(group, showing):
    async def play():
        hand = await group.command(group.players[1], "play").send().answer()
        assert showing in hand.text, hand.text
        return hand.answered

    return play


async def _catching_up(bot, group):
    """Shows the same full page each time."""
    reader = group.players[1]
    hand = await group.command(reader, "play").send().answer()

    async def catch_up():
        _rewind(bot, reader)
        page = await group.click(reader, hand.messages[0], "Catch up").send().answer()
        assert "lamp" in page.text, page.text
        return page.answered

    return catch_up


def _rewind(bot, reader):
    """Puts a member's bookmark 100 passages before the story's middle, so a short one too fills a stretch."""
    place = "SELECT id FROM passages ORDER BY id LIMIT 1 OFFSET (SELECT count(*) / 2 - 100 FROM passages)"
    with closing(sqlite3.connect(bot.database)) as db, db:
        db.execute(f"UPDATE bookmarks SET passage = ({place}), shown = '[]' WHERE member = ?", (str(reader),))


async def _open_scene(group, number):
    """The same group, in a new thread with a scene under way."""
    there = group.in_new_thread()
    await there.do(there.gm, "scene", title=f"The long night, part {number}")
    await rolls(there)()
    return there


async def _page(bot, group):
    export = group.command(group.gm, "season export")
    stall = await measure_stall(bot, export)
    [file] = export.messages[0].attachments
    measured = f"{file['size'] / 2**20:.1f} MiB in {export.answered:.1f} s; blocks the loop {ms(stall)}"
    return Figure("That season's page", measured, "off the loop", stall <= STALL)


def _lengthen_story(bot):
    """With copies of each episode's speech."""
    with closing(sqlite3.connect(bot.database)) as db, db:
        db.row_factory = sqlite3.Row
        models = [dict(row) for row in db.execute("SELECT * FROM passages WHERE size > 0 ORDER BY id")]
        [(first,)], names = db.execute("SELECT next_id FROM campaigns"), list(models[0])
        copies = (
            models[at * len(models) // SPEECHES]
            | {"id": first + at, "interaction_id": None, "message_id": 1 + at}
            for at in range(SPEECHES)
        )
        db.executemany(f"INSERT INTO passages ({', '.join(names)}) VALUES (:{', :'.join(names)})", copies)
        db.execute(
            "UPDATE campaigns SET next_id = ?, story_size = (SELECT sum(size) FROM passages)",
            (first + SPEECHES,),
        )
