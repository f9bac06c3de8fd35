"""The season: its records, and the commands that look back."""

import json
import re
from html.parser import HTMLParser

import pytest

from bot.drawing.drawer import NotDrawn
from bot.ui.text import plain

PNG = b"\x89PNG"


async def play_an_episode(table):
    """Mara beats Theo, rewrites Love and steps up. Then Episode 2: Frost begins."""
    gm, ann, ben = table.gm, table.ann, table.ben
    table.script(9, 8)
    turn = await ann.slash("contest", opponent="Theo Park", dice="love, genius", stakes="The last word")
    await ben.click(turn, "Give in")
    await ann.slash("drive challenge", drive="Love")
    await gm.slash("episode end", title="Thaw")
    await ann.slash("tagscene", framing="On the porch")
    await ann.slash("drive rewrite", drive="Love", statement="I let them choose.")
    table.script(2, 2, 9, 8, 5, 3)
    await ann.slash("stepup", trait="Heat Vision")
    await gm.slash("episode start", title="Frost")


async def page_of(member):
    [(name, data)] = (await member.slash("season export")).attachments.items()
    assert name.endswith("-season.html")
    return data.decode()


def without_pictures(table, monkeypatch):
    async def fail(*_):
        raise NotDrawn("took too long to draw")

    monkeypatch.setattr(table.bot.services.drawer, "draw", fail)


async def test_any_episode_is_recapped_by_number_or_title_after_the_next_has_begun(table):
    await table.begin(2)
    await play_an_episode(table)
    await table.ben.slash("drive challenge", drive="Duty")
    await table.restart()
    now = await table.ann.slash("episode recap")
    assert "Episode 2: Frost" in now and "Love" not in now and "episode:1" in now
    assert list(await table.ann.autocomplete("episode recap", "episode", "tha")) == ["Episode 1: Thaw"]
    for typed in ("1", "#1", "episode 1", "thaw", "Episode 1: Thaw"):
        then = await table.ann.slash("episode recap", episode=typed)
        assert "Recap of Episode 1: Thaw" in then and "“I let them choose.”" in then and "Duty" not in then
    assert then.text.count("The last word") == 1 and "Theo Park gives in to Mara Voss" in then
    await table.ann.refused("episode recap", "Episodes 1 and 2", episode="7")
    await table.ann.refused("episode recap", "Did you mean Frost?", episode="Frots")


async def test_the_picture_and_the_page_follow_renames_and_keep_text_as_text(table):
    nasty = r"<script>x</script> $\frac{$ {{7*7}} 愛"
    await table.begin(2)
    await play_an_episode(table)
    await table.ann.slash("trait edit", trait="Heat Vision", name=nasty)
    await table.ann.slash("trait edit", trait="Love", text='"><img src=//x.test>')
    shown = await table.ben.slash("season show", lead="Mara")
    [picture] = shown.attachments.values()
    assert shown.public and picture.startswith(PNG) and f"{plain(nasty)} d6 → d8" in shown.text
    assert "Love was “I keep the people I choose.”\n- Rewritten in Episode 1: “I let them choose.”" in shown
    assert "Edited on the sheet in Episode 2" in shown

    page, tags, texts = await page_of(table.ben), [], []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda *tag: tags.append(tag), texts.append
    parser.feed(page)
    text = " ".join(texts)
    for told in (
        "Thaw",
        "The last word",
        "On the porch",
        "Played by Ann",
        "Stepped up Heat Vision to d8",
        "<img src=//x",
    ):
        assert told in text
    assert text.count("Theo Park gives in to Mara Voss") == 1 and not re.search("[0-9]{12}", text)
    links = [value for _, attributes in tags for name, value in attributes if name in ("src", "href")]
    assert all(link.startswith(("#", "data:image/")) for link in links) and "script" not in dict(tags)
    assert sum(tag == "img" and "A map of" in dict(attributes)["alt"] for tag, attributes in tags) == 1
    assert sum(tag == "img" and "Chart of" in dict(attributes)["alt"] for tag, attributes in tags) == 2


async def test_words_stand_in_for_a_picture_that_cannot_be_drawn(table, monkeypatch):
    await table.begin(1)
    without_pictures(table, monkeypatch)
    assert "The chart took too long" in await table.ann.slash("season show")
    export = await table.ann.slash("season export")
    assert "could not draw how Mara Voss changed" in export
    assert b"Heat Vision" in next(iter(export.attachments.values()))


@pytest.mark.parametrize("game", ["smallville", "signature"])
async def test_a_blank_sheet_has_a_page_that_holds_only_the_game_being_played(table, monkeypatch, game):
    await table.begin(0, game=game)
    without_pictures(table, monkeypatch)
    await table.ann.slash("lead create", name="Nobody Yet")
    page = await page_of(table.ann)
    assert "Nobody Yet" in page and ("Glory" in page) == (game == "smallville")


async def test_a_page_made_in_a_private_channel_holds_only_what_every_player_may_see(table, monkeypatch):
    await table.begin(2)
    without_pictures(table, monkeypatch)
    aside = table.ann.at(await table.new_private_channel(table.gm, table.ann))
    await aside.slash("tagscene", framing="A whispered plan")
    await table.ben.slash("tagscene", framing="Out in the open")
    await aside.slash("drive challenge", drive="Love")
    assert "challenges Love" in await aside.slash("episode recap")
    page = await page_of(aside)
    assert "Out in the open" in page and "whispered" not in page and "challenges Love" not in page


async def test_undo_takes_a_record_back_and_redo_returns_it(table):
    await table.begin(2)
    await play_an_episode(table)
    await table.gm.undo()
    assert list(await table.ann.autocomplete("episode recap", "episode")) == ["Episode 1: Thaw"]
    assert "The last word" in await table.ann.slash("episode recap")
    await table.gm.slash("redo")
    assert "The last word" in await table.ann.slash("episode recap", episode="1")
    await table.gm.undo()
    await table.ben.slash("drive challenge", drive="Glory")
    await table.gm.slash("episode start", force=True)
    assert "challenges Glory" in await table.ann.slash("episode recap", episode="1")


async def test_a_record_is_deleted_once_nothing_can_bring_it_back(table):
    await table.begin(1)
    await table.gm.slash("episode start")
    await table.gm.undo()
    for _ in range(50):
        await table.gm.slash("plot give", points=1, lead="Mara")
    await table.gm.slash("episode start")
    assert len((await table.rows())["episodes"]) == 1


async def test_the_file_carries_the_season_and_undoing_an_import_brings_back_the_old_one(table):
    gm = table.gm
    await table.begin(2)
    await play_an_episode(table)
    await table.ben.slash("lead delete")
    [file] = (await gm.slash("campaign export")).attachments.items()
    await gm.slash("episode start", title="Hail")
    await gm.click(await gm.slash("campaign import", file=file), "Confirm")
    assert [*(await gm.slash("campaign export")).attachments.items()] == [file]
    assert "gives in" in await gm.slash("episode recap", episode="Thaw")
    assert "has made 1 roll " in await gm.slash("season prep")
    await gm.undo()
    assert len(await gm.autocomplete("episode recap", "episode")) == 3
    assert "(1 in all)" in await gm.slash("season prep")

    far = gm.at(await table.new_server())
    await far.click(await far.slash("campaign import", file=file), "Confirm")
    assert [*(await far.slash("campaign export")).attachments.items()] == [file]
    for spoil, why in (
        (lambda record: record.update(id=999), "out of order"),
        (lambda record: record["sheets"][0]["traits"][0].update(rating=7), "fault is in Episode 1"),
        (lambda record: record["sheets"][0].update(player="@everyone"), "member's id"),
    ):
        spoilt = json.loads(file[1])
        spoil(spoilt["campaign"]["season"][0])
        await gm.refused("campaign import", why, file=("c.json", json.dumps(spoilt)))


async def test_forgetme_and_deleting_the_campaign_reach_the_records(table):
    await table.begin(2)
    await play_an_episode(table)
    await table.ann.slash("lead delete")
    await table.gm.slash("episode start")
    await table.gm.undo()
    await table.ben.click(await table.ben.slash("forgetme"), "Confirm")
    records = "".join(row.doc for row in (await table.rows())["episodes"])
    assert str(table.ben.id) not in records and "Fair is fair" in records and "On the porch" in records
    await table.ann.click(await table.ann.slash("forgetme", erase_leads=True), "Confirm")
    records = "".join(row.doc for row in (await table.rows())["episodes"])
    assert not re.search(f"{table.ann.id}|Mara Voss|porch|last word", records) and "Theo Park" in records
    await table.gm.click(await table.gm.slash("campaign delete"), "Confirm")
    assert not (await table.rows())["episodes"]


async def test_prep_tells_the_gm_whom_to_write_for(table):
    await table.begin(3)
    await play_an_episode(table)
    for _ in range(2):
        await table.gm.slash("episode start")
    for _ in range(2):
        await table.cal.slash("roll", dice="d6")
    await table.ann.refused("season prep", "Only a GM")
    prep = await table.gm.slash("season prep")
    _, views, drives, rolled, waiting, _values = prep.plain.split("###")
    assert prep.private and "On Mara Voss:\n- Theo Park (d8): “Mara is hiding something.”\n- Iris" in views
    assert "Love" not in drives and "Theo Park has not challenged Justice d10," in drives
    assert "Theo Park has made no rolls in the last two episodes.\n- Mara Voss has made no " in rolled
    assert "(1 in all).\n- Iris Bell has made 2 rolls" in rolled
    assert "Iris Bell has not advanced in 3 episodes. Overdue.\n- Mara Voss last" in waiting
    assert "Mara Voss last advanced in Episode 1." in waiting


async def test_a_private_game_keeps_its_season_on_another_server(table):
    gm = table.gm.at(await table.new_private_channel(table.gm))
    await gm.slash("campaign start", name="Night Shift")
    await gm.slash("lead create", name="Ada")
    await gm.slash("drive challenge", drive="Love")
    await gm.at(await table.new_thread(gm.channel, private=True)).slash("drive challenge", drive="Duty")
    await gm.slash("episode start", force=True)
    [file] = (await gm.slash("campaign export")).attachments.items()
    far = gm.at(await table.new_server())
    await far.click(await far.slash("campaign import", file=file), "Confirm")
    recap = await far.slash("episode recap", episode="1")
    assert "challenges Love" in recap and "Duty" not in recap


async def test_a_game_that_covers_only_a_private_thread_has_its_story_on_the_page(table, monkeypatch):
    without_pictures(table, monkeypatch)
    thread = await table.new_thread(private=True)
    table.backend.add_thread_member(thread.id, table.backend.bot_user.id)
    await table.gm.at(thread).slash("campaign start", name="Night Shift")
    ann = table.ann.at(thread)
    await ann.slash("lead create", name="Ada")
    await ann.slash("tagscene", framing="On the porch")
    assert "On the porch" in await page_of(ann)
    asked = await table.gm.refused("campaign link", "They will see its story", campaign="Night Shift")
    await table.gm.click(asked, "Confirm")
    assert "On the porch" in await page_of(ann)
