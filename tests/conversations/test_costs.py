"""How often the commonest moves go to the database. These are counts, so no clock is read."""

import pytest

from bot.storage import state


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
