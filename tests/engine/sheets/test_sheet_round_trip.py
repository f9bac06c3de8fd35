from dataclasses import replace

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.campaign.lead import Lead, check_lead, sort_in_sheet_order
from engine.campaign.settings import Game, Settings, check_settings
from engine.core import limits, names
from engine.core.dice import Die, make_pool
from engine.core.refusal import Refusal
from engine.core.traits import DRIVES, HOLDS_EFFECTS, LUCK, Kind, Mark, Trait
from engine.signature.points import HeartPoints, Purse, Side
from engine.smallville.stress import Stress
from engine.text.sheet_reader import read_sheet
from engine.text.sheet_writer import write_sheet

SEEDED = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
AWKWARD = [
    *'"""\'“”‘’«»`*_~\\()[]<>:;,.|#=+-–—•&/!@\u200b\u200d\u0301',
    *(
        "**",
        "__",
        "||",
        "~~",
        "```",
        "---",
        "...",
        "''",
        '""',
        ": ",
        " - ",
        ", ",
        "- ",
        "1. ",
        "# ",
        "> ",
        "\\*",
    ),
    *(
        "d4",
        "d8",
        "D10",
        "2d6",
        "d7",
        "d",
        "3",
        "8",
        "47",
        "-1",
        "shutdown",
        "none",
        "n/a",
        "a",
        "and",
        "the",
    ),
    *(
        "Values",
        "Gear",
        "Assets",
        "Abilites",
        "Signature",
        "Stress",
        "Growth",
        "Name",
        "Side",
        "Type",
        "hero",
    ),
    *("Plot Points", "pp", "Heart", "Effect", "Effects:", "Limit:", "Statement", "Die", "Angry", "Duty"),
    *("complication", "(signature)", "good luck", "luck", "challenged", "down 2", "stressed out", "ability"),
    *(
        "Mara",
        "Genius d8",
        "Add a d6 to Trouble",
        "Spend",
        "to",
        "O'Neil",
        "R2-D2",
        "é",
        "ß",
        "日本",
        "🎲",
        "❤️",
    ),
    *("@everyone", "<@123456789012345678>", "<b>", "[x](https://example.org)", "[[Theo]]"),
]


def words(rng, limit=limits.NAME):
    while True:
        parts = [rng.choice(AWKWARD) + rng.choice(["", " "]) for _ in range(rng.choice([1, 1, 2, 3, 4, 7]))]
        text = names.tidy("".join(parts)[:limit])
        if names.key(text):
            return text


def texts(rng):
    return tuple(words(rng, limits.TEXT) for _ in range(rng.choice([0, 0, 1, 2])))


def distinct(rng, count, taken=()):
    found = {names.key(name): name for name in (words(rng) for _ in range(count))}
    return [name for key, name in found.items() if key not in map(names.key, taken)]


def any_settings(rng):
    values, stresses = (tuple(n for n in distinct(rng, 3) if not set(n) & set(",;")) for _ in range(2))
    return Settings(
        game=rng.choice(list(Game)),
        heart_points=rng.choice(list(HeartPoints)),
        values=values or ("Duty",),
        stresses=stresses or ("Angry",),
    )


def any_trait(rng, kind, name, heritages, marks):
    down = rng.choice([0, 0, 1, 9]) if kind in DRIVES else 0
    ratings = [0, 3, 8, 999] if kind is Kind.SIGNATURE else [4, 6, 8, 10, 12, *[0] * bool(down)]
    mark = Mark.NONE if kind is Kind.VALUE else rng.choice([Mark.NONE, Mark.NONE, Mark.COMPLICATION])
    return Trait(
        kind,
        name,
        rng.choice(ratings),
        text=" ".join(texts(rng)),
        down=down,
        heritage=rng.choice([None, *heritages]) if kind is Kind.ABILITY else None,
        mark=marks.pop() if kind is Kind.SIGNATURE and marks and rng.random() < 0.5 else mark,
        effects=texts(rng) if kind in HOLDS_EFFECTS else (),
        notes=texts(rng),
    )


def any_lead(rng, rules):
    kinds = {name: rng.choice(list(Kind)[1:]) for name in distinct(rng, rng.randrange(12), rules.values)}
    kinds = dict.fromkeys(rules.values, Kind.VALUE) | kinds
    heritages = [name for name, kind in kinds.items() if kind is Kind.HERITAGE]
    marks = [Mark.SIGNATURE, rng.choice(LUCK)]
    stress = [Stress(name, rng.choice(list(Die))) for name in rules.stresses if rng.random() < 0.6]
    return Lead(
        words(rng),
        feature=rng.random() < 0.3,
        side=rng.choice(list(Side)),
        heroic=rng.random() < 0.7,
        notes=texts(rng),
        traits=sort_in_sheet_order(
            [any_trait(rng, kind, name, heritages, marks) for name, kind in kinds.items()]
        ),
        stress=tuple(replace(each, out=each.die is Die.D12 and rng.random() < 0.5) for each in stress),
        growth=make_pool(rng.choices(list(Die), k=rng.randrange(4))),
        plot=rng.choice([0, 3, limits.POINTS]),
        purse=Purse(rng.choice([0, 10, 1234]), rng.choice([0, 10])),
    )


@settings(SEEDED, max_examples=250)
@given(st.randoms(use_true_random=True))
def test_any_lead_is_read_back_as_it_was_written(rng):
    rules = any_settings(rng)
    lead = any_lead(rng, rules)
    check_settings(rules)
    check_lead(lead, rules)
    sheet = read_sheet(write_sheet(lead, rules), rules)
    assert sheet.lead == lead and not sheet.questions


@settings(SEEDED, max_examples=150)
@given(st.text(min_size=1, max_size=40).map(names.tidy).filter(names.key), st.sampled_from(list(Kind)[1:]))
def test_any_characters_survive_in_every_place_that_holds_text(text, kind):
    rules = Settings(values=("Duty!",))
    trait = Trait(kind, text, 8, text, effects=(text,) * (kind in HOLDS_EFFECTS), notes=(text,))
    lead = Lead(text, notes=(text,), traits=(Trait(Kind.VALUE, "Duty!", 4), trait))
    assert read_sheet(write_sheet(lead, rules), rules).lead == lead


@settings(SEEDED, max_examples=300)
@given(st.randoms(use_true_random=True))
def test_any_text_gives_a_legal_lead_or_a_refusal_that_names_a_line(rng):
    heading = rng.choice([*(kind.section for kind in Kind), "Stress", "Growth", "Assets", ""])
    lines = ["Name: Mara", heading, f"{words(rng)} {rng.choice(['d8', '3', ''])}", words(rng), words(rng)]
    try:
        lead = read_sheet("\n".join(lines), Settings()).lead
    except Refusal as refusal:
        assert str(refusal).encode().startswith(b"Line ")
    else:
        check_lead(lead, Settings())
        assert read_sheet(write_sheet(lead, Settings()), Settings()).lead == lead
