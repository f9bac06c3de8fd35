"""`/dice`: sums, kept dice, exploding dice and counted Successes."""

import re
from contextlib import suppress
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.refusal import Refusal
from engine.core.sums import MOST_EXPLOSIONS, roll_sum
from engine.text.sum_notation import is_sum, read_sum

CASES = (Path(__file__).parents[2] / "cases" / "sums.tsv").read_text(encoding="utf-8").splitlines()[2:]
MORE = [
    "1d20+5 adv\t3 17\tTotal 22",
    "d20 dis − 1\t3 17\tTotal 2",
    "4d6dl1\t1 5 3 6\tTotal 14",
    "d20 d6, 2d4 - d4\t9 2 1 1 4\tTotal 9",
    "2d20kh 1d4\t3 17 2\tTotal 19",
    "2d6<3\t2 3\t1 Success",
    'd20 ! to hit\t4\tTotal 4, labelled "to hit"',
    "d20 5\t\trefused: cannot read “5”",
    "d8d6\t\trefused: cannot read",
    "2d6*2\t\trefused: cannot read “*2”",
    "1d20+5>=15\t\trefused: cannot read",
    "2d6kh3\t\trefused: cannot keep 3",
    "d6e>=1\t\trefused: never end",
    "d6>3 + d6\t\trefused: target",
    "2d6+3d8 k2\t1 1 2 3 4\tTotal 9",
    "d6 d8 d10 kl1\t5 2 9\tTotal 2",
    "(2d6, d8, d10)k2\t6 1 3 9\tTotal 15",
    "{d6 + d8} kl1 + 2\t4 3\tTotal 5",
    "(2d6+1)\t4 3\tTotal 8",
    "(d6, d8)k3\t\trefused: cannot keep 3",
    "(d6, d8, d12) km\t\trefused: cannot read",
    "60d6; 60d6\t\trefused: the limit",
    "7\t\trefused: no dice",
]


async def test_the_cases_need_no_campaign(table):
    for text, faces, result in (row.split("\t") for row in CASES + MORE):
        table.script(*map(int, faces.split()))
        reply = await table.ann.slash("dice", roll=text)
        if result.startswith("refused"):
            assert reply.private and result.removeprefix("refused: ") in reply.plain.lower(), text
        elif result.startswith("three totals"):
            assert re.findall(r"Total (\d+)", reply.text) == re.findall(r"\d+", result), text
        else:
            total, _, label = result.partition(", labelled ")
            assert reply.public and f"**{total}**" in reply.text and label.strip('"') in reply, text


async def test_a_campaign_records_an_open_roll_and_not_a_secret_one(table):
    await table.begin(1)
    table.script(17, 6, 73, 11)
    shown = await table.ann.slash("dice", roll="2d20kl1+4", label="@everyone")
    assert "2d20kl1: ~~17~~, **6**" in shown.text and "+4" in shown
    await table.ann.slash("dice", roll="d100")
    assert (await table.ann.slash("dice", roll="d20", secret=True)).private
    history = await table.ben.slash("history")
    assert "Total 10" in history and "Total 11" not in history
    assert "d20: 2 rolls" in await table.ben.slash("dicestats")


async def test_roll_names_the_options_that_a_d20_cannot_take(table):
    await table.begin(1)
    await table.ann.refused("roll", "cannot use the vs and blind options", dice="d20+3", vs="12", blind=True)


def test_roll_hands_on_a_d20_or_a_d100_but_not_a_trait():
    assert all(map(is_sum, ("1d20+5", "D%", "d100 # luck", "2d20 keep highest 1", "d20 disadvantage")))
    assert not any(map(is_sum, ("2d6+3", "d200", "Lucky d20", "d8 d6 # not a d20")))


def test_dice_that_go_on_exploding_are_stopped():
    result = roll_sum(read_sum("2d6!"), lambda sides: sides)
    assert result.cut_short and result.total == 6 * (2 + MOST_EXPLOSIONS)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from([*"0169dfkhle!<>=+-% ", "2d6", "d20", "adv", "9" * 30]), max_size=7))
def test_any_text_rolls_within_the_limits_or_is_refused(parts):
    with suppress(Refusal):
        result = roll_sum(read_sum("".join(parts)), lambda sides: sides)
        assert 0 < sum(len(each.values) for each in result.groups) <= 100 + MOST_EXPLOSIONS
