"""A scene is at the table or an aside, what begins in it stays there, and the story stays whole."""

import pytest

from engine.actions import pending
from engine.actions.visibility.audience import filter_campaign, make_room_viewer
from tests.conversations.campaign.test_transfer import export, imported
from tests.conversations.story.telling import list_texts, read_page, read_script, skip_charts, told
from tests.conversations.visibility.test_secrets import with_villain

SHARE = "Share with the table"


def in_public(table):
    return " ".join(message.plain for message in table.said())


async def make_room(table, kind, *members):
    if kind == "channel":
        return await table.new_private_channel(table.gm, *members)
    return await table.new_thread(private=kind == "private thread", members=[table.gm, *members])


async def test_a_scene_in_a_private_channel_leaves_the_tables_scene_alone(table):
    await table.begin(leads=2)
    skip_charts(table)
    gm, ann, aside = table.gm, table.ann, await make_room(table, "channel", table.ann)
    await ann.slash("detail", name="Torch")
    await table.ben.slash("aid", target="Mara", dice="duty")
    await gm.slash("test", target="Mara", vs="5")
    await gm.at(aside).slash("scene", title="Vesper corners Wren")
    await ann.at(aside).slash("detail", name="Dagger")
    assert "against 5" not in await ann.at(aside).slash("roll", dice="love, dagger")

    mara = await table.lead()
    assert mara.details[0].name == "Torch" and mara.aid and (await table.campaign()).contests
    shown = [(await table.ben.slash(each)).text for each in ("play", "table", "episode recap", "history")]
    shown += [(await table.ben.slash("sheet", lead="Mara")).text, await read_page(table.ben)]
    assert not [each for each in shown if "Vesper" in each or "Dagger" in each]
    assert "Vesper corners Wren (played in private)" in await ann.at(aside).slash("play")


@pytest.mark.parametrize("kind", ["thread", "private thread", "channel"])
async def test_a_contest_is_answered_only_in_its_scene_and_anywhere_else_gives_a_link(table, kind):
    await table.begin(leads=2)
    ann, room = table.ann, await make_room(table, kind, table.ann, table.ben)
    opened = await table.ben.at(room).slash("contest", opponent="Mara", dice="d6", stakes="the vault")
    link = f"/{room.id}/{opened.message.id}"
    for command in ("play", "pending"):
        assert link in (listed := await ann.slash(command)).text and "Answer" not in " ".join(listed.buttons)
    await ann.refused("contest", link, opponent="Theo", dice="love")
    await ann.refused("contest", link, opponent="Theo")
    assert link in (await ann.move("Contest", "Theo")).text
    await ann.slash("pending", repost=True)
    assert "vault" not in in_public(table)
    assert (await ann.at(room).slash("contest", opponent="Theo", dice="love")).public


async def test_a_contest_can_be_finished_in_its_channel_after_the_permissions_change(table):
    await table.begin(leads=2)
    await table.new_channel()
    opened = await table.ben.slash("contest", opponent="Mara", dice="d6")
    await table.overwrite(table.channel, table.outsider, view_channel=False)
    assert (await table.ann.click(opened, "Give in")).public and not (await table.campaign()).contests


async def test_a_thread_that_turns_private_keeps_its_old_story_and_hides_its_new(table):
    await table.begin(leads=1)
    skip_charts(table)
    side = await table.new_channel()
    thread = await table.new_thread(side)
    await table.ann.at(thread).slash("say", text="For all")
    await table.overwrite(side, table.outsider, view_channel=False)
    await table.ann.at(thread).slash("say", text="For some")
    page = await read_page(table.outsider)
    assert "For all" in page and "For some" not in page


@pytest.mark.parametrize("upheaval", ["retire", "delete", "delete home", "move"])
async def test_a_private_games_story_outlasts_its_players_channels_and_server(table, upheaval):
    skip_charts(table)
    home, second = [await table.new_private_channel(table.gm, table.ann, table.ben) for _ in range(2)]
    gm, reader = table.gm.at(home), table.gm.at(home)
    await gm.slash("campaign start", name="Night Shift")
    assert (await gm.at(second).slash("campaign link", campaign="Night Shift")).public
    for player, name, room in ((table.ann, "Ada", home), (table.ben, "Bo", second)):
        await player.at(room).slash("lead create", name=name)
        await player.at(room).slash("say", text=f"{name} speaks")
    await gm.at(second).slash("episode end", summary="All is well")
    if upheaval == "retire":
        await gm.slash("lead edit", lead="Bo", retired=True)
        for room in (home, second):
            await table.overwrite(room, table.ben, view_channel=False)
    elif upheaval == "move":
        reader = gm.at(await table.new_server())
        asked = await reader.slash("campaign import", file=await export(gm))
        assert "able to read its story" in asked
        await reader.click(asked, "Confirm")
    else:
        await table.delete(home if upheaval == "delete home" else second)
        reader = gm.at(second if upheaval == "delete home" else home)
    await reader.slash("say", text="And on")
    assert not (await table.campaign(reader.channel)).scenes[1:]
    page = await read_page(reader)
    assert all(words in page for words in ("Ada speaks", "Bo speaks", "All is well", "And on"))


async def test_the_gms_own_channel_does_not_become_the_table_when_the_first_is_deleted(table):
    screen = await table.new_private_channel(table.gm)
    home, second = [await table.new_private_channel(table.gm, table.ann) for _ in range(2)]
    await table.gm.at(home).slash("campaign start", name="Night Shift")
    for room in (screen, second):
        await table.gm.at(room).slash("campaign link", campaign="Night Shift")
    await table.delete(home)
    await table.gm.at(screen).slash("scene", title="The twist")
    await table.gm.at(second).slash("scene", title="The porch")
    recap = await table.ann.at(second).slash("episode recap")
    assert "The porch" in recap and "twist" not in recap


async def test_widening_a_private_game_asks_first(table):
    home = await table.new_private_channel(table.gm)
    gm = table.gm.at(home)
    await gm.slash("campaign start", name="Night Shift")
    await gm.slash("scene", title="The porch")
    asked = await gm.refused("campaign cover", "They will see its story", whole_server=True)
    await table.outsider.refused("episode recap", "no campaign")
    await gm.click(asked, "Confirm")
    assert "The porch" in await table.outsider.slash("episode recap")


@pytest.mark.parametrize("kind", ["private thread", "channel"])
async def test_nothing_in_an_aside_waits_for_an_outsider(table, kind):
    await table.begin(leads=3)
    await table.gm.slash("wildpool open")
    await table.ann.slash("roll", dice="d6")
    room = await make_room(table, kind, table.ann, table.ben)
    gm, ann, ben = table.gm.at(room), table.ann.at(room), table.ben.at(room)
    refusal = await ann.refused("wildpool draw", "Iris Bell's player", points=1)
    assert f"<#{table.channel.id}>" in refusal.text
    await ben.refused(
        "complication", "cannot see", trait="Quick Hands", becomes="Thief", problems="a", opportunities="b"
    )
    await ann.refused("contest", "cannot see", opponent="Iris", dice="d6")
    await gm.refused("test", "cannot see", target="Mara, Iris", vs="4")
    called = await gm.slash("test", target="everyone", vs="4")
    assert set(called.message.notified) == {table.ann, table.ben}
    assert "Nothing is pending" in await table.cal.slash("pending")


async def test_a_move_falls_to_the_gm_when_its_player_is_shut_out_and_a_vote_ends(table):
    await table.begin(leads=2)
    await table.gm.slash("wildpool open")
    room = await make_room(table, "channel", table.ann, table.ben)
    await table.ben.at(room).slash("contest", opponent="Mara", dice="d6")
    await table.ben.at(room).slash("wildpool draw", points=1)
    await table.overwrite(room, table.ann, view_channel=False)
    assert not (await table.campaign()).requests and "cannot see this channel" in table.said(room)[-1]
    assert "Waiting for you" in await table.gm.slash("play") and "Waiting" not in await table.ann.slash(
        "play"
    )
    await table.overwrite(room, table.ann, view_channel=True)
    assert "Waiting for you" in await table.ann.slash("play")


async def test_a_test_that_an_undo_brings_back_in_an_aside_does_not_wait_for_one_shut_out_since(table):
    await table.begin(leads=2)
    room = await make_room(table, "channel", table.ann)
    gm = table.gm.at(room)
    await gm.slash("test", target="Mara", vs="3")
    await gm.slash("episode start", force=True)
    await table.overwrite(room, table.ann, view_channel=False)
    await gm.undo()
    [waiting] = pending.list_awaited_by_item(await table.campaign()).values()
    assert waiting == (gm.id,)


@pytest.mark.parametrize("was", ["retired", "away"])
async def test_a_vote_in_an_aside_ends_when_an_outsider_is_made_a_voter_from_there(table, was):
    await table.begin(leads=3)
    await table.gm.slash("wildpool open")
    room = await make_room(table, "channel", table.ben, table.cal)
    command, who = (
        ("lead edit", {"lead": "Mara"}) if was == "retired" else ("campaign away", {"member": table.ann})
    )
    await table.gm.slash(command, **who, **{was: True})
    await table.ben.at(room).slash("wildpool draw", points=1)
    assert (await table.campaign()).requests
    await table.gm.at(room).slash(command, **who, **{was: False})
    assert not (await table.campaign()).requests and "cannot see this channel" in table.said(room)[-1]


@pytest.mark.parametrize("heard", [True, False])
@pytest.mark.parametrize("kind", ["private thread", "channel"])
async def test_deleting_an_aside_calls_off_its_contest_and_leaves_its_story_to_the_gms(table, kind, heard):
    await table.begin(leads=2)
    room = await make_room(table, kind, table.ann, table.ben)
    await table.ben.at(room).slash("roll", dice="d6", vs="1", label="the safe")
    await table.ben.at(room).slash("contest", opponent="Mara", dice="d6")
    if heard:
        await table.delete(room)
    else:
        async with table.offline():
            table.backend.delete_channel(room.id)
    assert not (await table.campaign()).contests
    assert (await table.ann.slash("contest", opponent="Theo", dice="d6")).public
    assert SHARE in (await table.gm.slash("episode recap")).buttons
    assert "the safe" in await table.gm.slash("history") and "the safe" not in await table.ann.slash(
        "history"
    )


async def test_a_gm_can_call_off_what_waits_where_they_cannot_read(table):
    await table.begin(leads=2)
    room = await table.new_thread(private=True, members=[table.ann, table.ben])
    opened = await table.ben.at(room).slash("contest", opponent="Mara", dice="d6", stakes="the vault")
    listed = await table.gm.slash("pending")
    assert listed.private and f"<#{room.id}>" in listed.text and "Mara" not in listed
    done = await table.gm.select(await table.gm.click(listed, "Call off"), "Something")
    assert "vault" not in done and not (await table.campaign()).contests and "Answer" not in opened.buttons


@pytest.mark.parametrize("private_thread", [True, False])
@pytest.mark.parametrize("opponents", ["Theo", "Theo, Iris"])
async def test_a_gm_outside_an_aside_cannot_find_its_contest_by_naming_the_sides(
    table, opponents, private_thread
):
    await table.begin(leads=3)
    members = table.ann, table.ben, table.cal
    make = table.new_thread(private=True, members=members) if private_thread else None
    room = await (make or table.new_private_channel(*members))
    table.script(1, 2, 6)
    await table.ann.at(room).slash("contest", opponent=opponents, dice="d6", stakes="the vault")
    for name in ("Mara", "4", "#5"):
        await table.gm.refused("interfere", "Pick the Contest", contest=name, dice="d6", lead="Iris")
    opened = await table.gm.slash("contest", opponent=opponents, dice="d6", lead="Mara")
    assert opened.public and str(room.id) not in opened.text and "vault" not in opened
    # Each scene now has its own, and a command means the one where it is typed.
    assert (await table.ben.at(room).slash("contest", opponent="Mara", dice="d6")).public
    assert (await table.ben.slash("contest", opponent="Mara", dice="d6")).public


async def test_a_gm_in_a_private_thread_is_pointed_back_to_their_features_contest(table):
    await table.begin(leads=1)
    await table.gm.slash("lead create", name="Zod", feature=True)
    room = await make_room(table, "private thread", table.ann)
    opened = await table.ann.at(room).slash("contest", opponent="Zod", dice="d6")
    await table.gm.refused(
        "contest", f"/{room.id}/{opened.message.id}", opponent="Mara", dice="d6", lead="Zod"
    )


async def test_an_import_keeps_a_private_contest_private_or_calls_it_off(table):
    await table.begin(leads=2)
    gm, room = table.gm, await make_room(table, "channel", table.ann, table.ben)
    await table.ben.at(room).slash("contest", opponent="Mara", dice="d6", stakes="the vault")
    file, far = await export(gm), await table.new_server()
    for importer in (gm, gm.at(far)):
        await importer.click(await importer.slash("campaign import", file=file), "Confirm")
        await importer.slash("pending")
    assert "vault" not in in_public(table) and not (await table.campaign(far)).contests
    await table.ann.click(await table.ann.at(room).slash("pending"), "Give in")
    assert not (await table.campaign()).contests


async def test_a_gm_is_told_what_is_left_out_and_shares_one_scene_after_a_question(table):
    await table.begin(leads=2)
    skip_charts(table)
    gm, room = table.gm, await make_room(table, "channel", table.ann)
    for title in ("The confession", "The plot"):
        await gm.at(room).slash("scene", title=title)
        await table.ann.at(room).slash("say", text=f"Words of {title}")
    assert SHARE not in (await table.ben.slash("episode recap")).buttons
    public, note = (await gm.slash("season export")).messages
    assert public.public and note.private and "The confession" in note and "The plot" in note
    asked = await table.refused(gm.select(await gm.click(note, SHARE), "The plot"), "cannot take this back")
    await gm.click(asked, "Confirm")
    await table.ann.at(room).slash("say", text="Said later")
    page = await read_page(table.ben)
    assert "Words of The plot" in page and "confession" not in page and "Said later" not in page
    assert "Share which private scene?" in await gm.at(room).move(SHARE)


async def test_a_summary_written_in_an_aside_asks_whether_the_table_may_read_it(table):
    await table.begin(leads=1)
    gm = table.gm.at(await make_room(table, "channel"))
    await gm.slash("roll", dice="d6", vs="1", label="the twist", lead="Mara")
    asked = (await gm.slash("episode end", summary="The barn burned.")).messages[-1]
    assert asked.private and "barn" not in await table.ann.slash("episode recap")
    await gm.click(asked, SHARE)
    assert "twist" not in await table.ann.slash("episode recap")
    assert "The barn burned." in await table.gm.slash("episode start")


async def test_undo_asks_before_it_takes_back_another_scenes_change(table):
    await table.begin(leads=2)
    gm, cliff, office = table.gm, await table.new_thread(), await table.new_thread()
    await table.ben.at(cliff).slash("contest", opponent="Trouble", dice="d6")
    await gm.at(office).refused("undo", f"another scene, in <#{cliff.id}>")
    await table.ann.at(office).slash("detail", name="Keys")
    await gm.click(await gm.at(cliff).refused("undo", f"later change in <#{office.id}> will stay"), "Confirm")
    assert (await table.lead()).details and not (await table.campaign()).contests


async def test_the_story_keeps_its_order_and_its_episode_through_undo(table):
    await table.begin(leads=1)
    gm, ann = table.gm, table.ann
    await ann.slash("say", text="One")
    await gm.slash("scene", title="A slip")
    await ann.slash("say", text="Two")
    await gm.undo()
    await ann.slash("say", text="Three")
    assert await told(table) == ["One", "Two", "Three"]
    await gm.slash("redo")
    assert [len(scene.passages) for scene in (await read_script(table)).scenes] == [1, 2]

    await gm.slash("plot give", points=1, lead="Mara")
    await gm.slash("episode start")
    await ann.slash("say", text="Four")
    for _ in range(2):
        await gm.undo()
    assert await told(table) == ["One", "Two", "Three", "Four"]
    await gm.slash("episode start")
    await ann.slash("say", text="Five")
    assert await told(table) == ["Four", "Five"] and len((await read_script(table)).scenes) == 1


async def test_a_scene_has_one_name_everywhere_and_a_tag_scene_its_own_heading(table):
    await table.begin(leads=2)
    skip_charts(table)
    gm, ann, pier = table.gm, table.ann, await table.new_thread(name="The pier")
    await ann.slash("say", text="Only talk")
    await ann.at(pier).slash("roll", dice="d6", vs="1")
    assert "Scene 2" in await gm.slash("scene")
    await ann.slash("roll", dice="d6", vs="1")
    assert "The pier, scene 2" in await gm.at(pier).slash("scene")
    await ann.at(pier).slash("roll", dice="d6", vs="1")
    await gm.slash("episode end")
    await ann.slash("tagscene", framing="On the porch")
    await ann.slash("say", text="At last")
    await gm.slash("say", text="Rain falls")

    names = ["The pier", "Scene 2", "The pier, scene 2"]
    recap = (await ann.slash("episode recap")).text
    assert all(f"**{name}**" in recap for name in names) and "Scene 3" not in recap
    page = list_texts(await read_page(ann))
    expected = ["Scene 1", "Only talk", *names, "Tag Scene: Mara Voss", "At last", "Rain falls"]
    assert [text for text in page if text in expected] == expected


async def test_a_title_before_any_play_names_the_first_episode(playing):
    assert "Episode 1: Pilot" in await playing.gm.slash("episode start", title="Pilot")
    await playing.ann.slash("roll", dice="d6")
    assert "Episode 2: Next" in await playing.gm.slash("episode start", title="Next")


@pytest.mark.parametrize("options", [{"dice": "love", "challenge": "Love"}, {"dice": "love, deputy ruiz"}])
async def test_a_secret_roll_that_would_show_on_the_sheet_is_refused(table, options):
    await table.begin(leads=1)
    for kind in ("secret", "blind"):
        await table.ann.refused("roll", "give the secret roll away", **options, **{kind: True})


async def test_a_command_that_holds_a_secret_is_answered_in_private_and_posted_apart(table):
    await with_villain(table)
    gm = table.gm
    await gm.slash("contest", opponent="Mara", dice="duty", lead="Lex")
    await gm.slash("lead edit", name="Her Father", lead="Lex")
    for step in (
        table.ann.slash("roll", dice="love", secret=True),
        table.ann.slash("roll", dice="love", blind=True),
        gm.slash("say", text="Boo", lead="her fa"),
        gm.slash("test", target="Mara, Her Father", vs="4"),
    ):
        reply = await step
        assert reply.result.response._message.is_ephemeral and not any(
            each._message.is_ephemeral is False for each in reply.result.followups
        )
        assert any(each.public for each in reply.messages)
    assert not (await gm.slash("say", text="Rain")).result.response._message.is_ephemeral


async def test_the_map_and_the_history_give_no_hidden_feature_away(table):
    await with_villain(table)
    gm = table.gm
    await gm.slash("note add", trait="Duty", text="x", lead="Lex")
    for command, options in (
        ("map arrow", {"source": "Mara", "target": "Lex", "label": "fears"}),
        ("map add", {"name": "Lex Crane", "kind": "extra"}),
    ):
        assert "/map add" not in await gm.refused(command, "first reveal Lex Crane", **options)
    await gm.slash("roll", dice="duty", lead="Lex")
    await gm.slash("plot pay", to="Mara", points=1, lead="Lex")
    assert "behind the screen" in await table.ann.slash("history")
    assert "behind the screen" not in await table.ann.slash("history", lead="Lex")


@pytest.mark.parametrize("player", ["none yet", "shut out", "let in"])
async def test_a_game_prepared_in_the_gms_channel_moves_its_table_to_the_one_linked(table, player):
    began = await table.new_private_channel(table.gm, *[table.ann] * (player == "let in"))
    gm = table.gm.at(began)
    await gm.slash("campaign start", name="Night Shift")
    if player != "none yet":
        await gm.slash("lead create", name="Ada", player=table.ann)
    linked = await table.gm.slash("campaign link", campaign="Night Shift")
    await gm.slash("scene", title="The twist")
    is_at_table = player == "let in"
    assert ("anything played in" not in linked) == ("twist" in await table.ann.slash("table")) == is_at_table


async def test_a_tag_scene_framed_in_an_aside_is_shared_alone(table):
    await table.begin(leads=2)
    skip_charts(table)
    gm, room = table.gm, await make_room(table, "channel", table.ann, table.ben)
    await gm.slash("episode end")
    await table.ann.at(room).slash("tagscene", framing="On the porch")
    await gm.click(await gm.click(await gm.slash("episode recap"), SHARE), "Confirm")
    await table.ben.at(room).slash("tagscene", framing="In the cellar")
    history = await table.cal.slash("history")
    assert "On the porch" in history and "cellar" not in history


async def test_a_tag_scene_in_a_new_thread_has_what_is_said_there_and_no_more(table):
    await table.begin(leads=1)
    porch = await table.new_thread(name="The porch")
    await table.gm.slash("episode end")
    await table.ann.at(porch).slash("tagscene", framing="At dusk")
    await table.ann.at(porch).slash("say", text="At last")
    await table.gm.slash("say", text="Meanwhile")
    scenes = (await read_script(table)).scenes
    headings = {passage.text: scene.untitled_name for scene in scenes for passage in scene.passages}
    assert headings == {"At last": "Tag Scene: Mara Voss", "Meanwhile": "Scene 1"}


async def test_a_move_that_falls_to_the_gm_in_a_private_thread_is_in_their_hand(table):
    await table.begin(leads=2)
    room = await make_room(table, "private thread", table.ann, table.ben)
    opened = await table.ben.at(room).slash("contest", opponent="Mara", dice="d6")
    await table.gm.slash("lead edit", lead="Mara", player=table.cal)
    hand = await table.gm.slash("play")
    assert "Waiting for you" in hand and str(opened.message.id) in hand.text
    assert str(table.cal.id) not in hand.text


async def begin_a_second_scene(table):
    """Plays one scene of an aside with Ann, and begins another. Gives the GM, who is there."""
    await table.begin(leads=2)
    skip_charts(table)
    gm = table.gm.at(await make_room(table, "channel", table.ann))
    await gm.slash("scene", title="The plot")
    await gm.slash("say", text="Before the slip")
    await gm.slash("scene", title="The traitor")
    return gm


@pytest.mark.parametrize("shared_first", [False, True])
async def test_undoing_a_scene_joins_its_words_to_the_aside_before_unless_that_is_shared(table, shared_first):
    gm = await begin_a_second_scene(table)
    await gm.slash("say", text="After the slip")
    if shared_first:
        await gm.click(await gm.move(SHARE, "The plot"), "Confirm")
    assert "undoes" in await gm.undo()
    if not shared_first:
        asked = await gm.move(SHARE)
        assert "Share The plot" in asked, "There is one aside, so it does not ask which."
        await gm.click(asked, "Confirm")
    page = await read_page(table.outsider)
    assert "Before the slip" in page and ("After the slip" in page) != shared_first


async def slip_into_a_scene(table):
    """Plays two scenes of an aside, and undoes the start of the second. Gives the GM, who is there."""
    gm = await begin_a_second_scene(table)
    start = (await table.rows())["ledger"][-1].number
    await table.ann.at(gm.channel).slash("roll", dice="d6", label="A leap")
    await table.ann.at(gm.channel).slash("drive challenge", drive="Love")
    assert "undoes" in await gm.undo(entry=start)
    return gm


async def read_all(member):
    return " ".join([(await member.slash(each)).text for each in ("history", "episode recap")])


async def list_deeds_for_all(table):
    seen = filter_campaign(await table.campaign(), make_room_viewer(None))
    return [deed.trait for deed in seen.lead("Mara Voss").deeds]


@pytest.mark.parametrize("undone_twice", [False, True])
async def test_sharing_an_aside_shares_the_play_of_its_undone_scene_but_not_its_title(table, undone_twice):
    gm = await slip_into_a_scene(table)
    if undone_twice:
        await gm.slash("redo")
        await gm.undo()
    assert "A leap" not in await read_all(table.ben) and not await list_deeds_for_all(table)
    asked = await gm.move(SHARE)
    assert "Share The plot" in asked, "There is one aside, so it does not ask which."
    await gm.click(asked, "Confirm")
    shown = await read_all(table.ben)
    assert "A leap" in shown and "traitor" not in shown and await list_deeds_for_all(table) == ["Love"]
    await gm.refused("redo", "have since been shared")
    await table.ann.at(gm.channel).slash("roll", dice="d6", label="Afterwards")
    assert "Afterwards" not in await read_all(table.ben)


async def test_a_redone_scene_takes_back_all_that_was_played_since_it_first_began(table):
    gm = await slip_into_a_scene(table)
    await gm.slash("say", text="Meanwhile")
    await table.ann.at(gm.channel).slash("drive challenge", drive="Duty")
    await gm.slash("redo")
    await gm.click(await gm.move(SHARE, "The plot"), "Confirm")
    shown = await read_all(table.ben) + await read_page(table.ben)
    assert "Before the slip" in shown and not await list_deeds_for_all(table)
    assert not [each for each in ("A leap", "Meanwhile", "traitor", "challenges") if each in shown]
    await gm.click(await gm.move(SHARE), "Confirm")
    shown = await read_all(table.ben) + await read_page(table.ben)
    assert all(each in shown for each in ("A leap", "Meanwhile", "traitor"))
    assert await list_deeds_for_all(table) == ["Love", "Duty"]


async def test_an_undone_scene_cannot_be_shared_by_an_old_button_and_stays_joined_in_a_file(table):
    gm = await slip_into_a_scene(table)
    await gm.slash("redo")
    asked = await gm.move(SHARE, "The traitor")
    await gm.undo()
    await table.refused(gm.click(asked, "Confirm"), "undone")
    await imported(table.gm, await export(table.gm))
    await gm.click(await gm.move(SHARE), "Confirm")
    assert await list_deeds_for_all(table) == ["Love"]
