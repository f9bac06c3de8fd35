"""Catch up: what a member has missed and may read, by scene, from where they stopped."""

import re

import pytest


async def read_all(member, page):
    """Taps Next to the end, and returns the pages."""
    pages = [page]
    while "Next" in pages[-1].buttons:
        pages.append(await member.click(pages[-1], "Next"))
    assert all(each.private for each in pages)
    return pages


async def test_an_absent_player_follows_a_week_in_three_threads_from_catch_up_alone(playing):
    gm, ann, ben, cal, dee = playing.gm, *playing.players
    pier, barn = await playing.new_thread(), await playing.new_thread()
    cellar = await playing.new_thread(private=True, members=[gm, ann, dee])
    attic = await playing.new_thread(private=True, members=[gm])
    await ann.slash("say", text="Back in a week.")
    scenes = {"The pier": (pier, ben), "The barn": (barn, cal), "The cellar": (cellar, dee)}
    for title, (thread, _) in scenes.items():
        await gm.at(thread).slash("scene", title=title)
    for day in range(1, 8):
        for title, (thread, player) in scenes.items():
            await player.at(thread).slash("say", text=f"{title}, day {day}. " + "The rain goes on. " * 20)
        await gm.at(attic).slash("say", text="What Mara must not know.")
        if day == 3:
            playing.script(5, 4)
            await gm.at(barn).slash("test", target="Iris Bell", vs="7", label="the loft ladder")
            await cal.at(barn).slash("roll", dice="d8 d6")
            await gm.at(barn).slash("scene", title="The loft")
        if day == 5:
            plea = await ben.at(pier).slash("say", text="Mara, please come home.", to="Mara")
        await playing.wait(hours=24)
    await playing.restart()

    hand = await ann.slash("play")
    assert hand.buttons[0] == "Catch up" and "27 new" in hand
    pages = await read_all(ann, await ann.click(hand, "Catch up"))
    read = "\n".join(each.plain for each in pages)

    assert len(pages) > 1
    assert re.findall(r"(The \w+), day (\d)", read) == [
        (title, str(day)) for title in scenes for day in range(1, 8) if title != "The barn" or day <= 3
    ] + [("The barn", str(day)) for day in range(4, 8)]
    assert list(dict.fromkeys(re.findall("### (.*)", read))) == [*scenes, "The loft"]
    assert all(f"/{playing.server.id}/{thread.id}/" in read for thread, _ in scenes.values())
    assert "succeeds at “the loft ladder”, 9 against 7" in read
    assert "Theo Park, to Mara Voss: Mara, please come home." in read and plea.pings == {ann}
    assert "must not know" not in read and "Back in a week" not in read
    assert "Theo Park spoke to Mara Voss in The pier" in pages[-1]
    assert "and is waiting for you to reply" in pages[-1]
    assert "Catch up" not in (await ann.slash("play")).buttons


async def test_it_remembers_where_a_member_stopped(playing):
    for number in range(4):
        await playing.ben.slash("say", text=f"Part {number}. " + "On and on. " * 130)
    first = await playing.ann.move("Catch up")
    assert "Part 1" in first and "Part 2" not in first and "2 more to read" in first
    await playing.restart()
    hand = await playing.ann.slash("play")
    second = await playing.ann.click(hand, "Catch up")
    assert "2 new" in hand and "Part 1" not in second and "Part 3" in second and "all so far" in second
    assert "Nothing has happened" in await playing.ann.click(first, "Next")
    assert "4 new" in await playing.cal.slash("play")


@pytest.mark.parametrize(
    ("command", "options", "is_play"),
    [
        ("say", {"text": "Hello."}, True),
        ("roll", {"dice": "d6"}, True),
        ("lead use", {"lead": "Mara"}, False),
    ],
)
async def test_play_moves_the_bookmark_and_housekeeping_does_not(playing, command, options, is_play):
    await playing.ben.slash("say", text="Anyone home?")
    await playing.ann.slash(command, **options)
    assert ("Catch up" in (await playing.ann.slash("play")).buttons) != is_play


async def test_it_reads_on_past_a_long_aside_and_past_one_stretch(playing):
    backstage = await playing.new_private_channel(playing.gm)
    for _ in range(101):
        await playing.gm.at(backstage).slash("say", text="Secret.")
    assert "Catch up" not in (await playing.ann.slash("play")).buttons
    await playing.gm.slash("say", text="Dawn.")
    assert "1 new" in await playing.ann.slash("play")
    missed = await playing.cal.move("Catch up")
    assert "Dawn." in missed and "Secret" not in missed

    await playing.overwrite(backstage, playing.ben, view_channel=True)
    hand = await playing.ben.slash("play")
    pages = await read_all(playing.ben, await playing.ben.click(hand, "Catch up"))
    assert "100+ new" in hand and sum(each.text.count("Secret.") for each in pages) == 101
    assert "Dawn." in pages[-1]


async def test_what_is_undone_or_imported_is_no_news_and_forgetme_takes_the_bookmark(playing):
    await playing.ann.slash("say", text="Hello.")
    await playing.gm.slash("scene", title="A mistake")
    await playing.gm.undo()
    assert "Catch up" not in (await playing.ann.slash("play")).buttons
    [file] = (await playing.gm.slash("campaign export")).attachments.items()
    await playing.gm.click(await playing.gm.slash("campaign import", file=file), "Confirm")
    assert "Catch up" not in (await playing.ann.slash("play")).buttons
    await playing.ann.click(await playing.ann.slash("forgetme"), "Confirm")
    assert playing.ann.id not in [row.member for row in (await playing.rows())["bookmarks"]]


async def test_the_recap_says_who_played_a_scene_of_pure_dialogue(playing):
    await playing.gm.slash("scene", title="The porch")
    for member in (playing.ann, playing.ben, playing.ann):
        await member.slash("say", text="Evening.")
    recap = await playing.cal.slash("episode recap")
    assert "The porch\n- Played out in words by Mara Voss and Theo Park." in recap and "Evening" not in recap


async def test_a_hand_that_is_redrawn_after_a_move_still_offers_catch_up(table):
    await table.begin(leads=2, game="signature")
    await table.ben.slash("say", text="Anyone home?")
    hand = await table.gm.slash("play")
    await table.gm.click(hand, "Open the Wild Pool")
    assert "Wild Pool holds 20 Wild" in hand and "1 new" in hand and hand.buttons[0] == "Catch up"
