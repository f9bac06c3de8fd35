"""The story's line for each event, and what undo, secrets and files do to it."""

import json

from tests.conversations.story.telling import read_script, skip_charts, told
from tests.support import asking


async def test_a_test_has_one_line_that_follows_its_result_through_undo_and_redo(table):
    await table.begin(1)
    await table.gm.slash("test", target="Mara", vs="10", label="Climb")
    table.script(5, 4, 3)
    roll = await table.ann.slash("roll", dice="love, genius, d6")
    await table.ann.slash("say", text="Not yet!")
    await table.ann.slash("roll", dice="d6")
    failed = ["Mara Voss fails at “Climb”, 9 against 10.", "Not yet!"]
    assert await told(table) == failed

    await table.ann.click(roll, "Plot Point")
    passed = ["Mara Voss succeeds at “Climb”, 12 against 10.", "Not yet!"]
    assert await told(table) == passed
    for _ in range(2):
        await table.gm.undo()
        assert await told(table) == failed
        await table.gm.slash("redo")
        assert await told(table) == passed
    await table.gm.undo()
    await table.gm.undo()
    assert await told(table) == ["Not yet!"]


async def test_contests_challenges_stress_and_relief_have_a_line_each_and_corrections_none(table):
    await table.begin(2)
    gm, ann, ben = table.gm, table.ann, table.ben
    table.script(9, 2, 2)
    await ben.slash("contest", opponent="Mara", dice="justice", challenge="justice", stakes="The keys")
    await ann.click(await ann.slash("pending", repost=True), "Give in")
    await ben.slash("stress add", kind="Afraid", die="d12")
    await ben.slash("stress add", kind="Afraid", die="d12")
    await ann.slash("stress relieve", kind="Afraid", lead="Theo", by="Mara Voss")
    await ben.slash("stress set", kind="Angry", die="d6")
    await ben.slash("trait edit", trait="Mara", name="Miss Voss")
    await gm.slash("episode end")
    assert await told(table) == [
        "Theo Park challenges Justice: “Fair is fair.”",
        "Mara Voss gives in to Theo Park, over “The keys”",
        "Theo Park is Afraid (d12).",
        "Theo Park is Afraid, and Stressed Out.",
        "Mara Voss helps Theo Park, who is no longer Afraid.",
    ]


async def test_votes_complications_and_actions_are_told_in_the_scene_where_they_were_asked(table):
    await asking.open_pool(table, leads=2)
    thread = await table.new_thread()
    await table.ben.at(thread).react(await asking.draw(table.ann.at(thread), reason="Hold the dam"))
    await table.ben.slash("action", trait="Quick Hands", against=2)
    await asking.draw(table.ann.at(thread), 1)
    await table.wait(days=4)
    await table.gm.slash("wildpool close")
    await table.gm.click(await asking.complicate(table.ann), "Approve")

    there, here = (await read_script(table)).scenes
    assert [each.text for each in there.passages] == [
        "Mara Voss draws 2 Wild Points from the Wild Pool, for “Hold the dam”. Everyone agreed.",
        "The table never answers Mara Voss's request for 1 Wild Point.",
    ]
    assert [each.kind for each in here.passages] == ["test", "complication"]


async def test_a_secret_roll_enters_the_story_when_it_is_revealed(table):
    await table.begin(1)
    await table.ann.slash("say", text="Before")
    secret = await table.ann.slash("roll", dice="love", vs="4", label="Sneak", secret=True)
    recap = await table.ann.slash("episode recap")
    assert "Love" not in recap and "Sneak" not in recap
    await table.gm.click(secret, "Reveal")
    recap = await table.ann.slash("episode recap")
    assert recap.text.count("Sneak") == 1 and len(await told(table)) == 2


async def test_what_stayed_behind_at_one_start_of_an_episode_stays_behind_at_the_next(table):
    await table.begin(leads=1)
    gm, ann = table.gm, table.ann
    for words in ("First.", "Third."):
        await gm.slash("episode start", force=True)
        await ann.slash("say", text=words)
        await gm.undo()
        if words == "First.":
            await ann.slash("say", text="Second.")
    assert await told(table) == ["First.", "Second.", "Third."]
    await gm.slash("episode start", force=True)
    assert await told(table) == ["Third."]


async def test_undoing_the_start_of_an_episode_loses_nothing_that_was_said_in_it(table):
    await table.begin(1)
    await table.ann.slash("say", text="Old")
    await table.gm.slash("episode start")
    await table.ann.slash("say", text="New")
    await table.gm.undo()
    assert await told(table) == ["Old", "New"]
    await table.gm.slash("redo")
    assert await told(table) == ["New"]


async def test_the_file_carries_the_story_and_a_replaced_one_goes_once_it_cannot_come_back(table):
    await table.begin(1)
    gm, ann = table.gm, table.ann
    await gm.at(thread := await table.new_thread()).slash("scene", title="The cliff")
    await ann.at(thread).slash("say", text="Kept")
    await ann.slash("roll", dice="love", vs="4")
    before = await told(table)
    [file] = (await gm.slash("campaign export")).attachments.items()
    await ann.slash("say", text="Later")

    await gm.click(await gm.slash("campaign import", file=file), "Confirm")
    assert await told(table) == [*before, "Later"]
    assert [len(each.passages) for each in (await read_script(table)).scenes] == [1, 2]
    far = gm.at(await table.new_server())
    await far.click(await far.slash("campaign import", file=file), "Confirm")
    assert await told(table, far.channel) == before
    assert (await read_script(table, far.channel)).scenes[0].title == "The cliff"
    assert [*(await far.slash("campaign export")).attachments.items()] == [file]

    for field, value, why in (
        ("episode", 99, "missing an episode of its story"),
        ("author", "x", "member"),
        ("text", "a" * 4001, "limit"),
    ):
        spoilt = json.loads(file[1])
        spoilt["campaign"]["story"][1][field] = value
        await gm.refused("campaign import", why, file=("c.json", json.dumps(spoilt)))

    for _ in range(50):
        await gm.slash("plot give", points=1, lead="Mara")
    await gm.slash("episode start")
    assert str((await table.rows())["passages"]).count("Later") == 1


async def test_a_showdown_has_a_line_for_each_pairing_in_its_own_scene(table):
    await table.begin(3)
    thread = await table.new_thread()
    await table.gm.at(thread).slash("scene", title="The roof")
    showdown = await table.ann.at(thread).slash(
        "contest", opponent="Theo, Iris", dice="love", stakes="The key"
    )
    for player in (table.ben, table.cal):
        await player.click(showdown, "Give in")
    [scene] = (await read_script(table)).scenes
    assert scene.title == "The roof"
    assert [each.text for each in scene.passages] == [
        f"{name} gives in to Mara Voss, over “The key”" for name in ("Theo Park", "Iris Bell")
    ]


async def test_those_who_give_in_to_a_showdown_come_before_its_winner(table):
    await table.begin(3)
    skip_charts(table)
    table.script(9, 2)
    showdown = await table.ann.slash("contest", opponent="Theo, Iris", dice="love")
    await table.cal.click(showdown, "Give in")
    await table.ben.slash("contest", opponent="everyone", dice="justice")
    await table.ann.click(showdown, "Spare them")
    gives_in, wins = "Iris Bell gives in to Mara Voss.", "Mara Voss wins against Theo Park."
    assert await told(table) == [gives_in, wins]
    assert f"- {gives_in}\n- {wins}" in await table.gm.slash("episode recap")
