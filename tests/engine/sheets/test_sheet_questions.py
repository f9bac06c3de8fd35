"""Sheets in the forms that players write, what is asked about them, and what replacing one keeps."""

from pathlib import Path

import pytest

from engine.actions.access import find_own_lead
from engine.actions.growth import drives
from engine.actions.sheets import leads, traits
from engine.actions.sheets.traits import TraitEdit
from engine.campaign.lead import Lead
from engine.campaign.settings import Settings
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Mark, Trait
from engine.signature.points import Side
from engine.text.sheet_questions import Doubt
from engine.text.sheet_reader import read_sheet
from engine.text.trigger_text import usables_of
from tests.engine.sheets.test_sheet_reader import FORMS, SHEETS, kept
from tests.engine.stage import ANN, BO, GM, MARA, Stage, import_text

AS_FOUND = (Path(__file__).parents[2] / "cases" / "players-sheets" / "as-found.txt").read_text(
    encoding="utf-8"
)
CAST = [Lead("Abel Marsh"), Lead("Bo Lind"), Lead("Bo Tan"), Lead("Ines Harrow")]


def read(body, answers=None):
    return read_sheet(f"Name: Ines Harrow\n{body}", Settings(), CAST, answers)


def answered(body, *said):
    """Answers the questions in order, including those that an answer brings up."""
    answers = {}
    for at, answer in enumerate(said):
        answers[read(body, answers).questions[at].key] = answer
    return read(body, answers)


@pytest.mark.parametrize("form", FORMS)
def test_a_sheet_as_players_write_it(form):
    sheet = read_sheet(FORMS[form](AS_FOUND), Settings(), CAST)
    lead = sheet.lead
    assert (lead.name, lead.notes, lead.growth) == ("Ines Harrow", (), (10, 8, 8))
    assert [(t.kind.value, t.name, t.rating, t.text) for t in lead.traits] == [
        ("value", "Duty", 10, "I have a DUTY to the night shift"),
        ("value", "Glory", 4, "GLORY is for people with time on their hands"),
        ("value", "Justice", 6, "There is no JUSTICE in this county"),
        ("value", "Love", 8, "I LOVE whoever stays"),
        ("value", "Power", 6, "POWER always sends a bill"),
        ("value", "Truth", 8, "The TRUTH keeps"),
        ("relationship", "Abel Marsh", 6, "Abel owes me an explanation."),
        ("relationship", "Nadia", 10, "Nadia is the only one who listens."),
        ("distinction", "Paramedic", 8, ""),
        ("ability", "Quick Healing", 6, ""),
    ]
    assert lead.trait("Paramedic").notes == (
        "d4: Earn a Plot Point when you Choose to treat someone who would rather you did not.",
        "d8: Add a d6 to Trouble to Reroll a die in an ambulance.",
    )
    assert [each.answer for each in sheet.questions] == ["Nadia", "distinction", "ability"]


@pytest.mark.parametrize(
    ("body", "likeliest"),
    [
        ("Relationships\nI need to be there for Nadia d10", ["Nadia"]),
        ("Relationships\nd10: I can't trust Dr. Vale's word.", ["Dr. Vale"]),
        ("Relationships\nBo is my rock d8", ["Bo Lind"]),
        ("Relationship d6: Nadia listens", ["Nadia listens"]),
        ("Assets\nMEDIC D8\nD4: EARN A PLOT POINT WHEN YOU HELP\nFAST D6", ["distinction", "distinction"]),
        ("Relationships\nBo Tan is my rock d8", []),
        ("Relationships\nAbel's little sister d8", ["Abel's little sister"]),
        ("Relationships\nI would do anything for her d8", [None]),
        ("Drives\nI would die for Nadia Harrow d8", ["Nadia Harrow"]),
        ("Assets\nStarborn d8\nFlight d6 (Starborn)\nSFX: Hover", ["heritage", "ability"]),
        ("Resources\nRuiz 2d6 (Law, Gossip)\nThe Old Barn d8", ["extra", "location"]),
        ("Gear\nRope d6\n## Skills\nPower Armor d8", ["distinction"]),
        ("Gear\nRope d6\nSkills:\nRunning d8", ["distinction"]),
        ("Gear\nRope d6\n\nSkills\nRunning d8", ["note"]),
        ("Gear\nRope", ["note"]),
        ("Relationships\nTheo d8\nNadia: she listens", ["note"]),
        ("Goons 2d8", ["extra"]),
        ("Values\nDuty d8\nGoons 2d8", ["extra"]),
        ("Heritage: Moonborn d8\nParamedic d8", ["heritage"]),
    ],
)
def test_what_is_unclear_is_asked_with_the_likeliest_answer_first(body, likeliest):
    assert [each.answer for each in read(body).questions] == likeliest


def test_an_answer_decides_what_the_lines_under_a_trait_mean():
    lead = answered("Assets\nVan d6\nSFX: Ram\nRels\nI would die for her d8", "gear", "Mum").lead
    assert (lead.trait("Van").kind, lead.trait("Van").effects) == (Kind.GEAR, ("Ram",))
    assert lead.trait("Mum").text == "I would die for her"


@pytest.mark.parametrize("form", FORMS)
def test_a_sheet_copied_from_a_table(form):
    sheet = read_sheet(FORMS[form]((SHEETS / "from-a-table.txt").read_text(encoding="utf-8")), Settings())
    lead = sheet.lead
    assert (lead.name, lead.notes) == ("Ines Harrow", ("Played by Sam",))
    assert [(t.kind.value, t.name, t.rating, t.text) for t in lead.traits if not t.is_drive] == [
        ("distinction", "Paramedic", 8, ""),
        ("heritage", "Moonborn", 8, ""),
        ("ability", "Quick healing", 6, ""),
        ("gear", "Pager", 4, ""),
        ("extra", "Abel Crane", 4, "driving, alibis"),
        ("location", "County hospital", 6, "medicine, gossip"),
    ]
    usable = [each.name for trait in lead.traits for each in usables_of(trait, Settings().stresses)]
    assert usable[:3] == ["Paramedic d4", "Paramedic d8", "Moonborn d4"]
    assert lead.trait("Quick healing").effects == ("Spend a plot point to recover your Injured stress.",)
    assert kept(sheet) == ["Played by Sam", "Big Sister"]
    assert lead.trait("Pager").notes == ("Limits: gear",)
    assert [each.about for each in sheet.questions if each.doubt is Doubt.RATING] == ["Big Sister"]


def test_a_trait_whose_die_was_forgotten_takes_the_die_given_and_the_lines_under_it():
    sheet = answered("Assets\nBig Sister\nEarn a Plot Point when you fuss.", "d8", "heritage")
    assert sheet.lead.trait("Big Sister") == Trait(
        Kind.HERITAGE, "Big Sister", 8, notes=("Earn a Plot Point when you fuss.",)
    )
    assert answered("Signature\nRifle 2\nHunch", "3").lead.trait("Hunch").rating == 3


def test_a_die_in_the_middle_of_a_sentence_is_asked_about():
    sheet = answered("Love d6: Stay\nGLORY is for people with time d10 on their hands", "d10")
    assert sheet.lead.trait("Glory").rating == 10


@pytest.mark.parametrize("name", ["Bo", "bo lind v2"])
def test_a_name_like_that_of_ones_own_lead_is_asked_about(name):
    sheet = read_sheet(f"{name}\nDuty d8", Settings(), CAST, None, CAST[:2])
    [question] = sheet.questions
    assert (sheet.lead.name, question.options) == ("Bo Lind", ("Bo Lind", name))
    assert read_sheet(f"{name}\nDuty d8", Settings(), CAST, {question.key: name}, CAST[:2]).lead.name == name


def test_sentences_are_matched_to_the_relationships_that_the_lead_has():
    held = (
        Trait(Kind.RELATIONSHIP, "Abel", 6, down=1),
        Trait(Kind.RELATIONSHIP, "Mum", 8, "I owe her a life"),
    )
    text = "Ines\nRelationships\nAbel Marsh owes me an explanation. d6\nI owe her a life d8"
    sheet = read_sheet(text, Settings(), [CAST[0], Lead("Ines", traits=held)])
    assert [t.name for t in sheet.lead.of_kind(Kind.RELATIONSHIP)] == ["Abel", "Mum"] and not sheet.questions


@pytest.mark.parametrize(
    ("body", "marks"),
    [("Good Luck 2", ["good luck"]), ("Good Luck 2\nPenny 1 (bad luck)", ["none", "bad luck"])],
)
def test_a_signature_trait_named_for_luck_has_that_mark_unless_another_does(body, marks):
    assert [t.mark for t in read(f"Signature\n{body}").lead.of_kind(Kind.SIGNATURE)] == marks


def test_a_trigger_with_no_full_stop_does_not_swallow_the_next():
    triggers = ("Earn a plot point when you stop to help", "Add a D6 to Trouble to reroll a die.")
    assert read("\n".join(["Distinctions", "Medic d8", *triggers])).lead.trait("Medic").notes == triggers


def test_a_fault_quotes_its_line():
    with pytest.raises(Refusal, match="Line 3: “Genius d7”"):
        read("Distinctions\nGenius d7")


def test_all_faults_are_reported_at_once_and_none_for_the_sake_of_another():
    body = "Values\nHope d8\nAbilites\nRun d6\nHeritages\nElf d7\nLimit: iron"
    with pytest.raises(Refusal) as refused:
        read(f"{body}\nAbilities\nFly d6 (Elf)\nDig d6 (Orc)\nStress: Sad d6")
    faults = [fault.partition(":")[0] for fault in str(refused.value).splitlines()]
    assert faults == [f"Line {number}" for number in (3, 4, 7, 11, 12)]


@pytest.mark.parametrize("actor", [ANN, GM])
def test_a_replacement_keeps_all_that_its_sheet_does_not_state(actor):
    stage = Stage()
    stage.do(drives.challenge, ANN, None, "love")
    stage.do(drives.challenge, ANN, None, "glory")
    stage.do(leads.edit_lead, ANN, None, side=Side.VILLAIN)
    before = stage.mara
    text = "Mara Voss\nValues\nLove d10\nGlory d4\nAbilities\nHeat Vision d6"
    report = stage.do(import_text, actor, text, None, before.id)
    assert report.lead == before and not report.points_held_back


def test_a_replacement_takes_all_that_its_sheet_states():
    stage = Stage()
    text = "Mara Voss\nHeritages: none\nSignature\nStargazer 4\nHunch 2 (signature)"
    text += "\nGrowth: none\nStress: Afraid d4"
    mara = stage.do(import_text, ANN, text, None, stage.mara.id).lead
    assert (mara.growth, [each.name for each in mara.stress]) == ((), ["Afraid"])
    assert mara.trait("Heat Vision").heritage is None
    assert [(t.name, t.mark) for t in mara.of_kind(Kind.SIGNATURE)] == [
        ("Stargazer", Mark.NONE),
        ("Hunch", "signature"),
    ]


def test_a_trait_added_in_a_replacement_is_never_one_that_was_dropped():
    stage = Stage()
    stage.do(traits.edit_trait, ANN, None, "Theo", TraitEdit("Lana"))
    dropped = stage.mara.trait("Lana")
    assert stage.do(import_text, ANN, MARA, None, stage.mara.id).lead.trait("Theo").id != dropped.id


def test_only_a_lead_made_for_oneself_becomes_the_one_in_use():
    stage = Stage()
    stage.do(leads.use_lead, BO, "Bram")
    stage.do(leads.create, BO, "Second")
    assert find_own_lead(stage.campaign, BO).name == "Second"
    stage.do(import_text, BO, "Name: Third")
    stage.do(leads.create, GM, "Fourth", BO.id)
    assert find_own_lead(stage.campaign, BO).name == "Third" and find_own_lead(stage.campaign, GM) is None
    stage.do(leads.create, GM, "Fifth")
    stage.do(leads.create, GM, "Sixth")
    stage.do(leads.edit_lead, GM, None, player=BO.id)
    assert find_own_lead(stage.campaign, GM).name == "Fifth"
