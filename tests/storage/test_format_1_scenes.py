"""Guided Tag Scenes and a Contest that the first release posted. fixtures/make_scenes.py played them."""

import json
from functools import partial

import pytest

from tests.storage.released import old_message, resume
from tests.storage.test_format_1 import FOLDER

DISCORD = json.loads((FOLDER / "scenes.json").read_bytes())


@pytest.fixture
async def old(table, tmp_path):
    """Gives the old message of that name, on a table that has the old database."""
    await resume(table, tmp_path, FOLDER / "scenes.sqlite", DISCORD)
    return partial(old_message, table, discord=DISCORD)


async def test_an_old_choice_in_a_tag_scene_opens_a_fresh_guide(table, old):
    ann, ben, cal, dee = table.players
    guide = await table.refused(ann.click(old("value"), "Rewrite Love"))
    await ann.submit(await ann.click(guide, "Rewrite"), "Anew.")
    assert (await table.lead()).trait("Love").text == "Anew."
    assert (await table.refused(ben.click(old("relationship"), "Leave at d6"))).buttons
    table.script(1, 1, 6)
    await cal.select(await cal.select(old("advances"), "Athletic"), "Athletic")
    assert (await table.lead("Iris Bell")).trait("Athletic").rated == "d10"
    await dee.click(await dee.click(old("offer"), "Step back Mara"), "Step back Mara")
    assert (await table.lead("Jonah Reed")).trait("Mara").rated == "d6"


async def test_an_old_contest_can_be_answered(table, old):
    ben = table.ben
    table.script(6, 5)
    assert "Total 11" in await ben.type_dice(await ben.click(old("contest"), "Answer"), "glory, truth")
    table.script(2, 2)
    answered = await table.gm.slash(
        "contest", opponent="Theo Park", dice="duty, power", lead="Sheriff Dunmore"
    )
    assert "Total 4" in answered and answered.menus


async def test_a_button_that_is_not_understood_leads_to_a_fresh_hand(table, old):
    button = old("contest").button("Answer")
    button.data["custom_id"] = "bygone:1:2"
    answer = await table.refused(table.ben.click(button), "no longer works")
    assert "Theo Park" in await table.ben.click(answer, "Play")
