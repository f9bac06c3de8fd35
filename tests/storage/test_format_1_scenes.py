"""Guided Tag Scenes and a Contest that the first release posted. fixtures/make_scenes.py played them."""

import json
from functools import partial

import pytest

from bot.features.growth.controls import old_tokens
from engine.actions.growth import tag_scenes
from tests.storage.released import old_message, resume
from tests.storage.test_format_1 import FOLDER

DISCORD = json.loads((FOLDER / "scenes.json").read_bytes())


@pytest.fixture
async def old(table, tmp_path):
    """Gives the old message of that name, on a table that has the old database."""
    await resume(table, tmp_path, FOLDER / "scenes.sqlite", DISCORD)
    return partial(old_message, table, discord=DISCORD)


async def test_every_old_choice_stands_for_a_move(table, old):
    campaign = await table.campaign()
    for lead, step in zip(campaign.cast, ("value", "relationship", "advances", "offer"), strict=True):
        message = old(step)
        posted = {message.button(label).data["custom_id"].split(":")[-1] for label in message.buttons}
        posted |= {option["value"] for menu in message.menus for option in menu.data["options"]}
        assert posted == set(map(old_tokens.hash_move, tag_scenes.list_moves(campaign.settings, lead)))


async def test_rewriting_leaving_stepping_up_and_paying(table, old):
    ann, ben, cal, dee = table.players
    assert "back at d10" in await ann.submit(await ann.click(old("value"), "Rewrite Love"), "Anew.")
    assert "Growth gains a d6" in await ben.click(old("relationship"), "Leave at d6")
    table.script(1, 1, 6)
    assert "Athletic rises to d10" in await cal.select(old("advances"), "Athletic")
    await dee.click(old("offer"), "Step back Mara")
    assert (await table.lead("Jonah Reed")).trait("Mara").rated == "d6"


async def test_splitting_steps_gaining_a_trait_and_declining(table, old):
    ann, _, cal, dee = table.players
    left = await ann.select(old("value"), "Duty d8 → d10, Glory d4 → d6")
    assert "Duty rises to d10" in left and "Glory rises to d6" in left
    table.script(1, 1, 6, 6)
    await cal.submit(await cal.select(old("advances"), "New Ability d4 (Starborn)"), "Flight")
    assert (await table.lead("Iris Bell")).trait("Flight").heritage == "Starborn"
    assert "declines" in await dee.click(old("offer"), "Decline")


async def test_raising_one_value_finishing_and_answering_a_contest(table, old):
    ann, ben, cal, _ = table.players
    assert "Glory rises to d8" in await ann.select(old("value"), "Glory d4 → d8")
    assert "has finished" in await cal.click(old("advances"), "Finish")
    table.script(6, 5)
    assert "Total 11" in await ben.type_dice(await ben.click(old("contest"), "Answer"), "glory, truth")
    table.script(2, 2)
    answered = await table.gm.slash(
        "contest", opponent="Theo Park", dice="duty, power", lead="Sheriff Dunmore"
    )
    assert "Total 4" in answered and answered.menus
