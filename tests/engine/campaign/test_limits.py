from dataclasses import replace

import pytest

from engine.actions.access import Actor
from engine.actions.campaign import campaigns
from engine.actions.growth import advancing, drives, tag_scenes
from engine.actions.outcome import Outcome, check_sheet, put_leads
from engine.actions.play import contests, rolling, trouble
from engine.actions.sheets import leads, traits
from engine.actions.sheets.traits import TraitEdit
from engine.actions.signature import points, requests
from engine.campaign.lead import Lead, sort_in_sheet_order
from engine.campaign.settings import Settings
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Trait
from engine.signature.points import Currency, Purse
from engine.text.sheet_writer import write_sheet
from tests.engine.stage import ANN, BO, D6, GM, NOW, Stage, scripted


def with_mara(**fields):
    stage = Stage()
    stage.take(Outcome(put_leads(stage.campaign, replace(stage.mara, **fields)), None))
    return stage


def test_100_leads_and_features_in_a_campaign():
    stage = Stage()
    for number in range(96):
        stage.campaign = leads.create(stage.campaign, GM, f"Extra {number}", feature=True).campaign
    stage.refuses("101 Leads", leads.create, BO, "One more")


def test_100_campaigns_on_a_server():
    manager, others = Actor(GM.id, manages_channel=True), [str(number) for number in range(99)]
    others.append(campaigns.start_campaign(campaigns.Server(others), manager, "Last").campaign.name)
    with pytest.raises(Refusal, match="101 campaigns"):
        campaigns.start_campaign(campaigns.Server(others), manager, "One more")


def test_25_gms():
    stage = Stage()
    for number in range(24):
        stage.do(campaigns.set_gm, GM, str(100 + number))
    stage.refuses("26 GMs", campaigns.set_gm, GM, ANN.id)


def test_200_traits_on_a_sheet_and_no_roll_or_odds_for_one_more():
    had = Stage().mara.traits
    spare = (Trait(Kind.GEAR, f"Spare {number}", 4) for number in range(200 - len(had)))
    stage = with_mara(traits=sort_in_sheet_order((*had, *spare)))
    stage.refuses("201 Traits", traits.add_trait, ANN, None, Kind.GEAR, TraitEdit("Rope"))
    stage.refuses("201 Traits", advancing.attempt_advance, ANN, None, "Rope", scripted(), new=Kind.GEAR)
    assert not any(each.advance.is_new for each in advancing.get_advance_odds(stage.campaign, ANN, None)[1])


@pytest.mark.parametrize("note", ["x" * 400, '"' * 200, "🎲" * 100, "d8"])
def test_64_kib_of_sheet_text(note):
    rules, value = Settings(values=("Duty",)), Trait(Kind.VALUE, "Duty", 4)

    def size(notes):
        return len(write_sheet(Lead("A", traits=(value,), notes=(note,) * notes), rules).encode())

    most = (64 * 1024 - size(1)) // (size(2) - size(1)) + 1
    check_sheet(Lead("A", traits=(value,), notes=(note,) * most), rules)
    with pytest.raises(Refusal, match="64 KiB"):
        check_sheet(Lead("A", traits=(value,), notes=(note,) * (most + 1)), rules)


def test_100_dice_in_a_growth_pool_in_trouble_and_in_a_roll():
    stage = with_mara(growth=(D6,) * 100)
    stage.refuses("101 dice", drives.add_growth_die, ANN, None, D6)
    stage.refuses("101 dice", drives.challenge, ANN, None, "love")
    stage.campaign = replace(stage.campaign, trouble=(D6,) * 100)
    stage.refuses("101 dice", trouble.add_trouble_die, GM, D6)
    assert (
        len(stage.do(rolling.roll_dice, BO, None, rolling.RollRequest("100d6"), lambda sides: 2).faces) == 100
    )
    stage.refuses("101 dice", rolling.roll_dice, BO, None, rolling.RollRequest("98d6", "duty"), scripted())


def test_80_characters_in_a_name_and_500_in_a_statement():
    stage = Stage()
    stage.add(Kind.GEAR, "n" * 80, text="t" * 500)
    stage.refuses("limit is 80", traits.add_trait, ANN, None, Kind.GEAR, TraitEdit("n" * 81))
    stage.refuses("limit is 500", traits.edit_trait, ANN, None, "love", TraitEdit(text="t" * 501))


def test_25_open_requests_and_contests():
    stage, called = Stage(), rolling.RollRequest("d6")
    stage.do(points.open_pool, GM)
    stage.do(contests.roll_in_contest, ANN, None, "bram", called, None, scripted(2))
    for _ in range(24):
        stage.do(requests.draw, ANN, None, 1, NOW)
    stage.refuses("26 open", requests.draw, BO, None, 1, NOW)
    stage.refuses("26 open", contests.roll_in_contest, ANN, None, "cleo", called, None, scripted())


def test_5_leads_in_one_tag_scene():
    stage = Stage()
    for name in ("Eve", "Fay, the Elder"):
        stage.do(leads.create, GM, name)
    stage.do(tag_scenes.frame, ANN, None, None, "bram, fay, the elder, cleo; dax")
    stage.refuses("6 Leads", tag_scenes.frame, ANN, None, None, "eve")


def test_999_in_a_typed_number_and_a_million_points():
    stage = with_mara(purse=Purse(1_000_000))
    stage.add(Kind.SIGNATURE, "Sword", "999")
    stage.refuses("from 0 to 999", traits.edit_trait, ANN, None, "sword", TraitEdit(rating="1000"))
    stage.refuses("to 999", points.give_points, GM, "bram", Currency.WILD, 1000)
    stage.refuses("to 1,000,000", points.give_points, GM, "mara voss", Currency.WILD, 1)


def test_a_recap_keeps_a_leads_last_200_deeds():
    stage = Stage()
    stage.do(drives.challenge, ANN, None, "love")
    stage = with_mara(deeds=stage.mara.deeds * 200)
    stage.do(drives.challenge, ANN, None, "duty")
    assert (len(stage.mara.deeds), stage.mara.deeds[-1].trait) == (200, "Duty")
