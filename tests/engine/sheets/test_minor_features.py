"""Minor Features: one line of Traits, Depth in a pool, and their sheet text."""

from dataclasses import replace

import pytest

from engine.actions.map import mapping
from engine.actions.play import rolling
from engine.actions.sheets import leads, traits
from engine.actions.sheets.traits import TraitEdit
from engine.campaign.map import build_map
from engine.campaign.settings import Game, Settings
from engine.core.refusal import Refusal
from engine.core.traits import Kind
from engine.text.sheet_reader import read_sheet
from engine.text.sheet_writer import write_sheet
from tests.engine.stage import ANN, BO, D6, D8, GM, MARA, Stage, import_text

WATCHMAN = "Depth 2d6, Duty d10, Watchful d8"


def made(line=WATCHMAN, **rules):
    stage = Stage(**rules)
    stage.do(leads.create_minor, GM, "Watchman", line)
    return stage


def listed(lead):
    return [f"{each.name} {each.rated} {each.kind}" for each in lead.traits]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (WATCHMAN, ["Duty d10 value", "Watchful d8 distinction"]),
        (
            "watchful D8; truth: d6\n**depth** (2D6), duty d10.",
            ["Duty d10 value", "Truth d6 value", "watchful d8 distinction"],
        ),
        ("Depth d6 Duty d10 Watchful d8", ["Duty d10 value", "Watchful d8 distinction"]),
        ("2d6 Depth, Mara d8, Torch d6 (Gear),", ["Mara d8 relationship", "Torch d6 gear"]),
        (
            "Depth 2d6, Dogs 2d8 (Scent, Noise), Guard house 2d6",
            ["Dogs 2d8 extra", "Guard house 2d6 location"],
        ),
        ("Depth 2d6, Baton 3", ["Baton 3 signature"]),
        ("Depth 2d6", []),
    ],
)
def test_each_trait_of_the_line_takes_its_likeliest_kind_and_exports_again(line, expected):
    lead = made(line).lead("Watchman")
    assert (lead.feature, lead.depth, listed(lead)) == (True, D6, expected)
    again = read_sheet(write_sheet(lead, Settings()), Settings())
    assert replace(again.lead, id=lead.id) == lead and not again.questions


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("Duty d10", "needs Depth"),
        (" , ", "needs Traits"),
        ("Depth 3d6", "two dice"),
        ("Depth 2d7", "d7"),
        ("Depth 2d6, Depth 2d8", "twice"),
        ("Depth 2d6, Duty d10, Watchful", "“Watchful” has no rating"),
        ("Depth 2d6, Duty d10, duty d8", "already has Duty"),
        ("Depth 2d6, Duty 2d8", "Give it one die"),
        ("Depth 2d6, Hope d8 (Value)", "no Value called"),
    ],
)
def test_a_faulty_line_is_refused_with_its_cause(line, why):
    Stage().refuses(why, leads.create_minor, GM, "Watchman", line)


def test_only_a_gm_makes_one_and_only_of_the_game_that_is_played():
    Stage().refuses("Only a GM", leads.create_minor, ANN, "Watchman", WATCHMAN)
    Stage().refuses("has no player", leads.create_minor, GM, "Watchman", WATCHMAN, ANN.id)
    Stage(game=Game.SIGNATURE).refuses(
        "plays Signature, which does not", leads.create_minor, GM, "Watchman", WATCHMAN
    )
    assert made("Baton 3", game=Game.SIGNATURE).lead("Watchman").trait("Baton").kind is Kind.SIGNATURE
    assert made("Depth 2d6, Baton 8", game=Game.SMALLVILLE).lead("Watchman").trait("Baton").die is D8


@pytest.mark.parametrize(
    ("dice", "rolled"),
    [
        ("watchful", ["Watchful", "Depth", "Depth"]),
        ("duty, watchful", ["Duty", "Watchful", "Depth"]),
        ("mara", ["Mara", "Depth"]),
        ("duty, mara", ["Duty", "Mara"]),
        ("depth", ["Depth", "Depth"]),
        ("Depth 2d6, Watchful d8", ["Watchful", "Depth", "Depth"]),
        ("depth, duty", ["Duty", "Depth"]),
    ],
)
def test_a_depth_die_stands_in_for_each_drive_that_the_pool_lacks(dice, rolled):
    stage = made(f"{WATCHMAN}, Mara d8")
    roll = stage.do(rolling.roll_dice, GM, "Watchman", rolling.RollRequest(dice), lambda sides: 2)
    assert [face.source for face in roll.all_faces] == rolled
    assert {face.sides for face in roll.faces if face.source == "Depth"} <= {6}


@pytest.mark.parametrize(
    "text",
    ["Guard\nDepth 2d6\nDuty d10", "Guard\nDepth 2d6, Duty d10", "Guard\nValues\nDuty d10\nDepth: 2D6"],
)
def test_a_sheet_with_a_depth_line_is_a_minor_feature(text):
    stage = Stage()
    stage.refuses("Only a GM", import_text, BO, text)
    lead = stage.do(import_text, GM, text).lead
    assert (lead.feature, lead.depth, listed(lead)) == (True, D6, ["Duty d10 value"])


def test_a_trait_may_still_be_called_depth_and_a_lead_cannot_have_any():
    for section, rated in (("Distinctions", "d8"), ("Extras", "2d6")):
        lead = read_sheet(f"Name: Ada\n{section}\nDepth {rated}", Settings()).lead
        assert lead.depth is None and lead.trait("Depth").rated == rated
    stage = Stage()
    stage.refuses("only a Feature has Depth", import_text, GM, "Mara Voss\nDepth 2d6", None, stage.mara.id)
    with pytest.raises(Refusal, match="only a Feature has Depth"):
        read_sheet("Name: Ada\nType: lead\nDepth 2d6", Settings())


def test_an_update_keeps_depth_until_the_sheet_is_a_full_one():
    stage = made()
    at = stage.lead("Watchman").id
    lead = stage.do(import_text, GM, "Watchman\nValues\nLove d6\nGear\nTorch d6", None, at).lead
    assert lead.depth is D6 and [each.name for each in lead.traits] == ["Duty", "Love", "Watchful", "Torch"]
    lead = stage.do(import_text, GM, MARA.replace("Mara Voss", "Watchman"), None, at).lead
    assert (lead.id, lead.feature, lead.depth, len(lead.of_kind(Kind.VALUE))) == (at, True, None, 6)


def test_depth_and_values_are_corrected_like_traits():
    stage = made()
    stage.do(traits.edit_trait, GM, "Watchman", "depth", TraitEdit(rating="2d8"))
    stage.do(traits.edit_trait, GM, "Watchman", "love", TraitEdit(rating="d6"))
    stage.do(traits.remove_trait, GM, "Watchman", "Duty")
    stage.set(values=("Duty", "Glory", "Justice", "Care", "Power", "Truth", "Hope"))
    lead = stage.lead("Watchman")
    assert (lead.depth, listed(lead)) == (D8, ["Care d6 value", "Watchful d8 distinction"])
    stage.do(traits.remove_trait, GM, "Watchman", "Depth")
    assert len(stage.lead("Watchman").of_kind(Kind.VALUE)) == 7
    stage.undo(GM)
    lead = stage.do(leads.edit_lead, GM, "Watchman", player=BO.id)
    assert (lead.depth, len(lead.of_kind(Kind.VALUE))) == (None, 7)


def test_it_is_off_the_map_until_an_arrow_touches_it():
    stage = made()
    assert "Watchman" not in [shape.name for shape in build_map(stage.campaign).shapes]
    stage.refuses("already", mapping.add_shape, GM, "Watchman", "extra")
    stage.do(mapping.draw_arrow, ANN, "Mara", "Watchman", "owes me")
    assert "Watchman" in [shape.name for shape in build_map(stage.campaign).shapes]


def test_its_sheet_is_never_taken_for_an_update_of_a_lead_with_a_like_name():
    cast = Stage().campaign.leads
    assert read_sheet("Mara\nDepth 2d6", Settings(), cast, None, cast).lead.name == "Mara"
