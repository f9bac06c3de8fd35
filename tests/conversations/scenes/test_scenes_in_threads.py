"""Each thread has a scene of its own, and a campaign's channels share one."""

from engine.core import limits


async def open_two_threads(table, **settings):
    await table.begin(leads=3, **settings)
    return await table.new_thread(name="cliff"), await table.new_thread(name="office")


async def test_a_scene_ends_only_where_it_is_typed_and_undo_puts_just_that_back(table):
    cliff, office = await open_two_threads(table)
    gm, ann, ben = table.gm, table.ann, table.ben
    await gm.at(cliff).slash("scene", title="The cliff")
    await ann.at(cliff).slash("detail", name="Rope")
    await ben.at(cliff).slash("aid", target="Mara", dice="duty")
    await ann.at(office).slash("detail", name="Keys")
    await ann.slash("detail", name="Torch")
    await ben.at(office).refused("roll", "no Trait called", dice="rope")
    assert "Rope d6" in await ben.at(cliff).slash("roll", dice="rope")

    await gm.at(office).slash("scene", title="After hours")
    campaign, mara = await table.campaign(), await table.lead()
    assert [each.name for each in mara.details] == ["Rope", "Torch"] and len(mara.aid) == 1
    assert [(each.number, each.title) for each in campaign.scenes[1:]] == [
        (1, "The cliff"),
        (2, "After hours"),
    ]

    await gm.at(office).undo()
    assert [each.name for each in (await table.lead()).details] == ["Rope", "Keys", "Torch"]
    assert (await table.campaign()).scenes[2].number == 1

    dice_channel = await table.new_channel()
    await gm.at(dice_channel).slash("scene")
    assert [each.name for each in (await table.lead()).details] == ["Rope", "Keys"]

    await gm.slash("episode start")
    campaign, mara = await table.campaign(), await table.lead()
    assert not (campaign.scenes[1:] or mara.details or mara.aid or mara.held_in)
    await ann.at(cliff).slash("roll", dice="love")
    await gm.undo()
    assert [each.title for each in (await table.campaign()).scenes[1:]] == ["The cliff", ""]


async def test_an_episode_opens_on_scene_one_and_a_plain_roll_in_a_thread_is_nothing_to_undo(playing):
    gm, thread = playing.gm, await playing.new_thread()
    await gm.slash("plot give", points=1, lead="Mara")
    await gm.slash("scene", title="Cold open")
    scene = (await playing.campaign()).scene
    assert (scene.number, scene.title) == (1, "Cold open")

    await playing.ann.at(thread).slash("roll", dice="love")
    await gm.undo()
    campaign = await playing.campaign()
    assert campaign.scene.title == "" and campaign.scenes[1].played


async def test_a_test_and_aid_wait_in_their_own_scene_and_a_roll_that_misses_the_test_says_so(table):
    cliff, office = await open_two_threads(table)
    gm, ann = table.gm, table.ann
    await gm.at(cliff).slash("scene", title="The cliff")
    await gm.at(cliff).slash("test", target="Mara", vs="5", label="Climb")
    await table.ben.at(cliff).slash("aid", target="Mara", dice="duty")

    for missing in (
        ann.at(office).slash("roll", dice="truth"),
        ann.at(cliff).slash("roll", dice="truth", blind=True),
    ):
        rolled = await missing
        assert [each.private for each in rolled.messages if "did not count for your Test" in each] == [True]
        assert len((await table.campaign()).contests) == 1
    await ann.at(office).slash("roll", dice="truth")
    assert len((await table.lead()).aid) == 1

    for shown in (await ann.slash("pending"), await ann.slash("table"), await ann.slash("play")):
        assert f"The cliff (<#{cliff.id}>) · " in shown.text and "to beat 5" in shown

    await table.restart()
    assert "against 5" in await ann.at(cliff).slash("roll", dice="truth")
    assert not (await table.campaign()).contests and not (await table.lead()).aid


async def test_points_and_triggers_reach_only_the_contest_and_roll_of_their_own_scene(table):
    cliff, office = await open_two_threads(table, plot_rules="book")
    ann = table.ann
    await ann.slash("note add", trait="Genius", text="d4: Add a d6 to Trouble to Reroll a die.")
    await table.confirm_triggers()
    table.script(3)
    await ann.at(cliff).slash("contest", opponent="Theo", dice="love")
    await ann.at(office).slash("detail", name="Keys")
    assert [side.spent for side in (await table.campaign()).contests[0].sides] == [0, 0]
    await ann.at(office).refused("use", "nothing to reroll", what="Genius")

    await ann.at(office).slash("roll", dice="truth")
    await ann.at(cliff).slash("detail", name="Rope")
    table.script(9)
    await ann.at(cliff).slash("use", what="Genius")
    [contest] = (await table.campaign()).contests
    assert ([side.spent for side in contest.sides], contest.last.total) == ([1, 0], 9)


async def test_a_typed_answer_comes_from_the_lead_who_is_awaited_there(table):
    cliff, office = await open_two_threads(table)
    gm, ann = table.gm, table.ann
    await ann.slash("lead create", name="Kit")
    await gm.at(cliff).slash("test", target="Mara", vs="5")
    await table.ben.at(office).slash("contest", opponent="Mara", dice="duty")

    assert "Kit" in await ann.slash("roll", dice="love")
    assert "Mara Voss" in await ann.at(cliff).slash("roll", dice="love")
    await ann.at(office).slash("contest", opponent="Theo", dice="love")
    [contest] = (await table.campaign()).contests
    assert contest.last.lead == (await table.lead()).id and contest.other.total is not None


async def test_a_private_threads_title_stays_there_and_threads_have_a_limit(table, monkeypatch):
    await table.begin(leads=1)
    secret, other = await table.new_thread(private=True), await table.new_thread()
    await table.gm.at(secret).slash("scene", title="Zebra crossing")
    await table.gm.at(secret).slash("test", target="Mara", vs="5")
    for command in ("table", "pending", "play", "history"):
        assert "Zebra" not in await table.ann.slash(command)

    monkeypatch.setattr(limits, "THREAD_SCENES", 1)
    await table.ann.at(other).refused("roll", "threads with a scene", dice="love", vs="4")
