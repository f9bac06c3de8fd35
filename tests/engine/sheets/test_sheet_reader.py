import csv
import io
import re
from dataclasses import replace
from pathlib import Path

import pytest

from engine.campaign.settings import Game, Settings
from engine.core import limits
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Mark, Trait
from engine.signature.points import HeartPoints, Purse
from engine.text.sheet_reader import check_file, decode_sheet, list_kept_notes, read_sheet
from engine.text.sheet_writer import write_sheet
from engine.text.trigger_text import is_trigger, list_triggers, strip_die

SHEETS = Path(__file__).parents[2] / "cases" / "sheets"
CLEAN = (SHEETS / "clean.txt").read_text(encoding="utf-8")
RULES = Settings()
MARA = read_sheet(CLEAN, RULES).lead


def read(body, rules=RULES):
    return read_sheet(f"Name: Mara\n{body}", rules)


def kept(sheet):
    return [note for _, note in list_kept_notes(sheet.lead)]


def lines_of(body):
    """What the body is exported as, without the lines that every sheet has."""
    usual = write_sheet(read("").lead, RULES).splitlines()
    return [line for line in write_sheet(read(body).lead, RULES).splitlines() if line not in usual]


def each_line(change):
    return lambda text: "\n".join(change(line) if line else line for line in text.splitlines())


FORMS = {
    "as it is": str,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "tabs": lambda text: text.replace(" ", "\t"),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0"),
    "double spaces": lambda text: text.replace(" ", "  "),
    "blank lines": lambda text: text.replace("\n", "\n \n"),
    "no blank lines": lambda text: re.sub("\n+", "\n", text),
    "code fence": lambda text: f"```text\n{text}```",
    "rules": lambda text: text.replace("\n\n", "\n\n-----\n\n"),
    "indented": each_line("    {}  ".format),
    "block quote": each_line("> {}".format),
    "bullets": each_line("• {}".format),
    "coloured": each_line("\x1b[1;32m{}\x1b[0m".format),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("file", ["clean.txt", "same-markdown.txt", "same-typed.txt"])
def test_every_form_of_the_sheet_is_the_same_lead(file, form):
    sheet = read_sheet(FORMS[form]((SHEETS / file).read_text(encoding="utf-8")), RULES)
    assert (sheet.lead, sheet.left_out, sheet.added_values) == (MARA, (), ())


def test_the_parts_of_a_trait_land_in_their_fields():
    assert MARA.trait("Heat Vision") == Trait(
        Kind.ABILITY, "Heat Vision", 6, heritage="Starborn", effects=("Weld a door shut",)
    )
    assert MARA.trait("13 Quarry Road") == Trait(Kind.LOCATION, "13 Quarry Road", 8, "Hiding, Repairs")
    assert MARA.trait("Lucky Penny") == Trait(Kind.SIGNATURE, "Lucky Penny", 2, mark=Mark.GOOD_LUCK)
    assert {type(trait.rating) for trait in MARA.traits} == {int}


@pytest.mark.parametrize(
    "body",
    [
        "Distinctions: Genius d8, Big Sister d6",
        "DISTINCTION - Genius (d8); Big Sister [D6]",
        "dist: Genius d8 Big Sister d6",
        "Distinctions: d8 Genius, d6 Big Sister",
        "Distinctions: Genius d8 and Big Sister d6.",
        "Distinctions: Genius 8 / Big Sister 6",
        "Distinctions\nGenius d8 | Big Sister d6",
        "Distinctions (2)\n1. Genius - d8\n2) Big Sister = 1d6",
        "Distinctions\nd8: Genius\n(d6) Big Sister",
        "Distinctions\nGenius d8\n- Big Sister d 6",
        "Distinctions\nGenius ........ d8\nBig Sister-d6",
        "🎲 __**Distinctions**__\n-Genius `d8`\n-Big Sister `d6`",
        "== Distinctions ==\n* '''[[Genius]]''' d8\n* <b>[Big Sister](https://example.org)</b> d6",
        "- Distinctions\n  - Genius d8\n  - Big Sister d6\n- Gear\n  - none",
        "## Distinctions\n### Genius d8\n### Big Sister d6",
        "Distinctions\n| Name | Die |\n|---|---|\n| Genius | d8 |\n| Big Sister | d6 |",
        "Assets\nGenius d8 (Distinction)\nBig Sister (distinction) d6",
        "Gear:\nExtras: none\nLocations\n(none)\nDistinctions\nGenius d8\nBig Sister d6\nStress: -\nGrowth:",
    ],
)
def test_a_list_of_traits_is_read_however_it_is_set_out(body):
    assert lines_of(body)[-3:] == ["Distinctions", "Genius d8", "Big Sister d6"]


@pytest.mark.parametrize(
    ("body", "last"),
    [
        ("Values\nDUTY d8 I must stay", "Duty d8: I must stay"),
        ("Values\nDuty: I must stay (d8)", "Duty d8: I must stay"),
        ("Values\nd8 Duty - 'I can't go'", "Duty d8: I can't go"),
        ("Values\n| Duty | d8 | I must stay |", "Duty d8: I must stay"),
        ("Values\nDuty d8\n- Statement: I must stay", "Duty d8: I must stay"),
        ("Values\nDuty d8\nI must stay", "Duty d8: I must stay"),
        ("Rels\nTheo d8\n  - “He owes me.”", "Theo d8: He owes me."),
        ("Values\nTruth hurts (d8) (challenged)", "Truth d8 (challenged, down 1): Truth hurts"),
        ("I love the TRUTH - d8", "Truth d8: I love the TRUTH"),
        (f"Values\nMy duty is {'long ' * 20}d8", f"Duty d8: My duty is {'long ' * 19}long"),
        ("Relationship d8: Bo Lind", "Bo Lind d8"),
        ("Rels\nBo: he is all I have d8", "Bo d8: he is all I have"),
        ("Rels\nMan in the Hat d8", "Man in the Hat d8"),
        ("Values: Duty d8: Stay, always; Love d6: Go", "Love d6: Go"),
        ("Duty d8: I must stay", "Duty d8: I must stay"),
        ("Values\nLove d6 (Challenged): Go", "Love d6 (challenged, down 1): Go"),
        ("Values\nLove d6: Go (2 steps down)", "Love d6 (challenged, down 2): Go"),
        ("Values\nGlory: Shut down", "Glory shutdown (challenged, down 1)"),
        ("Rels\nR2-D2: d8, owes me a d6", "R2-D2 d8: owes me a d6"),
        ("Abilities\nFlight (starborn) d6\nHeritage\nStarborn d8", "Flight d6 (Starborn)"),
        ("Abilities\nGrowth d8", "Growth d8"),
        ("Abilities\nFlight d6\nSpecial Effects:\n- Hover\n- Dive", "- Effect: Dive"),
        ("Abilities\nFlight d6\nEffects: Hover; Dive", "- Effect: Dive"),
        ("Gear\nStress Ball d4", "Stress Ball d4"),
        ("Gear\nHeart: d6", "Heart d6"),
        ("Extras: Ruiz 2d6 (Law, Gossip), Bo (Cars, Guns) d8", "Bo 2d8: Cars, Guns"),
        ("Extras\nRuiz 2d6\nSpecialties: Law", "Ruiz 2d6: Law"),
        ("Locations\n2d8 13 Quarry Road (Hiding)", "13 Quarry Road 2d8: Hiding"),
        ("Signature Traits\nAgent 47: 3", "Agent 47 3"),
        ("Sig: Stargazer 4 (signature), Area 51 (2)", "Area 51 2"),
        ("Signature\n4 Stargazer (Signature)", "Stargazer 4 (signature)"),
        ("Signature\nPenny +2 - bad luck", "Penny 2 (bad luck)"),
        ("Stress\n- insecure: d6\n- Afraid: none\n- d8 Angry", "Stress: Angry d8, Insecure d6"),
        ("Stress Angry d8 Insecure d6", "Stress: Angry d8, Insecure d6"),
        ("Stress: Afraid -, Injured (d12, Stressed Out)", "Stress: Injured d12 (stressed out)"),
        ("Growth Pool\n- 2d6\n- d10", "Growth: d10 d6 d6"),
        ("Growth d6 d10", "Growth: d10 d6"),
        ("PP: 3 | Wild Points: 7/10", "Wild Points: 7"),
        ("Plot Points\n5", "Plot Points: 5"),
        ("5 plot points", "Plot Points: 5"),
        ("side = Villain", "Side: villain"),
    ],
)
def test_lines_as_people_type_them(body, last):
    assert lines_of(body)[-1] == last
    assert not kept(read(body))


@pytest.mark.parametrize(
    "note",
    [
        "Limit: Kryptonite d8",
        "Useless in the dark",
        "d8: Add a d6 to Trouble to reroll",
        "d4 Earn a Plot Point when you show off",
        "d12: Your mind wanders off at times.",
        "Add a d6 to Trouble",
        "Spend a Plot Point to step it up to d10",
        "SFX: Think twice",
    ],
)
@pytest.mark.parametrize("bullet", ["", "- ", "    "])
def test_triggers_and_limits_are_kept_as_notes_and_exported_again(note, bullet):
    sheet = read(f"Distinctions\nGenius d8\n{bullet}{note}\nBrave d6")
    assert kept(sheet) == ([] if is_trigger(note) or note.startswith("Limit") else [note])
    assert [trait.notes for trait in sheet.lead.of_kind(Kind.DISTINCTION)] == [(note,), ()]
    assert note in write_sheet(sheet.lead, RULES)


@pytest.mark.parametrize("file", ["clean.txt", "same-markdown.txt", "same-typed.txt"])
def test_a_title_and_prose_on_top_are_the_leads_notes(file):
    top = ("Character Sheet", "Written for Tuesday's game.")
    sheet = read_sheet("\n".join([*top, (SHEETS / file).read_text(encoding="utf-8")]), RULES)
    assert sheet.lead == replace(MARA, notes=top)
    assert kept(sheet) == list(top)


def test_prose_after_the_sections_is_the_leads_notes():
    sheet = read("Gear\nRope d4\n## Background\nRaised on a farm.")
    assert sheet.lead.notes == ("Raised on a farm.",)


def test_what_a_sheet_leaves_out_starts_as_the_campaign_says():
    rules = Settings(values=("Hope", "Fear"), plot_points=5, wild_points=7, heart_points=HeartPoints.EXTRA)
    sheet = read("Values\nfear d8", rules)
    assert [(trait.name, trait.rating) for trait in sheet.lead.traits] == [("Hope", 4), ("Fear", 8)]
    assert (sheet.added_values, sheet.lead.plot, sheet.lead.purse) == (("Hope",), 5, Purse(7, 7))
    assert read("Side: villain", rules).lead.purse == Purse(7, 0)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("Distinctions\nGenius d7", "d4, d6, d8, d10 and d12"),
        ("Distinctions\nBrave d6\nGenius 7", "d4, d6, d8, d10 and d12"),
        *((f"Gear\nRope d6\nKnife{slip}", "mistyped") for slip in (" 8d", " dd8", " d1O", "d8", " d", " s8")),
        ("Gear\nRope d6\nKnife d8.5", "mistyped"),
        ("Gear\nRope d6\nd8", "no name"),
        ("Gear\nRope d6, Knife", "“Knife” has no rating"),
        ("Gear: Knife, Rope d6", "has no rating"),
        ("Relationships: Theo d6, Bo", "has no rating"),
        ("Gear\nRope d6 d8", "second rating"),
        ("Gear\nRope 2d6", "as d6"),
        ("Gear\n~~Rope d6~~", "struck out"),
        ("Gear\nRope d6\nrope d8", "also on line 3"),
        ("Gear\nRope d6\nAbilites", "Did you mean Abilities"),
        ("Gear\nRope d6\nSkills: Running d8", "not know the heading “Skills”"),
        ("Gear\nLove d6", "one of this campaign's Values"),
        ("Gear\nRope d6 (challenged)", "Only a Value or a Relationship"),
        ("Values\nI love the truth d8", "names Love and Truth"),
        ("Values\nHope d8", "Power or Truth, or ask a GM to add it"),
        ("Values\nDuty d8\nLove: I keep them", "no rating"),
        ("Abilities\nFlight d6 (Starborn)", "“Starborn”"),
        ("Heritage\nStarborn d8\n  - Flight d6", "set under another"),
        ("Signature\nRifle d8", "whole number"),
        ("Signature\nRifle -1", "whole number"),
        ("Signature\nRifle 2.5", "whole number"),
        ("Signature\nRifle 3 (signture)", "not a mark"),
        ("Signature\nPenny 2 (Good)", "not a mark"),
        ("Signature\nRifle 3\nStargazer 4 sees far", "may be a rating"),
        ("Signature\nRifle 3: loud, Ammo 6", "could be a Trait"),
        ("Signature\nA 1 (good luck)\nB 2 (bad luck)", "Only one"),
        ("Stress: Sad d8", "ask a GM to add it"),
        ("Stress: Angry", "needs one die"),
        ("Stress: Angry d8, angry d6", "twice"),
        ("Stress: Angry d8 (stressed out)", "at d12"),
        ("Growth: d8 lots", "not a die"),
        ("Growth: 999999999d6", "limit is 100"),
        ("Plot Points: -1", "from 0"),
        ("Plot Points: some", "whole number"),
        ("Side: both", "hero, villain"),
        ("Name: Theo", "one Lead"),
        (f"Gear\n{'x' * 81} d6", "limit is 80 characters"),
        (f"Gear\nRope d6\n- {'x' * 501}", "limit is 500."),
        pytest.param("x" * 4001, "limit is 4,000.", id="a long line"),
        pytest.param("Gear" + "".join(f"\nRope{n} d6" for n in range(201)), "limit is 200", id="many Traits"),
    ],
)
def test_a_line_that_cannot_be_placed_is_refused_by_number_and_cause(body, cause):
    with pytest.raises(Refusal, match=f"^Line {body.count(chr(10)) + 2}: .*{re.escape(cause)}"):
        read(body)


@pytest.mark.parametrize("text", ["", "hello there", "Values\nDuty d8"])
def test_a_sheet_needs_a_name(text):
    with pytest.raises(Refusal, match="no name"):
        read_sheet(text, RULES)


def test_a_bare_name_is_enough_above_a_section_that_is_emptied():
    assert read_sheet("Mara\nGear: none", RULES).lead.name == "Mara"


def test_a_file_must_be_utf8():
    assert decode_sheet("Name: Zoë".encode("utf-8-sig")) == "Name: Zoë"
    for encoding in ("cp1252", "utf-16"):
        with pytest.raises(Refusal, match="Save it as UTF-8"):
            decode_sheet("Name: Zoë".encode(encoding))


def test_the_size_limit_counts_bytes():
    with pytest.raises(Refusal, match="64 KiB"):
        decode_sheet(b"x" * (limits.SHEET_BYTES + 1))
    with pytest.raises(Refusal, match="64 KiB"):
        read("é\n" * (limits.SHEET_BYTES // 3))


ODILE = """Duty d8: The ferry runs on time.
Glory d4: Not for me.
Justice d6: Debts get paid, always.
Love d10: Family first.
Power d6: It’s a tide.
Truth d8: I write it down.
Piet d8: Piet owes me.
Nimble d8
Old Tam 2d4: boats, knots"""
TRIP = "Earn a Plot Point when you trip."


def describe(text, rules=RULES):
    """The Lead's name and notes, and a line for each Trait that the sheet lists."""
    sheet = read_sheet(text, rules)
    listed = (trait for trait in sheet.lead.traits if trait.name not in sheet.added_values)
    lines = [f"{each.name} {each.rated}{each.text and ': '}{each.text}" for each in listed]
    return sheet.lead.name, sheet.lead.notes, "\n".join(lines)


def odile(file):
    return (SHEETS / "odile" / file).read_text(encoding="utf-8")


def rules_of(trait):
    return [f"{die}: {strip_die(note)}" for note, die in list_triggers(trait)] or list(trait.effects)


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("file", ["sheet.csv", "column-titles.txt", "statement-first.txt"])
@pytest.mark.parametrize("margin", [[], [""]])
def test_rows_of_cells_are_read_by_any_delimiter(file, delimiter, margin):
    rows = csv.reader(odile(file).splitlines(), delimiter="," if file.endswith("csv") else "\t")
    csv.writer(saved := io.StringIO(), delimiter=delimiter).writerows([*margin, *row] for row in rows)
    assert describe(saved.getvalue()) == ("Odile Marsh", (), ODILE)
    assert not read_sheet(saved.getvalue(), RULES).questions


@pytest.mark.parametrize(
    ("text", "traits"),
    [
        (
            odile("side-by-side.txt"),
            "Duty d8: The ferry runs on time.\nLove d10: Family first.\nTruth d8: I write it down.\n"
            "Piet d8: Piet owes me.\nAunt Ro d6: She worries.",
        ),
        (odile("die-first.txt"), "Duty d8\nPiet d8: He owes me\nAunt Ro d6: worries too much"),
        (odile("word-bullets.txt"), "Duty d8: The ferry runs on time.\nNimble d8\nMouthy d6"),
        ("Name,Odile Marsh\nKind,Name,Die\nGear,Rope,d6\n,Oar,d4\nExtra,Tam,2d4", "Rope d6\nOar d4\nTam 2d4"),
        ("sep=,\nName,Odile Marsh\nValues,what I stand for\nI stay.,Duty,d8", "Duty d8: I stay."),
        (",Odile Marsh,Name\n,,Values\nI stay.,d8,Duty", "Duty d8: I stay."),
        ("Name,Odile Marsh\nValues\nDuty,d8,Love,d6", "Duty d8\nLove d6"),
        ("Name,Odile Marsh\nDuty,Love\nd8,d6", "Duty d8\nLove d6"),
        ("Name,Odile Marsh\nValues,Duty,Love\nDie,d8,d6\nGear\nOar,d4", "Duty d8\nLove d6\nOar d4"),
        ("Odile Marsh\nValues\nDuty\tLove\nd8\td6\n\t\nI stay.\tI go.", "Duty d8: I stay.\nLove d6: I go."),
        ("Name;Odile Marsh\nValues\nStatement;Trait;Die\nI stay.;Duty;8", "Duty d8: I stay."),
        ('Name,Odile Marsh\nValues\nDuty,d8,"I stay,\nalways."', "Duty d8: I stay, always."),
        ('Odile Marsh\nValues\nDuty\td8\t"Stay," she said.\nLove\td6', 'Duty d8: "Stay," she said.\nLove d6'),
    ],
)
def test_other_layouts(text, traits):
    assert describe(text) == ("Odile Marsh", (), traits)


def test_two_traits_on_a_row_with_no_headings_above_are_refused():
    with pytest.raises(Refusal, match=r"Line 2 .* side by side"):
        read_sheet("Name,Bo\nDuty,d8,I stay.,Piet,d8,He owes me.", RULES)


def test_too_many_sections_side_by_side_are_refused():
    with pytest.raises(Refusal, match="sections side by side, but the limit is 12"):
        read_sheet("Rope,d8," + "Gear," * 20 + "d8", RULES)


def test_triggers_are_found_in_columns_under_bullets_and_in_any_words():
    def rules_in(file, name):
        return rules_of(read_sheet(odile(file), RULES).lead.trait(name))

    assert rules_in("word-bullets.txt", "Nimble") == [f"d4: {TRIP}"]
    assert rules_in("trigger-columns.txt", "Nimble") == [
        f"d4: {TRIP}",
        "d8: Spend a Plot Point to Reroll a die on a roof.",
    ]
    found = {name: rules_in("generator.txt", name) for name in ("Nimble", "Mouthy", "Fog", "Brass")}
    assert {name: [" ".join(each.split()[:2]) for each in rules] for name, rules in found.items()} == {
        "Nimble": ["d4: Reroll", "d8: Spend"],
        "Mouthy": ["d4: Earn", "d8: When", "d12: Spend"],
        "Fog": ["Hide a", "Fill a"],
        "Brass": ["Point to"],
    }


def test_a_sentence_stays_a_note_in_an_export_and_beside_triggers_that_state_their_dice():
    for body in ("- She is quick.", f"She is quick.\nd4: {TRIP}"):
        assert kept(read(f"Distinctions\nNimble d8\n{body}")) == ["She is quick."]


def test_a_sheet_typed_on_a_phone():
    lead = read_sheet(odile("typed.txt"), RULES).lead
    flight, speed = lead.of_kind(Kind.ABILITY)
    assert [each.rating for each in lead.of_kind(Kind.VALUE)] == [6, 8, 10, 4, 6, 8]
    assert rules_of(lead.trait("Hacker")) == ["d4: earn a plot point when you read what you should not"]
    assert (flight.notes, flight.heritage) == (("limit: lead",), None)
    assert (speed.text, speed.effects, speed.notes) == ("", ("run on water.",), ("Limit: needs sugar",))
    assert lead.notes == ("Grew up above the ferry office.",)


@pytest.mark.parametrize("game", [Game.BOTH, Game.SIGNATURE])
@pytest.mark.parametrize("top", ["Jack", "Name: Jack", "Jack\nTraits", "Jack\nTraits:"])
@pytest.mark.parametrize(
    "body", ["Card Sharp: 4 (signature)\nRapier: 2", "Card Sharp\t4\tsignature\nRapier\t2"]
)
def test_signatures_own_notation_needs_no_heading(game, top, body):
    sheet = read_sheet(f"{top}\n{body}", Settings(game=game))
    assert (sheet.lead.name, sheet.lead.notes, sheet.questions) == ("Jack", (), ())
    assert sheet.lead.of_kind(Kind.SIGNATURE) == [
        Trait(Kind.SIGNATURE, "Card Sharp", 4, mark=Mark.SIGNATURE),
        Trait(Kind.SIGNATURE, "Rapier", 2),
    ]


@pytest.mark.parametrize(
    "text", ["Rapier: 2\nName: Jack\nOar: 1", "Jack\nAge: 17\nOar: 1", "Jack\nGrade: 9\nDuty d8"]
)
def test_a_number_above_the_name_or_among_dice_or_too_large_for_a_rating_is_a_note(text):
    _, notes, traits = describe(text)
    assert len(notes) == len(traits.splitlines()) == 1


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"%PDF-1.7\n\xe2\xe3", "PDF"),
        (b"PK\x03\x04\x14\xff", "Word"),
        (rb"{\rtf1\ansi Duty d8}", "RTF"),
        (b'{\n  "name": "Mara"}', "JSON"),
    ],
)
def test_another_kind_of_file_is_refused_by_its_kind(data, kind):
    with pytest.raises(Refusal, match=f"{kind}.*copy its text and paste it"):
        read_sheet(decode_sheet(data), RULES)


def test_a_large_file_is_refused_by_its_kind_before_its_size():
    with pytest.raises(Refusal, match="a PDF"):
        check_file("Mara.PDF", 2_000_000)
