"""Guides whoever adds a field: it must be announced and undone, or be listed here as left out on purpose."""

import json
from dataclasses import fields, make_dataclass, replace
from pathlib import Path

import pytest

from bot.announcing.differences import list_differences
from bot.storage import upgrades
from bot.storage.documents import Document
from engine.actions.undo.changes import Change, Table
from engine.campaign.lead import Lead
from engine.campaign.settings import Settings
from engine.campaign.state import Campaign, Episode, Scene, put_by_id
from engine.core.dice import Face
from engine.core.traits import Kind, Mark, Trait
from engine.signature.points import Purse, Side
from engine.smallville.pools import Detail
from engine.smallville.triggers import Meaning
from tests.engine.stage import D12, Stage

# Another value for each field, which bot/announcing/differences.py must notice.
ANNOUNCED = {
    Campaign: {
        "name": "Elsewhere",
        "settings": Settings(plot_points=9),
        "episode": Episode(9),
        "scenes": (Scene(9),),
        "gms": ("9",),
        "away": ("9",),
        "pool_open": True,
        "pool": Purse(9),
        "trouble": (D12,),
        "leads": (),
    },
    Lead: {
        "name": "Someone",
        "player": "9",
        "side": Side.VILLAIN,
        "heroic": False,
        "feature": True,
        "hidden": True,
        "portrait": "0123456789abcdef",
        "retired": True,
        "notes": ("A note",),
        "traits": (),
        "stress": (),
        "growth": (D12,),
        "depth": D12,
        "meanings": (Meaning("Try again"),),
        "plot": 9,
        "purse": Purse(99),
        "bonus": 1,
        "aid": (Face(8, 5, "Bram"),),
        "details": (Detail("Rope"),),
        "gained": (Trait(Kind.EXTRA, "Crew", 8),),
    },
    Trait: {
        "kind": Kind.GEAR,
        "name": "Something",
        "rating": 12,
        "text": "Some words",
        "down": 1,
        "heritage": "Starborn",
        "mark": Mark.COMPLICATION,
        "effects": ("An effect",),
        "notes": ("A note",),
        "uses": 1,
        "out_of_action": True,
    },
}
# Bookkeeping, or told by the action's own words.
UNANNOUNCED = {
    Campaign: {
        "id",
        "next_id",
        "sketch",
        "pathways",
        "using",
        "channels",
        "home",
        "shared",
        "undone_scenes",
        "deleted_threads",
        "ordinary_channels",
        "introduced",
        "introduced_in",
        "times_rolled",
        "season",
        "story",
        "portraits",
        "gm_notes",
        "cast_order",
        "requests",
        "contests",
        "crowds",
        "clashes",
        "rolls",
    },
    Lead: {"id", "bonus_id", "walk", "held_in", "rolled_in_scene", "hearts_pooled", "scene", "deeds"},
    Trait: {"id", "advanced"},
}
# No id is given out twice, no vote reopens,
# and what the table has seen stays seen. An episode's record follows the episode's id.
NEVER_UNDONE = {"id", "next_id", "introduced", "times_rolled", "season", "requests"}
NEVER_UNDONE |= {"ordinary_channels", "introduced_in", "channels", "home", "shared", "deleted_threads"}
NEVER_UNDONE |= {"story", "portraits", "cast_order", "gm_notes", "undone_scenes"}


def names(kind):
    return {each.name for each in fields(kind)}


@pytest.mark.parametrize("kind", ANNOUNCED)
def test_every_field_is_announced_or_left_out_on_purpose(kind):
    new = names(kind) - set(ANNOUNCED[kind]) - UNANNOUNCED[kind]
    assert not new, f"Word {new} in bot/announcing/differences.py, then add it to ANNOUNCED"


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in ANNOUNCED for name in ANNOUNCED[kind]])
def test_a_change_to_an_announced_field_gets_a_line(kind, name):
    stage, change = Stage(), {name: ANNOUNCED[kind][name]}
    before, lead = stage.campaign, stage.mara
    if kind is Trait:
        old = lead.trait("Deputy Ruiz")
        lead = lead.changing(old, replace(old, **change))
    elif kind is Lead:
        lead = replace(lead, **change)
    after = replace(before, **change if kind is Campaign else {"leads": put_by_id(before.leads, lead)})
    assert list_differences(before, after)


def test_undo_keeps_every_field_of_a_campaign():
    new = names(Campaign) - names(Table) - names(Change) - NEVER_UNDONE
    assert not new, f"Add {new} to Table in engine/actions/undo/changes.py"


@pytest.mark.parametrize("version", [3, upgrades.FORMAT])
def test_a_new_field_with_a_default_needs_nothing_else(version):
    today = make_dataclass("Purse", [("wild", int), ("heart", int), ("luck", int, 7)])
    stored = {"wild": 1, "heart": 2}
    assert upgrades.find_missing_field(today, stored, version) is None
    assert Document(today).load(json.dumps({"format": version, **stored})) == today(1, 2, 7)
    assert upgrades.find_missing_field(today, {"wild": 1}, version) == "heart"


def test_raising_the_format_needs_no_step(monkeypatch):
    monkeypatch.setattr(upgrades, "FORMAT", upgrades.FORMAT + 1)
    assert Document(Purse).load('{"format":3,"wild":1,"heart":2}') == Purse(1, 2)


def test_a_file_of_todays_format_may_lack_none_of_its_fields():
    file = Path(__file__).parents[1] / "fixtures" / f"format-{upgrades.FORMAT}" / "campaign.json"
    campaign, tried = json.loads(file.read_text(encoding="utf-8"))["campaign"], set()

    def take_out_each(node):
        for part in node if isinstance(node, list) else ():
            take_out_each(part)
        for name in list(node) if isinstance(node, dict) else ():
            take_out_each(node[name])
            if (key := (frozenset(node), name)) not in tried:
                tried.add(key)
                value = node.pop(name)
                assert upgrades.find_missing_field(Campaign, campaign, upgrades.FORMAT), name
                node[name] = value

    take_out_each(campaign)
    assert len(tried) > 100 and upgrades.find_missing_field(Campaign, campaign, upgrades.FORMAT) is None
