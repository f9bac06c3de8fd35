"""Undo through the real commands and database. Its rules are tested with the engine."""

from dataclasses import replace

from tests.support.table import MARA

COMPLICATION = {"trait": "Plasma Rifle", "becomes": "Scorched", "problems": "Hot", "opportunities": "Warm"}


async def state(table):
    """Ids are never given out twice, so their counter alone does not go back."""
    return replace(
        campaign := await table.campaign(),
        next_id=0,
        times_rolled=(),
        scenes=[each.heading for each in campaign.scenes],
    )


class Steps:
    """Changes made one after another, with the state before each."""

    def __init__(self, table):
        self.table, self.states = table, []

    async def take(self, step):
        before = await state(self.table)
        reply = await step
        assert await state(self.table) != before, f"Nothing changed: {reply!r}"
        self.states.append((before, reply))
        return reply

    async def undo_all(self):
        await self.table.restart()
        for before, reply in reversed(self.states):
            undone = await self.table.gm.undo()
            assert undone.public and await state(self.table) == before, f"{reply!r} then {undone!r}"

    async def redo_all(self, end):
        for after in [*(before for before, _ in self.states[1:]), end]:
            redone = await self.table.gm.slash("redo")
            assert redone.public and await state(self.table) == after, repr(redone)
        await self.table.gm.refused("redo", "nothing to redo")


async def test_every_change_to_a_sheet_or_the_table_is_undone_exactly_and_in_order(table):
    await table.begin(leads=1)
    gm, ann, ben, steps = table.gm, table.ann, table.ben, Steps(table)
    mara = {"lead": "Mara Voss"}
    for member, command, options in (
        (ben, "lead create", {"name": "Kit"}),
        (ben, "lead edit", {"name": "Kit Lane", "player": table.cal}),
        (gm, "lead delete", {"lead": "Kit Lane"}),
        (gm, "campaign gm", {"member": ben}),
        (ann, "campaign away", {"member": ann, "away": True}),
        (gm, "campaign settings", {"values": "Duty, Glory, Justice, Love, Power, Honor"}),
        (gm, "campaign settings", {"heart_points": "extra"}),
        (ann, "trait add", {"kind": "gear", "name": "Rope"}),
        (ann, "trait edit", {"trait": "Starborn", "name": "Skyborn"}),
        (ann, "trait remove", {"trait": "Genius"}),
        (ann, "stress add", {"kind": "Afraid", "die": "d6"}),
        (ann, "stress relieve", {"kind": "Angry"}),
        (ann, "stress set", {"kind": "Injured", "die": "d12"}),
        (ann, "growth add", {"die": "d4"}),
        (ann, "growth remove", {"die": "d10"}),
        (ann, "effect", {"ability": "Heat Vision", "name": "Toast"}),
        (gm, "plot give", {"points": 2, **mara}),
        (ann, "plot spend", {"points": 1}),
        (gm, "trouble add", {"die": "d10"}),
        (gm, "trouble remove", {"die": "d6"}),
        (gm, "wild give", {"points": -2, **mara}),
        (ann, "wild spend", {"points": 1}),
        (ann, "wild used", {}),
        (ann, "heart spend", {"points": 2}),
        (ann, "action", {"trait": "Stargazer"}),
        (gm, "heart standing", {"heroic": False, **mara}),
        (gm, "wildpool open", {}),
        (gm, "wildpool close", {}),
    ):
        await steps.take(member.slash(command, **options))
    end = await state(table)
    await steps.undo_all()
    await steps.redo_all(end)


async def test_a_whole_episode_is_undone_exactly_and_hides_no_roll(table):
    await table.begin(leads=1)
    gm, ann, steps = table.gm, table.ann, Steps(table)
    question = await ann.slash("lead import", file=("mara.txt", MARA.replace("Genius d8", "Genius d6")))
    await steps.take(ann.click(question, "Confirm"))
    table.script(9, 8, 2)
    await steps.take(ann.slash("roll", dice="love", challenge="Love"))
    await steps.take(ann.slash("roll", dice="d6, deputy ruiz"))
    await steps.take(ann.slash("drive challenge", drive="Duty"))
    await steps.take(gm.slash("episode end"))
    await steps.take(ann.slash("tagscene", framing="On the roof"))
    await steps.take(ann.slash("drive rewrite", drive="Love", statement="I let them go."))
    await steps.take(ann.slash("drive leave", drive="Duty", raise_value="Glory"))
    table.script(8, 10, 1, 1, 1, 1, 1)
    await steps.take(ann.slash("stepup", trait="Genius"))
    await steps.take(ann.slash("stepback", trait="Theo"))
    await steps.take(gm.slash("episode start", title="Frost", clear_stress=True))
    rolled = (await ann.slash("dicestats")).text

    end = await state(table)
    await steps.undo_all()
    await steps.redo_all(end)
    await steps.undo_all()
    assert (await ann.slash("dicestats")).text == rolled
    (file,) = (await ann.slash("history", file=True)).attachments.values()
    assert "(undone)\nMara Voss challenges" in file.decode() and b"Total 17" in file


async def test_a_player_reaches_their_own_change_past_others_by_naming_the_lead(table):
    await table.begin(leads=2)
    gm, ann, ben = table.gm, table.ann, table.ben
    await ann.slash("growth add", die="d4")
    await ben.slash("growth add", die="d12")
    await ann.refused("undo", "(#4 in the history)?")
    await table.outsider.refused("undo", "Someone else made", lead="Mara Voss")
    assert list(await ann.autocomplete("undo", "lead", "ma")) == ["Mara Voss"]

    undone = await ann.slash("undo", lead="mara voss")
    assert undone.public and "undoes this change (#4" in undone and "Growth Pool is back to d10 d8." in undone
    assert (await table.lead("Theo Park")).growth == (12,)

    await ann.slash("roll", dice="love", challenge="Love")
    await ann.refused("undo", "only a GM")
    await gm.slash("episode start", force=True)
    await gm.refused("undo", "Use /undo entry:8 first", lead="Theo Park")
    await ben.refused("undo", "Ask a GM to use /undo entry:8 first", lead="Theo Park")


async def test_two_undos_at_once_take_back_two_changes_and_then_there_is_nothing(table):
    await table.begin(leads=0)
    await table.gm.slash("trouble add", die="d8")
    await table.gm.slash("trouble add", die="d4")
    replies = await table.together(table.gm.slash("undo"), table.gm.slash("undo"))
    assert sorted("#3" in reply for reply in replies) == [False, True]
    assert (await table.campaign()).trouble == (6, 6)
    await table.gm.refused("undo", "nothing to undo")


async def test_undoing_a_vote_gives_the_points_back_and_does_not_reopen_it(table):
    await table.begin(leads=2)
    gm, ann, ben = table.gm, table.ann, table.ben
    await gm.slash("wildpool open")
    before = await state(table)
    ballot = await ann.slash("wildpool draw", points=2)
    withdraw = ballot.button("Withdraw")
    await ben.react(ballot)
    await ann.refused("undo", "GM")
    assert (await gm.slash("undo")).public and (await table.campaign()).pool.wild == 20

    await ben.unreact(ballot)
    assert not (await ben.react(ballot)).messages
    assert not (await table.restart()).messages
    await table.refused(ann.click(withdraw))
    assert await state(table) == before

    ballot = await ann.slash("wildpool draw", points=1)
    assert "is off. It was undone" in await ann.undo()
    await ben.react(ballot)
    assert not ballot.buttons and await state(table) == before

    await gm.undo()
    before = await state(table)
    asking = await ann.slash("complication", **COMPLICATION)
    approve = asking.button("Approve")
    await gm.click(approve)
    await gm.undo()
    await table.refused(gm.click(approve))
    assert await state(table) == before


async def test_the_buttons_of_an_undone_change_cannot_reach_the_one_that_replaced_it(table):
    await table.begin(leads=2)
    gm, ann, ben = table.gm, table.ann, table.ben

    used = (await ann.slash("wild spend", points=1)).button("Mark used")
    await ann.slash("undo")
    await ann.slash("wild spend", points=2)
    await table.refused(ann.click(used))

    table.script(9, 8, 7)
    plot = (await ann.slash("roll", dice="love", challenge="Love")).button("Plot Point")
    await gm.undo()
    await table.refused(ann.click(plot))

    give_in = (await ann.slash("contest", opponent="Theo Park", dice="love, genius")).button("Give in")
    await gm.undo()
    await ann.slash("contest", opponent="Theo Park", dice="duty, genius")
    await table.refused(ben.click(give_in))

    table.script(10, 10, 1, 1, 1)
    decline = (await ann.slash("stepup", trait="Genius")).button("Decline")
    await gm.undo()
    table.script(6, 8, 1, 1, 1)
    await ann.slash("stepup", trait="Signal Watch")
    await table.refused(ann.click(decline))


async def test_what_an_undo_opens_again_gets_working_buttons(table):
    await table.begin(leads=2)
    gm, ann, ben = table.gm, table.ann, table.ben

    table.script(9, 5, 4)
    roll = await ann.slash("roll", dice="love, genius, d6")
    await ann.click(roll, "Plot Point")
    await ann.slash("undo")
    assert (await table.lead()).plot == 3 and "Total 18" in await ann.click(roll, "Plot Point")

    table.script(3, 3, 5, 5)
    contest = await ann.slash("contest", opponent="Theo Park", dice="love, genius")
    answered = await ben.type_dice(await ben.click(contest, "Answer"), "duty, athletic")
    stale = answered.button("Give in")
    again = await gm.undo()
    assert "must beat 6" in again and again.pings == {ben}
    await table.refused(ann.click(stale))
    await ben.click(contest, "Give in")
    assert not (await table.campaign()).contests

    table.script(10, 10, 1, 1, 1)
    offer = await ann.slash("stepup", trait="Genius")
    await ann.click(offer, "Decline")
    await ann.undo()
    assert "gets Genius d10" in await ann.select(offer, "Theo")


async def test_a_player_brings_back_their_deleted_lead_after_others_have_played(table):
    await table.begin(leads=2)
    mara = await table.lead()
    await table.ann.slash("lead delete")
    await table.ben.slash("growth add", die="d6")
    assert "Mara Voss is back" in await table.ann.slash("undo", lead="mara voss")
    assert await table.lead() == mara and (await table.lead("Theo Park")).growth
