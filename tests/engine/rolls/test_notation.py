import re
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.campaign.settings import Settings
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Trait
from engine.text.notation import UnknownTrait, list_completions, read_against, read_dice
from engine.text.sheet_reader import read_sheet
from engine.text.sum_notation import is_sum

CASES = Path(__file__).parents[2] / "cases"
MARA = read_sheet((CASES / "sheets" / "clean.txt").read_text(encoding="utf-8"), Settings()).lead
ROWS = [row.split("\t") for row in (CASES / "dice-notation.tsv").read_text(encoding="utf-8").splitlines()[2:]]
CAUSES = {"the five die sizes": "d4, d6, d8, d10 and d12", "names /dice": "/dice"}
CAUSES["not dice, with or without a Lead"] = "not dice"
ODD = [
    Trait(Kind.GEAR, name, 12) for name in ("Heat", "Smith, Jr.", "R2-D2", "d6", "Zoë ❤️", "Us vs Them", "C++")
]
SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=300)


def dice(text, traits=MARA.traits):
    notation = read_dice(text, traits)
    against = "" if notation.against is None else f" (against {notation.against})"
    label = notation.label and f', labelled "{notation.label}"'
    return " ".join(str(term.die.value) for term in notation.terms) + against + label


@pytest.mark.parametrize(("text", "meant"), [row for row in ROWS if not row[1].startswith("refused")])
def test_the_cases_that_roll(text, meant):
    if meant == "handed to /dice":
        assert is_sum(text)
    elif meant == "10, and Deputy Ruiz apart":
        assert read_dice(text, MARA.traits) == read_dice("Love, Deputy Ruiz", MARA.traits)
    else:
        assert dice(text) == meant and not is_sum(text)


@pytest.mark.parametrize(("text", "meant"), [row for row in ROWS if row[1].startswith("refused")])
def test_the_cases_that_are_refused(text, meant):
    cause = meant.removeprefix("refused: ")
    with pytest.raises(Refusal, match="(?i)" + re.escape(CAUSES.get(cause, cause))):
        dice(text)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("8+6+10", "8 6 10"),
        ("`d8`\td6,, ２ｄ４.", "8 6 4 4"),
        ("[d8] [d6] keep highest 2", "8 6"),
        ("3d8kh2 VS. Trouble", "8 8 8 (against trouble)"),
        ("d8 vs0", "8 (against 0)"),
        ("d8 d6 difficulty 11", "8 6 (against 11)"),
        ("Courage: d10; Rope - d8, Nerve-d4", "10 8 4"),
        ("Area 51 d8, AK-47 d6, Smoke and Mirrors d4", "8 6 4"),
        ('"Love Potion" d6, Tower d4', "6 4"),
        ("love and theo & d6", "10 8 6"),
        ("love (d10) theo: 8 d6", "10 8 6"),
        ("love + d10", "10 10"),
        ("d6 love", "6 10"),
        ("HEATVISION, Dr.O`Neil", "6 6"),
        ("13 quarry road 2d8, deputy ruiz d6", "8 6"),
        ("lov heat vis and ruiz", "10 6 6"),
        ("13 quarry, watch", "8 4"),
        ("heat d8", "8"),
        ("d8 d6 vs 10 #2 try, d4", '8 6 (against 10), labelled "2 try, d4"'),
        ("d8 dc 9 ! go!", '8 (against 9), labelled "go!"'),
    ],
)
def test_other_ways_to_type_a_roll(text, meant):
    assert dice(text) == meant


def test_labels_go_with_their_dice():
    for text in ("Mind d6 Sea Legs 2d10", "d6 Mind 2d10 Sea Legs", "Mind (d6), 2d10 [Sea Legs]"):
        assert [term.label for term in read_dice(text).terms] == ["Mind", "Sea Legs", "Sea Legs"]


def test_the_longest_name_wins_whatever_it_holds():
    text = 'heat vision heat smith, jr. r2-d2, d6, "d6" zoe\u0308 ❤ us vs them+c++ vs 9'
    notation = read_dice(text, [*MARA.traits, *ODD])
    assert [term.trait for term in notation.terms] == [MARA.trait("Heat Vision"), *ODD[:3], None, *ODD[3:]]
    assert notation.against == 9


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (
            ["d8+2", "d8 + 4", "love +10", "4 + d8", "8 6 +4", "d8 -1", "d8-d6", "rope -d6"],
            "modifier",
        ),
        (["3d8kh3", "3d8kl2", "3d8 keep 1", "d6 3d8kh2", "(d6)+(3d8)k2", "3d8k2 d6"], "two highest"),
        (["(1d6,1d8,1d12) km", "d6 d8 d12 km", "3d8 dl", "3d8 lowest", "2d6 ro1, d8", "d8 mi2"], "multiply"),
        (["(d6, d8, d12) best", "{2d6, d8} take middle vs 9"], "two highest"),
        (
            ["d6!", "d6r1", "d8*2", "d8 x2", "2x d8", "4(d6)", "two d6", "d6 twice", "d8/d6", "4dF", "d%"],
            "multiply",
        ),
        (["d20", "2 d6", "d8d6", "d 8", "d8.5", "d" + "9" * 5000], "d4, d6, d8, d10 and d12"),
        (["101d6", "60d6, 60d8", "d6 " * 101, "9" * 5000 + "d6"], "limit is 100"),
        (["", " , ", "vs 10", "d6 0d8"], "no dice"),
        (["d8 vs", "d8 vs 10 d6", "d8 vs d6", "d8 vs 1 0"], "one number"),
        (["love, LOVE", "heat, vision"], "named twice"),
        (["love 2d10", "love 8"], "Love is d10"),
        (["deputy ruiz 2d8"], "Deputy Ruiz is 2d6"),
        (["d10 love", "d8 theo d8 genius"], "rating or one more die"),
        (["Rope 8 d6", "8 Rope d6"], "could be a die"),
        (["Love Potion d6", "d6 True Love", "theo's knife d4"], "runs into"),
        (["lvoe d10", "d6 loev", "theo lvoe"], "Did you mean Love?"),
        (["stargazer"], "rated in Successes"),
        (["x" * 40 + " " + "y" * 40 + " d6"], "limit is 80."),
        (["d6" + " " * 6000], "limit is 6,000."),
    ],
)
def test_what_is_unclear_is_refused_with_the_reason(texts, cause):
    for text in texts:
        with pytest.raises(Refusal, match=re.escape(cause)):
            dice(text)


@pytest.mark.parametrize("text", ["love", "d8, rope", "Rope d8 Knife", "Room 8"])
def test_words_with_no_die_are_an_unknown_trait(text):
    with pytest.raises(UnknownTrait):
        read_dice(text)


def test_a_roll_is_against_a_number_or_trouble():
    assert [read_against(text) for text in (" 0 ", "999", "vs 7", "TROUBLE")] == [0, 999, 7, "trouble"]
    for text in ("1000", "-1", "", "d8", "7.5"):
        with pytest.raises(Refusal):
            read_against(text)


@pytest.mark.parametrize(
    ("text", "offers"),
    [
        ("LOVE,  the", ["LOVE,  Theo"]),
        ("love heat v", ["love Heat Vision"]),
        ("d8+vis", ["d8+Heat Vision"]),
        ("d8 gen", ["d8 gen", "d8, Genius"]),
        ("13 q", ["13 Quarry Road"]),
        ("dr. o’", ["Dr. O'Neil"]),
        ("theo, the", []),
        ("starg", []),
        ("heat, vis", []),
        ("heat, dr one", ["heat, Dr. O'Neil"]),
        ("love vs 10", ["love vs 10"]),
    ],
)
def test_the_name_being_typed_is_completed(text, offers):
    assert list_completions(text, MARA.traits) == offers


def test_a_valid_roll_comes_first_and_then_what_could_join_it():
    assert list_completions("duty", MARA.traits)[:3] == ["duty", "duty, Glory", "duty, Justice"]
    assert list_completions("duty,", MARA.traits)[:2] == ["duty,", "duty, Glory"]


def test_only_what_can_be_rolled_is_offered():
    shutdown = replace(MARA.trait("Glory"), rating=0, down=1)
    spent = replace(MARA.trait("Deputy Ruiz"), uses=2)
    traits = [shutdown, spent, MARA.trait("Stargazer"), MARA.trait("Love"), ODD[3]]
    assert list_completions("", traits) == ["Love", '"d6"']
    with pytest.raises(Refusal, match="Shutdown"):
        read_dice("glory", traits)


WRITTEN = {"d4": [4], "2D6": [6, 6], "3d8": [8, 8, 8], "1d12": [12]}
NOISE = [*",;+-()[]{}:!*.\"'#", "rope", "Sea", "and", "k2", "kh3", "x", "d", "d7", "0d6", "2", "51", "🎲"]


@SEEDED
@given(st.lists(st.tuples(st.sampled_from([*WRITTEN, *WRITTEN, *NOISE]), st.sampled_from(" ,+")), max_size=6))
def test_every_die_that_is_typed_is_rolled_and_no_other(parts):
    try:
        terms = read_dice("".join(word + gap for word, gap in parts)).terms
    except Refusal as refusal:
        assert str(refusal).endswith((".", "?"))
    else:
        before_label = takewhile(lambda part: part[0] not in "#!", parts)
        assert [term.die for term in terms] == [
            die for word, _ in before_label for die in WRITTEN.get(word, [])
        ]


@SEEDED
@given(
    st.lists(
        st.sampled_from([*WRITTEN, "love", "theo", "8", " ", " ", ", "]) | st.text(max_size=2), max_size=8
    )
)
def test_any_text_gives_the_dice_that_it_echoes_or_a_refusal(parts):
    text = "".join(parts)
    offers = list_completions(text, MARA.traits)
    try:
        terms = read_dice(text, MARA.traits).terms
    except Refusal:
        assert text not in offers
    else:
        echo = ", ".join(term.trait.name if term.trait else str(term.die) for term in terms)
        assert read_dice(echo, MARA.traits).terms == tuple(replace(term, label="") for term in terms)
        assert read_dice(offers[0], MARA.traits).terms == terms


def test_a_trait_that_is_shut_down_is_not_suggested():
    traits = [Trait(Kind.GEAR, "Rope", 6), Trait(Kind.GEAR, "Rover", 8, out_of_action=True)]
    assert list_completions("ro", traits)[-1:] == ["Rope"] and "Rover" not in list_completions("", traits)
