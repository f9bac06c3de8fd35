from functools import partial
from itertools import count

import pytest

from engine.core.traits import Kind
from tests.engine.stage import CHART

SHORT = """final_value_steps = 0
[[stage]]
name = "Only"
map = [{from = "my square", to = "new circle or circle"}]
[[stage.path]]
name = "Way"
grants = "Love, new Gear"
"""
NUMBERS = count()


async def seated(table, *names, **options):
    await table.gm.slash("campaign start", name="Harrow")
    board = await table.gm.slash("pathways start", **options)
    for player, name in zip(table.players, names, strict=False):
        await player.submit(await player.click(board, "Join"), name)
    return board, await table.gm.click(board, "Begin")


async def tap_through(player, board):
    """Takes the first button of each question. Gives the last reply."""
    mine = reply = await player.click(board, "My turn")
    while (labels := list(mine.message.buttons)) and labels[0] != "My turn":
        reply = await player.click(mine.message, labels[0])
        if reply.form:
            reply = await player.submit(reply, *(f"Word {next(NUMBERS)}" for _ in reply.form))
    return reply


async def test_two_players_tap_from_the_board_to_a_first_roll_across_a_restart(table):
    board, begun = await seated(table, "Ada Lane", "Bo Chen")
    assert begun.pings == {table.ann, table.ben} and "Stage 1 of 5: Origin" in board
    done = await tap_through(table.ann, board)
    assert "Ada Lane took the Rich path in Origin" in done.posts[0].plain and "waiting for Bo Chen" in done
    assert f"Waiting for {table.ben.mention} to" in board and "took the Rich path, and is done with" in board
    assert await table.ann.autocomplete("pathways step", "choice") == {}
    await table.restart()
    assert f"Pathways is waiting for {table.ben.mention}" in await table.gm.slash("pending")
    await tap_through(table.ben, board)
    assert "Stage 2 of 5: Youth" in board
    for player in (table.ann, table.ben, table.ann, table.ben, table.ann):
        done = await tap_through(player, board)
    assert "Every Lead is ready" in done and "Pathways is over" in board
    assert len([each for each in table.said() if "map.png" in each.attachments]) == 6
    ada = await table.lead("Ada")
    assert all(trait.text for trait in ada.of_kind(Kind.VALUE, Kind.RELATIONSHIP, Kind.EXTRA, Kind.LOCATION))
    assert (await table.ann.slash("roll", dice="duty, bo")).public
    assert "Nothing is pending" in await table.gm.slash("pending")
    await table.cal.slash("pathways join", name="Cy")
    assert "catching up" in board and "My turn" in board.buttons


async def test_typed_answers_mistakes_and_a_silent_player(table):
    board, _ = await seated(table, "Ada", "Bo", "Cy", chart=("ours.toml", "\ufeff" + SHORT))
    ann, ben = table.ann, table.ben
    assert (await ann.slash("pathways chart")).attachments["pathways.toml"].decode() == SHORT
    await table.gm.refused("pathways start", "under way")
    await ann.refused("pathways join", "joined already", name="Other")
    await table.dee.refused("pathways step", "no Lead in Pathways")
    await ann.refused("pathways step", "needs a name", choice="New Extra")
    question = await ann.slash("pathways step")
    drawn = await ann.slash("pathways step", choice="new extra", name="Coach", text="*taught* me")
    assert "Ada → Coach 2d4: “\\*taught\\* me”" in drawn.message.text and drawn.message.public
    await table.refused(ann.click(question, "New Extra"), "out of date")
    offer = await ben.slash("pathways step", choice="Coach")
    await ann.refused("pathways back", "would take Coach off the map")
    await table.refused(ben.click(offer, "Promote"), "Only a GM")
    assert "Coach d4 is now under Relationships" in await table.gm.click(offer, "Promote")
    await ann.slash("pathways step", choice="Way")
    assert await ann.autocomplete("pathways step", "choice") == {"Love d4 → d6": "Love"}
    await ann.slash("pathways step", choice="Love d4 → d6")
    await ben.slash("pathways step", choice="Way")
    assert "Love is back to d4" in await ann.undo(lead="Ada")
    await ann.slash("redo")
    assert "Love drops to d4" in await ann.slash("pathways back")
    for player in (ann, ben):
        await tap_through(player, board)
    moved = await table.gm.slash("pathways skip", member=table.cal)
    assert "map.png" in moved.attachments and moved.pings == {ann, ben}
    assert "### Ada" in await ann.slash("pathways step", choice="Finish")
    await table.gm.slash("pathways cancel")
    assert not board.buttons
    assert "My turn" in (await table.gm.undo()).buttons or "My turn" in board.buttons


async def test_a_faulty_chart_starts_nothing(table):
    await table.gm.slash("campaign start", name="Harrow")
    await table.ann.refused("pathways start", "Only a GM")
    for data, saying in (
        (CHART.replace("wild", "wlid"), "path 1 (Rich)"),
        (b"\xff", "UTF-8"),
        ("", "stage entries"),
    ):
        await table.gm.refused("pathways start", saying, chart=("chart.toml", data))


async def test_pathways_started_in_a_private_channel_can_be_found_by_all_whom_it_awaits(table):
    await table.gm.slash("campaign start", name="Harrow")
    aside = await table.new_private_channel(table.gm, table.ann)
    board = await table.gm.at(aside).slash("pathways start", chart=("ours.toml", SHORT))
    await table.ann.at(aside).slash("pathways join", name="Ada")
    await table.gm.click(board, "Begin")
    assert "Pathways is waiting" in await table.ann.at(aside).slash("pending")
    listed, board = (await table.ann.slash("pending")).messages
    assert "Pathways is waiting" in listed

    await table.ann.slash("pathways step", choice="New Extra", name="Coach")
    question = await table.ann.slash("pathways step", choice="Way")
    assert "Love rises to d6" in await table.ann.click(question, "Love")
    assert "Way" in board
    assert (await tap_through(table.ann, board)).plain.count("Ada is ready to play") == 1


async def test_a_board_that_the_players_cannot_open_is_posted_again_where_they_ask_for_it(table):
    await table.gm.slash("campaign start", name="Harrow")
    screened = await table.gm.at(await table.new_private_channel(table.gm)).slash("pathways start")
    asked = await table.ann.slash("pending")
    assert "again below" in asked and "Go to it" not in asked and not screened.buttons
    await table.ann.submit(await table.ann.click(asked, "Join"), "Ada")
    assert "Go to it" in await table.ben.slash("pending")


async def test_the_hand_and_catch_up_link_to_no_board_that_the_player_cannot_open(table):
    await table.gm.slash("campaign start", name="Harrow")
    gm = table.gm.at(await table.new_private_channel(table.gm))
    board = await gm.slash("pathways start")
    await table.ann.slash("pathways join", name="Ada")
    await gm.click(board, "Begin")
    await table.gm.slash("say", text="It begins.")
    hand = await table.ann.slash("play")
    assert "to show Pathways in this channel" in hand and "Go to it" not in hand
    assert "to show Pathways in this channel" in await table.ann.click(hand, "Catch up")
    await table.ann.slash("pending")
    assert "Go to it" in await table.ann.slash("play")


async def test_the_next_stage_opens_when_the_slowest_lead_retires(table):
    board, _ = await seated(table, "Ada", "Bo", chart=("ours.toml", SHORT))
    await tap_through(table.ann, board)
    retired = await table.ben.slash("lead edit", retired=True)
    assert "map.png" in retired.attachments and retired.pings == {table.ann}


async def test_the_board_and_the_stages_go_on_when_the_slowest_leads_leave(table):
    board, _ = await seated(table, "Ada", "Bo", "Cy", chart=("ours.toml", SHORT))
    await tap_through(table.ann, board)
    await table.cal.click(await table.cal.slash("forgetme", erase_leads=True), "Confirm")
    assert table.cal.mention not in board and f"Waiting for {table.ben.mention} to" in board
    deleted = await table.gm.slash("lead delete", lead="Bo")
    assert "map.png" in deleted.attachments and deleted.pings == {table.ann} and "Finishing touches" in board


async def test_finishing_touches_ask_for_triggers_limits_and_effects(table):
    chart = SHORT.replace("Love, new Gear", "new Dist, up Dist ×2, new Gear, new Ability")
    board, _ = await seated(table, "Ada", chart=("ours.toml", chart))
    ann = table.ann
    steps = [("New Extra", "Coach"), ("Way", ""), ("New Distinction", "Nosy"), ("Nosy", ""), ("Nosy", "")]
    for choice, name in (*steps, ("New Gear", "Rope"), ("New Ability", "Flight")):
        await ann.slash("pathways step", choice=choice, **({"name": name} if name else {}))
    mine, asked = (await ann.click(board, "My turn")).message, []
    while "Write" in mine.buttons:
        form = await ann.click(mine, "Write")
        asked += form.form
        assert all(field["placeholder"] for _, field in form.fields)
        await ann.submit(
            form, *("" if label == "Flight: Limit" else "Earn a Plot Point" for label in form.form)
        )
    assert asked[6:] == [
        "Nosy: d4 trigger",
        "Nosy: d8 trigger",
        "Flight: Special Effect",
        "Flight: Limit",
        "Rope: Special Effect",
        "Rope: Limit",
        "Coach: two specialties",
    ]
    assert "Left for later:\n- a Limit for Flight" in mine and "That is everything" not in mine
    ada = await table.lead("Ada")
    assert ada.trait("Nosy").notes == ("d4: Earn a Plot Point", "d8: Earn a Plot Point")
    assert ada.trait("Rope").effects and ada.trait("Rope").notes == ("Limit: Earn a Plot Point",)
    await ann.slash("note add", trait="Flight", text="Limit: Rain")
    assert "That is everything" in await ann.click(board, "My turn")


@pytest.mark.parametrize("skipped_last", [False, True])
async def test_a_group_with_a_skipped_player_gets_its_ending(table, skipped_last):
    board, _ = await seated(table, "Ada", "Bo", chart=("ours.toml", SHORT))
    skip = partial(table.gm.slash, "pathways skip", member=table.ben)
    if skipped_last:
        await tap_through(table.ben, board)
    else:
        await skip()
    ending = await tap_through(table.ann, board)
    ending = await skip() if skipped_last else ending
    assert "The group is ready, and Bo can tap" in ending and "map.png" in ending.attachments
    assert "Every Lead is ready" in await tap_through(table.ben, board)


async def test_a_player_who_has_a_lead_is_told_their_choices_at_join(table):
    await table.begin(1)
    ann, ben = table.ann, table.ben
    await ben.slash("lead create", name="Bo")
    board = await table.gm.slash("pathways start")
    await ben.select(await ben.click(board, "Join"), "Join with Bo")
    choices = await ann.click(board, "Join")
    assert choices.private and choices.menu().options == ["Join with a new Lead", "Sit Pathways out"]
    await ann.select(choices, "Sit Pathways out")
    await ann.refused("pathways join", "starts from a blank", name="Mara Voss")
    await ann.submit(await ann.select(await ann.click(board, "Join"), "a new Lead"), "Ada")
    leads = (await table.campaign()).leads
    assert [(each.name, bool(each.walk)) for each in leads] == [
        ("Mara Voss", False),
        ("Bo", True),
        ("Ada", True),
    ]


@pytest.mark.parametrize("is_late", [False, True])
async def test_nothing_says_that_the_group_waits_for_someone_who_is_catching_up(table, is_late):
    ann, ben = table.ann, table.ben
    board, _ = await seated(table, *(["Ada"] if is_late else ["Ada", "Bo"]), chart=("ours.toml", SHORT))
    await (ben.slash("pathways join", name="Bo") if is_late else table.gm.slash("pathways skip", member=ben))
    assert f"Waiting for {ann.mention} to" in board
    assert f"Pathways is waiting for {ann.mention} to" in await table.gm.slash("pending")
    assert "Waiting for you" in await ann.slash("play") and "Waiting for you" not in await ben.slash("play")
    assert not [post for post in (await table.wait(days=7)).posts if ben.mention in post]
    await tap_through(ann, board)
    assert "Pathways is still open for anyone who is catching up" in await table.gm.slash("pending")


async def test_an_import_says_that_it_is_pathways_that_was_left_unfinished(table):
    await seated(table, "Ada")
    [file] = (await table.gm.slash("campaign export")).attachments.items()
    imported = await table.gm.click(await table.gm.slash("campaign import", file=file), "Confirm")
    assert "Pathways was left unfinished" in imported and "rolls or votes" not in imported
