"""Hidden Features, private channels and games, and blind rolls, as each is played."""

from tests.support.table import PLAIN_SHEET


def aloud(reply):
    return " ".join(message.plain for message in reply.messages if message.public)


async def with_villain(table, leads=1):
    await table.begin(leads=leads)
    form = await table.gm.slash("lead import", hidden=True)
    made = await table.gm.click(await table.gm.submit(form, PLAIN_SHEET.format(name="Lex Crane")), "Confirm")
    assert made.private and "hidden Feature" in made


async def test_a_hidden_feature_is_the_gms_alone_until_it_is_revealed(table):
    await with_villain(table)
    gm, ann = table.gm, table.ann
    await ann.refused("lead create", "Only a GM", name="Spy", hidden=True)
    await ann.refused("lead edit", "Only a GM", feature=True)
    await gm.refused("lead edit", "only a Feature can be hidden", hidden=True, lead="Mara")
    await ann.slash("plot spend", points=1)
    assert (await gm.slash("trait edit", trait="Duty", rating="d12", lead="Lex")).private
    for command in ("sheet", "odds", "season show", "tagscene"):
        assert (await gm.slash(command, lead="Lex")).private
    assert (await gm.slash("sheet", lead="Mara")).public and (await gm.slash("table")).public
    assert "Lex Crane" in await gm.autocomplete("sheet", "lead")
    assert "Duty rises from d6 to d12" in await gm.slash("history")
    await ann.refused("sheet", "no Lead or Feature", lead="Lex Crane")

    assert (await ann.undo()).public and (await table.lead()).plot == 3
    await gm.undo(lead="Lex")
    undone = await gm.undo(lead="Lex")
    assert undone.private and "Duty is back to d6" in undone and (await gm.slash("redo")).private

    revealed = await gm.slash("lead edit", hidden=False, lead="Lex")
    assert revealed.public and "Lex Crane is revealed" in revealed
    assert "Duty d12" in await ann.slash("sheet", lead="Lex") and "Duty rises" not in await ann.slash(
        "history"
    )
    assert (await gm.slash("lead edit", hidden=True, lead="Lex")).private and "Lex" not in await ann.slash(
        "table"
    )


async def test_a_contest_tells_a_hidden_features_name_and_dice_and_its_stress_lands_unseen(table):
    await with_villain(table)
    gm, ann = table.gm, table.ann
    await gm.slash("stress add", kind="Angry", die="d12", lead="Lex")
    table.script(3, 2, 9, 5, 3, 2, 9, 5)
    opened = await gm.slash("contest", opponent="Mara", dice="duty, glory", lead="Lex")
    assert (
        opened.public
        and "Lex Crane starts a Contest" in opened
        and "Duty" in opened
        and "I finish" not in opened
    )
    await ann.refused("sheet", "hidden", lead="Lex")
    builder = await ann.click(opened, "Answer")
    assert not any("Angry" in label for label in builder.buttons)
    await ann.type_dice(builder, "love, theo")
    await gm.tap_dice(await gm.click(table.said()[-1], "Answer"))
    struck = await ann.select(table.said()[-1], "Angry")
    assert "Lex Crane takes d10 Angry" in struck and "Stressed Out" not in struck and "is now" not in struck
    assert (await table.lead("Lex")).stress_of("Angry").die == 12 and (await table.lead("Lex")).deeds
    await ann.slash("plot pay", to="Lex", points=1)
    assert (await table.lead("Lex")).plot == 4
    started = await gm.slash("episode start", clear_stress=True)
    assert "Lex" not in aloud(started) and "Lex Crane is no longer Angry (it was a d12)" in started
    assert "Lex Crane" in await ann.slash("episode recap", episode="1")


async def test_what_a_hidden_feature_does_to_the_table_is_told_without_it(table):
    await with_villain(table)
    paid = await table.gm.slash("plot pay", to="Mara", points=1, reason="a bribe", lead="Lex")
    assert aloud(paid) == "The GM makes a move behind the screen.\n-# Mara Voss now has 4 Plot Points."
    assert "Lex" not in aloud(await table.gm.undo())
    secret = await table.gm.slash("roll", dice="duty", secret=True, lead="Lex")
    assert secret.private and "Lex" not in await table.ann.slash("table")
    revealed = aloud(await table.gm.click(secret, "Reveal"))
    assert "Lex Crane rolls" in revealed and "secret roll is revealed" in revealed


async def test_a_player_may_take_a_hidden_features_name_and_the_export_holds_both(table):
    await with_villain(table, leads=0)
    made = await table.ann.slash("lead create", name="lex crane")
    assert made.public and "hidden" not in made
    exported = await table.gm.slash("campaign export")
    assert exported.private
    gm = table.gm.at(await table.new_server())
    await gm.click(
        await gm.slash("campaign import", file=next(iter(exported.attachments.items()))), "Confirm"
    )
    leads = (await table.campaign(gm.channel)).leads
    assert [(lead.name, lead.hidden) for lead in leads] == [
        ("Lex Crane (hidden)", True),
        ("lex crane", False),
    ]


async def test_a_private_channels_doings_are_shown_only_to_those_who_can_see_it(table):
    await table.begin(leads=2)
    aside = await table.new_private_channel(table.gm, table.ann)
    ann, there = table.ann, table.ann.at(aside)
    await there.slash("drive challenge", drive="Love")
    await there.slash("contest", opponent="Trouble", dice="d6 d6", stakes="the vault")
    assert "vault" in await ann.slash("history") and "vault" not in await table.ben.slash("history")
    assert (await ann.slash("pending")).private and "Contest" in await there.slash("pending")
    assert "Nothing is pending" in await table.ben.slash("pending")
    assert "Love" not in await ann.slash("episode recap") and "Love" in await there.slash("episode recap")
    assert "Love d8 (challenged" in await table.ben.slash("sheet", lead="Mara")
    assert (
        await table.gm.undo(entry=(await table.rows())["ledger"][-1].number)
    ).private and "undoes" not in await table.ben.slash("history")

    thread = await table.new_thread(private=True)
    await ann.at(thread).slash("plot spend", points=1, reason="a whisper")
    assert "whisper" in await ann.at(thread).slash("history") and "whisper" not in await ann.slash("history")

    await table.delete(aside)
    assert "vault" in await table.gm.slash("history") and "vault" not in await ann.slash("history")


async def test_a_vote_that_lapses_in_a_private_channel_stays_there_and_a_deleted_open_channel_stays_public(
    table,
):
    await table.begin(leads=2)
    await table.gm.slash("wildpool open")
    await table.ann.at(await table.new_private_channel(table.ann, table.ben)).slash("wildpool draw", points=1)
    side = await table.new_channel()
    await table.ann.at(side).slash("plot spend", points=1, reason="in the open")
    await table.delete(side)
    await table.wait(hours=73)
    history = await table.outsider.slash("history")
    assert (
        "in the open" in history and "lapsed" not in history and "lapsed" in await table.ann.slash("history")
    )


async def test_a_game_started_in_private_is_private_until_it_is_widened(table):
    home = await table.new_private_channel(table.gm, table.ann)
    gm, otto = table.gm.at(home), table.outsider
    started = await gm.slash("campaign start", name="Night Shift")
    assert f"<#{home.id}> and its threads." in started
    assert "Night Shift" not in await otto.refused("lead create", "no campaign", name="Spy")
    await gm.refused("campaign link", "only channel", campaign="Night Shift", remove=True)
    await table.ann.at(home).refused("campaign cover", "Only a GM", whole_server=True)

    await table.gm.slash("campaign link", campaign="Night Shift")
    assert "Night Shift" in await otto.slash("table")
    board = await table.gm.slash("table", pin=True)
    assert "can no longer be played" in await table.gm.slash(
        "campaign link", campaign="Night Shift", remove=True
    )
    assert not board.messages
    await otto.refused("table", "no campaign")

    await gm.slash("campaign cover", whole_server=True)
    assert "Night Shift" in await otto.slash("table")
    await table.gm.refused("campaign link", "/campaign cover", campaign="Night Shift", remove=True)
    assert f"only in <#{home.id}>" in await gm.slash("campaign cover", whole_server=False)
    await otto.refused("table", "no campaign")


async def test_a_blind_roll_is_the_gms_to_peek_at_and_reveal(table):
    await table.begin(leads=1)
    table.script(9, 5)
    await table.ann.tap_dice(await table.ann.slash("roll", blind=True), "Love", "Theo")
    stub = table.said()[-1]
    assert "blind" in stub and not any("Total" in each for each in table._messages())
    for label in ("Peek", "Reveal"):
        await table.refused(table.ann.click(stub, label), "Only a GM")
    peeked = await table.gm.click(stub, "Peek")
    assert peeked.private and "Total 14" in peeked
    assert "Total 14" in aloud(await table.gm.click(stub, "Reveal"))


async def test_a_secret_roll_names_no_trait_until_it_is_revealed(table):
    await table.begin(leads=1)
    rolled = await table.ann.slash("roll", dice="love, genius", vs="4", label="Sneak", secret=True)
    assert aloud(rolled) == "Mara Voss rolls in secret." and "Genius" in rolled
    for command in ("history", "episode recap"):
        told = await table.ben.slash(command)
        assert "Love" not in told and "Sneak" not in told
    await table.ann.click(rolled, "Reveal")
    assert "Sneak" in await table.ben.slash("episode recap")


async def test_an_import_does_not_call_a_hidden_feature_gone_and_back(table):
    await with_villain(table)
    [file] = (await table.gm.slash("campaign export")).attachments.items()
    imported = await table.gm.click(await table.gm.slash("campaign import", file=file), "Confirm")
    assert "have imported" in imported and "Lex" not in imported and "Lex" not in await table.gm.undo()
