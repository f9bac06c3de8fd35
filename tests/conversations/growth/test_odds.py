"""The odds, wherever a player meets them."""

import csv
from fractions import Fraction
from pathlib import Path

from bot.features.growth.views.advancing import format_percent
from tests.support.table import MARA

with (Path(__file__).parents[2] / "cases" / "growth-odds.csv").open(encoding="utf-8") as file:
    CASES = list(csv.DictReader(file))


def known(player, watchtower):
    (case,) = (row for row in CASES if (row["player_dice"], row["watchtower_dice"]) == (player, watchtower))
    return f"{case['percent']}%"


def test_a_chance_is_rounded_as_in_the_known_cases():
    assert [format_percent(Fraction(row["chance_to_win"])) for row in CASES] == [
        f"{row['percent']}%" for row in CASES
    ]


async def test_the_command_autocomplete_and_the_guide_show_the_same_known_odds(table):
    await table.begin(1)
    choice = f"{known('d10 d8 d8 d8', 'd8 d12')} Heat Vision d6 → d8"
    odds = await table.outsider.slash("odds", lead="Mara Voss")
    assert odds.public and f"███░░ {choice}" in odds and "Growth d10 d8 and Angry d8" in odds
    suggested = await table.ann.autocomplete("stepup", "trait")
    assert suggested[choice] == "Heat Vision"
    guided = (await table.ann.slash("tagscene")).menu().options
    assert guided[: len(suggested)] == list(suggested)
    rows = [line for line in odds.plain.splitlines()[1:] if not line.startswith("To ")]
    assert sorted(line.split(" ", 1)[1] for line in rows) == sorted(guided)


async def test_a_new_traits_odds_follow_its_kind_and_heritage(table):
    await table.begin(1)
    await table.ann.slash("growth add", die="d8")
    suggested = await table.ann.autocomplete("stepup", "trait", "Pete", new="extra")
    assert suggested == {f"{known('d10 d8 d8 d8', 'd4 d6')} Pete: New Extra 2d4": "Pete"}
    (alone,) = await table.ann.autocomplete("stepup", "trait", "Flight", new="ability")
    (helped,) = await table.ann.autocomplete("stepup", "trait", "Flight", new="ability", heritage="starborn")
    assert float(helped.partition("%")[0]) > float(alone.partition("%")[0])
    assert await table.ann.autocomplete("stepup", "trait", "Genius", new="gear") == {}


async def test_the_odds_promised_for_leaving_a_relationship_are_the_odds_after_it(table):
    await table.begin(1)
    await table.ann.slash("drive challenge", drive="Theo")
    before, guide = await table.ann.slash("odds"), await table.ann.slash("tagscene")
    assert "First rewrite or keep the statement about Theo" in before
    assert "about Theo would add a d6" in before
    prompt = guide.plain
    await table.ann.click(guide, "Keep the statement")
    (after,) = await table.ann.autocomplete("stepup", "trait", "Genius")
    promised = after.split()[0]
    assert f"Genius d8 → d10 ({promised} with that d6)" in before
    (after,) = await table.ann.autocomplete("stepup", "trait", "Dr. O")
    assert f"Dr. O'Neil at d8 are {after.split()[0]} instead of" in prompt


async def test_odds_are_paged_and_end_with_the_attempts(table):
    await table.begin(0)
    gear = "".join(f"Gadget {number} d6\n" for number in range(60))
    await table.import_sheet(table.ann, MARA.replace("Gear\n", f"Gear\n{gear}"))
    odds = await table.ann.slash("odds")
    assert "Gadget 0 " in odds and "Gadget 59" in await table.ann.click(odds, "Next")
    await table.ann.slash("tagscene", finish=True)
    await table.ann.refused("odds", "no more advances")
    await table.refused(table.ann.click(odds, "Previous"), "no more advances")
