from dataclasses import replace

import pytest

from engine.actions.campaign import transfer
from engine.actions.campaign.campaigns import Server
from engine.actions.growth import advancing
from engine.actions.play import contests, rolling
from engine.actions.sheets import leads
from engine.actions.signature import points, requests
from engine.campaign.requests import Verdict
from engine.core.refusal import Refusal
from engine.signature.points import Purse
from tests.engine.stage import ANN, BO, CY, GM, NOW, STRANGER, Stage, scripted, scripted_loss


def busy():
    stage = Stage()
    stage.do(leads.delete, GM, "dax")
    stage.do(contests.roll_in_contest, BO, None, "cleo", rolling.RollRequest("d8"), None, scripted(5))
    stage.do(advancing.attempt_advance, ANN, None, "genius", scripted_loss())
    stage.do(points.open_pool, GM)
    stage.do(requests.draw, BO, None, 2, NOW)
    return stage


def import_over(campaign, actor, file, server=None):
    return transfer.import_over(campaign, server or Server(), actor, file)


def test_all_that_was_waiting_can_be_finished_after_a_move_and_the_importer_is_a_gm():
    stage = busy()
    stage.campaign = transfer.import_new(
        Server(), STRANGER, transfer.export_campaign(stage.campaign, GM)
    ).campaign
    (going,), (request,) = stage.campaign.contests, stage.campaign.requests
    stage.do(advancing.step_back, ANN, None, "theo")
    stage.do(contests.give_in, CY, going.id, going.turn)
    for player in (ANN, CY):
        stage.do(requests.vote, player, request.id, None, NOW, agree=True)
    assert (stage.rated("Genius"), stage.lead("Bram").bonus, stage.campaign.waiting) == ("d10", 2, set())
    assert stage.campaign.gms == (GM.id, STRANGER.id)


def test_replacing_a_campaign_is_for_a_gm_ends_its_requests_and_reuses_no_id():
    stage = busy()
    old, file = stage.campaign, transfer.export_campaign(stage.campaign, GM)
    stage.refuses("Only a GM", import_over, ANN, file)
    stage.do(import_over, GM, file)
    assert stage.verdicts == [Verdict.ENDED]
    assert min(*stage.campaign.waiting, *(lead.id for lead in stage.campaign.leads)) >= old.next_id
    stage.undo(GM)
    assert (stage.campaign.leads, stage.campaign.contests) == (old.leads, old.contests)


def test_a_file_does_not_take_the_name_of_another_campaign_on_the_server():
    stage = Stage()
    stage.do(import_over, GM, replace(stage.campaign, name="other"), Server(["Harrow", "Other"]))
    assert stage.campaign.name == "Harrow"


def first_lead(campaign, **fields):
    return {"leads": (replace(campaign.leads[0], **fields), *campaign.leads[1:])}


@pytest.mark.parametrize(
    ("damage", "why"),
    [
        (lambda c: {"pool": Purse(-1)}, "The Wild Pool must be"),
        (lambda c: {"name": "a\nb"}, "stray spaces"),
        (lambda c: {"leads": c.leads[:1]}, "without its Lead"),
        (lambda c: {"requests": c.requests * 2}, "same id"),
        (lambda c: {"requests": (replace(c.requests[0], points=4),)}, "from 1 to 3"),
        (lambda c: {"requests": (replace(c.requests[0], expires=NOW.replace(tzinfo=None)),)}, "time zone"),
        (lambda c: {"contests": (replace(c.contests[0], other=c.contests[0].last),)}, "two sides"),
        (lambda c: {"settings": replace(c.settings, max_bonus=0)}, "max_bonus"),
        (lambda c: first_lead(c, name="BRAM"), "Two Leads"),
        (lambda c: first_lead(c, plot=-1), "points must be"),
        (lambda c: first_lead(c, purse=Purse(1)), "points of their own"),
        (lambda c: first_lead(c, traits=c.leads[0].traits[1:]), "this campaign's Values"),
        (lambda c: first_lead(c, feature=True), "Feature has no player"),
    ],
)
def test_a_file_that_breaks_a_rule_is_refused_with_the_cause(damage, why):
    file = transfer.export_campaign(busy().campaign, GM)
    with pytest.raises(Refusal, match=f"damaged.*{why}"):
        transfer.import_new(Server(), GM, replace(file, **damage(file)))
