"""Whatever refuses a form, it opens again with its text, even after a restart."""

import re
from pathlib import Path

import pytest

from bot import features
from bot.storage import state
from engine.core.refusal import Refusal
from tests.conversations.pathways.test_pathways import SHORT
from tests.conversations.sheets.test_importing import AS_FOUND
from tests.support.asking import CURSE, complicate
from tests.support.messages import TEXT_INPUT

TWO_GAINS = "d4: Spend a Plot Point to Gain a d6 Extra and Gain a d6 Location."


async def open_forms_of_play(table):
    gm, ann = table.gm, table.ann
    yield ann, await ann.slash("say")
    yield ann, await ann.use_app("Edit post", await ann.slash("say", text="Hello"))
    for label in ("Type", "Stakes", "Say and roll"):
        yield ann, await ann.click(await ann.slash("contest", opponent="Theo"), label)
    yield ann, await ann.move("Use…", "Useful Detail")
    await ann.slash("note add", trait="Genius", text=TWO_GAINS)
    await table.confirm_triggers()
    yield ann, await ann.move("Use…", "Genius d4")
    yield ann, await ann.move("Complication", "Stargazer")
    yield (
        ann,
        await ann.click(
            await ann.slash("complication", **CURSE | {"trait": "Nothing"}), "Edit and try again"
        ),
    )
    yield gm, await gm.click(await complicate(ann), "Reject")
    yield gm, await gm.move("Next scene")
    yield gm, await gm.move("End episode")
    yield gm, await gm.move("New Feature")
    yield gm, await gm.click(await gm.move("Notes"), "Add a note")
    whose = await gm.click(await gm.slash("season prep"), "Write a Wedge")
    yield gm, await gm.select(await gm.select(whose, "Mara Voss: Duty"), "Theo Park: Duty")
    yield table.cal, await table.cal.move("New Lead")
    won = await ann.slash("action", trait="Stargazer", opponent="Theo", opposing_trait="Quick Hands")
    yield ann, await ann.click(won, "Wound")


async def open_forms_of_sheets(table):
    ann, cal = table.ann, table.cal
    yield cal, await cal.slash("lead import")
    asked = await cal.submit(await cal.slash("lead import"), AS_FOUND)
    yield cal, await cal.select(asked, "Type a name", menu="Nadia")
    await ann.slash("drive challenge", drive="Love")
    yield ann, await ann.move("Tag Scene")
    guide = await ann.slash("tagscene", framing="At dawn")
    yield ann, await ann.click(guide, "Rewrite Love")
    await ann.slash("drive leave", drive="Love", raise_value="Duty")
    yield ann, await ann.select(await ann.slash("tagscene"), "New Gear")


async def open_forms_of_edit(table):
    ann = table.ann
    panel = await ann.click(await ann.slash("sheet"), "Edit")
    yield ann, await ann.click(panel, "About")
    await ann.select(panel, "Heat Vision")
    for label in ("Name, die", "Effect: Weld", "Add a Limit"):
        yield ann, await ann.click(panel, label)


async def open_forms_of_pathways(table):
    cal = table.cal
    board = await table.gm.slash("pathways start", chart=("chart.toml", SHORT))
    yield cal, await cal.click(board, "Join")
    await cal.slash("pathways join", name="Ada")
    await table.gm.click(board, "Begin")
    mine = await cal.click(board, "My turn")
    while (labels := mine.message.buttons) and labels[0] != "My turn":
        reply = await cal.click(mine.message, labels[0])
        if reply.form:
            yield cal, reply
            if "blank" in reply.result.modal["title"]:
                return
            await cal.submit(
                reply, *(f"Word {len(table.said())} {at} {labels[0]}" for at in range(len(reply.form)))
            )
    raise AssertionError("The finishing touches had no form.")


WALKS = {open_forms_of_play: 17, open_forms_of_sheets: 5, open_forms_of_edit: 4, open_forms_of_pathways: 3}
"""Each walk, and how many different forms it opens."""


def test_the_walks_open_as_many_forms_as_the_features_make():
    sources = (each.read_text(encoding="utf-8") for each in Path(features.__path__[0]).rglob("*.py"))
    assert sum(len(re.findall(r"\bForm\(|\btap\.ask\(", each)) for each in sources) == sum(WALKS.values())


@pytest.mark.parametrize("walk", WALKS)
async def test_a_refused_form_opens_again_with_its_text(table, monkeypatch, walk):
    def refuse(*_arguments, **_options):
        raise Refusal("Not just now.")

    await table.begin(leads=2)
    walked = 0
    async for member, opened in walk(table):
        typed = [f"Words {at}" for at, (_, field) in enumerate(opened.fields) if field["type"] == TEXT_INPUT]
        with monkeypatch.context() as patch:
            patch.setattr(state, "load", refuse)
            refusal = await member.submit(opened, *typed)
        if walked % 4 == 0:
            await table.restart()
        again = await member.click(refusal, "Edit and try again")
        assert list(again.form.values())[: len(typed)] == typed, opened.result.modal["title"]
        walked += 1
    assert walked >= WALKS[walk]
