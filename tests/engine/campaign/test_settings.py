import pytest

from engine.actions.campaign import settings
from engine.actions.growth import advancing, drives
from engine.actions.play import contests, plot, rolling, stress, trouble
from engine.actions.season import episodes
from engine.actions.sheets import leads, traits
from engine.actions.signature import actions, points, requests
from engine.campaign.settings import RANGES, Game
from engine.core.traits import Kind
from engine.signature.complications import Complication
from engine.signature.points import Currency, HeartPoints, Purse
from tests.engine.stage import ANN, BO, D6, D8, GM, NOW, Stage, scripted, scripted_loss

OFF, EXTRA, INSTEAD = HeartPoints
ROLL = rolling.RollRequest("love")
OF_GAME = {
    Game.SMALLVILLE: [
        (drives.challenge, ANN, None, "love"),
        (stress.add_stress, ANN, None, "angry", D6),
        (rolling.roll_dice, ANN, None, ROLL, lambda sides: 2),
        (trouble.add_trouble_die, GM, D6),
        (plot.spend_plot, ANN, None, 1),
        (traits.add_trait, ANN, None, Kind.GEAR, traits.TraitEdit("Rope")),
    ],
    Game.SIGNATURE: [
        (points.spend_points, ANN, None, Currency.WILD, 1),
        (actions.act, ANN, None, actions.ActionRequest("3"), scripted()),
        (requests.complicate, ANN, None, Complication("stargazer", "Moonstruck", "a", "b"), NOW),
        (traits.add_trait, ANN, None, Kind.SIGNATURE, traits.TraitEdit("Sword")),
        (points.open_pool, GM),
    ],
}


@pytest.mark.parametrize("game", OF_GAME)
def test_one_game_keeps_its_own_commands_and_points_the_others_to_the_setting(game):
    stage = Stage(game=game)
    for owner, calls in OF_GAME.items():
        for call in calls:
            stage.do(*call) if owner is game else stage.refuses("switch games", *call)
    assert stage.do(rolling.roll_dice, ANN, None, rolling.RollRequest("d6"), scripted(4)).total == 4


@pytest.mark.parametrize(
    ("game", "plot_points", "wild"), [("both", 3, 10), ("smallville", 3, 9), ("signature", 2, 10)]
)
def test_a_new_episode_renews_only_the_games_being_played(game, plot_points, wild):
    stage = Stage()
    stage.do(plot.spend_plot, ANN, None, 1)
    stage.do(points.spend_points, ANN, None, Currency.WILD, 1)
    stage.set(game=Game(game), vote_hours=1)
    stage.do(episodes.start_episode, GM)
    assert (stage.mara.plot, stage.mara.purse.wild) == (plot_points, wild)


@pytest.mark.parametrize(
    ("call", "game"),
    [
        (OF_GAME[Game.SIGNATURE][2], Game.SMALLVILLE),
        ((advancing.attempt_advance, ANN, None, "genius", scripted_loss()), Game.SIGNATURE),
        ((contests.roll_in_contest, ANN, None, "bram", ROLL, None, lambda sides: 2), Game.SIGNATURE),
    ],
)
def test_a_game_is_not_dropped_while_something_of_it_waits(call, game):
    stage = Stage()
    stage.do(*call)
    stage.refuses("still waiting", settings.change, GM, stage.rules(game=game))


def test_allotments_apply_to_new_leads_and_from_the_next_episode():
    stage = Stage(plot_points=1, wild_points=20)
    new = stage.do(leads.create, BO, "New")
    assert (new.plot, new.purse.wild, stage.mara.plot, stage.mara.purse.wild) == (1, 20, 3, 10)
    stage.do(episodes.start_episode, GM)
    assert (stage.mara.plot, stage.mara.purse.wild) == (1, 20)


@pytest.mark.parametrize(
    ("path", "purse"),
    [
        ([EXTRA], Purse(7, 10)),
        ([INSTEAD], Purse(0, 7)),
        ([INSTEAD, OFF], Purse(7, 0)),
        ([INSTEAD, EXTRA], Purse(10, 7)),
        ([EXTRA, OFF], Purse(7, 0)),
        ([EXTRA, INSTEAD], Purse(0, 10)),
    ],
)
def test_changing_heart_points_swaps_grants_or_removes_balances(path, purse):
    stage = Stage()
    stage.do(points.spend_points, ANN, None, Currency.WILD, 3)
    for setting in path:
        stage.set(heart_points=setting)
    assert stage.mara.purse == purse


def test_heart_points_stay_as_they_are_while_the_pool_is_open():
    stage = Stage()
    stage.do(points.open_pool, GM)
    stage.refuses("/wildpool close", settings.change, GM, stage.rules(heart_points=EXTRA))


def test_a_renamed_value_keeps_its_die_statement_and_lost_steps():
    stage = Stage()
    stage.do(drives.challenge, ANN, None, "love")
    stage.set(values=settings.read_names("Truth, Duty, Glory, Justice; Passion ,Power, Hope"))
    passion = stage.mara.trait("Passion")
    assert (passion.rated, passion.down, passion.text) == ("d8", 1, "I keep the people I choose.")
    assert (stage.mara.traits[0].name, stage.rated("Truth", "Hope"), stage.mara.find("Love")) == (
        "Truth",
        "d8 d4",
        None,
    )
    stage.do(drives.rewrite, ANN, None, "passion", "New.")
    assert stage.rated("Passion") == "d10"


def test_a_renamed_value_goes_on_rolling_three_dice_in_its_contest():
    stage = Stage()
    stage.do(
        contests.roll_in_contest,
        ANN,
        None,
        "bram",
        rolling.RollRequest("love", "love"),
        None,
        scripted(2, 1, 1),
    )
    stage.set(values=("Duty", "Glory", "Justice", "Passion", "Power", "Truth"))
    going = stage.campaign.contests[0]
    going = stage.do(
        contests.answer_contest, BO, going.id, going.turn, rolling.RollRequest("d6"), scripted(3)
    ).contest
    again = stage.do(
        contests.answer_contest, ANN, going.id, going.turn, rolling.RollRequest("passion"), scripted(2, 2, 2)
    )
    assert [(face.source, face.sides) for face in again.roll.faces] == [("Passion", 10)] * 3


def test_renamed_stress_keeps_its_die_and_the_old_name_is_gone():
    stage = Stage(stresses=("Afraid", "Furious", "Exhausted", "Injured"))
    assert [(each.name, each.die) for each in stage.mara.stress] == [("Furious", D8)]
    stage.refuses("no Stress called", stress.add_stress, ANN, None, "insecure", D6)
    assert stage.do(stress.relieve, BO, "mara voss", "furious").stress.die is D8


def test_names_that_stay_keep_their_place_and_the_rest_pair_up_in_order():
    assert settings.match_renames(("A", "B", "C", "D"), ("c", "X", "Y")) == {"c": "C", "X": "A", "Y": "B"}


@pytest.mark.parametrize(
    ("rules", "why"),
    [
        ({}, "already the house rules"),
        ({"values": ()}, "at least one Value"),
        ({"stresses": ("Hurt", "HURT")}, "twice"),
        ({"values": ("Genius",)}, "Mara Voss has Genius under Distinctions"),
        ({"values": tuple("abcdefghijklm")}, "limit is 12"),
    ],
)
def test_a_bad_setting_is_refused(rules, why):
    stage = Stage()
    stage.refuses(why, settings.change, GM, stage.rules(**rules))


@pytest.mark.parametrize("name", RANGES)
def test_a_number_setting_takes_its_whole_range_and_no_more(name):
    stage = Stage()
    for edge, past in zip(RANGES[name], (-1, 1), strict=True):
        stage.set(**{name: edge})
        stage.refuses(f"{name} must be from", settings.change, GM, stage.rules(**{name: edge + past}))
