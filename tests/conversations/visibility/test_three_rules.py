"""What is said stays in its room, nobody acts on what they cannot see, and only a GM names a Feature."""

from engine.actions.visibility.audience import Viewer
from engine.actions.visibility.screen import hide_secrets
from tests.conversations.visibility.test_no_secret_leaks import words_in
from tests.conversations.visibility.test_secrets import aloud, with_villain

REROLL = "d4: Add a d6 to Trouble to Reroll a die."


def in_public(table):
    return " ".join(message.plain for message in table.said())


async def private_contest(table, leads=2):
    """Theo has challenged Mara where only they and the GM can see."""
    await table.begin(leads=leads)
    aside = await table.new_private_channel(table.gm, table.ann, table.ben)
    table.script(3, 2)
    return aside, await table.ben.at(aside).slash(
        "contest", opponent="Mara", dice="d6 d6", stakes="the vault"
    )


async def test_an_asides_contest_that_is_reopened_from_the_table_goes_on_in_the_aside(table):
    _, opened = await private_contest(table)
    await table.gm.click(opened, "Call off")
    undone = await table.gm.undo(entry=(await table.rows())["ledger"][-1].number)
    assert undone.message.private and not undone.message.buttons and "Answer" in opened.buttons
    assert "vault" not in in_public(table) and "vault" not in await table.outsider.slash("history")


async def test_a_use_in_public_leaves_a_private_roll_alone(table):
    await table.begin(leads=2)
    ben, aside = table.ben, await table.new_private_channel(table.gm, table.ben)
    await ben.slash("note add", trait="Athletic", text=REROLL)
    await table.confirm_triggers()
    await ben.at(aside).slash("roll", dice="Sneak d8", label="the vault")
    await ben.refused("use", what="Athletic d4")
    await ben.at(aside).slash("use", what="Athletic d4", choice="Sneak")
    assert "Rerolling" in table.said(aside)[-1]
    assert (await table.gm.undo(entry=(await table.rows())["ledger"][-1].number)).private
    assert "vault" not in in_public(table) and "Sneak" not in in_public(table)


async def test_a_player_cannot_reroll_what_the_gm_rolled_for_them_in_private(table):
    await table.begin(leads=2)
    ben, aside = table.ben, await table.new_private_channel(table.gm)
    await ben.slash("note add", trait="Athletic", text=REROLL)
    await table.confirm_triggers()
    await table.gm.at(aside).slash("roll", dice="Sneak d8, d6", lead="Theo")
    offered = await ben.click(await ben.slash("play"), "Use…")
    assert not any("Reroll" in menu.text for menu in offered.menus)
    assert not await ben.autocomplete("use", "choice", what="Athletic d4")
    assert "Sneak" not in await ben.refused("use", what="Athletic d4", choice="1")


async def test_a_private_contest_is_not_for_an_outsider_to_halt_or_answer(table):
    aside, _ = await private_contest(table, leads=3)
    [contest] = (await table.campaign()).contests
    for typed in (str(contest.id), "Mara"):
        await table.cal.refused("interfere", "Pick the Contest", contest=typed, dice="d12 d12")
        await table.cal.refused("interfere", "Pick the Contest", contest=typed)
    await table.overwrite(aside, table.ann, view_channel=False)
    await table.ann.refused("contest", "another scene", opponent="Theo", dice="d6 d6")
    halted = await table.gm.slash("interfere", contest="Mara", dice="d12 d12", lead="Iris")
    assert halted.private


async def test_an_outsiders_rule_is_not_shown_a_private_contest_and_can_still_end_it_with_stress(table):
    await private_contest(table, leads=3)
    cal, whole = table.cal, await table.campaign()
    assert not hide_secrets(whole, cal.id, Viewer(cal.id, sees=lambda _: False)).contests
    await table.gm.slash("stress set", kind="Angry", die="d12", lead="Mara")
    table.script(12, 12, 12, 12)
    won = await cal.slash("roll", dice="d12 d12")
    assert (await table.campaign()).contests == whole.contests
    await cal.click(won, "More…")
    asked = await cal.click(won, "Inflict Stress")
    await cal.select(asked, "Mara Voss")
    await cal.select(asked, "Angry")
    assert (await table.lead()).stressed_out and not (await table.campaign()).contests
    assert "Contest" not in won


async def test_dicestats_leaves_out_a_hidden_features_unseen_dice(table):
    await with_villain(table)
    gm, aside = table.gm, await table.new_private_channel(table.gm)
    empty = (await table.ann.slash("dicestats")).text
    await gm.slash(
        "trait add", kind="signature", name="Charm", rating="3", mark="interesting luck", lead="Lex"
    )
    assert (await gm.slash("luck", difficulty=3, lead="Lex")).private
    await gm.at(aside).slash("roll", dice="duty, glory", lead="Lex")
    assert len(table.dice.rolled) == 3 and (await table.ann.slash("dicestats")).text == empty
    await gm.slash("roll", dice="duty, glory", lead="Lex")
    assert (await table.ann.slash("dicestats")).text != empty


async def test_a_hidden_feature_in_use_is_not_named_by_relieve_or_plain_dice(table):
    await with_villain(table)
    gm = table.gm
    await gm.slash("lead use", lead="Lex")
    for kind in ("Afraid", "Angry"):
        await gm.slash("stress set", kind=kind, die="d4", lead="Mara")
    assert "is relieved, which" in await gm.slash("stress relieve", kind="Afraid", lead="Mara", by="Lex")
    assert "is relieved, which" in await gm.move("Relieve", "Angry", "no sheet")
    assert gm.mention in aloud(await gm.slash("roll", dice="d8 d6"))
    await gm.refused("contest", "lead option", opponent="Mara", dice="d8 d6")
    await gm.refused("aid", "lead option", target="Mara", dice="d8 d6")
    assert "Lex" not in in_public(table) and "Lex" not in await table.ann.slash("table")
    assert "Lex Crane rolls" in aloud(await gm.slash("roll", dice="duty, d6"))


async def test_a_hidden_feature_is_known_only_in_the_room_where_it_rolled(table):
    await with_villain(table, leads=2)
    gm, ann, ben = table.gm, table.ann, table.ben
    aside = await table.new_private_channel(gm, ben)
    assert "Lex Crane rolls" in aloud(await gm.at(aside).slash("roll", dice="duty", lead="Lex"))
    await gm.at(aside).slash("aid", target="Mara", dice="duty", lead="Lex")
    await gm.at(aside).slash("contest", opponent="Theo", dice="duty", lead="Lex")
    assert "Lex" in await ben.at(aside).slash("table")
    await ben.refused("aid", "only a GM", target="Lex", dice="d6 d6")
    await ann.slash("roll", dice="love")
    for command in ("table", "sheet", "history"):
        assert "Lex" not in await ann.slash(command)
    assert "Lex Crane" not in await ann.autocomplete("contest", "opponent")
    for command in ("map show", "season export"):
        assert "Lex" not in words_in((await gm.slash(command)).message)
    assert "Lex" not in in_public(table)


async def test_undoing_a_hidden_features_deletion_keeps_the_name_that_the_table_knew(table):
    await with_villain(table)
    gm = table.gm
    await gm.slash("contest", opponent="Mara", dice="duty", lead="Lex")
    await gm.slash("lead edit", name="Her Father", lead="Lex")
    await gm.slash("lead delete", lead="Her Father")
    await gm.undo()
    assert "Lex Crane" in await table.ann.slash("pending")
    await table.ann.slash("aid", target="Lex", dice="d6")
    await table.ann.slash("table")
    assert "Father" not in in_public(table)


async def test_hiding_a_feature_again_takes_it_off_the_board(table):
    await with_villain(table)
    gm, ann = table.gm, table.ann
    opened = await gm.slash("contest", opponent="Mara", dice="duty", lead="Lex")
    await gm.refused("lead edit", "Finish or call off", hidden=True, lead="Lex")
    await gm.click(opened, "Call off")
    assert "Lex" in await ann.slash("table")
    hidden = await gm.slash("lead edit", hidden=True, lead="Lex")
    assert hidden.private and "back behind the screen" in hidden and "Lex" not in await ann.slash("table")


async def test_rules_see_a_test_that_waits_in_a_private_channel(table):
    await table.begin(leads=1)
    gm, aside = table.gm, await table.new_private_channel(table.gm, table.ann)
    test = await gm.at(aside).slash("test", target="Mara", vs="9", label="the vault")
    roll = test.button("Roll")
    await gm.refused("campaign settings", "still waiting", game="signature")
    await table.ann.slash("roll", dice="love")
    assert (await table.campaign()).contests
    for _ in range(2):
        struck = await gm.slash("stress add", kind="Angry", die="d12", lead="Mara")
    assert "Stressed Out" in struck and "Test" not in struck and not (await table.campaign()).contests
    await table.refused(table.ann.click(roll), "is over")


async def test_a_tied_showdown_is_told_only_in_its_room(table):
    await table.begin(leads=3)
    aside = await table.new_private_channel(table.gm, table.ann, table.ben, table.cal)
    table.script(4, 4, 1)
    await table.ann.at(aside).slash("contest", opponent="theo, iris", dice="d6", stakes="the vault")
    for member in (table.ben, table.cal):
        await member.at(aside).slash("contest", opponent="Mara", dice="d6")
    assert "vault" in await table.gm.at(aside).slash("episode recap")
    assert "vault" not in await table.gm.slash("episode recap")


async def test_a_hidden_features_private_test_changes_nothing_that_a_player_is_told(table):
    await table.begin(leads=2)
    gm, ben = table.gm, table.ben
    await gm.slash("lead create", name="Sonia", feature=True)
    await gm.slash("lead create", name="Zod", traits="Depth 2d6, Duty d10", hidden=True)
    await ben.slash("stress add", kind="Angry", die="d6")

    async def mistype():
        return [
            (await ben.refused(command, **options)).text
            for name in ("Nobody", "Someone", "Zod")
            for command, options in (
                ("aid", {"target": name, "dice": "d6"}),
                ("contest", {"opponent": f"Mara, {name}", "dice": "d6"}),
                ("stress relieve", {"kind": "Angry", "by": name}),
                ("tagscene", {"shared_with": name}),
            )
        ]

    before = await mistype()
    await gm.at(await table.new_private_channel(gm)).slash("test", target="Zod", vs="9")
    assert await mistype() == before
    assert "Sonia" in await ben.slash("contest", opponent="So, Mara", dice="d6")
