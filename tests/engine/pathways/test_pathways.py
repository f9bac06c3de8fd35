from dataclasses import replace
from itertools import count
from random import Random

import pytest

from bot.storage.campaign_file import read_campaign, write_campaign
from engine.actions.access import Actor
from engine.actions.campaign import campaigns, transfer
from engine.actions.map import mapping
from engine.actions.pathways import stages as pathways_stages
from engine.actions.pathways.chart import read_chart
from engine.actions.pathways.questions import (
    FINISH,
    MOVE_ON,
    QuestionKind,
    find_question,
    list_awaited_leads,
    list_blanks,
)
from engine.actions.pathways.stages import answer_question, take_back_answer
from engine.actions.sheets import leads, traits
from engine.campaign.map import build_map
from engine.campaign.sketch import ShapeKind
from engine.campaign.walk import Pace
from engine.core.refusal import Refusal
from engine.core.traits import RESOURCES, Kind
from tests.engine.stage import ANN, BO, CHART, CY, GM, Stage

NAMES = ("Ada Lane", "Bo Chen", "Cy Ruiz", "Di Nair", "Eli Fox", "Fay Oki")
PLAYERS = [Actor(str(number)) for number in range(2, 8)]


class Evening(Stage):
    def __init__(self, players=2, chart=CHART):
        self.campaign, self.changes = campaigns.start_campaign(campaigns.Server(), GM, "Harrow").campaign, []
        self.numbers = count()
        self.do(pathways_stages.start_pathways, GM, chart)
        for player, name in zip(PLAYERS[:players], NAMES, strict=False):
            self.do(pathways_stages.join_pathways, player, name)
        self.do(pathways_stages.begin, GM)

    def asked(self, player):
        return find_question(self.campaign, pathways_stages.get_lead_and_walk(self.campaign, player)[0])

    def choices(self, player):
        asked = self.asked(player)
        return [each.name for each in asked.answers] if asked else []

    def say(self, player, choice, name=None, text=""):
        self.do(answer_question, player, None, choice, name or f"Thing {next(self.numbers)}", text)

    def walk_on(self, player):
        while choices := self.choices(player):
            self.say(player, choices[0])


def one_path(grants, steps="", more=""):
    stage = f'[[stage]]\nname = "Only"\nmap = [{steps}]'
    return f'{more}\n{stage}\n[[stage.path]]\nname = "Way"\ngrants = "{grants}"'


def steps_of(traits):
    return sum(trait.rating // 2 - 1 for trait in traits)


def test_every_path_of_the_default_chart_gives_its_stages_steps():
    stages = read_chart(CHART).stages
    assert [[len(path.grants) for path in stage.paths] for stage in stages] == [
        [n] * 5 for n in (5, 3, 3, 4, 8)
    ]


@pytest.mark.parametrize("seed", range(12))
def test_any_run_of_legal_answers_ends_with_the_charts_steps_and_back_is_exact(seed):
    rng, players = Random(seed), PLAYERS[: seed % 6 + 1]
    evening, late = Evening(max(1, len(players) - seed // 6)), players[max(1, len(players) - seed // 6) :]
    seated, own_arrows = [each for each in players if each not in late], dict.fromkeys(players, 0)
    for turn in range(70 * len(players)):
        if late and turn == 25:
            evening.do(pathways_stages.join_pathways, late[0], "Zed Late")
            seated += late
        if turn == 15 and seed % 2:
            evening.do(pathways_stages.skip, GM, list_awaited_leads(evening.campaign)[0].player)
        if not evening.campaign.in_pathways:
            break
        player = rng.choice([each for each in seated if evening.asked(each)])
        before, asked = evening.campaign, evening.asked(player)
        chosen = rng.choice(asked.answers)
        assert chosen != MOVE_ON or len(players) == 1
        evening.campaign = answer_question(
            before, player, None, chosen.name, f"Thing {turn}", rng.choice(["", "Words"])
        ).campaign
        lead, walk = pathways_stages.get_lead_and_walk(evening.campaign, player)
        own_arrows[player] += asked.asks is QuestionKind.TARGET and asked.source.lead == lead.id
        assert {
            (a.source.lead, a.target.name, a.rated) for a in build_map(evening.campaign).arrows if a.trait
        } == {
            (each.id, t.name, t.rated)
            for each in evening.campaign.leads
            for t in each.of_kind(Kind.RELATIONSHIP, *RESOURCES)
        }
        if (walk.taken and walk.taken[-1].before.stage == walk.at.stage) or (
            not evening.asked(player) and walk.taken
        ):
            assert forgetful(take_back_answer(evening.campaign, player).campaign) == forgetful(before)
        if turn % 20 == 0:
            exported = transfer.export_campaign(evening.campaign, GM)
            arrived = transfer.import_over(
                before, campaigns.Server(), GM, read_campaign(write_campaign(exported)[1])
            )
            choices, evening.campaign = evening.choices(player), arrived.campaign
            assert evening.choices(player) == choices
    assert not evening.campaign.in_pathways
    for player in seated:
        lead, walk = pathways_stages.get_lead_and_walk(evening.campaign, player)
        assert steps_of(lead.of_kind(Kind.VALUE)) == 6 + 9
        assert steps_of(lead.traits) == 6 + (len(seated) - 1) + own_arrows[player] + 23 + 3
        assert own_arrows[player] == 4 and walk.taken == ()
        columns = [
            [p.name for p in s.paths].index(name)
            for s, name in zip(read_chart(CHART).stages, walk.at.paths, strict=True)
        ]
        assert all((columns[at] - columns[at + 1]) % 5 in (0, 1, 4) for at in range(4))


def forgetful(campaign):
    """Without the answers of a stage that is over, which the first answer of the next lets go of."""

    def lead(each):
        taken = tuple(one for one in each.walk.taken if one.before.stage == each.walk.at.stage)
        return replace(each, walk=replace(each.walk, taken=taken))

    return replace(campaign, leads=tuple(map(lead, campaign.leads)))


def test_the_group_waits_for_each_other_but_not_for_the_skipped_the_late_or_the_gone():
    evening = Evening(3)
    evening.walk_on(ANN)
    evening.refuses("waiting for Bo Chen and Cy Ruiz", answer_question, ANN, None, "Rich")
    evening.do(pathways_stages.skip, GM, BO.id)
    evening.do(pathways_stages.join_pathways, PLAYERS[3], "Zed")
    assert not evening.choices(ANN)
    evening.take(campaigns.forget(evening.campaign, CY.id))
    assert evening.choices(ANN) == ["New Location"]
    evening.refuses("no answer to take back", take_back_answer, ANN)
    evening.walk_on(BO)
    assert evening.lead("Bo").walk.at.paths == ("Rich", "Jock")
    assert [lead.name for lead in list_awaited_leads(evening.campaign)] == ["Ada Lane"]
    evening.walk_on(PLAYERS[3])
    assert evening.lead("Zed").walk.at.finished and evening.lead("Ada").trait("Zed").rated == "d4"


def test_a_grant_with_no_target_becomes_wild_and_then_a_new_distinction():
    evening = Evening(1, one_path("Location, up Gear, Duty x5", '{from = "circle", to = "square"}'))
    for expected in ("Move on", "Way", "New Distinction", "Thing 2", *["Duty"] * 4, "Thing 2"):
        assert evening.choices(ANN) == [expected]
        evening.say(ANN, expected)


def test_renamed_values_take_the_charts_place_even_midway():
    evening = Evening(1, one_path("Duty/Power ×2, Truth"))
    evening.say(ANN, "Way")
    evening.say(ANN, "Duty")
    evening.set(values=("Honor", "Glory", "Justice", "Love", "Might"))
    evening.do(take_back_answer, ANN)
    assert evening.lead("Ada").trait("Honor").rated == "d4" and evening.choices(ANN) == ["Honor", "Might"]
    evening.say(ANN, "Might")
    evening.say(ANN, "Might")
    assert len(evening.choices(ANN)) == 5


def test_an_answer_stands_once_someone_has_built_on_it():
    evening = Evening()
    evening.say(ANN, "New Extra", "Coach", "taught me to run")
    evening.refuses("on the map already", answer_question, BO, None, "New Extra", "coach")
    evening.refuses("needs a name", answer_question, BO, None, "New Extra")
    evening.do(mapping.draw_arrow, BO, "Bo", "Coach", "my uncle")
    evening.refuses("would take Coach off the map", take_back_answer, ANN)
    evening.undo(BO)
    evening.do(traits.edit_trait, ANN, None, "Coach", traits.TraitEdit(rating="d8"))
    evening.refuses("changed since", take_back_answer, ANN)


def test_the_end_asks_for_what_is_blank_and_only_new_things_begin_with_new():
    evening = Evening(
        1,
        one_path(
            "new Heritage, new Ability", '{from = "my square", to = "new diamond"}', "final_value_steps = 0"
        ),
    )
    for choice, name in (
        ("New Location", "New York"),
        ("Way", ""),
        ("New Heritage", "Fae"),
        ("New Ability of Fae", "Flight"),
    ):
        evening.say(ANN, choice, name, "where I grew up" if name == "New York" else "")
    assert evening.choices(ANN)[6:] == [
        "Fae: d4 trigger",
        "Flight",
        "Flight: Limit",
        "“New York”",
        FINISH.name,
    ]
    for choice, text in (("Flight", "Carry a friend"), ("new york", "Crowds, Taxis"), ("Duty", "")):
        evening.say(ANN, choice, text=text)
    lead = evening.lead("Ada")
    assert (lead.trait("Flight").effects, lead.trait("Flight").heritage) == (("Carry a friend",), "Fae")
    assert len({blank.trait for blank in list_blanks(lead)}) == 8 and "Duty" not in evening.choices(ANN)
    assert build_map(evening.campaign).arrows[0].label == "where I grew up"


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('name = "Rich"', "name = Rich", r"not valid TOML.*line 16"),
        ("Glory/Truth ×2", "Glory/Trooth ×2", r"stage 1 \(Origin\), path 3 \(Gifted\).*Did you mean Truth"),
        ("new Gear", "Gear", "put new, up, any or first before Gear"),
        ("Rel, Rel, Resource", "new Rel", "can only step up"),
        ("Rel, Rel, Resource", "Rel ×20, Rel", "21 steps in a path"),
        ('to = "square"', 'to = "sqare"', r"stage 4 \(Road\), map step 1.*Did you mean square"),
        ('from = "my square"', 'from = "any shape"', "cannot be from"),
        ('name = "Geek"', 'name = "jock"', "jock is there twice"),
        ('name = "Geek"', "name = 3", "name must be text"),
        ("final_value_steps", "final_steps", "Did you mean final_value_steps"),
        ('name = "Geek"', 'name = "Nerd"\ngrants = "Rel"\n[[stage.path]]\nname = "Geek"', "needs 5 paths"),
        ("# A", "#" * 33_000, "32 KiB"),
    ],
    ids=range(12),
)
def test_a_fault_in_a_chart_is_named(old, new, fault):
    with pytest.raises(Refusal, match=fault):
        read_chart(CHART.replace(old, new, 1))


def test_a_lead_that_becomes_a_feature_leaves_pathways():
    evening = Evening()
    evening.do(leads.edit_lead, GM, "Bo", casting=leads.Casting(feature=True))
    assert [lead.name for lead in list_awaited_leads(evening.campaign)] == ["Ada Lane"]


def test_a_damaged_walk_is_not_imported():
    campaign = Evening().campaign
    lead = campaign.leads[0]
    lost = replace(lead, walk=replace(lead.walk, at=replace(lead.walk.at, stage=2)))
    with pytest.raises(Refusal, match="does not fit the chart"):
        transfer.import_new(campaigns.Server(), GM, replace(campaign, leads=(lost,)))


def arrows(stage):
    return {arrow.name: f"{arrow.rated} {arrow.label}".strip() for arrow in build_map(stage.campaign).arrows}


def test_one_person_is_one_shape():
    evening = Evening()
    for name in ("Chen", "Lane", "Sheriff Hale", "Hale", "Bo's Mom", "Mom"):
        evening.do(traits.add_trait, ANN, None, Kind.RELATIONSHIP, traits.TraitEdit(name))

    def targets():
        return [arrow.target.name for arrow in build_map(evening.campaign).arrows][1:7]

    assert targets() == ["Bo Chen", "Lane", "Sheriff Hale", "Sheriff Hale", "Bo's Mom", "Mom"]
    evening.do(mapping.add_shape, GM, "Dr Chen", ShapeKind.EXTRA)
    assert targets()[0] == "Chen"


def test_the_map_follows_renaming_promoting_erasing_and_deleting():
    evening = Evening()
    evening.say(ANN, "New Extra", "Coach", "taught me")
    evening.do(mapping.draw_arrow, BO, "Coach", "Bo", "distrusts")
    evening.do(traits.edit_trait, ANN, None, "Coach", traits.TraitEdit("Coach Ito", "d8", "Drills, Gossip"))
    evening.do(leads.edit_lead, BO, None, name="Rob")
    assert arrows(evening) == {
        "Ada Lane → Rob": "d4",
        "Ada Lane → Coach Ito": "2d8 taught me",
        "Rob → Ada Lane": "d4",
        "Coach Ito → Rob": "distrusts",
    }
    evening.refuses("not your Lead", mapping.erase, BO, "Coach Ito")
    evening.refuses("not your Lead", mapping.draw_arrow, BO, "Ada", "Rob", "adores")
    before = evening.campaign
    evening.do(mapping.draw_arrow, BO, "Rob", "Ito", "uncle")
    assert [each.name for each in mapping.list_newly_shared(before, evening.campaign)] == ["Coach Ito"]
    assert evening.do(mapping.promote, GM, "Ito").notes == ("Drills, Gossip",)
    evening.do(leads.edit_lead, GM, "Ito", name="Mr Ito")
    assert arrows(evening)["Ada Lane → Mr Ito"] == "d8 taught me" and "Mr Ito → Rob" in arrows(evening)
    evening.do(mapping.erase, ANN, "ada -> ito")
    evening.do(leads.delete, BO, None)
    assert arrows(evening) == {"Ada Lane → Rob": "d4"} and not evening.campaign.sketch.lines
    evening.undo(BO)
    assert "Mr Ito → Rob" in arrows(evening)


def test_a_skipped_lead_is_waited_for_again_only_once_past_the_groups_stage():
    evening = Evening(2)
    evening.do(pathways_stages.skip, GM, BO.id)
    for _ in range(2):
        stage = evening.lead("Ada").walk.at.stage
        while evening.lead("Ada").walk.at.stage == stage:
            evening.say(ANN, evening.choices(ANN)[0])
    while evening.lead("Bo").walk.at.stage <= 2:
        assert evening.lead("Bo").walk.pace is Pace.SKIPPED
        evening.say(BO, evening.choices(BO)[0])
    assert evening.lead("Bo").walk.pace is Pace.TOGETHER and not evening.choices(BO)
