"""How often the commonest moves go to the database. These are counts, so no clock is read."""

import pytest

from bot.storage import state
from tests.conversations.triggers.test_triggers import seated


@pytest.fixture
def costs(table, monkeypatch):
    seen, database = [], table.bot.store.database

    def count(owner, name):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given, **named: seen.append(name) or real(*given, **named))

    for owner, name in ((state, "load"), (database, "read"), (database, "write")):
        count(owner, name)
    return seen


async def test_a_plot_point_on_a_roll_takes_one_transaction_and_one_load(table, costs):
    await table.begin(leads=1)
    table.script(6, 4, 3)
    roll = await table.ann.slash("roll", dice="love, theo, genius", vs="12")
    costs.clear()
    await table.ann.click(roll, "Plot Point")
    assert costs == ["write", "load"]


@pytest.mark.parametrize(
    ("command", "options"), [("stepup", {"trait": "Genius"}), ("roll", {"dice": "love"})]
)
async def test_a_roll_loads_once_and_then_at_most_notes_its_message(table, costs, command, options):
    await table.begin(leads=1)
    costs.clear()
    await table.ann.slash(command, **options)
    assert costs in (["write", "load"], ["write", "load", "write"])


@pytest.mark.parametrize(
    ("member", "command", "options"),
    [
        ("ann", "contest", {"opponent": "Theo Park", "dice": "love"}),
        ("ann", "contest", {"opponent": "everyone", "dice": "love"}),
        ("ann", "contest", {"opponent": "Theo Park"}),
        ("ann", "roll", {}),
        ("ann", "aid", {"target": "Theo Park"}),
        ("gm", "test", {"target": "Mara Voss"}),
        ("gm", "test", {"target": "everyone"}),
    ],
)
async def test_a_contest_a_test_and_the_pool_builder_load_once(table, costs, member, command, options):
    await table.begin(leads=3)
    costs.clear()
    answer = await getattr(table, member).slash(command, **options)
    assert answer.buttons and costs.count("load") == 1


async def test_an_interference_picks_its_contest_in_the_same_load(table, costs):
    await table.begin(leads=3)
    await table.ann.slash("contest", opponent="Theo", dice="love")
    [contest] = (await table.campaign()).contests
    costs.clear()
    rolled = await table.cal.slash("interfere", contest=f"#{contest.id} Contest: Mara vs Theo", dice="d6")
    assert rolled.public and costs.count("load") == 1


async def test_a_typed_trigger_finds_the_latest_roll_in_one_load(table, costs):
    await seated(table)
    table.script(2, 3, 9)
    roll = await table.ann.slash("roll", dice="love, theo")
    costs.clear()
    await table.ann.slash("use", what="Genius d8", choice="love")
    assert costs.count("load") == 1 and "Love d10 turns 2 into 9" in roll


async def test_a_table_in_a_private_channel_loads_once(table, costs):
    gm = table.gm.at(await table.new_private_channel(table.gm, table.ann))
    await gm.slash("campaign start", name="Harvest Moon")
    await gm.slash("lead create", name="Mara Voss")
    costs.clear()
    given = await gm.slash("plot give", points=1, lead="Mara")
    assert given.public and costs == ["write", "load"]
