from datetime import timedelta

import pytest

from engine.actions.play import rolling
from engine.actions.season import episodes
from engine.actions.sheets import leads, traits
from engine.actions.signature import actions, points, requests
from engine.actions.signature.actions import ActionRequest
from engine.campaign.requests import Reactions, Verdict
from engine.core.traits import Kind, Mark
from engine.signature.complications import Complication
from engine.signature.points import Currency, HeartPoints, Purse, Side
from engine.signature.successes import Method, Tech
from engine.text.sheet_reader import read_sheet
from engine.text.sheet_writer import write_sheet
from tests.engine.stage import ANN, BO, CY, DI, GM, NOW, Stage, import_text, scripted

WILD, HEART = Currency
OFF, EXTRA, INSTEAD = HeartPoints
EVERYONE = Reactions(frozenset(each.id for each in (BO, CY, DI)))
WEREWOLF = Complication("werewolf bite", "Werewolf", "The full moon.", "A fine nose.")


def act(stage, trait, *faces, **declared):
    return stage.do(actions.act, ANN, None, ActionRequest(trait, **declared), scripted(*faces)).action


def bitten(**rules):
    stage = Stage(**rules)
    stage.do(traits.remove_trait, ANN, None, "werewolf")
    stage.add(Kind.SIGNATURE, "Werewolf Bite", "3")
    return stage


def asking(stage, asked=WEREWOLF):
    return stage.do(requests.complicate, ANN, None, asked, NOW).id


@pytest.mark.parametrize(
    ("declared", "successes", "net"),
    [
        ({}, 3, 0),
        ({"tech": Tech.OURS}, 6, 3),
        ({"tech": Tech.OURS, "modifier": 2}, 8, 5),
        ({"tech": Tech.THEIRS, "modifier": 1}, 4, -2),
        ({"modifier": -5}, 0, -3),
    ],
)
def test_plasma_rifle_3_against_full_plate_3_is_doubled_before_modifiers(declared, successes, net):
    stage = Stage()
    stage.do(import_text, GM, "Name: Knight\nType: feature\nSignature\nFull Plate 3")
    for opposition in ({"against": 3}, {"opponent": "knight", "opposing_trait": "full plate"}):
        action = act(stage, "plasma rifle", **opposition, **declared)
        assert (action.successes, action.net) == (successes, net)


def test_a_table_that_rolls_its_own_dice_types_the_number():
    action = act(Stage(), "7", tech=Tech.OURS)
    assert (action.successes, action.net) == (14, None)


def test_the_next_action_uses_up_the_held_bonus_which_is_not_doubled_and_nor_is_luck():
    stage = Stage()
    stage.do(points.spend_points, ANN, None, WILD, 2)
    assert act(stage, "plasma rifle", tech=Tech.OURS, chance=1).successes == 3 * 2 + 2 + 1
    assert act(stage, "plasma rifle").successes == 3


def test_a_roll_takes_the_held_bonus_only_if_it_asks_for_it():
    stage = Stage()
    stage.do(points.spend_points, ANN, None, WILD, 2)
    rolls = (rolling.RollRequest("d8 d6", bonus=bonus) for bonus in (False, True))
    assert [stage.do(rolling.roll_dice, ANN, None, each, scripted(4, 3)).total for each in rolls] == [7, 9]
    stage.refuses(
        "holds no bonus", rolling.roll_dice, ANN, None, rolling.RollRequest("d8", bonus=True), scripted()
    )


@pytest.mark.parametrize(
    ("declared", "why"),
    [
        (ActionRequest("genius"), "is a Smallville Trait"),
        (ActionRequest("3", tech=Tech.THEIRS), "Technology needs an opponent"),
        (ActionRequest("3", against=1, opponent="bram", opposing_trait="2"), "not both"),
        (ActionRequest("3", opposing_trait="2"), "Whose Trait"),
        (ActionRequest("3", chance=4), "from 0 to 3"),
    ],
)
def test_an_unclear_action_is_refused(declared, why):
    Stage().refuses(why, actions.act, ANN, None, declared, scripted())


@pytest.mark.parametrize(("difficulty", "size"), [(0, 2), (1, 1), (2, 0), (3, 0)])
@pytest.mark.parametrize(("mark", "sign"), [(Mark.GOOD_LUCK, 1), (Mark.BAD_LUCK, -1)])
def test_luck_gives_or_takes_its_rating_less_the_difficulty(mark, sign, difficulty, size):
    stage = Stage()
    stage.edit("lucky penny", mark=mark, text="Found heads up.")
    _, luck = stage.do(actions.try_luck, ANN, None, difficulty, Method.COIN, scripted())
    assert luck.successes == sign * size
    assert act(stage, "plasma rifle", chance=difficulty).successes == 3 + sign * size


@pytest.mark.parametrize(
    ("method", "sides", "good"), [(Method.COIN, 2, [True, False]), (Method.DIE, 6, [False, True] * 3)]
)
def test_interesting_luck_is_good_on_heads_or_an_even_face(method, sides, good):
    stage = Stage()
    stage.edit("lucky penny", mark=Mark.INTERESTING_LUCK)
    for face, expected in enumerate(good, start=1):
        _, luck = stage.do(actions.try_luck, ANN, None, 0, method, scripted(face))
        assert (luck.good, luck.flip.sides, stage.outcome.faces) == (expected, sides, (luck.flip,))


def test_luck_needs_a_luck_trait():
    Stage().refuses("Bram has no Luck Trait", actions.try_luck, BO, None, 0, Method.COIN, scripted())


@pytest.mark.parametrize(
    ("setting", "hero"), [(OFF, Purse(10, 0)), (EXTRA, Purse(10, 10)), (INSTEAD, Purse(0, 10))]
)
def test_heroes_get_as_many_heart_points_as_wild_points_and_villains_get_none(setting, hero):
    stage = Stage(heart_points=setting)
    assert stage.mara.purse == stage.do(leads.create, BO, "Hero").purse == hero
    assert stage.do(import_text, BO, "Name: Rogue\nSide: villain").lead.purse == Purse(10, 0)


@pytest.mark.parametrize(("setting", "successes"), [(OFF, 8), (EXTRA, 10), (INSTEAD, 10)])
def test_a_villains_plus_1_is_on_the_signature_trait_alone_is_doubled_and_is_never_stored(setting, successes):
    stage = Stage(heart_points=setting)
    assert act(stage, "stargazer", tech=Tech.OURS).successes == 8
    stage.do(leads.edit_lead, ANN, None, side=Side.VILLAIN)
    assert act(stage, "stargazer", tech=Tech.OURS).successes == successes
    assert act(stage, "0", opponent="mara voss", opposing_trait="stargazer").net == -successes // 2
    assert (act(stage, "plasma rifle").successes, stage.rated("Stargazer")) == (3, "4")


def test_heart_points_and_wild_points_share_one_held_bonus():
    stage = Stage(heart_points=EXTRA)
    stage.do(points.spend_points, ANN, None, WILD, 1)
    stage.do(points.spend_points, ANN, None, HEART, 2)
    assert (stage.mara.bonus, stage.mara.purse) == (3, Purse(9, 8))
    stage.refuses("at most", points.spend_points, ANN, None, HEART, 1)


def test_heart_points_need_the_setting_and_a_hero():
    stage = Stage()
    stage.refuses("does not use Heart Points", points.spend_points, ANN, None, HEART, 1)
    stage.set(heart_points=INSTEAD)
    stage.refuses("Heart Points instead", points.spend_points, ANN, None, WILD, 1)
    stage.do(leads.edit_lead, ANN, None, side=Side.VILLAIN)
    stage.refuses("is a villain", points.spend_points, ANN, None, HEART, 1)


def test_losing_standing_freezes_heart_points_and_takes_none():
    stage = Stage(heart_points=EXTRA)
    stage.do(points.set_standing, GM, "mara voss", heroic=False)
    stage.refuses("frozen", points.spend_points, ANN, None, HEART, 1)
    stage.do(points.spend_points, ANN, None, WILD, 1)
    stage.do(points.set_standing, GM, "mara voss", heroic=True)
    assert stage.do(points.spend_points, ANN, None, HEART, 1).lead.purse == Purse(9, 9)


def test_only_heroes_in_good_standing_pool_heart_points_or_get_them_back():
    stage = Stage(heart_points=EXTRA)
    stage.do(points.set_standing, GM, "bram", heroic=False)
    stage.do(leads.edit_lead, CY, None, side=Side.VILLAIN)
    stage.do(points.open_pool, GM)
    assert stage.campaign.pool == Purse(40, 20)
    stage.refuses("frozen", requests.draw, BO, None, 1, NOW, None, HEART)
    request = stage.do(requests.draw, ANN, None, 2, NOW, None, HEART)
    stage.take(requests.tally(stage.campaign, request.id, EVERYONE, NOW))
    stage.do(requests.close_pool, GM)
    assert [lead.purse.heart for lead in stage.campaign.leads] == [9, 10, 0, 9]


def test_standing_regained_while_the_pool_is_open_brings_the_frozen_points_in():
    stage = Stage(heart_points=INSTEAD)
    stage.do(points.set_standing, GM, "bram", heroic=False)
    stage.do(points.open_pool, GM)
    assert stage.do(points.set_standing, GM, "bram", heroic=True).purse == Purse()
    assert stage.campaign.pool == Purse(0, 40)


def test_losing_standing_over_a_new_episode_adds_nothing_to_an_open_pool():
    stage = Stage(heart_points=INSTEAD)
    stage.do(points.open_pool, GM)
    stage.do(points.set_standing, GM, "bram", heroic=False)
    stage.do(episodes.start_episode, GM)
    stage.do(points.set_standing, GM, "bram", heroic=True)
    assert stage.campaign.pool == Purse(0, 40)


def test_a_new_episode_tops_up_heart_points_too():
    stage = Stage(heart_points=INSTEAD)
    stage.do(points.spend_points, ANN, None, HEART, 3)
    stage.do(episodes.start_episode, GM)
    assert stage.mara.purse == Purse(0, 10)


@pytest.mark.parametrize(("setting", "after"), [(EXTRA, Purse(10, 0)), (INSTEAD, Purse(0, 7))])
def test_a_player_cannot_refill_by_changing_sides_and_back(setting, after):
    stage = Stage(heart_points=setting)
    stage.do(points.spend_points, ANN, None, HEART, 3)
    for side in (Side.VILLAIN, Side.HERO):
        stage.do(leads.edit_lead, ANN, None, side=side)
    assert stage.mara.purse == after


def test_a_player_cannot_thaw_heart_points_by_changing_sides_or_by_import():
    stage = Stage(heart_points=INSTEAD)
    stage.do(points.set_standing, GM, "bram", heroic=False)
    bram = stage.lead("Bram").id
    stage.refuses("Only a GM", leads.edit_lead, BO, None, side=Side.VILLAIN)
    stage.refuses("Only a GM", import_text, BO, "Name: Bram\nSide: villain", None, bram)
    assert not stage.do(import_text, BO, "Name: Bram\nSide: hero", None, bram).lead.heroic


@pytest.mark.parametrize(("setting", "after"), [(OFF, Purse(9, 0)), (INSTEAD, Purse(0, 9))])
def test_one_point_turns_werewolf_bite_3_into_werewolf_3_on_approval_only(setting, after):
    stage = bitten(heart_points=setting)
    before = stage.mara
    request = asking(stage)
    assert stage.mara == before
    stage.do(requests.approve, GM, request, None, NOW)
    werewolf = stage.mara.trait("Werewolf")
    assert (werewolf.rating, werewolf.mark, stage.mara.purse) == (3, Mark.COMPLICATION, after)
    assert werewolf.notes == ("Problems: The full moon.", "Opportunities: A fine nose.")
    assert stage.mara.find("Werewolf Bite") is None
    stage.refuses("already been decided", requests.approve, GM, request, None, NOW)


def test_a_gm_rejects_a_complication_with_a_reason_and_nothing_is_paid():
    stage = bitten()
    before, request = stage.mara, asking(stage)
    stage.refuses("Only a GM", requests.approve, ANN, request, None, NOW)
    stage.refuses("Only a GM", requests.reject, BO, request, "No.")
    stage.refuses("a reason", requests.reject, GM, request, " ")
    stage.do(requests.reject, GM, request, "All upside.")
    assert (stage.verdicts, stage.outcome.decisions[0].why) == ([Verdict.REJECTED], "All upside.")
    assert stage.mara == before


@pytest.mark.parametrize(
    ("asked", "why"),
    [
        (Complication("love", "Obsession", "a", "b"), "is a Value"),
        (Complication("werewolf", "Alpha", "a", "b"), "is one already"),
        (Complication("genius", "GENIUS", "a", "b"), "takes a new name"),
        (Complication("genius", "theo", "a", "b"), "already has Theo"),
        (Complication("genius", "Mad", "a", " "), "both its problems and its opportunities"),
    ],
)
def test_any_trait_but_a_value_turns_once_under_a_new_name(asked, why):
    Stage().refuses(why, requests.complicate, ANN, None, asked, NOW)


def test_a_turned_heritage_keeps_its_die_and_its_abilities():
    stage = Stage()
    stage.do(requests.approve, GM, asking(stage, Complication("starborn", "Hunted", "a", "b")), None, NOW)
    assert (stage.rated("Hunted"), stage.mara.trait("Heat Vision").heritage) == ("d8", "Hunted")


def test_the_point_is_checked_again_on_approval():
    stage = bitten()
    request = asking(stage)
    stage.refuses("already asked", requests.complicate, ANN, None, WEREWOLF, NOW)
    stage.do(points.give_points, GM, "mara voss", WILD, -10)
    stage.do(requests.approve, GM, request, None, NOW)
    assert (stage.verdicts, stage.mara.find("Werewolf")) == ([Verdict.UNPAID], None)
    stage.refuses("has no Wild Points", requests.complicate, ANN, None, WEREWOLF, NOW)


@pytest.mark.parametrize("gm_first", [True, False])
def test_with_the_pool_open_a_complication_needs_the_players_and_a_gm_in_either_order(gm_first):
    stage = bitten()
    stage.do(points.open_pool, GM)
    request = asking(stage)
    first, second = [
        lambda: stage.take(requests.tally(stage.campaign, request, EVERYONE, NOW)),
        lambda: stage.do(requests.approve, GM, request, None, NOW),
    ][:: -1 if gm_first else 1]
    first()
    assert (stage.verdicts, stage.campaign.pool.wild) == ([], 40)
    second()
    assert (stage.verdicts, stage.campaign.pool.wild, stage.rated("Werewolf")) == ([Verdict.PASSED], 39, "3")


def test_only_votes_lapse_and_opening_the_pool_gives_a_waiting_complication_its_full_time():
    stage, later = bitten(), NOW + timedelta(days=30)
    request = asking(stage)
    stage.take(requests.tally(stage.campaign, request, Reactions(no=EVERYONE.yes), later))
    assert stage.verdicts == []
    opened = requests.renew_deadlines(stage.campaign, points.open_pool(stage.campaign, GM).campaign, later)
    assert requests.find_deadline(opened, opened.requests[0]) == later + timedelta(hours=72)
    assert requests.renew_deadlines(opened, opened, later + timedelta(hours=1)) == opened


def test_problems_and_opportunities_of_full_length_can_be_exported_imported_and_typed_again():
    stage, text = bitten(), 'a "d8" *' + "x" * 492
    stage.do(requests.approve, GM, asking(stage, Complication("genius", "Mad", text, "x" * 500)), None, NOW)
    stage.edit("theo", note=f"Opportunities: {text}")
    rules = stage.campaign.settings
    assert read_sheet(write_sheet(stage.mara, rules), rules).lead.traits == stage.mara.traits
    stage.refuses(
        "limit is 500", traits.edit_trait, ANN, None, "theo", traits.TraitEdit(note=f"Problems: {text}x")
    )
    stage.refuses(
        "Line 4: .*the limit is 500", import_text, BO, f"Name: A\nGear\nB d4\n- Problems: x{'x' * 500}"
    )


def test_a_typed_number_asks_which_lead_rather_than_pass_over_a_held_bonus():
    stage = Stage()
    stage.do(leads.create, GM, "Second", ANN.id)
    assert act(stage, "3").successes == 3
    stage.do(points.spend_points, ANN, "second", WILD, 2)
    stage.refuses("You play Mara Voss and Second", actions.act, ANN, None, ActionRequest("3"), scripted())
    assert stage.do(actions.act, ANN, "second", ActionRequest("3"), scripted()).action.successes == 5


def test_a_complication_whose_trait_has_gone_is_not_paid_and_says_so():
    stage = Stage()
    request = stage.do(
        requests.complicate, ANN, None, Complication("genius", "Mania", "No sleep.", "Ideas."), NOW
    )
    stage.do(traits.remove_trait, ANN, None, "genius")
    stage.do(requests.approve, GM, request.id, None, NOW)
    (decision,) = stage.outcome.decisions
    assert (decision.verdict, stage.mara.purse.wild) == (Verdict.UNPAID, 10)
    assert "Genius is no longer on Mara Voss's sheet" in decision.why


def test_a_refusal_about_points_says_what_to_do_next():
    stage = Stage()
    stage.refuses("/wild give", points.spend_points, ANN, None, WILD, 11)
    stage.do(points.spend_points, ANN, None, WILD, 2)
    stage.refuses("Add no more than 1", points.spend_points, ANN, None, WILD, 2)
    stage.do(points.spend_points, ANN, None, WILD, 1)
    stage.refuses("Use that bonus first", points.spend_points, ANN, None, WILD, 1)
    stage.do(points.open_pool, GM)
    stage.refuses("does not use Heart Points", points.spend_points, ANN, None, HEART, 1)
