from dataclasses import fields, replace
from pathlib import Path

import pytest

from engine.campaign.lead import Lead, make_lead
from engine.campaign.settings import Game, Settings
from engine.core import limits
from engine.core.dice import Die
from engine.core.traits import Kind, Trait
from engine.signature.points import Purse, Side
from engine.smallville.stress import Stress
from engine.text.sheet_reader import read_sheet
from engine.text.sheet_writer import most_bytes, write_sheet
from tests.storage.test_new_fields import ANNOUNCED

RULES = Settings()
BLANK = make_lead("Mara", RULES)


def test_the_clean_sheet_is_written_line_for_line():
    clean = (Path(__file__).parents[2] / "cases" / "sheets" / "clean.txt").read_text(encoding="utf-8")
    assert write_sheet(read_sheet(clean, RULES).lead, RULES) == clean


def test_the_other_states_have_their_words():
    lead = replace(
        BLANK, notes=("New.",), feature=True, heroic=False, stress=(Stress("Injured", Die.D12, True),)
    )
    lead = lead.changing(lead.trait("Love"), Trait(Kind.VALUE, "Love", 6, "Go.", down=2))
    lead = lead.changing(lead.trait("Glory"), Trait(Kind.VALUE, "Glory", 0, down=1))
    lines = write_sheet(lead, RULES).splitlines()
    assert lines[:5] == ["New.", "", "Name: Mara", "Type: feature", "Side: hero (not heroic)"]
    assert "Love d6 (challenged, down 2): Go." in lines
    assert "Glory shutdown (challenged, down 1)" in lines
    assert "Stress: Injured d12 (stressed out)" in lines


@pytest.mark.parametrize("kind", [Kind.RELATIONSHIP, Kind.GEAR, Kind.LOCATION, Kind.SIGNATURE])
@pytest.mark.parametrize(
    "name",
    [
        "Area 51",
        "R2-D2",
        "Mom (adoptive)",
        'Jo "Ace" Li',
        "Smith, Jr.",
        "Salt & Iron",
        "Zoë 🎲",
        "13 Elm Road",
    ],
)
def test_ordinary_names_are_written_without_quotes(name, kind):
    trait = Trait(kind, name, 8, "Well, it's mine: all 3 of them (really).")
    line = f"{name} {trait.rated}: {trait.text}"
    assert line in write_sheet(BLANK.adding(trait), RULES).splitlines()


def test_only_the_part_that_would_be_misread_is_quoted():
    trait = Trait(Kind.GEAR, '*Lucky* "d6"', 8, "Loaded", notes=("Genius d8", "Heavy"))
    assert '"*Lucky* ""d6""" d8: Loaded\n- "Genius d8"\n- Heavy\n' in write_sheet(BLANK.adding(trait), RULES)


def test_the_other_game_is_left_out_where_it_is_untouched():
    signature = write_sheet(BLANK, Settings(game=Game.SIGNATURE))
    assert signature == "Name: Mara\nSide: hero\n\nWild Points: 10\nHeart Points: 0\n"
    smallville = write_sheet(BLANK, Settings(game=Game.SMALLVILLE))
    assert smallville.startswith("Name: Mara\n\nValues\n")
    assert smallville.endswith("Truth d4\n\nPlot Points: 3\n")


@pytest.mark.parametrize("game", list(Game))
def test_the_other_game_is_written_where_it_holds_something(game):
    lead = replace(BLANK, side=Side.VILLAIN, plot=1, purse=Purse(2, 4))
    lead = lead.changing(lead.trait("Love"), Trait(Kind.VALUE, "Love", 4, "Go."))
    assert write_sheet(lead, Settings(game=game)) == write_sheet(lead, RULES)


def test_the_quick_bound_on_size_is_close_above_a_sheet_with_every_heading():
    awkward, most = '*"é" d6*', limits.POINTS
    traits = [Trait(kind, awkward, 8, awkward, effects=(awkward,), notes=("Genius d8",)) for kind in Kind]
    lead = replace(
        BLANK,
        name=awkward,
        traits=tuple(traits),
        feature=True,
        depth=Die.D12,
        side=Side.VILLAIN,
        heroic=False,
        stress=(Stress(awkward, Die.D12, True),),
        growth=(Die.D12,) * limits.DICE,
        plot=most,
        purse=Purse(most, most),
    )
    written = len(write_sheet(lead, RULES).encode())
    assert written <= most_bytes(lead) < written + 300


# What belongs to one campaign, or lasts an episode at most. docs/sheet-text.md says so.
LEFT_OUT = {
    Lead: {"id", "player", "hidden", "retired", "portrait", "walk", "deeds", "scene", "bonus", "bonus_id"}
    | {"aid", "details", "gained", "held_in", "rolled_in_scene", "meanings", "hearts_pooled"},
    Trait: {"id", "uses", "advanced", "out_of_action"},
}
# Another value for each field, which sheet text must carry.
WRITTEN = {
    kind: {name: value for name, value in ANNOUNCED[kind].items() if name not in LEFT_OUT[kind]}
    for kind in LEFT_OUT
}
WRITTEN[Lead] |= {"feature": False, "traits": BLANK.traits, "stress": (Stress("Angry", Die.D8),)}


@pytest.mark.parametrize("kind", WRITTEN)
def test_every_field_is_in_sheet_text_or_left_out_on_purpose(kind):
    new = {each.name for each in fields(kind)} - set(WRITTEN[kind]) - LEFT_OUT[kind]
    assert not new, f"Write and read {new} in engine/text/ and add it to ANNOUNCED, or else to LEFT_OUT"


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in WRITTEN for name in WRITTEN[kind]])
def test_a_written_field_is_read_back(kind, name):
    change, flight = {name: WRITTEN[kind][name]}, Trait(Kind.ABILITY, "Flight", 6)
    plain = replace(BLANK, feature=True).adding(Trait(Kind.HERITAGE, "Starborn", 8)).adding(flight)
    old = plain.trait("Love") if name == "down" else flight
    lead = replace(plain, **change) if kind is Lead else plain.changing(old, replace(old, **change))
    assert read_sheet(write_sheet(lead, RULES), RULES).lead == lead != plain
