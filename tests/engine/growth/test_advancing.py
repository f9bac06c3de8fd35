import pytest

from engine.actions.growth import advancing, drives
from engine.actions.growth.advancing import attempt_advance, step_back
from engine.actions.play import stress
from engine.actions.season import episodes
from engine.actions.sheets import traits
from engine.campaign.settings import Advances, GrowthSpent, StepBack
from engine.core.traits import Kind
from tests.engine.stage import (
    ANN,
    BO,
    D4,
    D6,
    D8,
    D10,
    D12,
    GM,
    MARA,
    Stage,
    import_text,
    scripted,
    scripted_loss,
    scripted_win,
    sides,
)


def lost(name="genius", **rules):
    stage = Stage(**rules)
    stage.do(attempt_advance, ANN, None, name, scripted_loss())
    return stage


def test_heat_vision_becomes_d8_when_17_beats_15():
    stage = Stage()
    attempt = stage.do(attempt_advance, ANN, None, "heat vision", scripted(6, 9, 9, 8, 5, 3)).attempt
    assert sides(attempt.watchtower) == [8, 12]
    assert [(face.source, face.sides) for face in attempt.player] == [
        ("Growth", 10),
        ("Growth", 8),
        ("Angry", 8),
        ("Starborn", 8),
    ]
    assert (attempt.total, attempt.against, stage.rated("Heat Vision")) == (17, 15, "d8")


@pytest.mark.parametrize(
    ("name", "watchtower", "becomes"),
    [
        ("Heat Vision", [8, 12], "d8"),
        ("Genius", [10, 10], "d10"),
        ("Starborn", [10, 10], "d10"),
        ("Signal Watch", [6, 8], "d6"),
        ("13 Quarry Road", [10, 8], "2d10"),
        ("Theo", [10, 6], "d10"),
        ("Deputy Ruiz", [8, 6], "2d8"),
    ],
)
def test_watchtower_rolls_the_new_size_and_a_die_for_the_kind(name, watchtower, becomes):
    stage = Stage()
    assert sides(stage.do(attempt_advance, ANN, None, name, scripted_win()).attempt.watchtower) == watchtower
    assert stage.rated(name) == becomes


@pytest.mark.parametrize(
    ("kind", "second", "starts"),
    [
        (Kind.ABILITY, 12, "d4"),
        (Kind.DISTINCTION, 10, "d4"),
        (Kind.HERITAGE, 10, "d4"),
        (Kind.GEAR, 8, "d4"),
        (Kind.LOCATION, 8, "2d4"),
        (Kind.RELATIONSHIP, 6, "d4"),
        (Kind.EXTRA, 6, "2d4"),
    ],
)
def test_a_new_trait_is_rolled_for_against_a_d4_and_starts_at_d4_or_2d4(kind, second, starts):
    stage = Stage()
    attempt = stage.do(attempt_advance, ANN, None, "Fresh", scripted_win(), new=kind, text="So new.").attempt
    assert sides(attempt.watchtower) == [4, second]
    assert (stage.rated("Fresh"), stage.mara.trait("Fresh").text) == (starts, "So new.")


@pytest.mark.parametrize(
    ("name", "options", "why"),
    [
        ("love", {}, "cannot step up a Value"),
        ("stargazer", {}, "cannot step up a Trait with no die"),
        ("Honor", {"new": Kind.VALUE}, "cannot step up a Value"),
        ("Sword", {"new": Kind.SIGNATURE}, "cannot step up a Trait with no die"),
        ("theo", {}, "nothing goes above d12"),
        ("GENIUS", {"new": Kind.GEAR}, "already has Genius"),
        ("genuis", {}, "Did you mean Genius"),
        ("genius", {"text": "Clever"}, "Only a new Trait"),
        ("Rope", {"new": Kind.GEAR, "heritage": "starborn"}, "Only an Ability attaches"),
        ("Flight", {"new": Kind.ABILITY, "heritage": "genius"}, "is not a Heritage"),
    ],
)
def test_an_illegal_attempt_is_refused_before_any_die_falls(name, options, why):
    stage = Stage()
    stage.edit("theo", rating="d12")
    stage.refuses(why, attempt_advance, ANN, None, name, scripted(), **options)


@pytest.mark.parametrize(("faces", "total"), [((1, 5, 1), 5), ((1, 1, 1), 0), ((2, 7, 6), 13)])
def test_the_result_is_the_two_highest_faces_with_ones_left_out(faces, total):
    assert Stage().do(attempt_advance, ANN, None, "genius", scripted(1, 1, *faces)).attempt.total == total


def test_no_dice_at_all_make_0_and_are_rolled_only_if_a_trait_could_pay():
    stage = Stage()
    stage.refuses("no dice to roll", attempt_advance, BO, None, "Rope", scripted(), new=Kind.GEAR)
    stage.do(traits.add_trait, BO, None, Kind.GEAR, traits.TraitEdit("Lamp", "d6"))
    attempt = stage.do(attempt_advance, BO, None, "Rope", scripted(1, 1), new=Kind.GEAR).attempt
    assert (attempt.player, attempt.total, attempt.won) == ((), 0, False)


@pytest.mark.parametrize(("best", "rating"), [(3, "d10"), (2, "d8")])
def test_watchtowers_ones_count_and_a_tie_loses(best, rating):
    stage = Stage()
    assert stage.do(attempt_advance, ANN, None, "genius", scripted(1, 1, best, 1, 1)).attempt.against == 2
    assert stage.rated("Genius") == rating


def test_only_the_highest_stress_adds_a_die_and_it_stays_on_the_sheet():
    stage = Stage()
    stage.do(stress.add_stress, ANN, None, "injured", D12)
    assert sides(stage.do(attempt_advance, ANN, None, "genius", scripted_win()).attempt.player) == [10, 8, 12]
    assert [each.die for each in stage.mara.stress] == [D8, D12, D6]


@pytest.mark.parametrize(("heritage", "dice"), [("starborn", [10, 8, 8, 8]), (None, [10, 8, 8])])
def test_a_new_ability_gets_the_die_of_the_heritage_it_attaches_to(heritage, dice):
    stage = Stage()
    tried = stage.do(
        attempt_advance, ANN, None, "Flight", scripted_win(), new=Kind.ABILITY, heritage=heritage
    )
    assert sides(tried.attempt.player) == dice
    assert stage.mara.trait("Flight").heritage == (heritage and "Starborn")


@pytest.mark.parametrize(("rules", "dice"), [({}, 3), ({"heritage_helps_itself": True}, 4)])
def test_a_heritage_helps_itself_only_by_setting(rules, dice):
    stage = Stage(**rules)
    assert len(stage.do(attempt_advance, ANN, None, "starborn", scripted_win()).attempt.player) == dice
    assert (
        len(stage.do(attempt_advance, ANN, None, "Fae", scripted_win(), new=Kind.HERITAGE).attempt.player)
        == 3
    )


@pytest.mark.parametrize(
    ("rules", "roll", "left"),
    [
        ({}, scripted_win, ()),
        ({}, scripted_loss, (D10, D8)),
        ({"growth_spent": GrowthSpent.ALWAYS}, scripted_win, ()),
        ({"growth_spent": GrowthSpent.ALWAYS}, scripted_loss, ()),
    ],
)
def test_growth_is_spent_on_a_win_or_always_and_a_second_attempt_still_rolls_it(rules, roll, left):
    stage = Stage(**rules)
    if not stage.do(attempt_advance, ANN, None, "genius", roll()).attempt.won:
        stage.do(step_back, ANN, None, None, decline=True)
    assert stage.mara.growth == left
    assert sides(stage.do(attempt_advance, ANN, None, "Rope", roll(), new=Kind.GEAR).attempt.player) == [
        10,
        8,
        8,
    ]


def test_spent_growth_does_not_roll_in_the_next_episode():
    stage = Stage()
    stage.do(attempt_advance, ANN, None, "genius", scripted_win())
    stage.do(episodes.start_episode, GM)
    assert sides(stage.do(attempt_advance, ANN, None, "genius", scripted_win()).attempt.player) == [8]


def test_each_episode_gives_one_step_up_and_one_new_trait():
    stage = Stage()
    stage.do(attempt_advance, ANN, None, "genius", scripted_win())
    stage.refuses("already tried to step up", attempt_advance, ANN, None, "theo", scripted())
    stage.do(attempt_advance, ANN, None, "Rope", scripted_win(), new=Kind.GEAR)
    stage.refuses("no more tries", attempt_advance, ANN, None, "Net", scripted(), new=Kind.GEAR)


def test_advances_one_gives_a_single_attempt_of_either_sort():
    stage = Stage(advances=Advances.ONE)
    assert advancing.count_attempts_left(stage.campaign.settings, stage.mara) == 1
    stage.do(attempt_advance, ANN, None, "Rope", scripted_win(), new=Kind.GEAR)
    stage.refuses("no more tries", attempt_advance, ANN, None, "genius", scripted())


def test_a_loss_can_be_paid_for_by_stepping_back_a_trait_of_any_kind():
    stage = lost("heat vision")
    stage.do(step_back, ANN, None, "deputy ruiz")
    assert stage.rated("Heat Vision", "Deputy Ruiz") == "d8 2d4"
    assert (stage.mara.scene.offer, stage.mara.growth) == (None, (D10, D8))


def test_a_new_trait_can_be_paid_for_too():
    stage = Stage()
    stage.do(attempt_advance, ANN, None, "Barn", scripted_loss(), new=Kind.LOCATION)
    assert stage.mara.find("Barn") is None
    stage.do(step_back, ANN, None, "theo")
    assert stage.rated("Barn", "Theo") == "2d4 d6"


def test_declining_changes_no_trait_and_the_attempt_stays_used():
    stage = lost()
    stage.do(step_back, ANN, None, None, decline=True)
    assert stage.mara.traits == Stage().mara.traits
    stage.refuses("already tried", attempt_advance, ANN, None, "genius", scripted())
    stage.refuses("no failed attempt", step_back, ANN, None, "theo")


@pytest.mark.parametrize(
    ("payer", "why"),
    [
        ("love", "it is a Value"),
        ("stargazer", "it has no die"),
        ("signal watch", "already d4"),
        ("genius", "the Trait that would advance"),
        (None, "Either name a Trait"),
    ],
)
def test_some_traits_cannot_pay(payer, why):
    lost().refuses(why, step_back, ANN, None, payer)


def test_a_trait_that_advanced_in_this_tag_scene_cannot_pay():
    stage = Stage()
    stage.do(attempt_advance, ANN, None, "genius", scripted_win())
    stage.do(attempt_advance, ANN, None, "Rope", scripted_loss(), new=Kind.GEAR)
    stage.do(import_text, ANN, MARA, None, stage.mara.id)
    stage.refuses("advanced in this Tag Scene", step_back, ANN, None, "genius")


def test_step_back_same_kind_asks_for_a_trait_of_the_same_kind():
    stage = lost("theo", step_back=StepBack.SAME_KIND)
    assert [each.name for each in advancing.list_payers(stage.campaign.settings, stage.mara)] == [
        "Dr. O'Neil"
    ]
    stage.refuses("another Relationship", step_back, ANN, None, "genius")
    stage.do(step_back, ANN, None, "dr. o’neil")
    assert stage.rated("Theo", "Dr. O'Neil") == "d10 d4"


def test_an_offer_must_be_answered_before_a_second_attempt():
    lost().refuses("First use /stepback", attempt_advance, ANN, None, "Rope", scripted(), new=Kind.GEAR)


def test_an_old_menu_cannot_answer_a_newer_offer():
    stage = lost()
    old = stage.mara.scene.offer.id
    stage.do(step_back, ANN, None, None, decline=True, offer_id=old)
    stage.do(attempt_advance, ANN, None, "Rope", scripted_loss(), new=Kind.GEAR)
    stage.refuses("no longer open", step_back, ANN, None, "theo", offer_id=old)


def test_an_offer_follows_its_trait_through_a_rename_and_ends_with_it():
    stage = lost()
    stage.edit("genius", name="Prodigy")
    assert stage.mara.scene.offer.advance.name == "Prodigy"
    stage.do(traits.remove_trait, ANN, None, "prodigy")
    assert stage.mara.scene.offer is None


def test_an_offer_is_for_the_trait_as_it_was_rolled_for():
    stage = lost()
    stage.edit("genius", rating="d4")
    stage.refuses("has gone from d8", step_back, ANN, None, "theo")
    assert advancing.list_payers(stage.campaign.settings, stage.mara) == []
    stage.do(import_text, ANN, MARA.replace("Distinctions", "Gear"), None, stage.mara.id)
    stage.refuses("no longer under Distinctions", step_back, ANN, None, "theo")


@pytest.mark.parametrize(("die", "left"), [(None, (D10,)), (D10, (D8,))])
@pytest.mark.parametrize("holder", ["Heat Vision", "Signal Watch"])
def test_a_special_effect_costs_the_smallest_growth_die_unless_one_is_picked(holder, die, left):
    stage = Stage()
    stage.do(drives.buy_effect, ANN, None, holder, "Blind a crowd", die)
    assert (stage.mara.trait(holder).effects[-1], stage.mara.growth) == ("Blind a crowd", left)
    assert not stage.mara.scene.begun


def test_a_fourth_special_effect_is_remarked_on_and_allowed():
    stage = Stage()
    stage.do(drives.add_growth_die, ANN, None, D4)
    bought = [stage.do(drives.buy_effect, ANN, None, "heat vision", name) for name in "abc"]
    assert [each.unusually_many for each in bought] == [False, False, True]
    stage.refuses("Growth Pool is empty", drives.buy_effect, ANN, None, "heat vision", "d")


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (("genius", "Think"), "is not an Ability or Gear"),
        (("heat vision", "weld a door SHUT"), "already has that"),
        (("heat vision", " "), "blank"),
        (("heat vision", "Melt", D12), "has no d12. It holds d10 d8"),
    ],
)
def test_a_special_effect_needs_a_holder_a_new_name_and_a_die(arguments, why):
    Stage().refuses(why, drives.buy_effect, ANN, None, *arguments)
