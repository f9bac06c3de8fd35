"""`/tagscene`: finished by tapping, with private questions and one card for the table."""

from tests.support.table import MARA, PLAIN_SHEET


async def challenge(member, *drives):
    for drive in drives:
        await member.slash("drive challenge", drive=drive)


def win(table, dice):
    table.script(1, 1, *[4] * dice)


def lose(table, dice):
    table.script(4, 4, *[2] * dice)


def is_over(guide):
    return not guide.buttons and not guide.menus


async def test_a_player_finishes_by_tapping_over_days_and_restarts(table):
    await table.begin(1)
    ann = table.ann

    async def later():
        await table.wait(days=2)
        await table.restart()

    await challenge(ann, "Love", "Love", "Glory", "Theo")
    card, guide = (await ann.slash("tagscene", framing="On the water tower")).messages
    assert card.public and "> On the water tower" in card and not card.pings and guide.private
    assert "Shutdown" in guide and guide.buttons == ["Rewrite Glory"]
    form = await ann.click(guide, "Rewrite Glory")
    assert list(form.form.values()) == ["Applause is for other people."]
    await later()
    await table.refused(ann.submit(form), "already says that")
    await ann.submit(form, "Let them look.")
    assert "Rewrote Glory, which is back at d4: “Let them look.”" in card
    await later()
    await ann.select(guide, "Keep it, and raise Duty d8 → d10, Power d6 → d8")
    await later()
    assert "With that d6, your odds of getting" in guide
    await ann.click(guide, "Keep the statement")
    assert table.said()[-1] == card and "Raised Duty to d10" in card and "with Theo stays down at d6" in card
    await later()
    lose(table, 8)
    await ann.select(guide, "Genius d8 → d10")
    assert "4 against 8" in table.said()[-1]
    await later()
    await ann.select(guide, "Step back Starborn d8 → d6")
    await later()
    assert all("New" in option for option in guide.menu().options)
    form = await ann.select(guide, "New Ability d4 (Starborn)")
    await table.refused(ann.submit(form, "Genius"), "already has Genius")
    win(table, 9)
    await ann.submit(form, "Flight", "Low and slow")
    assert "Flight d4 (Starborn), “Low and slow”" in table.said()[-1]
    assert is_over(guide) and is_over(card)
    assert guide.plain.splitlines()[1:] == [
        "Mara Voss has finished.",
        "- Rewrote Glory, which is back at d4: “Let them look.”",
        "- Stood by the statement, so Love stays down at d6",
        "- Raised Duty to d10 in exchange",
        "- Raised Power to d8 in exchange",
        "- Stood by the statement, so the Relationship with Theo stays down at d6",
        "- Failed the roll for Genius at d10",
        "- Stepped back Starborn to d6, to advance anyway",
        "- Stepped up Genius to d10",
        "- Gained Flight at d4",
        "Growth Pool: empty",
    ]


async def test_leads_share_one_card_and_each_is_asked_only_their_own_part(table):
    await table.begin(3)
    ann, ben = table.ann, table.ben
    await challenge(ben, "Mara")
    await ann.refused("tagscene", "no Lead", shared_with="Nobody")
    card, hers = (await ann.slash("tagscene", framing="At the diner", shared_with="theo park")).messages
    assert "Tag Scene: Mara Voss and Theo Park" in card and card.pings == {ben}
    await table.refused(table.cal.click(card, "Continue"), "not your Lead")
    his = await ben.click(card, "Continue")
    await table.together(ann.click(hers, "Finish"), ben.click(his, "Keep the statement"))
    assert is_over(hers) and "Theo Park stood by the statement, so the Relationship with Mara" in card
    lose(table, 2)
    await table.gm.select(await table.gm.click(card, "Continue"), "Athletic")
    await ben.click(await ben.click(table.said()[-1], "Continue"), "Decline")
    await ben.click(await ben.click(card, "Continue"), "Finish")
    assert is_over(card) and "to play" not in card


async def test_the_call_to_tag_scenes_asks_for_the_framing_and_a_double_tap_starts_one_scene(table):
    await table.begin(1)
    call, ann = await table.gm.slash("episode end"), table.ann
    forms = [await ann.click(call, "Tag Scene") for _ in range(2)]
    await table.together(ann.submit(forms[0], "At the diner"), ann.submit(forms[1]))
    assert [each.plain for each in table.said() if "Tag Scene:" in each] == [
        "Tag Scene: Mara Voss\n> At the diner"
    ]
    again = await ann.click(call, "Tag Scene")
    assert again.private and "Finish" in again.buttons


async def test_a_scene_is_shared_with_a_lead_who_has_finished_it_already(table):
    await table.begin(2)
    card, guide = (await table.ann.slash("tagscene", framing="At the diner")).messages
    await table.ann.click(guide, "Finish")
    joined = await table.ben.slash("tagscene", framing="He comes in late", shared_with="Mara Voss")
    assert joined.private and "Finish" in joined.buttons and card.buttons == ["Continue"]
    assert "Mara Voss and Theo Park" in card and "He comes in late" in card
    mara, theo = (await table.campaign()).leads
    assert mara.scene.id == theo.scene.id and mara.scene.finished and not theo.scene.finished


async def test_an_undone_step_leaves_the_card(table):
    await table.begin(1)
    await challenge(table.ann, "Theo")
    card, guide = (await table.ann.slash("tagscene", framing="At the diner")).messages
    await table.ann.click(guide, "Keep the statement")
    await table.ann.undo()
    assert card.plain == "Tag Scene: Mara Voss\n> At the diner"


async def test_five_leads_with_long_words_can_all_finish(table):
    await table.begin(0)
    names = [f"{letter}{'x' * 79}" for letter in "ABCDE"]
    for name in names:
        sheet = PLAIN_SHEET.format(name=name).replace(
            "Duty d6: I finish", f"Duty d6 (challenged, down 1): {'*' * 400}"
        )
        await table.import_sheet(table.gm, sheet)
    await table.gm.slash("tagscene", framing="word " * 100, shared_with=", ".join(names[1:]), lead=names[0])
    card = table.said()[-1]
    for _ in names:
        guide = await table.gm.click(card, "Continue")
        await table.gm.submit(await table.gm.click(guide, "Rewrite Duty"), "long " * 100)
        await table.gm.click(guide, "Finish")
    assert is_over(card) and sum(each.text.count("rewrote Duty") for each in table.said()) == 5


async def test_more_than_25_traits_are_reached_by_turning_the_menu(table):
    await table.begin(0)
    gear = "".join(f"Gadget {number:02} d6\n" for number in range(50))
    await table.import_sheet(table.ann, MARA.replace("Gear\n", f"Gear\n{gear}"))
    await table.ann.slash("tagscene")
    guide = table.guide()
    seen = set()
    for _ in range(3):
        seen |= set(guide.menu().options)
        await table.ann.select(guide, "More…")
    assert sum("Gadget" in option for option in seen) == 50 and any("New Location" in each for each in seen)
    await table.ann.select(guide, "More…")
    lose(table, 3)
    await table.ann.select(guide, "Gadget 30")
    await table.ann.select(guide, "More…")
    await table.ann.select(guide, "Gadget 31")
    assert [(await table.lead()).trait(f"Gadget {at}").rated for at in (30, 31)] == ["d8", "d4"]


async def test_a_second_click_changes_nothing(table):
    await table.begin(1)
    await challenge(table.ann, "Theo")
    await table.ann.slash("tagscene")
    guide = table.guide()
    leave = guide.button("Keep the statement")
    await table.ann.click(leave)
    await table.refused(table.ann.click(leave), "out of date")
    menu = guide.menu()
    win(table, 5)
    replies = await table.together(table.ann.select(menu, "Genius"), table.ann.select(menu, "Genius"))
    assert sum("out of date" in reply for reply in replies) == 1 and len(table.dice.rolled) == 7
    assert "the same Growth dice as before (d10 d8 d8 d6)" in guide


async def test_a_guide_overtaken_by_commands_catches_up_and_gives_back_what_was_typed(table):
    await table.begin(1)
    await challenge(table.ann, "Love")
    await table.ann.slash("tagscene")
    guide = table.guide()
    form = await table.ann.click(guide, "Rewrite Love")
    await table.ann.slash("drive leave", drive="Love")
    await table.refused(table.ann.submit(form, "Hard-won words"), "You typed “Hard-won words”")
    assert guide.buttons == ["Finish"] and "Stood by the statement, so Love stays down at d8" in guide


async def test_a_guide_works_in_a_thread_that_has_gone_to_sleep(table):
    await table.begin(1)
    thread = await table.new_thread()
    await table.ann.at(thread).slash("tagscene")
    guide = table.guide()
    finish = guide.button("Finish")
    await table.archive(thread)
    await table.ann.click(finish)
    assert is_over(guide) and (await table.lead()).scene.finished
    await table.archive(thread)
    await table.refused(table.ann.click(finish), "/tagscene")


async def test_the_command_brings_a_lost_guide_back_and_can_finish_it(table):
    await table.begin(1)
    await table.delete(await table.ann.slash("tagscene", framing="In the barn"))
    await table.ann.slash("tagscene")
    guide = table.guide()
    assert "Finish" in guide.buttons
    await table.ann.refused("tagscene", "no other options", finish=True, framing="Elsewhere")
    lose(table, 3)
    await table.ann.slash("stepup", trait="Genius")
    await table.ann.slash("stepback", decline=True)
    summary = await table.ann.slash("tagscene", finish=True)
    assert "finishes" in summary and (await table.lead()).scene.finished
    await table.ann.refused("stepup", "no more tries", trait="Genius")
    assert is_over(await table.ann.slash("tagscene"))


async def test_a_guide_is_dead_in_the_next_episode_and_for_a_deleted_lead(table):
    await table.begin(1)
    old = await table.ann.slash("tagscene")
    await table.gm.slash("episode start")
    await table.ann.slash("tagscene")
    guide = table.guide()
    await table.refused(table.ann.select(old, "Genius"), "is over")
    await table.ann.slash("lead delete")
    await table.refused(table.ann.click(guide, "Finish"), "no longer in the campaign")


async def test_a_lead_with_nothing_to_try_is_told_so(table):
    await table.begin(0)
    await table.ann.slash("lead create", name="Mara Voss")
    await table.ann.slash("tagscene")
    guide = table.guide()
    assert "no dice to roll" in guide and guide.buttons == ["Frame the scene", "Finish"] and not guide.menus
    await table.ann.refused("odds", "no dice to roll")
    await table.ann.slash("growth add", die="d4")
    await table.ann.slash("tagscene")
    guide = table.guide()
    assert "one roll against Watchtower to gain a new Trait." in guide
    table.script(4, 8, 2)
    await table.ann.submit(await table.ann.select(guide, "New Gear"), "Rope")
    assert "No Trait can be stepped back" in guide and not guide.menus
    await table.ann.click(guide, "Decline")
    assert "nothing left to advance" in guide and guide.buttons == ["Finish"]


async def test_a_framing_tried_again_keeps_the_guide_private_and_leaves_the_call_alone(table):
    await table.begin(2)
    call, ann = await table.gm.slash("episode end"), table.ann
    called = call.text
    refusal = await ann.submit(await ann.click(call, "Tag Scene"), "At the diner", "Nobody")
    await ann.submit(await ann.click(refusal, "Edit and try again"), "At the diner", "Theo Park")
    assert call.text == called and call.buttons == ["Tag Scene"]
    assert table.guide().private and "Mara Voss and Theo Park" in table.said()[-1]


async def test_a_retired_lead_has_no_part_in_a_tag_scene_until_brought_back(table):
    await table.begin(3)
    ann, ben = table.ann, table.ben
    card, _ = (await ben.slash("tagscene", framing="The roof", shared_with="Mara")).messages
    guide = await ann.click(card, "Continue")
    await table.gm.slash("lead edit", lead="Mara", retired=True)
    assert f"{ben.mention}, tap Continue" in card and ann.mention not in card
    await table.refused(ann.click(card, "Continue"), "Mara Voss is retired")
    await table.refused(ann.select(guide, "Genius"), "Mara Voss is retired")
    await ann.refused("tagscene", "Mara Voss is retired")
    await ann.refused("stepup", "Mara Voss is retired", trait="Genius")
    await ann.refused("odds", "Mara Voss is retired")
    await table.cal.refused("tagscene", "Mara Voss is retired", shared_with="Mara")
    assert not await ann.autocomplete("stepup", "trait")
    await table.gm.undo()
    assert ann.mention in card and "What will you try for?" in await ann.click(card, "Continue")
