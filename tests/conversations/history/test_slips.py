"""A slip of the thumb, and a slip in taking it back, cost nobody anything."""

from engine.core.dice import Die


async def test_a_player_is_offered_their_own_latest_change_whomever_it_was_about(table):
    await table.begin(leads=3)
    ann, ben, cal = table.ann, table.ben, table.cal
    await ben.slash("growth add", die="d6")
    await ben.slash("stress relieve", kind="Angry", lead="Mara")
    await cal.slash("growth add", die="d12")

    bare = await table.refused(ben.slash("undo"), "(#6 in the history)?")
    named = await table.refused(ben.slash("undo", lead="Theo"), "(#6 in the history)?")
    assert "entry:5" in named and "entry:" not in bare
    await ben.click(named, "Confirm")
    assert (await table.lead()).stress_of("Angry") and (await table.lead("Theo")).growth == (Die.D6,)
    await ann.refused("undo", "Someone else made", lead="Theo")


async def test_redo_asks_before_it_brings_back_what_someone_else_undid(table):
    await table.begin(leads=2)
    await table.ben.slash("growth add", die="d12")
    await table.ben.slash("undo")
    question = await table.refused(table.gm.slash("redo"), table.ben.mention)
    confirm = question.button("Confirm")
    await table.restart()
    await table.gm.click(confirm)
    assert (await table.lead("Theo")).growth == (Die.D12,)
    await table.refused(table.gm.click(confirm), "nothing to redo")


async def test_a_detail_that_has_been_rolled_is_for_a_gm_to_take_back(table):
    await table.begin(leads=2)
    ann, points = table.ann, (await table.lead()).plot
    await ann.slash("detail", name="Typo")
    await table.ben.slash("roll", dice="love")
    await ann.undo()
    for roller in (ann, table.ben):
        await ann.slash("detail", name="Rope")
        await roller.slash("roll", dice="love, rope")
        await ann.refused("undo", "GM")
        await table.gm.undo()
        await table.gm.undo()
        mara = await table.lead()
        assert (mara.plot, mara.details, mara.rolled_in_scene) == (points, (), ())


async def test_each_side_of_a_contest_keeps_its_own_stakes(table):
    await table.begin(leads=2)
    table.script(3, 9)
    await table.ann.slash("contest", opponent="Theo", dice="love", stakes="Keep my secret")
    turn = await table.ben.slash("contest", opponent="Mara", dice="justice", stakes="Tell the sheriff")
    assert "Tell the sheriff" in turn
    await table.ann.click(turn, "Give in")
    recap = await table.gm.slash("episode recap")
    assert "Tell the sheriff" in recap and recap.text.count("gives in") == 1
    mara, theo = (await table.campaign()).leads
    assert (mara.deeds[-1].stakes, theo.deeds[-1].stakes) == ("Keep my secret", "Tell the sheriff")


async def test_by_the_book_what_was_paid_for_once_stays_in_for_that_contest(table):
    await table.begin(leads=2, plot_rules="book", plot_points=1)
    ann, ben = table.ann, table.ben
    table.script(2, 1, 1, 3, 2, 2, 1, 1, 1, 1, 5, 4, 4, 1, 1, 1, 1)
    await ben.slash("contest", opponent="Mara", dice="justice", challenge="Justice")
    await ann.slash("contest", opponent="Theo", dice="love")
    await ben.slash("contest", opponent="Mara", dice="truth", challenge="Truth")
    turn = await ann.slash("contest", opponent="Theo", dice="love")
    assert (await table.lead("Theo")).plot == 0
    await ben.tap_dice(await ben.click(turn, "Answer"))
    assert (await table.campaign()).contests[0].last.total == 8


async def test_one_stress_feeds_the_growth_pool_once_in_a_scene_until_more_is_taken(table):
    await table.begin(leads=2)
    gm, ann = table.gm, table.ann

    async def relieve(member, **options):
        await member.slash("stress relieve", kind="Afraid", lead="Theo", **options)
        return [int(die) for die in (await table.lead("Theo")).growth]

    await gm.slash("stress add", kind="Afraid", die="d12", lead="Theo")
    assert await relieve(ann, to="d10") == [12]
    await table.restart()
    assert await relieve(ann, to="d8") == [12]
    await gm.slash("stress add", kind="Afraid", die="d4", lead="Theo")
    assert await relieve(ann, to="d8") == [12, 10]
    assert await relieve(ann.at(await table.new_thread()), to="d6") == [12, 10, 8]
    assert await relieve(ann, to="d4") == [12, 10, 8]
    await gm.slash("scene")
    assert await relieve(ann) == [12, 10, 8, 4]
