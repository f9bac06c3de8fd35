from dataclasses import replace

import pytest

from engine.actions.play import after_roll, contests, inflicting, plot, rolling, stress, trouble
from engine.actions.play.rolling import RollRequest
from engine.actions.season import episodes
from engine.actions.sheets import leads, traits
from engine.core.refusal import Refusal
from engine.core.traits import Kind
from engine.smallville.stress import Stress
from tests.engine.stage import ANN, BO, CY, D4, D6, D8, D10, D12, GM, STRANGER, Stage, scripted, sides


def roll(stage, dice, *faces, by=ANN, lead=None, **called):
    return stage.do(rolling.roll_dice, by, lead, RollRequest(dice, **called), scripted(*faces))


def contest(stage, dice, *faces, challenge=None):
    return stage.do(
        contests.roll_in_contest, ANN, None, "bram", RollRequest(dice, challenge), None, scripted(*faces)
    )


def answer(stage, by, dice, *faces, challenge=None):
    return stage.do(contests.answer_contest, by, *turn(stage), RollRequest(dice, challenge), scripted(*faces))


def turn(stage):
    return stage.campaign.contests[0].id, stage.campaign.contests[0].turn


@pytest.mark.parametrize(("faces", "total"), [((9, 2, 5), 14), ((1, 1, 4), 4), ((1, 1, 1), 0)])
def test_a_roll_is_the_two_highest_faces_and_ones_never_count(faces, total):
    assert roll(Stage(), "love, theo, genius", *faces).total == total


@pytest.mark.parametrize(("vs", "failed"), [("8", False), ("9", True)])
def test_beating_a_number_means_exceeding_it(vs, failed):
    assert roll(Stage(), "d8 d6", 5, 4, vs=vs).failed is failed


def test_nobody_polices_which_traits_a_player_brings():
    assert sides(roll(Stage(), "love, duty, truth, d12", 2, 2, 2, 2).faces) == [10, 8, 8, 12]


def test_plain_dice_need_no_campaign_and_no_lead():
    assert rolling.roll_plain(RollRequest("2d8 d6 vs 9"), scripted(8, 1, 2)).total == 10
    assert roll(Stage(), "d6", 4, by=STRANGER).lead is None
    for called in (RollRequest("love"), RollRequest("d6", vs="trouble"), RollRequest("d6", secret=True)):
        with pytest.raises(Refusal, match="needs a campaign"):
            rolling.roll_plain(called, scripted())


@pytest.mark.parametrize("dice", ["theo, love", "theo"])
def test_a_challenge_rolls_three_of_the_die_feeds_growth_and_steps_the_drive_back(dice):
    stage = Stage()
    assert sides(roll(stage, dice, 2, 3, 4, 5, challenge="love").faces) == [8, 10, 10, 10]
    assert (stage.rated("Love"), stage.mara.growth) == ("d8", (D10, D10, D8))


def test_a_plot_point_adds_the_next_highest_die_and_never_a_one():
    stage = Stage()
    made = roll(stage, "4d8", 3, 8, 1, 6)
    stage.refuses("not your Lead", after_roll.add_die, BO, made.id, 2)
    assert (stage.do(after_roll.add_die, ANN, made.id, 2).roll.total, stage.mara.plot) == (17, 2)
    for kept in (2, 3):
        stage.refuses("used already", after_roll.add_die, ANN, made.id, kept)


def test_a_die_cannot_be_added_without_a_plot_point():
    stage = Stage()
    stage.do(plot.spend_plot, ANN, None, 3)
    stage.refuses("has none", after_roll.add_die, ANN, roll(stage, "3d8", 2, 3, 4).id, 2)


def test_a_resource_is_rolled_apart_with_two_dice_then_one_and_then_is_spent():
    stage = Stage()
    assert roll(stage, "love, theo, deputy ruiz", 3, 2, 5, 6).total == 3 + 2 + 6
    second = roll(stage, "love, theo, deputy ruiz", 3, 2, 1)
    assert (sides(second.resources[0]), second.total) == ([6], 5)
    stage.refuses(
        "used twice this episode", rolling.roll_dice, ANN, None, RollRequest("deputy ruiz"), scripted()
    )


def test_trouble_starts_at_2d6_and_opposes_a_test():
    made = roll(Stage(), "d8 d8", 4, 3, 6, 1, vs="trouble")
    assert (sides(made.trouble), made.against, made.failed) == ([6, 6], 6, False)


def test_the_gm_pays_a_plot_point_to_add_a_die_that_rolled_1_to_trouble():
    stage = Stage()
    made = roll(stage, "d8 d10", 4, 1)
    stage.refuses("Only a GM", after_roll.buy_one, ANN, made.id, 1)
    stage.refuses("used already", after_roll.buy_one, GM, made.id, 0)
    stage.do(after_roll.buy_one, GM, made.id, 1)
    assert (stage.campaign.trouble, stage.mara.plot) == ((D10, D6, D6), 4)
    stage.refuses("used already", after_roll.buy_one, GM, made.id, 1)


def test_a_features_ones_are_not_for_sale():
    stage = Stage()
    stage.do(leads.create, GM, "Sheriff", feature=True)
    made = roll(stage, "d8", 1, by=GM, lead="sheriff")
    stage.refuses("only buy a 1 from", after_roll.buy_one, GM, made.id, 0)


def test_a_trouble_1_lets_the_player_remove_a_die_of_that_size_or_smaller():
    stage = Stage()
    for die in (D8, D10):
        stage.do(trouble.add_trouble_die, GM, die)
    made = roll(stage, "d8", 5, 2, 1, 2, 2, vs="trouble")
    assert after_roll.find_removable_trouble(stage.campaign, made) == {D8: 1, D6: 1}
    stage.refuses("no d10 to give up", after_roll.ease_trouble, ANN, made.id, 1, D10)
    stage.refuses("not your Lead", after_roll.ease_trouble, BO, made.id, 1, D6)
    stage.do(after_roll.ease_trouble, ANN, made.id, 1, D6)
    assert stage.campaign.trouble == (D10, D8, D6)
    stage.refuses("used already", after_roll.ease_trouble, ANN, made.id, 1, D6)


def test_with_two_trouble_dice_left_one_steps_back_and_a_d4_stays():
    stage = Stage()
    made = stage.do(trouble.roll_alone, GM, scripted(1, 1))
    stage.refuses("Only a Player or a GM", after_roll.ease_trouble, STRANGER, made.id, 0, D6)
    stage.do(after_roll.ease_trouble, BO, made.id, 0, D6)
    assert stage.campaign.trouble == (D6, D4)
    stage.refuses("no d4 to give up", after_roll.ease_trouble, BO, made.id, 1, D4)


@pytest.mark.parametrize(("reroll", "die"), [((3, 4), D4), ((5, 4), D10), ((4, 4), D10)])
def test_stress_is_the_size_of_the_die_that_rerolls_highest_without_ones_or_resources(reroll, die):
    stage = Stage()
    made = roll(stage, "d10, d12, d4, deputy ruiz", 5, 1, 2, 6, 6)
    struck = stage.do(inflicting.inflict, ANN, made.id, stage.lead("Bram").id, "afraid", scripted(*reroll))
    assert (sides(struck.reroll), stage.lead("Bram").stress) == ([10, 4], (Stress("Afraid", die),))
    stage.refuses("used already", inflicting.get_roll_to_inflict, ANN, made.id)


@pytest.mark.parametrize(("dice", "faces"), [("d8", (2,)), ("deputy ruiz", (2, 2))])
def test_when_trouble_wins_the_gm_inflicts_its_stress_on_the_roller(dice, faces):
    stage = Stage()
    made = roll(stage, dice, *faces, 5, 5, vs="trouble")
    stage.refuses("Only a GM", inflicting.get_roll_to_inflict, ANN, made.id)
    stage.do(inflicting.inflict, GM, made.id, stage.mara.id, "injured", scripted(2, 3))
    assert stage.mara.stress_of("Injured").die is D6


@pytest.mark.parametrize(("blow", "becomes"), [(D12, D12), (D8, D10), (D4, D10)])
def test_larger_stress_replaces_and_equal_or_smaller_steps_up(blow, becomes):
    assert Stage().do(stress.add_stress, ANN, None, "angry", blow).stress == Stress("Angry", becomes)


def test_past_d12_a_lead_is_stressed_out_at_d12_until_relieved():
    stage = Stage()
    outs = [stage.do(stress.add_stress, BO, None, "injured", die).stress.out for die in (D12, D4, D4)]
    assert outs == [False, True, True]
    stage.do(stress.relieve, ANN, "bram", "injured", D12)
    assert (stage.lead("Bram").stress, stage.lead("Bram").growth) == ((Stress("Injured", D12),), (D12,))


@pytest.mark.parametrize(("to", "left"), [(None, None), (D4, Stress("Angry", D4))])
def test_relieved_stress_puts_its_old_rating_in_the_growth_pool_of_whoever_had_it(to, left):
    stage = Stage()
    assert stage.do(stress.relieve, BO, "mara voss", "angry", to, "theo").by == "Theo"
    assert (stage.mara.stress_of("Angry"), stage.mara.growth) == (left, (D10, D8, D8))
    assert stage.lead("Bram").growth == ()


@pytest.mark.parametrize(
    ("actor", "arguments", "why"),
    [
        (STRANGER, ("angry",), "Only a Player or a GM"),
        (BO, ("afraid",), "nothing to relieve"),
        (BO, ("angry", D8), "Choose a smaller die"),
        (ANN, ("angry", None, "mara voss"), "another character"),
        (BO, ("angery",), "Did you mean Angry"),
    ],
)
def test_relief_needs_stress_to_lower_and_another_character(actor, arguments, why):
    Stage().refuses(why, stress.relieve, actor, "mara voss", *arguments)


def test_correcting_stress_feeds_no_growth():
    stage = Stage()
    stage.do(stress.correct, ANN, None, "angry", None)
    assert (stage.mara.stress, stage.mara.growth) == ((Stress("Insecure", D6),), (D10, D8))


def test_a_secret_roll_has_no_buttons_until_its_roller_or_a_gm_reveals_it_unchanged():
    stage = Stage()
    made = roll(stage, "3d8", 2, 3, 4, secret=True)
    assert stage.outcome.secret and not after_roll.is_live(stage.campaign, made)
    stage.refuses("Only whoever rolled", after_roll.reveal, BO, made.id)
    assert stage.do(after_roll.reveal, ANN, made.id).faces == made.faces == stage.outcome.faces
    stage.refuses("revealed already", after_roll.reveal, GM, made.id)


def test_a_rolls_buttons_end_with_its_episode():
    stage = Stage()
    made = roll(stage, "3d8", 2, 3, 4)
    stage.do(episodes.start_episode, GM)
    stage.refuses("another episode", after_roll.add_die, ANN, made.id, 2)


def test_sides_take_turns_to_beat_the_last_result_and_whoever_fails_takes_stress():
    stage = Stage()
    contest(stage, "d8 d6", 4, 3)
    for actor in (ANN, CY):
        stage.refuses(
            "not your Lead", contests.answer_contest, actor, *turn(stage), RollRequest("d8"), scripted()
        )
    stage.refuses(
        "for Bram", contests.roll_in_contest, ANN, None, "bram", RollRequest("d8"), None, scripted()
    )
    old = turn(stage)
    assert not answer(stage, BO, "d10 d4", 6, 2).contest.decided
    stage.refuses("moved on", contests.give_in, BO, *old)
    assert answer(stage, ANN, "d8 d6", 4, 4).contest.decided
    stage.refuses("not your Lead", inflicting.win, ANN, *turn(stage), "afraid", scripted())
    stage.do(inflicting.win, BO, *turn(stage), "afraid", scripted(9, 2))
    assert (stage.mara.stress_of("Afraid").die, stage.campaign.contests) == (D10, ())


def test_giving_in_before_rolling_is_free():
    stage = Stage()
    contest(stage, "d8 d6", 4, 3)
    stage.do(contests.give_in, BO, *turn(stage))
    leads = tuple(replace(lead, deeds=()) for lead in stage.campaign.leads)
    assert (leads, stage.campaign.contests) == (Stage().campaign.leads, ())


def test_giving_in_after_rolling_pays_the_other_side_a_plot_point():
    stage = Stage()
    contest(stage, "d8 d6", 4, 3)
    answer(stage, BO, "d10", 9)
    stage.do(contests.give_in, ANN, *turn(stage))
    assert (stage.mara.plot, stage.lead("Bram").plot, stage.mara.stress) == (2, 4, Stage().mara.stress)


def test_a_failed_contest_roll_can_be_raised_with_a_plot_point_until_stress_is_named():
    stage = Stage()
    first = contest(stage, "3d8", 4, 3, 2).roll
    failed = answer(stage, BO, "3d6", 3, 3, 2).roll
    stage.refuses("too late", after_roll.add_die, ANN, first.id, 2)
    stage.refuses("moved on", contests.give_in, ANN, *turn(stage))
    stage.do(after_roll.add_die, BO, failed.id, 2)
    stage.refuses("moved on", inflicting.win, ANN, *turn(stage), "afraid", scripted())
    assert answer(stage, ANN, "d12", 9).roll.against == 8


@pytest.mark.parametrize(("drive", "size", "after"), [("love", 10, "d8"), ("glory", 4, "shutdown")])
def test_a_drive_challenged_in_a_contest_rolls_three_dice_throughout_and_steps_back_once(drive, size, after):
    stage = Stage()
    contest(stage, drive, 2, 1, 1, challenge=drive)
    answer(stage, BO, "d6", 3)
    assert sides(answer(stage, ANN, drive, 2, 2, 2, challenge=drive).roll.faces) == [size] * 3
    answer(stage, BO, "d6", 5)
    assert sides(answer(stage, ANN, "d6", 2, 2, 2, 2).roll.faces) == [6, size, size, size]
    assert (stage.rated(drive), len(stage.mara.growth)) == (after, 3)


def test_a_trait_that_takes_a_challenged_drives_name_does_not_take_its_three_dice():
    stage = Stage()
    contest(stage, "theo", 2, 1, 1, challenge="theo")
    answer(stage, BO, "d6", 3)
    stage.do(traits.remove_trait, ANN, None, "theo")
    stage.add(Kind.GEAR, "Theo")
    assert sides(answer(stage, ANN, "theo", 4).roll.faces) == [4]


def test_a_winner_with_no_dice_to_reroll_inflicts_a_d4():
    stage = Stage()
    contest(stage, "d8", 1)
    answer(stage, BO, "d8", 1)
    stage.do(inflicting.win, ANN, *turn(stage), "afraid", scripted())
    assert (stage.lead("Bram").stress, stage.campaign.contests) == ((Stress("Afraid", D4),), ())
