import pytest

from engine.actions.growth import advancing, drives, tag_scenes
from engine.actions.growth.tag_scenes import Answer, Finish, Leave, Rewrite
from engine.actions.play import plot, rolling, trouble
from engine.actions.season import episodes, records
from engine.actions.signature import points
from engine.campaign.scene import Did
from engine.campaign.settings import Refresh
from engine.signature.points import Currency
from tests.engine.stage import ANN, BO, CY, D6, D10, GM, Stage, scripted, scripted_loss, scripted_win


def moves(stage):
    return tag_scenes.list_moves(stage.campaign.settings, stage.mara)


def test_the_player_frames_the_tag_scene_and_several_leads_may_share_it():
    stage = Stage()
    scene = stage.do(tag_scenes.frame, ANN, None, "On the water tower.", "bram, CLEO")
    assert [lead.name for lead in tag_scenes.list_scene_leads(stage.campaign, scene)] == [
        "Mara Voss",
        "Bram",
        "Cleo",
    ]
    assert (stage.mara.scene.framing, stage.mara.scene.begun) == ("On the water tower.", False)


def test_each_lead_gets_one_tag_scene_in_an_episode():
    stage = Stage()
    scene = stage.do(tag_scenes.frame, ANN, None, "Alone.")
    assert stage.do(tag_scenes.frame, ANN, None) == scene
    stage.do(tag_scenes.frame, CY, None, "Elsewhere.")
    stage.refuses("each Lead gets one", tag_scenes.frame, BO, None, None, "mara voss, cleo")
    stage.do(episodes.start_episode, GM)
    stage.refuses("Tag Scene is over", tag_scenes.get_scene_lead, ANN, scene, stage.mara.id)
    assert stage.do(tag_scenes.frame, ANN, None) != scene


def test_an_invited_lead_may_still_frame_a_scene_of_their_own():
    stage = Stage()
    scene = stage.do(tag_scenes.frame, ANN, None, "Together.", "bram")
    assert stage.do(tag_scenes.frame, BO, None) == scene
    assert stage.do(tag_scenes.frame, BO, None, "Elsewhere.") != scene


def test_the_guide_goes_from_shutdown_drives_to_the_rest_then_advances_then_offers():
    stage = Stage()
    for name in ("duty", "glory"):
        stage.do(drives.challenge, ANN, None, name)
    assert moves(stage) == [Rewrite(stage.mara.trait("Glory"))]
    stage.do(drives.rewrite, ANN, None, "glory", "Look at me.")
    raised = [move.placing.raise_value for move in moves(stage) if isinstance(move, Leave)]
    assert raised == ["Glory", "Justice", "Love", "Power", "Truth", None]
    stage.do(drives.leave, ANN, None, "duty", drives.Placing())
    assert moves(stage)[-1] == Finish()
    stage.do(advancing.attempt_advance, ANN, None, "genius", scripted_loss())
    assert {type(move) for move in moves(stage)} == {Answer}
    stage.refuses("First use /stepback", tag_scenes.finish, ANN, None)


def test_finishing_gives_up_the_attempts_that_are_left():
    stage = Stage()
    stage.do(tag_scenes.finish, ANN, None)
    assert moves(stage) == []
    stage.refuses("no more tries", advancing.attempt_advance, ANN, None, "genius", scripted())
    stage.refuses("already over", tag_scenes.finish, ANN, None)


def test_a_new_episode_renews_plot_points_resources_trouble_and_ends_a_held_bonus():
    stage = Stage()
    stage.do(plot.give_plot, GM, "bram", 4)
    stage.do(plot.spend_plot, ANN, None, 2)
    stage.do(points.spend_points, ANN, None, Currency.WILD, 2)
    stage.do(rolling.roll_dice, ANN, None, rolling.RollRequest("deputy ruiz"), scripted(2, 2))
    stage.do(trouble.add_trouble_die, GM, D10)
    stage.do(episodes.end_episode, GM)
    stage.do(episodes.start_episode, GM, "Homecoming")
    episode = stage.campaign.episode
    assert (episode.number, episode.title, episode.ended) == (2, "Homecoming", False)
    assert [lead.plot for lead in stage.campaign.leads] == [3] * 4
    assert (stage.mara.trait("Deputy Ruiz").uses, stage.mara.bonus, stage.campaign.trouble) == (
        0,
        0,
        (D6, D6),
    )


@pytest.mark.parametrize(("clear", "kinds"), [(False, 2), (True, 0)])
def test_stress_carries_over_unless_the_gm_clears_it_and_clearing_feeds_no_growth(clear, kinds):
    stage = Stage()
    stage.do(episodes.start_episode, GM, clear_stress=clear)
    assert (len(stage.mara.stress), stage.mara.growth) == (kinds, Stage().mara.growth)


def test_only_force_passes_unresolved_drives_which_carry_over_and_offers_which_end():
    stage = Stage()
    stage.do(advancing.attempt_advance, ANN, None, "genius", scripted_loss())
    stage.do(drives.challenge, BO, None, "duty")
    stage.refuses(r"Mara Voss \(a step-back offer\) and Bram \(Duty\)", episodes.start_episode, GM)
    assert len(stage.do(episodes.start_episode, GM, force=True).unresolved) == 2
    assert (stage.mara.scene.offer, stage.lead("Bram").trait("Duty").down) == (None, 1)


def test_starting_names_those_who_left_attempts_unused():
    stage = Stage()
    for player in (BO, CY):
        stage.do(tag_scenes.finish, player, None)
    assert [lead.name for lead in stage.do(episodes.start_episode, GM).unused] == ["Mara Voss", "Dax"]


@pytest.mark.parametrize(("rules", "balance"), [({}, 10), ({"refresh": Refresh.NEVER}, 7)])
def test_a_new_episode_tops_wild_points_up_and_never_down(rules, balance):
    stage = Stage(**rules)
    stage.do(points.spend_points, ANN, None, Currency.WILD, 3)
    stage.do(points.give_points, GM, "bram", Currency.WILD, 5)
    stage.do(episodes.start_episode, GM)
    assert [lead.purse.wild for lead in stage.campaign.leads] == [balance, 15, 10, 10]


@pytest.mark.parametrize(("given", "pool"), [(-7, 40), (5, 45)])
def test_with_the_pool_open_a_new_episode_tops_up_the_pool(given, pool):
    stage = Stage()
    stage.do(points.open_pool, GM)
    stage.do(points.give_points, GM, "bram", Currency.WILD, given)
    stage.do(episodes.start_episode, GM)
    assert (stage.campaign.pool.wild, stage.mara.purse.wild) == (pool, 0)


def test_the_recap_is_of_the_last_episode_until_something_happens_in_this_one():
    stage = Stage()
    stage.do(drives.challenge, ANN, None, "love")
    stage.do(drives.rewrite, ANN, None, "love", "New.")
    stage.do(advancing.attempt_advance, ANN, None, "genius", scripted_win())
    stage.do(episodes.start_episode, GM)
    told = records.get_recap_record(records.build_season(stage.campaign))
    assert told.episode.number == 1
    assert [(deed.did, deed.trait, deed.before, deed.after) for deed in told.sheets[0].deeds] == [
        (Did.CHALLENGED, "Love", "d10", "d8"),
        (Did.REWROTE, "Love", "d8", "d10"),
        (Did.GAINED, "Genius", "d8", "d10"),
    ]
    stage.do(drives.challenge, BO, None, "duty")
    told = records.get_recap_record(records.build_season(stage.campaign))
    assert (told.episode.number, [len(sheet.deeds) for sheet in told.sheets][:4]) == (2, [0, 1, 0, 0])
