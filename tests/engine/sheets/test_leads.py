import pytest

from engine.actions import access
from engine.actions.access import Actor
from engine.actions.campaign import campaigns, settings, transfer
from engine.actions.campaign.campaigns import Server
from engine.actions.growth import advancing, drives, tag_scenes
from engine.actions.play import plot, rolling, stress, trouble
from engine.actions.season import episodes
from engine.actions.sheets import leads, traits
from engine.actions.sheets.traits import TraitEdit
from engine.actions.signature import actions, points, requests
from engine.campaign.requests import Verdict
from engine.campaign.settings import Settings
from engine.core import names
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Mark
from engine.signature.complications import Complication
from engine.signature.points import Currency, Purse
from tests.engine.stage import (
    ANN,
    BO,
    CY,
    D6,
    D8,
    GM,
    MARA,
    NOW,
    STRANGER,
    Stage,
    import_text,
    scripted,
    scripted_win,
)

RICH = (
    MARA.replace("Plot Points: 3", "Plot Points: 9").replace("Points: 10", "Points: 99").replace(": 0", ": 5")
)
MAD = Complication("genius", "Mad", "a", "b")
ON_A_LEAD = [
    (drives.challenge, "love"),
    (drives.add_growth_die, D6),
    (drives.remove_growth_die, D8),
    (drives.buy_effect, "heat vision", "Melt"),
    (stress.add_stress, "angry", D6),
    (stress.correct, "angry", D6),
    (advancing.attempt_advance, "genius", lambda sides: 2),
    (tag_scenes.frame,),
    (tag_scenes.finish,),
    (points.spend_points, Currency.WILD, 1),
    (plot.spend_plot, 1),
    (requests.complicate, MAD, NOW),
    (rolling.roll_dice, rolling.RollRequest("deputy ruiz"), lambda sides: 2),
    (actions.act, actions.ActionRequest("stargazer"), scripted()),
    (traits.add_trait, Kind.GEAR, TraitEdit("Rope")),
    (traits.edit_trait, "genius", TraitEdit(rating="d6")),
    (traits.remove_trait, "genius"),
    (leads.use_lead,),
    (leads.delete,),
]
FOR_A_GM = [
    (episodes.start_episode,),
    (episodes.end_episode,),
    (points.open_pool,),
    (requests.close_pool,),
    (points.give_points, None, Currency.WILD, 1),
    (plot.give_plot, None, 1),
    (trouble.add_trouble_die, D6),
    (trouble.remove_trouble_die, D6),
    (trouble.roll_alone, scripted()),
    (settings.change, Settings(max_bonus=9)),
    (transfer.export_campaign,),
    (campaigns.link, 1),
    (campaigns.unlink, 1),
    (campaigns.require_deletable,),
    (leads.create, "Other", BO.id),
    (import_text, "Name: Sheriff\nType: feature"),
]


def named(call):
    return f"{call[0].__module__.rpartition('.')[2]}.{call[0].__name__}"


@pytest.mark.parametrize("call", ON_A_LEAD, ids=named)
def test_players_act_on_their_own_leads_and_gms_on_any(call):
    stage, (action, *arguments) = Stage(), call
    for actor in (BO, Actor(STRANGER.id, manages_server=True)):
        stage.refuses("not your Lead", action, actor, "mara voss", *arguments)
    own, gms = (action(stage.campaign, *who, *arguments) for who in ((ANN, None), (GM, "MARA VOSS")))
    assert own.campaign.leads == gms.campaign.leads


@pytest.mark.parametrize("call", FOR_A_GM, ids=named)
def test_some_things_only_a_gm_does(call):
    Stage().refuses("Only a GM", call[0], Actor(ANN.id, True, True), *call[1:])


def test_a_player_neither_sets_standing_nor_marks_another_away_nor_takes_a_lead():
    stage = Stage()
    stage.refuses("Only a GM", points.set_standing, ANN, None, heroic=True)
    stage.refuses("Only a GM", campaigns.set_away, ANN, BO.id, away=True)
    stage.refuses("not your Lead", leads.edit_lead, BO, "mara voss", player=BO.id)
    stage.refuses("not your Lead", import_text, BO, MARA, None, stage.mara.id)


def test_gms_are_changed_by_a_gm_or_a_server_manager_and_one_always_remains():
    stage = Stage()
    stage.refuses("Only a GM, or someone", campaigns.set_gm, ANN, ANN.id)
    stage.refuses("only GM", campaigns.set_gm, GM, GM.id, remove=True)
    stage.do(campaigns.set_gm, Actor(STRANGER.id, manages_server=True), ANN.id)
    stage.do(campaigns.set_gm, ANN, GM.id, remove=True)
    assert stage.campaign.gms == (ANN.id,)


def test_a_servers_first_campaign_covers_it_and_a_later_one_takes_manage_channels():
    manager = Actor(GM.id, manages_channel=True)
    assert campaigns.start_campaign(Server(), ANN, "First").report is True
    assert campaigns.start_campaign(Server(["First"]), manager, "Second").report is False
    for server, actor, why in (
        (Server(["First"]), ANN, "Manage Channels"),
        (Server(["second"]), manager, "already has a campaign called"),
        (Server(["First"], "First"), manager, "already belongs to First"),
    ):
        with pytest.raises(Refusal, match=why):
            campaigns.start_campaign(server, actor, "Second")
    Stage().refuses("Manage Channels", campaigns.link, GM, 1)


def test_a_new_lead_has_the_values_at_d4_and_the_allotted_points():
    bram = Stage().lead("Bram")
    assert [f"{trait.name} {trait.rated}" for trait in bram.traits] == [
        "Duty d4",
        "Glory d4",
        "Justice d4",
        "Love d4",
        "Power d4",
        "Truth d4",
    ]
    assert (bram.player, bram.plot, bram.purse) == (BO.id, 3, Purse(10, 0))


def test_with_several_leads_a_player_chooses_one_until_it_is_handed_on():
    stage = Stage()
    stage.do(leads.create, GM, "Second", BO.id)
    stage.refuses("You play Bram and Second", access.get_lead_to_view, BO, None)
    stage.refuses("Whose sheet do you mean: Mara Voss, Bram", access.get_lead_to_view, GM, None)
    stage.refuses("You have no Lead", access.get_lead_to_view, STRANGER, None)
    stage.do(leads.use_lead, BO, "second")
    assert access.get_lead_to_view(stage.campaign, BO, None).name == "Second"
    stage.do(leads.edit_lead, BO, None, player=CY.id)
    assert access.get_lead_to_view(stage.campaign, BO, None).name == "Bram"


def test_lead_names_are_unique():
    stage = Stage()
    stage.refuses("Bram is already", leads.create, CY, "b r a m")
    stage.refuses("Bram is already", leads.edit_lead, CY, None, name="BRAM")


@pytest.mark.parametrize(("actor", "plot", "purse"), [(BO, 3, Purse(10, 0)), (GM, 9, Purse(99, 5))])
def test_only_a_gms_import_sets_points_above_the_allotment(actor, plot, purse):
    imported = Stage().do(import_text, actor, RICH.replace("Mara Voss", "Twin"))
    assert (imported.lead.plot, imported.lead.purse, imported.points_held_back) == (plot, purse, actor is BO)


def test_a_players_replacement_asks_first_and_keeps_points_attempts_and_resource_uses():
    stage = Stage()
    stage.do(points.spend_points, ANN, None, Currency.WILD, 3)
    stage.do(plot.spend_plot, ANN, None, 1)
    stage.do(rolling.roll_dice, ANN, None, rolling.RollRequest("deputy ruiz"), scripted(2, 2))
    stage.do(advancing.attempt_advance, ANN, None, "genius", scripted_win())
    with pytest.raises(leads.WouldReplace):
        import_text(stage.campaign, ANN, RICH)
    mara = stage.do(import_text, ANN, RICH, None, stage.mara.id).lead
    assert (mara.plot, mara.purse, mara.bonus, mara.trait("Deputy Ruiz").uses) == (2, Purse(7, 0), 3, 1)
    stage.refuses("already tried to step up", advancing.attempt_advance, ANN, None, "theo", scripted())


def test_deleting_a_lead_ends_its_requests():
    stage = Stage()
    stage.do(requests.complicate, ANN, None, MAD, NOW)
    stage.do(leads.delete, ANN, None)
    assert (stage.verdicts, stage.campaign.requests, len(stage.campaign.leads)) == ([Verdict.ENDED], (), 3)


@pytest.mark.parametrize(("erase", "left"), [(False, 4), (True, 3)])
def test_forgetting_a_member_leaves_no_trace_of_their_id(erase, left):
    stage, member = Stage(), Actor("987654321")
    stage.do(leads.edit_lead, GM, "dax", player=member.id)
    stage.do(campaigns.set_gm, GM, member.id)
    stage.do(leads.use_lead, member, None)
    stage.do(points.open_pool, GM)
    request = stage.do(requests.complicate, ANN, None, MAD, NOW).id
    stage.do(requests.vote, member, request, None, NOW, agree=True)
    stage.do(requests.approve, member, request, None, NOW)
    stage.do(requests.draw, member, None, 1, NOW)
    stage.do(campaigns.set_away, member, member.id, away=True)
    erased = [lead for lead in stage.campaign.leads if erase and lead.player == member.id]
    stage.take(campaigns.forget(stage.campaign, member.id, erased))
    assert member.id not in repr(stage.campaign)
    assert len(stage.campaign.leads) == left


@pytest.mark.parametrize(
    ("kind", "details", "why"),
    [
        (Kind.GEAR, TraitEdit("THEO"), "already has Theo, under Relationships"),
        (Kind.GEAR, TraitEdit("Rope", "d7"), "no d7"),
        (Kind.GEAR, TraitEdit("Rope", "2d6"), "Rate this Gear as d6"),
        (Kind.SIGNATURE, TraitEdit("Sword", "d6"), "whole number"),
        (Kind.GEAR, TraitEdit("Rope", mark=Mark.GOOD_LUCK), "Only a Trait with a number"),
        (Kind.VALUE, TraitEdit("Honor"), "this campaign's Values"),
        (Kind.GEAR, TraitEdit("\u200b"), "cannot be blank"),
    ],
)
def test_a_trait_that_no_sheet_can_hold_is_refused(kind, details, why):
    Stage().refuses(why, traits.add_trait, ANN, None, kind, details)


def test_a_value_can_be_corrected_but_not_renamed_or_removed():
    stage = Stage()
    stage.edit("love", rating="6", text="none")
    assert (stage.rated("Love"), stage.mara.trait("Love").text) == ("d6", "")
    stage.refuses("same Values", traits.edit_trait, ANN, None, "love", TraitEdit("Passion"))
    stage.refuses("same Values", traits.remove_trait, ANN, None, "love")


@pytest.mark.parametrize(("mark", "loser"), [(Mark.SIGNATURE, "Stargazer"), (Mark.BAD_LUCK, "Lucky Penny")])
def test_the_signature_mark_and_the_luck_mark_move_to_the_newly_marked_trait(mark, loser):
    stage = Stage()
    stage.edit("plasma rifle", mark=mark)
    assert (stage.mara.trait("Plasma Rifle").mark, stage.mara.trait(loser).mark) == (mark, Mark.NONE)


def test_abilities_follow_a_renamed_heritage_and_outlive_a_removed_one():
    stage = Stage()
    stage.edit("starborn", name="Alien")
    assert stage.mara.trait("Heat Vision").heritage == "Alien"
    stage.do(traits.remove_trait, ANN, None, "alien")
    assert stage.mara.trait("Heat Vision").heritage is None


@pytest.mark.parametrize("typed", ["ZOË O'NEIL", "zoe\u0308  o’neil", "Ｚoëo`neil"])
def test_names_match_whatever_the_case_spacing_apostrophe_or_unicode_form(typed):
    assert names.pick_name(["Zoe", "Zoë O'Neil"], typed, "No one") == "Zoë O'Neil"


def test_a_near_miss_is_found_among_many_similar_names():
    options = [f"Spare part number {number} of the engine" for number in range(200)]
    assert names.suggest("spare prat number 137 of the engine", options) == f"Did you mean {options[137]}?"
    assert names.suggest("zzz", ["Love", "Duty"]) == "Choose from Love or Duty."


def test_a_refusal_about_a_sheet_says_what_to_do_next():
    stage = Stage()
    stage.refuses("name is too long: the limit is 80 characters", leads.create, ANN, "x" * 81)
    stage.refuses("Leave out either feature or player", leads.create, GM, "Lex", ANN.id, feature=True)
    for heritage in ("Starborn", "Love"):
        details = traits.TraitEdit("Flight", heritage=heritage)
        stage.refuses("Heritage.* Add one with /trait add", traits.add_trait, BO, None, Kind.ABILITY, details)
