"""The GMs' private notes, and Wedges."""

import json

from engine.core import limits
from tests.support.table import PLAIN_SHEET


async def open_notes(gm, topic=None):
    notes = await gm.move("Notes")
    return await gm.select(notes, topic, menu="Notes on") if topic else notes


async def write(gm, text, topic=None):
    return await gm.submit(await gm.click(await open_notes(gm, topic), "Add a note"), text)


async def test_a_note_is_written_changed_and_deleted_with_no_announcement_or_history(playing):
    gm, said, history = playing.gm, playing.said(), (await playing.rows())["ledger"]
    notes = await write(gm, "The mayor did it.\n\nAsk @everyone why.")
    assert notes.private and "The mayor did it." in notes
    await playing.restart()
    form = await gm.select(notes, "The mayor", menu="Change")
    assert list(form.form.values()) == ["The mayor did it.\n\nAsk @everyone why."]
    notes = await gm.submit(form, "The vet did it.")
    assert "The vet" in notes and "mayor" not in notes
    asked = await gm.submit(await gm.select(notes, "The vet", menu="Change"), "")
    assert "no notes on this yet" in await gm.click(asked, "Confirm")
    assert (playing.said(), (await playing.rows())["ledger"]) == (said, history)


async def test_only_a_gm_reads_them_even_once_a_feature_is_revealed(playing):
    gm, ann = playing.gm, playing.ann
    await playing.import_sheet(gm, PLAIN_SHEET.format(name="The Stranger"), hidden=True)
    await write(gm, "Is her father.", "The Stranger")
    await write(gm, "Was adopted.", "Mara Voss")
    await gm.slash("lead edit", lead="The Stranger", hidden=False)
    assert "Is her father." in await gm.slash("play", lead="The Stranger")
    assert "Is her father." in await gm.move("Play as…")
    assert "Was adopted." in await gm.move("Notes", hand=await gm.slash("play", lead="Mara"))
    assert "father" not in await ann.slash("sheet", lead="The Stranger")
    hand = await ann.slash("play")
    assert "adopted" not in hand and "Notes" not in hand.menu("More").options

    await gm.slash("campaign gm", member=ann)
    notes = await open_notes(ann, "Mara Voss")
    assert "Was adopted." in notes
    await gm.slash("campaign gm", member=ann, remove=True)
    await playing.refused(ann.click(notes, "Add a note"), "Only a GM")


async def test_an_episodes_notes_are_shown_when_it_starts_even_in_a_new_season(playing):
    gm = playing.gm
    await write(gm, "The flood.", "Episode 2")
    await write(gm, "The fire.", "Episode 3")
    started = await gm.slash("episode start")
    assert [each.private for each in started.messages if "The flood." in each] == [True]
    assert "The fire." in await gm.slash("episode start", new_season=True)
    await gm.undo()
    assert "The fire." in await open_notes(gm, "Episode 3")
    await gm.slash("episode end")
    confirmed = await gm.click(await gm.move("Next episode"), "Confirm")
    assert "The fire." in await gm.submit(confirmed, "Embers")


async def test_notes_travel_in_the_campaign_file_and_no_import_loses_one(playing):
    gm = playing.gm
    await write(gm, "Was adopted.", "Mara Voss")
    [file] = (await gm.slash("campaign export")).attachments.items()
    await write(gm, "Has a twin.", "Mara Voss")
    await gm.click(await gm.slash("campaign import", file=file), "Confirm")
    await gm.slash("lead edit", lead="Mara Voss", name="Mara Kent")
    assert "Was adopted.\n\nHas a twin.\n" in await open_notes(gm, "Mara Kent")
    await gm.undo()
    await gm.undo()
    assert "Was adopted.\n\nHas a twin.\n" in await open_notes(gm, "Mara Voss")

    elsewhere = gm.at(await playing.new_server())
    await elsewhere.click(await elsewhere.slash("campaign import", file=file), "Confirm")
    assert "Was adopted." in await elsewhere.slash("play", lead="Mara Voss")
    data = json.loads(file[1])
    data["campaign"]["gm_notes"][0]["text"] = "x" * (limits.GM_NOTE + 1)
    await gm.refused("campaign import", "characters in a GM's note", file=("c.json", json.dumps(data)))


async def test_a_deleted_characters_notes_stay(playing):
    await write(playing.gm, "Was adopted.", "Mara Voss")
    await playing.gm.slash("lead delete", lead="Mara Voss")
    assert "Was adopted." in await open_notes(playing.gm, "Mara Voss (no longer in play)")


async def test_the_limits_on_notes(playing, monkeypatch):
    monkeypatch.setattr(limits, "GM_NOTES", 1)
    notes = await write(playing.gm, "Long. " * (limits.GM_NOTE // 6 - 1) + "End.")
    assert "End." in notes and "Page 2 of 2" in notes
    form = await playing.gm.click(notes, "Add a note")
    await playing.refused(playing.gm.submit(form, "One more."), "notes in a campaign, but the limit is 1.")


async def test_a_wedge_sets_two_statements_against_each_other_for_the_next_episode(playing):
    gm = playing.gm
    prep = await gm.slash("season prep")
    read = prep.plain
    while "Next" in prep.buttons:
        read += (await gm.click(prep, "Next")).plain
    assert "On Justice:\n- Mara Voss" in read and "- Theo Park (d10): “Fair is fair.”\n- Iris Bell" in read
    against = await gm.select(await gm.click(prep, "Write a Wedge"), "Theo Park: Justice")
    assert (
        against.menu().options[0].startswith("Mara Voss: Justice") and "Theo Park" not in against.menu().text
    )
    await gm.submit(await gm.select(against, "Iris Bell: Duty"), "The boy must be turned in.")
    started = await gm.slash("episode start")
    wedge = "Wedge: Theo Park's Justice, “Fair is fair.” against Iris Bell's Duty, “I finish what I start.”"
    assert f"{wedge}\nThe boy must be turned in." in started
