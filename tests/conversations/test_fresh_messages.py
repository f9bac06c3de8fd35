"""A live message, and an event's line in the story, says what the record now does."""

import pytest

from bot.announcing import live
from tests.conversations.contests.test_contest import opened
from tests.conversations.crowds.test_showdowns import open_showdown
from tests.conversations.scenes.test_asides import make_room
from tests.conversations.story.telling import told
from tests.support.freshness import check_live_messages


async def test_a_tag_scenes_card_has_typed_rewrites_advances_and_step_backs(table):
    await table.begin(1)
    ann = table.ann
    await ann.slash("drive challenge", drive="Love")
    card = (await ann.slash("tagscene", framing="On the roof")).message
    await ann.slash("drive rewrite", drive="Love", statement="I let them choose.")
    table.script(10, 10)
    await ann.slash("stepup", trait="Genius")
    await ann.slash("stepback", trait="Theo")
    assert "Rewrote Love" in card and "Stepped up Genius to d10" in card and "Stepped back" in card
    await ann.undo()
    assert "Stepped" not in card and await check_live_messages(table) == 2


async def test_an_overtaken_showdown_names_only_its_new_winner(table):
    await table.begin(leads=3)
    showdown = await open_showdown(table)
    await table.cal.click(showdown, "Give in")
    table.script(4, 4, 2, 8)
    hers = await table.ann.slash("contest", opponent="theo, iris", dice="love, theo, genius")
    await table.ben.slash("contest", opponent="everyone", dice="justice")
    turned = await table.ann.click(hers, "Plot Point")
    assert "Mara Voss wins" in showdown and "tie" not in showdown and "Mara Voss wins" in turned.posts[-1]
    await table.ann.click(showdown, "Spare them")
    assert not any("evenly matched" in line for line in await told(table))


async def test_an_undone_draw_holds_no_bonus_and_a_redone_entry_is_not_undone(table):
    await table.begin(leads=1)
    await table.gm.slash("wildpool open")
    draw = await table.ann.slash("wildpool draw", points=3)
    assert "for a +3 bonus" in draw
    await table.gm.undo(entry=(await table.rows())["ledger"][-1].number)
    assert "Holds" not in draw and "undone" in draw and not draw.buttons
    await table.gm.slash("redo")
    assert "for a +3 bonus" in draw and draw.buttons == ["Mark used"]
    assert "(undone)" not in await table.gm.slash("history")


async def test_a_change_that_is_redone_twice_has_no_entry_marked_undone(table):
    await table.begin(leads=1)
    await table.gm.slash("plot give", lead="Mara", points=1)
    for redos in range(3):
        await table.gm.undo()
        assert sum(row.undone for row in (await table.rows())["ledger"]) == 1 + redos
        await table.gm.slash("redo")
        assert "(undone)" not in await table.gm.slash("history")


async def decide_showdown(table, hers, his):
    """Mara could still add a 3. Gives the Showdown, her roll, and the answer to Theo's."""
    await table.begin(leads=3)
    showdown = await open_showdown(table)
    await table.cal.click(showdown, "Give in")
    table.script(hers - 3, 3, 3, his)
    roll = await table.ann.slash("contest", opponent="theo, iris", dice="love, theo, genius")
    return showdown, roll, await table.ben.slash("contest", opponent="everyone", dice="justice")


async def chat_for_a_while(table):
    await table.cal.post("Tea, anyone?")
    await table.wait(minutes=11)


@pytest.mark.parametrize(("his", "spared"), [(2, True), (2, False), (8, False)])
async def test_deleting_a_showdowns_winner_or_one_who_tied_makes_no_new_winner(table, his, spared):
    showdown, _, _ = await decide_showdown(table, 8, his)
    if spared:
        await table.ann.click(showdown, "Spare them")
    before = showdown.text
    deleted = await table.gm.slash("lead delete", lead="Mara Voss")
    assert len(deleted.posts) == 1 and "Theo Park wins" not in showdown and not showdown.buttons
    await table.gm.undo()
    assert showdown.text == before


async def test_undoing_the_deletion_of_a_winner_gives_the_loser_their_buttons_back(table):
    _, roll, _ = await decide_showdown(table, 8, 9)
    buttons = roll.message.buttons
    await table.gm.slash("lead delete", lead="Theo Park")
    await table.gm.undo()
    assert "Spend a Plot Point: +3" in buttons and roll.message.buttons == buttons


async def test_a_button_that_more_has_shown_goes_when_it_cannot_be_used(table):
    await table.begin(leads=3)
    turn = (await table.ann.slash("contest", opponent="Theo", dice="love")).message
    await table.cal.click(turn, "More…")
    assert "Interfere" in turn.buttons
    await table.cal.slash("plot spend", points=(await table.lead("Iris Bell")).plot)
    assert "Interfere" not in turn.buttons and await check_live_messages(table)


async def test_undoing_an_episodes_start_redraws_both_rolls_of_a_contest(table):
    await table.begin(leads=2)
    table.script(1, 5)
    first = (await table.ann.slash("contest", opponent="Theo", dice="d8")).message
    await table.ben.slash("contest", opponent="Mara", dice="d8")
    buttons = first.buttons
    await table.gm.slash("episode start", force=True)
    await table.gm.undo()
    assert buttons and first.buttons == buttons


async def test_renaming_a_showdowns_winner_does_not_announce_the_win_again(table):
    showdown, _, _ = await decide_showdown(table, 8, 2)
    await chat_for_a_while(table)
    renamed = await table.ann.slash("lead edit", name="Maria")
    assert len(renamed.posts) == 1 and "Maria wins" in showdown


async def test_an_overtaken_showdown_gets_one_line_which_pings_the_old_winner_and_the_new(table):
    _, roll, _ = await decide_showdown(table, 8, 9)
    await chat_for_a_while(table)
    [line] = (await table.gm.click(roll, "Plot Point")).posts
    assert "Mara Voss wins" in line and line.pings == {table.ann, table.ben}


async def test_a_tied_showdown_says_who_tied_and_pings_whoever_opened_it(table):
    _, _, last = await decide_showdown(table, 8, 8)
    assert "Mara Voss and Theo Park tie" in last.posts[-1] and last.pings == {table.ann}


@pytest.mark.parametrize(
    ("command", "options"), [("wildpool close", {}), ("lead delete", {"lead": "Mara Voss"})]
)
async def test_a_command_that_ends_a_vote_pings_whoever_asked_in_its_one_post(table, command, options):
    await table.begin(leads=3)
    await table.gm.slash("wildpool open")
    await table.ann.slash("wildpool draw", points=2)
    await chat_for_a_while(table)
    [post] = (await table.gm.slash(command, **options)).posts
    assert "is off" in post and post.pings == {table.ann}


async def test_undoing_a_corrected_summary_brings_back_the_first_and_leaves_the_episode_over(table):
    await table.begin(leads=1)
    await table.gm.slash("episode end", summary="The barn burned.")
    await table.gm.slash("episode end", summary="The barn stood.")
    await table.gm.undo()
    recap = await table.gm.slash("episode recap")
    assert "burned" in recap and "stood" not in recap and (await table.campaign()).episode.ended


async def test_an_interference_is_told_at_once_with_who_interfered(table):
    await table.begin(leads=3)
    turn = await opened(table, 2, 2)
    table.script(9)
    halted = await table.cal.slash(
        "interfere", contest=str((await table.campaign()).contests[0].id), dice="justice"
    )
    assert halted.pings == {table.ann, table.ben} and "Go on" in turn.buttons
    assert "Iris Bell comes between" in (await told(table))[-1]


@pytest.mark.parametrize("card_is_deleted", [True, False])
async def test_a_tag_scene_that_leaves_its_aside_gets_a_card_without_what_was_framed_there(
    table, card_is_deleted
):
    await table.begin(leads=2)
    room = await make_room(table, "private thread", table.ann)
    card = (await table.ann.at(room).slash("tagscene", framing="In the vault")).message
    if card_is_deleted:
        await table.delete(card)
    shared = await table.ann.slash("tagscene", shared_with="Theo")
    await table.ben.slash("tagscene", framing="On the roof")
    assert table.ben in shared.pings and "Continue" in table.said()[-1].buttons and "roof" in table.said()[-1]
    assert not any("vault" in each for each in table.said())
    assert card_is_deleted or ("vault" in card and not card.buttons)


async def test_an_action_that_is_undone_or_loses_its_defender_asks_nothing_of_anyone(table):
    await table.begin(leads=2)
    won = await table.ann.slash("action", trait="Plasma Rifle", opponent="Theo", opposing_trait="1")
    waiting = await table.ann.slash("action", trait="Plasma Rifle", opponent="Theo")
    await table.ann.undo()
    assert "Defend" not in waiting and "undone" in waiting
    await table.ann.slash("redo")
    assert table.ben.mention in waiting.text and table.ben.mention in won.text
    await table.gm.slash("lead delete", lead="Theo Park")
    assert "3 Successes" in waiting and "wins by 2" in won
    assert not any(table.ben.mention in each.text or each.buttons for each in (waiting, won))
    await table.gm.undo()
    assert "Defend" in waiting and await check_live_messages(table) == 2
    await table.gm.slash("scene")
    assert "wins by 2" in won and table.ben.mention not in won.text


@pytest.mark.parametrize("by_edit_post", [True, False])
async def test_the_pinned_board_drops_the_wait_of_a_deleted_speech(table, by_edit_post):
    await table.begin(leads=2)
    board = (await table.gm.slash("table", pin=True)).messages[0]
    plea = (await table.ben.slash("say", text="Come home.", to="Mara")).message
    await table.wait(minutes=1)
    assert "spoke to" in board
    if by_edit_post:
        await table.ben.click(
            await table.ben.submit(await table.ben.use_app("Edit post", plea), ""), "Confirm"
        )
    else:
        await table.delete(plea)
    await table.wait(minutes=1)
    assert "spoke to" not in board


async def test_erasing_takes_the_captions_of_a_member_who_has_no_lead(table):
    await table.begin(leads=1)
    await table.ann.slash("wild spend", points=1)
    await table.ann.slash("lead delete", lead="Mara Voss")
    assert "Mara" in str((await table.rows())["captions"])
    await table.ann.click(await table.ann.slash("forgetme", erase_leads=True), "Confirm")
    assert "Mara" not in str((await table.rows())["captions"])


async def test_an_action_whose_defender_is_deleted_gives_its_bonus_back(table):
    await table.begin(leads=2)
    await table.ann.slash("wild spend", points=2)
    await table.ann.slash("action", trait="Plasma Rifle", opponent="Theo")
    await table.gm.slash("lead delete", lead="Theo Park")
    assert (await table.lead()).bonus == 2
    await table.gm.undo()
    assert not (await table.lead()).bonus and (await table.campaign()).waiting


async def test_a_contest_offers_aid_once_its_own_readers_know_of_a_third_character(table):
    await table.begin(leads=2)
    await table.gm.slash("lead create", name="Vesper", hidden=True)
    await table.gm.at(await make_room(table, "channel")).slash("roll", lead="Vesper", dice="d6")
    turn = await table.ben.slash("contest", opponent="Mara", dice="d6")
    await table.ann.slash("lead create", name="Kit")
    assert "Aid" in turn.buttons and await check_live_messages(table)


async def test_a_change_compares_each_item_once_however_many_rooms_there_are(table, monkeypatch):
    await table.begin(leads=2)
    await table.gm.slash("lead create", name="Vesper", hidden=True)
    for kind in ("channel", "private thread"):
        await table.gm.at(await make_room(table, kind)).slash("roll", lead="Vesper", dice="d6")
    await table.ben.slash("contest", opponent="Mara", dice="d6")
    campaign, drawn = await table.campaign(), []
    assert campaign.introduced_in
    monkeypatch.setattr(live, "draw_item", lambda _campaign, item: drawn.append(item))
    assert not live.find_outdated(campaign, campaign, ())
    assert drawn.count(campaign.contests[0].turn) == 2, "Once as it was, and once as it is."
