"""A speech that comes with a roll, in the roll's own message."""

import pytest

from tests.conversations.story.telling import make_picture, read_script, skip_charts, told


@pytest.mark.parametrize("embeds", [True, False])
async def test_a_rolls_speech_outlasts_redraws_and_is_edited_and_deleted_without_harming_the_roll(
    table, embeds
):
    await table.begin(1)
    ann = table.ann
    skip_charts(table)
    await ann.slash("lead edit", portrait=make_picture())
    await table.deny(*() if embeds else ["embed_links"])
    table.script(5, 4, 3, 2, 2)
    roll = await ann.slash("roll", dice="love, genius, d6, d6, d6", vs="10", say="Hold *on*!")
    assert len(roll.messages) == 1 and "Total 9" in roll and len(roll.attachments) == embeds
    await table.restart()
    await ann.click(roll, "Plot Point")
    assert "Total 12" in roll and roll.text.count("Hold *on*!") == 1 and len(roll.attachments) == embeds

    await ann.submit(await ann.use_app("Edit post", roll), "Got you.")
    await ann.click(roll, "Plot Point")
    assert "Total 14" in roll and "Got you." in roll and "Hold" not in roll
    assert await told(table) == ["Got you.", "Mara Voss rolls and succeeds, 14 against 10."]

    await ann.click(await ann.submit(await ann.use_app("Edit post", roll), ""), "Confirm")
    assert "Total 14" in roll and "Got you" not in roll and not roll.attachments
    await ann.click(roll, "Plot Point")
    assert "Total 16" in roll and "Got you" not in roll and len(await told(table)) == 1


@pytest.mark.parametrize("embeds", [True, False])
async def test_contests_aid_interference_and_crowds_take_say_and_undo_takes_it_out(playing, embeds):
    gm, (ann, ben, cal, dee) = playing.gm, playing.players
    await playing.deny(*() if embeds else ["embed_links"])
    await gm.slash("test", target="everyone", vs="4")
    playing.script(3, 9, 2, 3, 5, 4)
    steps = (
        (cal, "aid", {"target": "Theo"}),
        (ann, "contest", {"opponent": "Theo"}),
        (dee, "interfere", {"contest": "Mara"}),
        (ben, "roll", {}),
        (cal, "contest", {"opponent": "Jonah, Theo"}),
        (dee, "contest", {"opponent": "Iris"}),
    )
    replies = [
        await who.slash(name, dice="love", say=f"Line {at}.", **rest)
        for at, (who, name, rest) in enumerate(steps)
    ]
    for at, reply in enumerate(replies):
        [message] = [each for each in reply.messages if f"Line {at}." in each]
        assert message.public and "Love d" in message
    await gm.undo()
    spoken = [each.name.split()[0] for each in (await read_script(playing)).passages if each.is_spoken]
    assert spoken == ["Iris", "Mara", "Jonah", "Theo", "Iris"]


async def test_the_builder_has_say_and_roll_and_keeps_what_was_typed_or_went_stale(table):
    await table.begin(1)
    ann = table.ann
    typed = await ann.slash("roll", label="A *label*", say="> Saying: *so* @here")
    rolled = await ann.tap_dice(typed, "Love")
    assert any(each.public and "*so*" in each and r"\*label\*" in each for each in rolled.messages)

    builder = await ann.slash("roll")
    await ann.click(builder, "Love")
    form = await ann.click(builder, "Say and roll")
    await ann.slash("trait edit", trait="Love", rating="d12")
    await ann.submit(form, "One.\n\nTwo.")
    assert len(await told(table)) == 1
    await ann.click(builder, "Roll")
    await ann.click(builder := await ann.slash("roll"), "Love")
    await ann.submit(await ann.click(builder, "Say and roll"), "Three.")
    assert await told(table) == ["> Saying: *so* @here", "One.\n\nTwo.", "Three."]


async def test_say_gives_away_no_secret_and_a_refused_roll_says_nothing(table):
    await table.begin(1)
    gm, ann = table.gm, table.ann
    await ann.refused("roll", dice="nonsense", say="Hi")
    await ann.refused("roll", "cannot use the say option", dice="d20", say="Hi")
    secret = await ann.slash("roll", dice="love", secret=True, say="Quietly now")
    assert "Quietly now" in secret.message and "Love" not in secret.message
    await gm.click(secret.message, "Reveal")
    assert "Quietly now" in secret.message

    await gm.slash("lead create", name="Lex", hidden=True)
    await gm.slash("lead edit", lead="Lex", portrait=make_picture())
    await gm.refused("roll", "Nobody here has met", dice="duty", lead="Lex", secret=True, say="Boo")
    shown = await gm.slash("roll", dice="duty", lead="Lex", say="Boo")
    assert shown.public and "Boo" in shown and not shown.attachments


async def test_the_longest_label_and_speech_come_through_the_builder_and_a_restart_whole(table):
    await table.begin(1)
    speech = "\\*_" * 330 + " @everyone"
    builder = await table.ann.slash("roll", label="Saying: " + "*" * 492, say=speech)
    await table.ann.click(builder, "Love")
    await table.restart()
    await table.ann.click(builder, "Roll")
    assert await told(table) == [speech]
    assert "Saying: " + "\\*" * 492 in "".join(each.text for each in table.said())


async def test_two_builders_keep_their_own_words_beside_a_waiting_file(table):
    await table.begin(1)
    review = await table.ann.slash("lead import", file=("ada.txt", b"Ada\nDuty d8"))
    builders = [await table.ann.slash("roll", say=words) for words in ("First words", "Second words")]
    await table.ann.click(review, "Confirm")
    for builder in builders:
        await table.ann.click(builder, "Love")
        await table.ann.click(builder, "Roll")
    assert await told(table) == ["First words", "Second words"]


async def test_a_builders_words_are_gone_after_a_week_and_it_does_not_roll_without_them(table):
    await table.begin(1)
    builder = await table.ann.slash("roll", say="Second thoughts")
    await table.ann.click(builder, "Love")
    await table.wait(days=8)
    await table.refused(table.ann.click(builder, "Roll"), "start it again")


async def test_editing_a_rolls_speech_does_not_bring_anyone_back_into_a_private_thread(table):
    await table.begin(2)
    thread = await table.new_thread(private=True, members=[table.gm, table.ann, table.ben])
    ann = table.ann.at(thread)
    roll = await ann.slash("contest", opponent="Theo Park", dice="love, genius", say="Stay.")
    assert table.ben.mention in roll
    table.backend.remove_thread_member(thread.id, int(table.ben.id))
    await table.settle()

    await ann.submit(await ann.use_app("Edit post", roll), "Go, then.")
    assert "Go, then." in roll and table.ben.mention not in roll and roll.buttons
