"""Tests, Contests against Trouble, aid, interference, and the reminders for all that waits."""

from engine.core.dice import Die
from tests.conversations.contests.test_contest import answered, opened
from tests.support.asking import complicate


async def test_a_test_waits_for_its_player_takes_aid_and_hands_troubles_dice_on(table):
    await table.begin(leads=3)
    gm, ann, ben = table.gm, table.ann, table.ben
    await ann.refused("test", "Only a GM", target="Theo Park")
    await gm.refused("test", "but not both", target="Mara Voss", vs="8", extra="d8")
    await gm.slash("trouble add", die="d8")
    table.script(5, 4, 3, 1)
    test = await gm.slash("test", target="mara", label="Hold the truck", extra="d10")
    assert (
        test.pings == {ann}
        and "You must beat 9" in test
        and test.buttons[:3] == ["Roll", "Spend a Trouble die", "Aid"]
    )
    test = await gm.click(test, "Spend a Trouble die")
    assert "must beat 12" in test and (await table.campaign()).trouble == (Die.D8, Die.D6)
    await table.refused(ben.click(test, "Roll"), "not your Lead")
    await table.refused(ann.click(test, "Aid"), "cannot aid themself")
    table.script(3, 6)
    await ben.tap_dice(await ben.click(test, "Aid"), "Justice d10", "Mara d8")
    assert "Theo Park aids Mara Voss" in table.said()[-1] and "Aid +6" in table.said()[-1]
    await ben.refused("aid", "already aided", target="Mara Voss", dice="d12")
    await table.restart()
    table.script(2, 3)
    roll = await ann.slash("roll", dice="love, theo")
    assert (
        "Total 11 against 12: fails" in roll and "Aid from Theo Park: +6" in roll and "Hold the truck" in roll
    )
    assert test.buttons == [] and "Step back Trouble d8" in roll.buttons and not (await table.lead()).aid
    table.script(2, 2, 6)
    await gm.select(await gm.click(roll, "Inflict Stress"), "Injured")
    assert (await table.lead()).stress_of("Injured").die is Die.D6


async def test_failing_against_a_number_lets_the_gm_inflict_stress_with_troubles_dice(table):
    await table.begin(leads=1)
    test = await table.gm.slash("test", target="Mara Voss", vs="12")
    table.script(4)
    await table.ann.tap_dice(await table.ann.click(test, "Roll"), "Love d10")
    failed = table.said()[-1]
    assert "Total 4 against 12: fails" in failed and not test.buttons
    await table.refused(table.ann.click(failed, "Inflict Stress"), "Only a GM")
    await table.gm.select(await table.gm.click(failed, "Inflict Stress"), "Afraid")
    assert (await table.lead()).stress_of("Afraid").die is Die.D6


async def test_trouble_answers_at_once_inflicts_stress_and_takes_none(table):
    await table.begin(leads=1)
    table.script(4, 3, 6, 5, 2, 2, 6, 1)
    first = await table.ann.slash("contest", opponent="trouble", dice="love, theo")
    assert first.pings == {table.gm}
    await table.refused(table.ann.click(first, "Answer"), "Only a GM")
    second = await table.gm.click(first, "Answer")
    assert "Total 11 against 7: succeeds" in second and second.pings == {table.ann}
    lost = await table.ann.slash("contest", opponent="Trouble", dice="love, theo")
    assert "takes d6 Afraid" in await table.gm.select(lost, "Afraid")
    table.script(9, 8, 2, 2)
    won = await table.gm.click(
        await table.ann.slash("contest", opponent="Trouble", dice="love, theo"), "Answer"
    )
    assert "Mara Voss wins" in won and not (await table.campaign()).contests


async def test_interference_halts_a_contest_until_both_sides_pay(table):
    await table.begin(leads=3)
    ann, ben, cal = table.ann, table.ben, table.cal
    turn = await opened(table, 6, 4)
    await table.refused(ben.click(turn, "Interfere"), "third character")
    table.script(5, 4, 3)
    short = await cal.slash("interfere", contest="theo", dice="justice, mara, athletic")
    assert "Total 9 against 10: fails" in short and "Answer" in turn.buttons
    await cal.click(short, "Plot Point")
    halt = table.said()[-1]
    assert "has interfered" in halt and halt.pings == {ann, ben} and "Answer" not in turn.buttons
    await table.refused(cal.click(turn, "Go on"), "two sides")
    one = await ann.click(turn, "Go on")
    await table.refused(ann.click(one, "Go on"), "already")
    resumed = await ben.click(one, "Go on")
    assert (await table.campaign()).contests[0].under_way
    assert [lead.plot for lead in (await table.campaign()).leads] == [2, 2, 3]
    table.script(10, 8)
    await cal.tap_dice(await cal.click(resumed, "Interfere"), "Justice d10", "Mara d8")
    assert "Nobody takes Stress" in await ben.click(turn, "Let it end")
    assert not (await table.campaign()).contests


async def test_a_loser_waits_for_their_stress_and_a_stressed_out_character_is_not_asked(table):
    await table.begin(leads=3)
    await opened(table, 6, 4)
    lost = await answered(table, 2, 2)
    await table.ben.refused("contest", "to choose the Stress", opponent="Mara Voss", dice="d12")
    await table.ben.slash("stress set", kind="Angry", die="d12")
    test = await table.gm.slash("test", target="Theo Park", vs="5")
    await table.ann.select(lost, "Angry")
    assert not (await table.campaign()).contests and not test.buttons
    await table.cal.refused("contest", "Stressed Out", opponent="Theo Park", dice="d8")
    await table.gm.refused("test", "Stressed Out", target="Theo Park")


async def test_a_challenge_ends_when_its_drive_is_settled_and_a_contest_with_its_episode(table):
    await table.begin(leads=2)
    await opened(table, 2, 2, 2, dice="love", challenge="love")
    await answered(table, 3, 2)
    await table.ann.slash("drive rewrite", drive="Love", statement="I let go.")
    again = await opened(table, 9, dice="love")
    assert "Love d10: 9" in again
    assert "Contest between Mara Voss and Theo Park" in await table.gm.slash("episode start")
    assert again.buttons == []


async def test_whoever_is_awaited_is_reminded_once_after_a_silence(table):
    await table.begin(leads=3, vote_hours=200)
    await table.gm.slash("wildpool open")
    turn = await opened(table, 6, 4)
    await table.gm.slash("campaign away", member=table.cal, away=True)
    await table.gm.slash("test", target="Iris Bell", vs="5")
    assert not (await table.wait(hours=12)).posts
    request = await complicate(table.ann)
    await table.restart()
    [reminder] = (await table.wait(hours=12)).posts
    assert reminder.pings == {table.ben} and str(turn.message.id) in reminder
    [reminder] = (await table.wait(hours=12)).posts
    assert reminder.pings == {table.ben, table.gm} and str(request.id) in reminder
    await table.restart()
    assert not (await table.wait(hours=20)).posts
    await answered(table, 7, 5)
    await table.gm.slash("campaign settings", remind_hours=0)
    assert not (await table.wait(hours=25)).posts
    await table.gm.slash("campaign settings", remind_hours=26)
    assert (await table.wait(hours=1)).pings == {table.ann}


async def test_nobody_is_reminded_of_a_vote_as_it_lapses(table):
    await table.begin(leads=2, vote_hours=24)
    await table.gm.slash("wildpool open")
    await table.ann.slash("wildpool draw", points=1)
    [lapsed] = (await table.wait(hours=24)).messages
    assert "lapsed" in lapsed


async def test_a_renamed_helper_has_still_given_their_one_aid(table):
    await table.begin(leads=2)
    table.script(5)
    await table.ben.slash("aid", target="Mara Voss", dice="justice")
    await table.ben.slash("lead edit", name="Theo Stone")
    await table.ben.refused("aid", "already aided", target="Mara Voss", dice="justice")
    assert "Aid from Theo Stone: +5" in await table.ann.slash("roll", dice="love")


async def test_a_halted_contest_names_nobody_to_pay_once_the_interferer_is_deleted(table):
    await table.begin(leads=3)
    turn = await opened(table, 2, 2)
    table.script(9)
    await table.cal.slash("interfere", contest="theo", dice="justice")
    assert "can pay Iris Bell a Plot Point" in turn
    await table.gm.slash("lead delete", lead="Iris Bell")
    assert "The Contest is halted. Mara Voss and Theo Park can pay a Plot Point to go on" in turn
    await table.ann.click(turn, "Go on")
    await table.ben.click(turn, "Go on")
    assert "Both sides pay a Plot Point, and the Contest goes on." in turn
    assert [lead.plot for lead in (await table.campaign()).leads] == [2, 2]
