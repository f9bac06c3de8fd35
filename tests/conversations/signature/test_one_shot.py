"""A Signature table from nothing: New Lead, a villain, Heart Points, and no word of the other game."""

import re

import pytest

from bot.features.table.views.help import PAGES
from engine.core.traits import Kind
from tests.conversations.campaign.test_one_game import WORDS


@pytest.fixture
async def started(table):
    return await table.gm.slash("campaign start", name="One Night", game="signature")


async def make_lead(member, started, *fields):
    return await member.submit(await member.click(started, "New Lead"), *fields)


async def list_traits(table, name):
    return [(each.name, each.rating, each.mark) for each in (await table.lead(name)).of_kind(Kind.SIGNATURE)]


@pytest.mark.parametrize("luck", ["Bad Luck 1", "bad 1", "Bad Luck: 1"])
async def test_new_lead_is_one_form(table, started, luck):
    made = await make_lead(table.ann, started, "Mara", "Card Sharp: 4", "Rapier 2, Charm: 3", luck)
    assert made.public and "Signature Trait" not in made
    assert await list_traits(table, "Mara") == [
        ("Card Sharp", 4, "signature"),
        ("Rapier", 2, "none"),
        ("Charm", 3, "none"),
        ("Bad Luck", 1, "bad luck"),
    ]


async def test_new_lead_says_what_is_wrong_and_keeps_the_form(table, started):
    for fields, why in (
        (["Card Sharp"], "no rating"),
        (["Card Sharp d8"], "plain number"),
        (["Card Sharp 4, Rapier 2"], "one Signature Trait"),
        (["Card Sharp 4", "card sharp 2"], "already has"),
        (["Card Sharp 4", "Rapier 2 (signature)"], "cannot have both"),
        (["Power 4"], "Raw Power"),
        (["Card Sharp 4", "Rapier 2", "Luck 2"], "which kind"),
    ):
        refusal = await table.refused(make_lead(table.ann, started, "Mara", *fields), why)
        assert refusal.buttons == ["Edit and try again"]


@pytest.mark.parametrize("heading", ["", "Traits\n"])
async def test_the_sources_notation_imports_as_traits(table, started, heading):
    await table.import_sheet(table.ann, f"Name: Mara\n{heading}Card Sharp: 4 (signature)\nRapier: 2")
    assert await list_traits(table, "Mara") == [("Card Sharp", 4, "signature"), ("Rapier", 2, "none")]


async def test_an_import_refuses_a_reserved_name_without_speaking_of_values(table, started):
    refusal = await table.ann.refused("lead import", "Raw Power", file=("mara.txt", "Name: Mara\nPower: 3"))
    assert "Value" not in refusal


async def test_a_blank_leads_hand_adds_a_trait(table, started):
    ann = table.ann
    await ann.slash("lead create", name="Mara")
    added = await ann.submit(await ann.click(await ann.move("Edit"), "Add a Trait"), "Rapier", "2")
    assert "Rapier 2" in added and "Signature Trait" not in added
    assert "Action" in (await ann.slash("play")).buttons


async def test_new_feature_makes_a_villain_and_says_where_the_bonus_goes(table, started):
    gm = table.gm
    made = await gm.submit(await gm.move("New Feature"), "Knight", "Full Plate 3, Sword 2", villain=True)
    assert "+1 only in games with Heart Points" in made
    await gm.move("Heart Points", "As well as")
    assert "4 Successes" in await gm.slash("action", trait="Full Plate", lead="Knight")
    made = await gm.submit(await gm.move("New Feature"), "Wolf", "Fur 1, Bite 3 (signature)", villain=True)
    assert "+1 to their Signature Trait, Bite" in made and not (await table.lead("Wolf")).purse.heart
    await gm.slash("lead create", name="Squire", traits="Dagger 1")
    assert "Choose it with" in await gm.slash("lead edit", lead="Squire", side="villain")


async def test_the_hand_offers_only_points_that_can_be_spent_and_shows_who_has_fallen(table, started):
    gm, ann = table.gm, table.ann
    await make_lead(ann, started, "Mara", "Card Sharp 4", "Bite 3, Scar 1")
    await gm.move("Heart Points", "As well as")
    asked = await ann.submit(await ann.move("Complication", "Bite", "1 Heart Point"), "Wolf", "Moon", "Claws")
    await gm.click(asked, "Approve")
    purse = (await table.lead("Mara")).purse
    assert (purse.wild, purse.heart) == (10, 9)

    await gm.move("Heroic or not", "Mara")
    assert "Heart Points are frozen for Mara" in await gm.slash("play")
    assert (await ann.slash("play")).text.count("frozen") == 1
    assert "Heart" not in (await ann.move("Spend")).menu().text
    assert (await ann.move("Complication", "Scar")).fields
    assert "Mara falls" in await ann.slash("episode recap")
    await gm.slash("wild give", lead="Mara", points=-10)
    assert "frozen" in await ann.move("Spend")


@pytest.mark.parametrize(("game", "other"), [("smallville", "signature"), ("signature", "smallville")])
async def test_help_forms_refusals_and_settings_leave_out_the_other_game(table, game, other):
    gm = table.gm
    shown = [started := await gm.slash("campaign start", name="One Night", game=game)]
    shown += [await gm.slash("lead create", name="Mara"), await gm.slash("campaign settings")]
    shown += [await gm.slash("help", topic=topic) for topic in PAGES]
    shown += [await gm.slash("play"), await gm.slash("play", lead="Mara"), await gm.slash("pending")]
    shown += [await gm.slash("odds" if other == "smallville" else "wildpool open")]
    shown += [await gm.slash("trait remove", trait="Zzz"), await table.ann.click(started, "Ready-made")]
    forms = [await gm.click(started, "Paste a sheet"), await gm.move("New Feature")]
    texts = [each.text for each in shown] + [menu.text for each in shown for menu in each.menus]
    texts += [f"{label} {field.get('placeholder')}" for form in forms for label, field in form.fields]
    settings = "wild_|heart_" if other == "signature" else "plot_|Duty|Contest"
    words = f"{WORDS[other]}|{other.capitalize()}|{settings}"
    assert not [line for text in texts for line in text.splitlines() if re.search(words, line)]
