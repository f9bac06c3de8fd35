import pytest

from engine.actions.campaign import settings
from engine.actions.growth import advancing, drives
from engine.actions.play import after_roll, rolling
from engine.actions.season import episodes
from engine.actions.sheets import leads, traits
from engine.actions.signature import points, requests
from engine.campaign.requests import Reactions, Verdict
from engine.signature.complications import Complication
from engine.signature.points import Currency
from tests.engine.stage import ANN, BO, CY, D6, DI, GM, NOW, Stage, scripted, scripted_loss, undone

MAD = Complication("genius", "Mad", "a", "b")


def cannot_undo(stage, why, actor, lead=None):
    stage.refuses(why, undone, actor, lead, stage.changes)


def test_undo_takes_back_the_latest_change_and_can_be_repeated():
    stage = Stage()
    stage.do(drives.challenge, ANN, None, "love")
    once = stage.campaign.leads
    stage.do(points.spend_points, ANN, None, Currency.WILD, 2)
    stage.undo(ANN)
    assert stage.campaign.leads == once
    stage.undo(ANN)
    assert stage.campaign.leads == Stage().campaign.leads
    cannot_undo(stage, "nothing to undo", GM)


def test_a_player_undoes_only_their_own_change_and_names_their_lead_to_reach_past_others():
    stage = Stage()
    stage.do(drives.challenge, ANN, None, "love")
    stage.do(drives.add_growth_die, BO, None, D6)
    cannot_undo(stage, "Someone else made", ANN)
    cannot_undo(stage, "Someone else made", ANN, "bram")
    stage.undo(ANN, "mara voss")
    assert (stage.mara, stage.lead("Bram").growth) == (Stage().mara, (D6,))


def test_only_a_gm_undoes_dice_so_a_player_gets_no_attempt_back():
    stage = Stage()
    stage.do(advancing.attempt_advance, ANN, None, "genius", scripted_loss())
    stage.do(advancing.step_back, ANN, None, None, decline=True)
    stage.undo(ANN)
    cannot_undo(stage, "only a GM", ANN)
    stage.undo(GM)
    assert stage.mara == Stage().mara


def test_only_a_gm_undoes_a_vote_and_it_is_not_reopened():
    stage = Stage()
    stage.do(points.open_pool, GM)
    request = stage.do(requests.draw, ANN, None, 3, NOW).id
    stage.do(requests.vote, DI, request, Reactions(frozenset([BO.id, CY.id])), NOW, agree=True)
    cannot_undo(stage, "only a GM", DI)
    stage.undo(GM)
    assert (stage.campaign.pool.wild, stage.mara.bonus, stage.campaign.requests) == (40, 0, ())
    stage.undo(GM)
    assert not stage.campaign.pool_open


def test_undoing_a_request_ends_it():
    stage = Stage()
    stage.do(requests.complicate, ANN, None, MAD, NOW)
    stage.undo(ANN)
    assert (stage.verdicts, stage.campaign.requests) == ([Verdict.ENDED], ())


@pytest.mark.parametrize(
    "later",
    [
        lambda stage: stage.do(points.give_points, GM, "bram", Currency.WILD, 1),
        lambda stage: stage.do(settings.change, GM, stage.rules(max_bonus=1)),
    ],
)
def test_one_leads_change_is_not_undone_past_a_later_one_that_touched_the_same(later):
    stage = Stage()
    stage.do(points.open_pool, GM)
    request = stage.do(requests.draw, ANN, None, 3, NOW).id
    stage.take(requests.tally(stage.campaign, request, Reactions(frozenset([BO.id, CY.id, DI.id])), NOW))
    later(stage)
    cannot_undo(stage, "A later change depends", GM, "mara voss")


def test_a_later_change_to_the_pool_alone_does_not_bar_a_leads_undo():
    stage = Stage()
    stage.do(points.open_pool, GM)
    stage.do(drives.add_growth_die, BO, None, D6)
    stage.do(points.give_points, GM, "mara voss", Currency.WILD, 2)
    stage.undo(BO, "bram")
    assert (stage.lead("Bram").growth, stage.campaign.pool.wild) == ((), 42)


def test_an_undo_that_would_break_a_rule_is_refused():
    stage = Stage()
    stage.do(leads.edit_lead, BO, None, name="Abe")
    stage.do(leads.create, CY, "Bram")
    cannot_undo(stage, "Two Leads would be called Bram", BO, "abe")


def test_an_undone_roll_stays_on_record_with_dead_buttons():
    stage = Stage()
    made = stage.do(rolling.roll_dice, ANN, None, rolling.RollRequest("love", "love"), scripted(2, 3, 4))
    stage.undo(GM)
    assert (stage.mara, stage.campaign.rolls[0].faces) == (Stage().mara, made.faces)
    stage.refuses("was undone", after_roll.add_die, ANN, made.id, 2)


def test_a_plain_roll_leaves_nothing_to_undo_but_a_plot_point_spent_on_it_does():
    stage = Stage()
    made = stage.do(rolling.roll_dice, ANN, None, rolling.RollRequest("3d8"), scripted(2, 3, 4))
    cannot_undo(stage, "nothing to undo", GM)
    stage.do(after_roll.add_die, ANN, made.id, 2)
    stage.undo(ANN)
    assert (stage.mara.plot, stage.campaign.rolls) == (3, (made,))


def test_ids_are_not_used_again_after_an_undo():
    stage = Stage()
    stage.do(episodes.start_episode, GM)
    made = stage.do(rolling.roll_dice, ANN, None, rolling.RollRequest("3d8"), scripted(2, 3, 4))
    stage.undo(GM)
    stage.do(episodes.start_episode, GM)
    stage.refuses("another episode", after_roll.add_die, ANN, made.id, 2)


@pytest.mark.parametrize("name", ["Prodigy", "GENIUS"])
def test_a_waiting_complication_follows_a_rename_and_its_undo(name):
    stage = Stage()
    request = stage.do(requests.complicate, ANN, None, MAD, NOW)
    stage.edit("genius", name=name)
    assert stage.campaign.requests[0].complication.trait == name
    stage.undo(ANN)
    assert stage.campaign.requests == (request,)


def test_undoing_a_rename_does_not_point_a_complication_at_another_trait():
    stage = Stage()
    request = stage.do(requests.complicate, ANN, None, MAD, NOW)
    stage.do(traits.remove_trait, ANN, None, "genius")
    stage.edit("theo", name="Genius")
    stage.undo(ANN)
    assert stage.campaign.requests == (request,)
