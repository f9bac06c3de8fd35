"""Nothing that a member types makes the bot run, grow or speak without a bound."""

import json
import random
import threading
import tomllib
from unittest.mock import Mock

import pytest

from bot.features.pathways.commands import read_default_chart
from bot.ui.post import TextRow
from bot.ui.text import LAYOUT, fit_layout, size
from engine.actions.pathways.chart import read_chart
from tests.conversations.triggers.test_triggers import use


async def roll_with_trigger(table, trigger, stress=None):
    await table.begin(leads=2)
    if stress:
        await table.gm.slash(
            "campaign settings", stresses=f"Afraid, Angry, Exhausted, Injured, Insecure, {stress}"
        )
    await table.ann.slash("note add", trait="Genius", text=f"d4: {trigger}")
    await table.confirm_triggers()
    table.script(2, 3)
    return await table.ann.slash("roll", dice="love, theo")


async def details(table):
    return [detail.name for detail in (await table.lead()).details]


async def test_a_stress_named_like_an_answer_is_no_answer(table):
    roll = await roll_with_trigger(table, "Exacerbate your 0 Stress to Reroll a die.", "0")
    table.script(9)
    await use(table.ann, roll, "Genius d4", "Love d10: 2")
    assert (await table.lead()).stress_of("0")
    assert "Total 12" in roll


@pytest.mark.parametrize("stress", ["☆", "☆0", "Dizzy"])
async def test_what_is_gained_may_be_named_like_the_stress_that_pays_for_it(table, stress):
    roll = await roll_with_trigger(table, f"Exacerbate your {stress} Stress to Gain a d8 Detail.", stress)
    await table.ann.submit(await use(table.ann, roll, "Genius d4"), stress)
    assert await details(table) == [stress]


async def test_a_trigger_that_gains_twice_takes_a_name_for_each(table):
    roll = await roll_with_trigger(table, "Gain a d6 Detail and gain a d8 Detail.")
    assert "and gain a d8 Detail" in await table.ann.click(roll, "Use…")
    await table.ann.slash("use", what="and gain a d8", choice="Rope, Old, wet map")
    assert await details(table) == ["Rope", "Old, wet map"]


COSTLY_CHARTS = {
    "dotted": ("a." * 16_000 + "a=1", "line 1. That would make 16,001 parts"),
    "quoted": ("\n" + "\"#\" . '=' . " * 2000 + "a=1", "line 2. That would make 4,001 parts"),
    "table": ("[" + "a." * 16_000 + "a]", "parts in a dotted key, but the limit is 8."),
    "after text": ('x = """\n#\\""""" \ny = { z = "\\\\", ' + "a." * 9000 + "a=1 }", "line 3"),
    "hex": ("final_value_steps = 0x" + "f" * 5000, "limit is 80."),
    "decimal": ("final_value_steps = " + "1_" * 5000 + "1", "limit is 80."),
    "nested": ("a = " + "[\n" * 9000, "line 9. That would make 9 brackets"),
}


async def test_a_costly_chart_is_refused_before_it_is_parsed(table, monkeypatch):
    await table.gm.slash("campaign start", name="Harrow")
    monkeypatch.setattr(tomllib, "loads", parse := Mock())
    for chart, saying in COSTLY_CHARTS.values():
        await table.gm.refused("pathways start", saying, chart=("chart.toml", chart))
    parse.assert_not_called()


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_a_charts_prompts_and_comments_may_hold_anything(quote):
    noise = "a." * 20 + "[" * 20 + "f" * 100
    chart = f'# {noise}\n[[stage]]\nname="A"\nprompt={quote}{noise}{quote}\npath=[{{name="B",grants="Rel"}}]'
    assert read_chart(chart).stages[0].prompt == noise


async def test_a_chart_is_parsed_once_and_not_by_the_loop_or_the_writer(table, monkeypatch):
    await table.gm.slash("campaign start", name="Harrow")
    threads, loads = [], tomllib.loads
    monkeypatch.setattr(
        tomllib, "loads", lambda text: threads.append(threading.current_thread()) or loads(text)
    )
    read_chart.cache_clear()
    await table.gm.slash("pathways start", chart=("chart.toml", read_default_chart()))
    assert [thread.name.partition("_")[0] for thread in threads] == ["asyncio"]


async def test_the_builder_keeps_its_label_and_its_chance_when_its_text_is_too_long(table):
    await table.begin(leads=2, plot_rules="book")
    ann, label, values = table.ann, "*" * 500, ("Duty", "Glory", "Justice", "Love", "Power", "Truth")
    drives = [*values, *(f"Friend {letter}" + "~" * 60 for letter in "ABC")]
    for name in drives[6:]:
        await ann.slash("trait add", kind="relationship", name=name, rating="d6")
    for name in drives:
        await ann.slash("trait edit", trait=name, text="|" * 200)
    await table.gm.slash("plot give", lead="Mara Voss", points=20)
    builder = await ann.slash("roll", vs="9", label=label)
    for name in drives:
        await ann.click(builder, name[:8])
    assert 3600 < sum(map(len, builder.message.texts)) <= LAYOUT
    assert "Chance to beat 9" in builder and "costs 7 Plot Points" in builder
    table.script(*[3] * len(drives))
    await ann.click(builder, "Roll")
    assert "\\*" * 500 in "".join(message.text for message in table.said()[-2:])


def test_any_layout_is_cut_to_the_budget_and_one_that_fits_is_untouched():
    chance = random.Random(18)

    def text():
        count = chance.choice((1, 1, 3, 30))
        return "\n".join(chance.choice("a🎲") * chance.choice((1, 20, 300, 5000)) for _ in range(count))

    for _ in range(300):
        given = [TextRow(text()) for _ in range(chance.choice((2, 2, 4, 40)))]
        fitted = fit_layout(given[0].text, tuple(given[1:]))
        assert len(fitted) == len(given) and all(each.text for each in fitted)
        assert sum(size(each.text) for each in fitted) <= LAYOUT
        assert list(fitted) == given or sum(size(each.text) for each in given) > LAYOUT


async def test_a_file_whose_season_runs_in_a_circle_is_refused(table):
    await table.begin(leads=2)
    await table.gm.slash("episode start", force=True)
    (data,) = (await table.gm.slash("campaign export")).attachments.values()
    file = json.loads(data)
    (record,) = file["campaign"]["season"]
    record["episode"]["id"] = record["id"]
    await table.gm.refused("campaign import", "out of order", file=("c.json", json.dumps(file)))
