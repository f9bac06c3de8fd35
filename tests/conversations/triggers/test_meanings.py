"""What a trigger costs and does is confirmed by its owner before it first acts."""

import pytest

from bot.announcing.formats import describe_trigger
from bot.features.play.views import triggers
from bot.features.sheets.cast import read_ready_made
from engine.campaign.settings import Settings
from engine.core.traits import Kind, Trait
from engine.text.trigger_text import usables_of
from tests.conversations.sheets.test_editing import open_editor
from tests.engine.stage import TRIGGERS

STRESSES = Settings().stresses


async def with_trigger(table, words):
    await table.begin(2)
    await table.ann.slash("note add", trait="Genius", text=f"d4: {words}")


async def test_a_wrong_proposal_does_nothing_and_is_changed_with_menus(table):
    await with_trigger(table, "Spend a Plot Point to Reroll a die in Watchtower's pool.")
    ann, before = table.ann, await table.rows()
    asked = await ann.slash("use", what="Genius")
    assert asked.private and asked.buttons == ["Confirm", "Change"] and "you reroll a die" in asked
    await ann.click(asked, "Change")
    await ann.select(asked, "Reroll a die", "Nothing", menu="does")
    await table.restart()
    await ann.select(asked, "Spend a Plot Point", "Spend 2", menu="costs")
    assert (
        "you spend 2 Plot Points.\nWhat it does is up to you to narrate" in asked
        and await table.rows() == before
    )
    said = len(table.said())
    await ann.click(asked, "Confirm")
    assert (await table.lead()).plot == 1 and len(table.said()) == said + 1 and not asked.buttons


async def test_a_meaning_is_kept_until_the_words_change(table):
    await with_trigger(table, "Earn a Plot Point when you boast.")
    ann = table.ann
    await ann.click(await ann.slash("use", what="boast"), "Confirm")
    await ann.undo()
    await ann.slash("trait edit", trait="Genius", name="Clever")
    await table.import_sheet(ann, *(await ann.slash("lead export")).attachments.values())
    assert (await ann.slash("use", what="boast")).public and (await table.lead()).plot == 4
    await ann.slash("note edit", trait="Clever", text="d4: Earn a Plot Point when you brag.")
    asked = await ann.slash("use", what="brag")
    await ann.slash("note edit", trait="Clever", text="d4: Spend a Plot Point to brag.")
    await table.refused(ann.click(asked, "Confirm"), "wording has changed")


async def test_a_meaning_confirmed_at_the_wrong_moment_is_kept(table):
    await with_trigger(table, "Add a d6 to Trouble to Reroll any die in a lab.")
    ann = table.ann
    assert "nothing to reroll" in await ann.click(await ann.move("Use…", "Genius d4"), "Confirm")
    assert "Genius d4" not in (await ann.move("Use…")).menu().options
    table.script(1, 4, 9)
    roll = await ann.slash("roll", dice="love, theo")
    await ann.slash("use", what="Genius", choice="love")
    assert "Total 13" in roll


async def test_edit_sets_a_meaning_beforehand_with_its_kinds_of_stress(table):
    await with_trigger(table, "A walk in the rain does wonders, at a price.")
    ann = table.ann
    panel = await open_editor(ann, "Genius")
    await ann.select(panel, "Genius d4")
    await ann.select(panel, "Nothing", "Step up your Stress", menu="costs")
    await ann.select(panel, "Recover Stress", menu="does")
    for verb, kind in (("step up", "Exhausted"), ("recover", "Angry")):
        await ann.click(panel, verb)
        await ann.select(panel, kind)
    await ann.click(panel, "Confirm")
    assert "step up your Exhausted Stress → recover Angry Stress" in panel.menu().text
    await ann.slash("use", what="rain")
    stress = {each.name: each.die for each in (await table.lead()).stress}
    assert stress == {"Angry": 6, "Exhausted": 4, "Insecure": 6}


async def test_the_first_use_goes_on_to_ask_what_is_gained(table):
    await with_trigger(table, "Spend a Plot Point to Gain a d6 Extra.")
    ann = table.ann
    await ann.submit(await ann.click(await ann.slash("use", what="Genius"), "Confirm"), "Sal")
    assert [each.name for each in (await table.lead()).gained] == ["Sal"]


@pytest.mark.parametrize("line", TRIGGERS)
def test_every_proposal_can_be_set_from_the_menus(line):
    [usable] = usables_of(Trait(Kind.ABILITY, "Any", 6, effects=(line,)), STRESSES)
    wanted, code = triggers.pack(usable.clauses, STRESSES), ""
    pieces = dict(each.partition("-")[::2] for each in wanted.split("."))
    for menu in ("costs", "benefits", "gains"):
        code = triggers.apply_picks(code, menu, list(pieces))
    for piece, bits in pieces.items():
        if bits:
            code = triggers.apply_picks(code, piece, [str(at) for at in range(5) if int(bits, 16) >> at & 1])

    def list_parts(clauses):
        each = filter(None, (one for clause in clauses for one in (clause, clause.alternative)))
        parts = {(c.word, c.die, c.count, c.kind, frozenset(c.stresses or STRESSES)) for c in each}
        return parts, any(clause.alternative for clause in clauses)

    assert list_parts(triggers.unpack(code, STRESSES)) == list_parts(usable.clauses)


def test_the_ready_made_leads_come_with_their_meanings():
    found = {
        usable.name: describe_trigger(usable)
        for lead in read_ready_made().values()
        for trait in lead.traits
        for usable in usables_of(trait, STRESSES, lead.meanings)
    }
    assert found == {
        "Stubborn d4": "make that choice in the story → earn a Plot Point",
        "Stubborn d8": "add a d6 to Trouble → reroll a die",
        "Stubborn d12": "spend a Plot Point → decrease the Afraid or Exhausted Stress that you take",
        "Stormborn d8": "spend a Plot Point → increase your opponent's Afraid or Injured Stress",
        "Lightning: Black out a whole street": "spend a Plot Point",
        "Tinkerer d4": "add a d6 to Trouble → earn a Plot Point",
        "Tinkerer d8": "spend a Plot Point → gain a d8 Useful Detail",
        "Tinkerer d12": "add a d10 to Trouble → reroll 2 dice",
        "Storm Tracker: Follow a charge back to its source": "spend a Plot Point",
        "Nosy d4": "make that choice in the story → earn a Plot Point",
        "Nosy d8": "spend a Plot Point → reveal something in the story",
        "Fast Talker d4": "give the opposition a d6 → reroll a die",
        "Fast Talker d8": "spend a Plot Point → gain a d8 Relationship",
        "Athlete d4": "step up your Exhausted Stress → reroll a die",
        "Athlete d8": "spend a Plot Point → decrease the Injured Stress that you take",
    }
