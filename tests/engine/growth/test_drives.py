import pytest

from engine.actions.growth import advancing, drives
from engine.actions.growth.drives import Placing
from engine.actions.play import rolling
from engine.actions.season import episodes
from tests.engine.stage import ANN, D4, D6, D8, D10, D12, GM, Stage, scripted


def challenged(*names, **ratings):
    stage = Stage()
    for name, rating in ratings.items():
        stage.edit(name, rating=rating)
    for die in stage.mara.growth:
        stage.do(drives.remove_growth_die, ANN, None, die)
    for name in names:
        stage.do(drives.challenge, ANN, None, name)
    return stage


def test_a_d10_challenged_twice_gives_a_d10_and_a_d8_and_stands_at_d6():
    mara = challenged("love", "love").mara
    assert mara.growth == (D10, D8)
    assert (mara.trait("Love").rated, mara.trait("Love").down) == ("d6", 2)


def test_only_a_drive_can_be_challenged():
    Stage().refuses("Genius, under Distinctions, is not a Drive", drives.challenge, ANN, None, "genius")


def test_a_challenged_d4_is_shutdown_and_still_gives_its_die():
    stage = challenged("glory")
    assert (stage.rated("Glory"), stage.mara.growth) == ("shutdown", (D4,))


def test_a_shutdown_drive_cannot_be_rolled_challenged_raised_or_left():
    stage = challenged("glory", "love")
    stage.refuses(
        "Glory is Shutdown", rolling.roll_dice, ANN, None, rolling.RollRequest("glory, d6"), scripted()
    )
    stage.refuses("Glory is Shutdown", drives.challenge, ANN, None, "glory")
    stage.refuses("Glory is Shutdown", drives.leave, ANN, None, "love", Placing("glory"))
    stage.refuses("cannot keep its statement", drives.leave, ANN, None, "glory", Placing())
    assert drives.list_placings(stage.mara, stage.mara.trait("Glory")) == []


@pytest.mark.parametrize(
    ("name", "times", "rating"), [("Love", 2, "d10"), ("Glory", 1, "d4"), ("Theo", 3, "d8")]
)
def test_rewriting_brings_back_every_lost_step(name, times, rating):
    stage = challenged(*[name] * times)
    pool = stage.mara.growth
    stage.do(drives.rewrite, ANN, None, name, "I know better now.")
    assert (stage.rated(name), stage.mara.trait(name).text) == (rating, "I know better now.")
    assert (stage.mara.challenged, stage.mara.growth) == ([], pool)


@pytest.mark.parametrize(
    ("statement", "why"), [(" ASK  twice.", "already says"), ("\u200b", "cannot be blank")]
)
def test_a_rewrite_needs_a_different_statement(statement, why):
    challenged("truth").refuses(why, drives.rewrite, ANN, None, "truth", statement)


def test_a_drive_that_was_not_challenged_has_nothing_to_resolve():
    stage = Stage()
    stage.refuses("not been challenged", drives.rewrite, ANN, None, "love", "New.")
    stage.refuses("not been challenged", drives.leave, ANN, None, "theo", Placing())


def test_a_relationship_left_adds_one_die_of_its_new_rating():
    stage = challenged("theo", "theo")
    stage.do(drives.leave, ANN, None, "theo", Placing())
    theo = stage.mara.trait("Theo")
    assert (theo.rated, theo.down, theo.text) == ("d4", 0, "Theo would never lie to me.")
    assert stage.mara.growth == (D8, D6, D4)


@pytest.mark.parametrize(
    ("placing", "ratings"),
    [
        (Placing(), "d4 d6 d6"),
        (Placing("justice"), "d4 d12 d6"),
        (Placing("justice", "power"), "d4 d10 d8"),
        (Placing("justice", "power", 2), "d4 d8 d10"),
    ],
)
def test_a_value_left_hands_its_steps_to_one_value_or_two_or_none(placing, ratings):
    stage = challenged("love", "love", "love")
    stage.do(drives.leave, ANN, None, "love", placing)
    assert stage.rated("Love", "Justice", "Power") == ratings
    assert stage.mara.growth == (D10, D8, D6)


@pytest.mark.parametrize(
    ("drive", "placing", "why"),
    [
        ("love", Placing("duty"), "past d12"),
        ("love", Placing("love"), "its own steps"),
        ("love", Placing("theo"), "is not a Value"),
        ("love", Placing("power", "power"), "two different Values"),
        ("love", Placing("power", "justice", 3), "3 steps to split"),
        ("love", Placing("power", "justice", 0), "3 steps to split"),
        ("love", Placing(split_with="power"), "name two Values"),
        ("truth", Placing("power", "justice"), "cannot be split"),
        ("theo", Placing("power"), "raises no Value"),
    ],
)
def test_steps_go_only_where_the_rules_allow(drive, placing, why):
    challenged("love", "love", "love", "truth", "theo").refuses(why, drives.leave, ANN, None, drive, placing)


@pytest.mark.parametrize("rating", ["d8", "d12"])
def test_two_values_challenged_once_can_be_left_and_restore_each_other(rating):
    stage = Stage() if rating == "d8" else challenged(duty=rating, truth=rating)
    for name in ("duty", "truth"):
        stage.do(drives.challenge, ANN, None, name)
    stage.do(drives.leave, ANN, None, "duty", Placing("truth"))
    assert stage.mara.trait("Truth").down == 1
    stage.do(drives.leave, ANN, None, "truth", Placing("duty"))
    assert (stage.rated("Duty", "Truth"), stage.mara.challenged) == (f"{rating} {rating}", [])


def test_a_rewrite_never_goes_above_d12():
    stage = challenged("love", "duty", love="d12")
    stage.do(drives.leave, ANN, None, "duty", Placing("love"))
    stage.do(drives.rewrite, ANN, None, "love", "New.")
    assert stage.mara.trait("Love").die is D12


@pytest.mark.parametrize(
    "begin",
    [
        lambda stage: stage.do(drives.rewrite, ANN, None, "love", "New."),
        lambda stage: stage.do(drives.leave, ANN, None, "love", Placing()),
    ],
)
def test_once_the_tag_scene_begins_nothing_is_challenged_until_the_next_episode(begin):
    stage = challenged("love")
    begin(stage)
    stage.refuses("Tag Scene has begun", drives.challenge, ANN, None, "duty")
    stage.do(episodes.start_episode, GM)
    stage.do(drives.challenge, ANN, None, "duty")
    assert stage.rated("Duty") == "d6"


def test_an_attempt_to_advance_begins_the_tag_scene_too():
    stage = challenged()
    stage.do(advancing.attempt_advance, ANN, None, "genius", scripted(1, 1, 8))
    stage.refuses(
        "Tag Scene has begun", rolling.roll_dice, ANN, None, rolling.RollRequest("d6", "duty"), scripted()
    )


def test_drives_are_resolved_before_any_roll_to_advance():
    stage = challenged("love", "theo")
    stage.refuses("about Love and Theo", advancing.attempt_advance, ANN, None, "genius", scripted())
