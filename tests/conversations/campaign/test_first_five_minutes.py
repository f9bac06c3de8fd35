"""From `/campaign start` to a first roll, and a table or a host that plays one game."""

import re
from functools import partial

import pytest

from bot.client import create_bot
from bot.features import registry
from bot.features.games import is_played
from bot.features.table.views.help import PAGES
from engine.campaign.map import build_map
from engine.campaign.settings import Game
from engine.core.traits import Kind
from tests.support.table import MARA, open_table


async def take(player, offer, name):
    return await player.click(await player.click(offer, "Ready-made Lead"), name)


def relationships(lead):
    return {each.name: each.rating for each in lead.of_kind(Kind.RELATIONSHIP)}


async def test_a_new_player_rolls_within_eight_taps_and_types_nothing(table):
    shown = await table.gm.slash("campaign start", name="Harrow")
    taps = ("Ready-made Lead", "Wren", "Play", "Roll", "Love", "Stubborn d8", "Lightning", "Roll")
    table.script(7, 5, 2)
    for label in taps:
        shown = await table.ann.click(shown, label)
    [roll] = [each for each in shown.posts if each.public]
    assert len(taps) <= 8 and "Wren Calloway" in roll and "12" in roll
    assert dict((await table.campaign()).times_rolled) == {(await table.lead("Wren")).id: 1}


async def test_ready_made_leads_relate_to_just_those_who_are_there(table):
    started = await table.gm.slash("campaign start", name="Harrow")
    late = await table.ben.click(started, "Ready-made Lead")
    await take(table.ann, started, "Wren")
    wren = await table.lead("Wren")
    assert (wren.player, relationships(wren), wren.stress, wren.growth) == (table.ann.id, {}, (), ())
    await table.refused(table.ben.click(late, "Wren"), "has been taken")
    await table.ben.click(late, "Milo")
    assert relationships(await table.lead("Wren")) == {"Milo Tran": 8}
    assert relationships(await table.lead("Milo")) == {"Wren Calloway": 10}
    await table.ben.undo()
    assert (await table.campaign()).leads == (wren,)
    for player, name in zip(table.players[1:], ("Milo", "June", "Cole"), strict=True):
        await take(player, await player.slash("play"), name)
    campaign = await table.campaign()
    arrows = [each for each in build_map(campaign).arrows if each.trait.kind is Kind.RELATIONSHIP]
    assert len(arrows) == 12 and all(each.target.lead and each.label for each in arrows)
    await table.refused(table.outsider.click(started, "Ready-made Lead"), "is taken")


async def test_a_ready_made_lead_fits_the_campaigns_values_and_leads(table):
    await table.begin(0, values="Duty, Honour, Love, Stubborn", game="smallville")
    await table.ann.slash("lead create", name="Mara Voss")
    await take(table.ben, await table.ben.slash("play"), "Wren")
    wren = await table.lead("Wren")
    assert [each.rating for each in wren.of_kind(Kind.VALUE)] == [6, 4, 10, 8]
    assert relationships(wren) == {"Mara Voss": 4} and not wren.of_kind(Kind.SIGNATURE)


async def test_signature_alone_offers_no_pathways_and_no_dice(table):
    started = await table.gm.slash("campaign start", name="Harrow", game="signature")
    assert (
        started.buttons == ["New Lead", "Paste a sheet", "Ready-made Lead", "Play"]
        and "Pathways" not in started
    )
    await take(table.ann, started, "Wren")
    await take(table.ben, started, "Milo")
    assert {each.kind for each in (await table.lead("Milo")).traits if each.text or each.rating != 4} == {
        Kind.SIGNATURE
    }
    assert (await table.ben.slash("action", trait="Pulse Rifle")).public


async def test_the_other_two_buttons_lead_to_a_lead(table):
    started = await table.gm.slash("campaign start", name="Harrow")
    await table.ann.click(
        await table.ann.submit(await table.ann.click(started, "Paste a sheet"), MARA), "Confirm"
    )
    await table.refused(table.ben.click(started, "Pathways"), "Only a GM")
    board = await table.gm.click(started, "Pathways")
    await table.ben.submit(await table.ben.click(started, "Pathways"), "Bo")
    await table.gm.click(board, "Begin")
    assert "Stage 1 of 5" in await table.ben.click(started, "Pathways")
    assert [(each.name, bool(each.walk)) for each in (await table.campaign()).leads] == [
        ("Mara Voss", False),
        ("Bo", True),
    ]


@pytest.mark.parametrize(("game", "other"), [("smallville", "signature"), ("signature", "pathways")])
async def test_help_leaves_out_the_game_that_is_not_played(table, game, other):
    await table.begin(0, game=game)
    pages = [await table.ann.slash("help", topic=topic) for topic in PAGES]
    named = {name for page in pages for name in re.findall(r"`/([a-z]+)", page.text)}
    assert len(named) > 12 and all(is_played(name, Game(game)) for name in named)
    assert f"({other})" not in await table.ann.slash("help")
    assert f"playing {game.title()} here, which does not use that" in await table.ann.slash(
        "help", topic=other
    )


@pytest.mark.parametrize(
    ("games", "kept", "left_out"),
    [("smallville", "contest", "wildpool"), ("signature", "wildpool", "contest")],
)
async def test_a_host_of_one_game_registers_only_its_commands(database_url, games, kept, left_out):
    async with open_table(database_url, partial(create_bot, games=games)) as table:
        registered = {each["name"] for each in table.backend.commands[None].values()}
        assert {kept, "roll", "play"} <= registered and left_out not in registered
        assert f"/{left_out}" not in await table.ann.slash("help", topic="rolling")
        other = "signature" if games == "smallville" else "smallville"
        await table.gm.refused("campaign start", "Whoever hosts me", name="Harrow", game=other)
        await table.gm.slash("campaign start", name="Harrow")
        assert (await table.campaign()).settings.game == games
        await table.gm.refused("campaign settings", "Whoever hosts me", game=other)


def test_every_command_is_registered_for_at_least_one_game():
    both, smallville, signature = ({each.name for each in registry.list_commands(game)} for game in Game)
    assert smallville | signature == both and smallville < both and signature < both


async def test_season_prep_is_neither_registered_nor_offered_for_signature_alone(database_url):
    async with open_table(database_url, partial(create_bot, games="signature")) as table:
        [season] = [each for each in table.backend.commands[None].values() if each["name"] == "season"]
        assert [each["name"] for each in season["options"]] == ["show", "export"]
        await table.begin(leads=1)
        helped = await table.ann.slash("help", topic="season")
        assert "/season show" in helped and "prep" not in helped
        assert (await table.ann.slash("season show")).public
    [whole] = [each for each in registry.list_commands() if each.name == "season"]
    assert len(whole.commands) == 3 and all(each.parent is whole for each in whole.commands)
