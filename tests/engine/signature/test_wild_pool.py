from datetime import timedelta

import pytest

from engine.actions.campaign import campaigns
from engine.actions.play import plot
from engine.actions.sheets import leads
from engine.actions.signature import points, requests
from engine.campaign.requests import Reactions, Verdict
from engine.signature.points import Currency
from tests.engine.stage import ANN, BO, CY, DI, GM, MARA, NOW, STRANGER, Stage, import_text

WILD = Currency.WILD
LATE = NOW + timedelta(hours=72)


def pooled(**rules):
    stage = Stage(**rules)
    stage.do(points.open_pool, GM)
    return stage


def drawing(amount=3, **rules):
    stage = pooled(**rules)
    return stage, stage.do(requests.draw, ANN, None, amount, NOW).id


def tally(stage, request, yes=(), no=(), now=NOW):
    seen = Reactions(*(frozenset(each.id for each in group) for group in (yes, no)))
    stage.take(requests.tally(stage.campaign, request, seen, now))
    return stage.verdicts


def awaited(stage):
    return requests.list_awaited_voters(stage.campaign, stage.campaign.requests[0])


def test_points_spent_become_a_held_bonus_up_to_the_cap():
    stage = Stage()
    stage.do(points.spend_points, ANN, None, WILD, 2)
    stage.refuses(r"\+3 at most, and Mara Voss already holds \+2", points.spend_points, ANN, None, WILD, 2)
    stage.do(points.spend_points, ANN, None, WILD, 1)
    assert (stage.mara.bonus, stage.mara.purse.wild) == (3, 7)


def test_max_bonus_sets_the_cap():
    stage = Stage(max_bonus=5)
    stage.refuses(r"\+5 at most", points.spend_points, ANN, None, WILD, 6)
    assert stage.do(points.spend_points, ANN, None, WILD, 5).lead.bonus == 5


def test_points_never_go_below_zero():
    stage = Stage()
    stage.refuses("only 10 Wild Points, and that takes 11", points.give_points, GM, "mara voss", WILD, -11)
    stage.do(points.give_points, GM, "mara voss", WILD, -9)
    stage.refuses("has only 1 Wild Point, and that takes 2", points.spend_points, ANN, None, WILD, 2)
    stage.refuses("must be from 1", points.spend_points, ANN, None, WILD, -1)
    stage.refuses("takes 4 Plot Points, and Mara Voss has only 3", plot.spend_plot, ANN, None, 4)


def test_marking_a_bonus_used_works_once_and_only_on_the_bonus_it_was_for():
    stage = Stage()
    old = stage.do(points.spend_points, ANN, None, WILD, 1).lead.bonus_id
    new = stage.do(points.spend_points, ANN, None, WILD, 1).lead.bonus_id
    stage.refuses("an earlier bonus", points.mark_used, ANN, None, old)
    assert stage.do(points.mark_used, ANN, None, new).bonus == 0
    stage.refuses("has no bonus", points.mark_used, ANN, None, new)


def test_four_leads_make_a_pool_of_40():
    stage = pooled()
    assert (stage.campaign.pool.wild, [lead.purse.wild for lead in stage.campaign.leads]) == (40, [0] * 4)
    stage.refuses("already open", points.open_pool, GM)


def test_a_second_lead_brings_its_own_points_and_no_second_vote():
    stage = Stage()
    stage.do(leads.create, BO, "Second")
    stage.do(points.open_pool, GM)
    stage.do(requests.draw, ANN, None, 1, NOW)
    assert (stage.campaign.pool.wild, awaited(stage)) == (50, [BO.id, CY.id, DI.id])


def test_a_feature_has_no_share_in_the_pool_and_spends_its_own_points():
    stage = pooled()
    stage.do(leads.create, GM, "Sheriff", feature=True)
    stage.refuses("cannot draw from the Wild Pool", requests.draw, GM, "sheriff", 1, NOW)
    assert stage.do(points.spend_points, GM, "sheriff", WILD, 2).lead.purse.wild == 8
    stage.do(requests.close_pool, GM)
    assert [lead.purse.wild for lead in stage.campaign.leads] == [10, 10, 10, 10, 8]


def test_while_the_pool_is_open_nobody_spends_alone_and_only_a_gm_adds_a_lead():
    stage = pooled()
    stage.refuses("are in the Wild Pool", points.spend_points, ANN, None, WILD, 1)
    stage.refuses("Only a GM", leads.create, STRANGER, "Late")
    stage.refuses("Only a GM", import_text, STRANGER, "Name: Late")
    stage.do(leads.create, GM, "Late", STRANGER.id)
    assert stage.campaign.pool.wild == 50


@pytest.mark.parametrize("actor", [ANN, GM])
def test_replacing_a_sheet_adds_nothing_to_an_open_pool(actor):
    stage = pooled()
    stage.do(import_text, actor, MARA, None, stage.mara.id)
    assert (stage.campaign.pool.wild, stage.mara.purse.wild) == (40, 0)


def test_closing_ends_open_draws_and_shares_what_is_left_as_evenly_as_it_goes():
    stage, request = drawing(2)
    tally(stage, request, [BO, CY, DI])
    stage.do(requests.draw, BO, None, 1, NOW)
    stage.do(requests.close_pool, GM)
    assert stage.verdicts == [Verdict.ENDED]
    assert (stage.campaign.pool.wild, [lead.purse.wild for lead in stage.campaign.leads]) == (
        0,
        [10, 10, 9, 9],
    )
    stage.refuses("is not open", requests.draw, BO, None, 1, NOW)


def test_a_closed_pool_keeps_the_points_that_nobody_can_take():
    stage = pooled()
    for lead in stage.campaign.leads:
        stage.do(leads.delete, GM, lead.id)
    stage.do(requests.close_pool, GM)
    stage.do(leads.create, ANN, "Heir")
    stage.do(points.open_pool, GM)
    assert stage.campaign.pool.wild == 50


@pytest.mark.parametrize("amount", [0, 4])
def test_a_draw_is_1_to_3_points(amount):
    pooled(max_bonus=10).refuses("from 1 to 3", requests.draw, ANN, None, amount, NOW)


@pytest.mark.parametrize("max_bonus", [1, 10])
def test_a_draw_leads_to_at_most_plus_3_whatever_max_bonus_says(max_bonus):
    stage, request = drawing(3, max_bonus=max_bonus)
    tally(stage, request, [BO, CY, DI])
    assert stage.mara.bonus == 3
    stage.refuses(r"\+3 at most", requests.draw, ANN, None, 1, NOW)


def test_points_move_only_when_every_player_agrees_and_exactly_once():
    stage, request = drawing()
    assert (tally(stage, request, [BO, CY]), stage.campaign.pool.wild) == ([], 40)
    assert (tally(stage, request, [BO, CY, DI]), stage.campaign.pool.wild) == ([Verdict.PASSED], 37)
    stage.refuses("already been decided", requests.vote, DI, request, None, NOW, agree=True)


def test_one_no_from_a_player_ends_a_draw():
    stage, request = drawing()
    assert (tally(stage, request, [BO, CY, DI], [DI]), stage.campaign.pool.wild) == ([Verdict.VETOED], 40)


def test_taking_back_a_reaction_takes_back_the_agreement():
    stage, request = drawing()
    tally(stage, request, [BO, CY])
    assert (tally(stage, request, [CY, DI]), awaited(stage)) == ([], [BO.id])


def test_reactions_of_a_gm_or_an_outsider_count_for_nothing():
    stage, request = drawing()
    assert (tally(stage, request, [GM, STRANGER, BO], [GM, STRANGER]), awaited(stage)) == ([], [CY.id, DI.id])
    stage.refuses("Only Players vote", requests.vote, GM, request, None, NOW, agree=False)


def test_a_gm_who_owns_a_lead_votes_and_a_gm_who_asks_does_not_speak_for_the_player():
    stage = pooled()
    stage.do(leads.edit_lead, GM, "dax", player=GM.id)
    stage.do(requests.draw, GM, "bram", 1, NOW)
    assert awaited(stage) == [ANN.id, BO.id, CY.id]
    assert tally(stage, stage.do(requests.draw, ANN, None, 1, NOW).id, no=[GM]) == [Verdict.VETOED]


def test_a_vote_by_command_counts_beside_reactions():
    stage, request = drawing()
    stage.do(requests.vote, BO, request, None, NOW, agree=True)
    stage.refuses("already agreed", requests.vote, BO, request, None, NOW, agree=True)
    assert tally(stage, request, [CY, DI]) == [Verdict.PASSED]


def test_agreement_on_a_lost_ballot_carries_to_its_replacement():
    stage, request = drawing()
    tally(stage, request, [BO, CY])
    stage.take(requests.carry_votes(stage.campaign, request))
    assert tally(stage, request, [DI]) == [Verdict.PASSED]


def test_players_marked_away_are_not_waited_for_and_with_nobody_to_ask_a_draw_passes_at_once():
    stage, request = drawing(1)
    stage.do(campaigns.set_away, BO, BO.id, away=True)
    assert tally(stage, request, [CY, DI]) == [Verdict.PASSED]
    for player in (CY, DI):
        stage.do(campaigns.set_away, GM, player.id, away=True)
    stage.do(requests.draw, ANN, None, 2, NOW)
    assert (stage.verdicts, stage.mara.bonus) == ([Verdict.PASSED], 3)


@pytest.mark.parametrize(("rules", "hours"), [({}, 72), ({"vote_hours": 2}, 2)])
def test_a_vote_lapses_after_vote_hours(rules, hours):
    stage, request = drawing(**rules)
    assert tally(stage, request, now=NOW + timedelta(hours=hours, seconds=-1)) == []
    assert tally(stage, request, now=NOW + timedelta(hours=hours)) == [Verdict.LAPSED]


def test_a_vote_typed_after_the_deadline_is_too_late():
    stage, request = drawing()
    tally(stage, request, [BO, CY])
    stage.do(requests.vote, DI, request, None, LATE, agree=True)
    assert (stage.verdicts, stage.campaign.pool.wild) == ([Verdict.LAPSED], 40)


def test_reactions_first_read_after_the_deadline_still_count():
    stage, request = drawing()
    assert tally(stage, request, [BO, CY, DI], now=LATE) == [Verdict.PASSED]


def test_a_passed_draw_is_not_paid_if_the_pool_has_run_short():
    stage, request = drawing()
    stage.do(points.give_points, GM, "bram", WILD, -38)
    assert tally(stage, request, [BO, CY, DI]) == [Verdict.UNPAID]
    assert "has only 2 Wild Points" in stage.outcome.decisions[0].why
    assert (stage.campaign.pool.wild, stage.mara.bonus) == (2, 0)


def test_a_passed_draw_is_not_paid_if_the_cap_no_longer_allows_it():
    stage, first = drawing(2)
    second = stage.do(requests.draw, ANN, None, 2, NOW).id
    assert [tally(stage, each, [BO, CY, DI]) for each in (first, second)] == [
        [Verdict.PASSED],
        [Verdict.UNPAID],
    ]
    assert (stage.campaign.pool.wild, stage.mara.bonus) == (38, 2)


def test_only_the_asker_the_leads_player_or_a_gm_withdraws():
    stage, request = drawing()
    stage.refuses("not your Lead", requests.withdraw, BO, request)
    stage.do(requests.withdraw, ANN, request)
    assert stage.verdicts == [Verdict.WITHDRAWN]


@pytest.mark.parametrize("typed", ["{}", "#{}", "Request {}", "mara voss"])
def test_a_request_is_named_by_its_number_or_its_lead(typed):
    stage, request = drawing()
    assert requests.pick_request(stage.campaign, typed.format(request)).id == request
