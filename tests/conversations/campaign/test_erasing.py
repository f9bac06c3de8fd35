"""`/forgetme erase_leads:True` leaves a Lead's names in no table, and takes nothing of the other players'."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select, update

from bot.storage import schema
from engine.core import limits
from tests.conversations.campaign.test_privacy import confirmed, holding
from tests.conversations.campaign.test_transfer import export
from tests.storage.released import resume

FIXTURES = Path(__file__).parents[2] / "fixtures"


async def erase(member):
    await confirmed(member, "forgetme", erase_leads=True)


async def read_history(table):
    return "\n".join(row.summary for row in (await table.rows())["ledger"])


async def outlive_the_undo_data(table):
    for step in range(limits.UNDO + 10):
        await table.gm.slash("trouble remove" if step % 2 else "trouble add", die="d8")


async def play_with_the_others(table, name):
    gm, ann, ben, cal = table.gm, table.ann, table.ben, table.cal
    await ann.slash("aid", target="Theo", dice="love")
    await ben.slash("roll", dice="duty", vs="3", label="the fence")
    await gm.undo()
    await gm.slash("redo")
    await ben.slash("stress add", kind="Angry", die="d6")
    await ben.slash("stress relieve", kind="Angry", by=name)
    await ann.click(await ben.slash("contest", opponent=name, dice="duty"), "Give in")
    await ben.slash("say", text="Well met.", to=name)
    await ann.slash("say", text="And you?", to="Iris")
    await gm.slash("scene")
    await ben.slash("plot pay", to=name, points=1)
    await ben.slash("map add", name=f"Mill {len(name)}", kind="location")
    await ben.slash("map arrow", source=f"Mill {len(name)}", target=name, label="haunts")
    await ben.slash("action", trait="Quick Hands", opponent=name, opposing_trait="1")
    await gm.slash("test", target="everyone", vs="4")
    await cal.slash("roll", dice="duty")
    table.script(6, 1)
    await ben.slash("contest", opponent=f"{name}, Iris", dice="duty")
    await cal.slash("contest", opponent="Theo", dice="duty")
    await gm.slash("episode end")
    await ben.slash("tagscene", framing="On the porch", shared_with=name)
    await ben.slash("say", text="At last.")


@pytest.mark.parametrize("fate", ["in play", "deleted", "deleted long ago"])
async def test_no_table_holds_any_name_that_an_erased_lead_had(table, fate):
    await table.begin(leads=3)
    for player in (table.ben, table.cal):
        await player.slash("trait remove", trait="Mara")
    await table.ann.slash("lead edit", name="Zoë *Quill*")
    await play_with_the_others(table, "Zoë *Quill*")
    await table.gm.slash("episode start", force=True)
    await table.ann.slash("lead edit", name="Wren")
    await play_with_the_others(table, "Wren")
    if fate != "in play":
        await table.gm.slash("lead delete", lead="Wren")
    if fate == "deleted long ago":
        await outlive_the_undo_data(table)
    await erase(table.ann)
    rows = [f"{name}: {row}" for name, rows in (await table.rows()).items() for row in rows]
    assert not [row for row in rows if any(trace in row for trace in ("Voss", "Quill", "Wren", table.ann.id))]
    assert "the fence" in await read_history(table) and "passages" in await holding(table, "Well met.")


async def test_a_lead_that_no_undo_and_no_episode_holds_is_erased_for_its_last_player_alone(table):
    await table.begin(leads=2)
    await table.gm.slash("lead create", name="Wren", player=table.ben)
    await table.gm.slash("lead edit", lead="Wren", player=table.cal)
    await table.gm.slash("roll", dice="love", lead="Wren", label="A leap")
    await table.gm.slash("lead delete", lead="Wren")
    await outlive_the_undo_data(table)
    await erase(table.ben)
    assert await holding(table, "A leap")
    await erase(table.cal)
    assert not await holding(table, "A leap") and not await holding(table, "Wren")


async def test_a_lead_whose_last_player_was_forgotten_does_not_go_back_to_the_first(table):
    await table.begin(leads=1)
    await table.gm.slash("lead edit", lead="Mara", player=table.ben)
    await table.ben.slash("roll", dice="love", label="A leap")
    await confirmed(table.ben, "forgetme")
    await table.gm.slash("lead delete", lead="Mara Voss")
    await erase(table.ann)
    assert "A leap" in await read_history(table)


@pytest.mark.parametrize("name", ["Will", "Love", "Total", "Plot", "Park", "Theo P", "Quick"])
async def test_a_name_that_is_also_a_word_or_part_of_another_changes_nothing_of_the_others(table, name):
    await table.begin(leads=2)
    ben = table.ben
    await table.cal.slash("lead create", name=name)
    first = len((await table.rows())["ledger"])
    await ben.slash("trait add", kind="relationship", name="Old Will", rating="d6", text="Will knows.")
    await ben.slash("trait edit", trait="Love", text="Will it last?")
    await ben.slash("roll", dice="love, old will", label="Will it hold")
    await ben.slash("action", trait="Quick Hands")
    await ben.slash("plot spend", points=1, reason="Will to live")
    theirs = (await table.rows())["ledger"][first:]
    await erase(table.cal)
    assert len(theirs) == 5 and (await table.rows())["ledger"][first:-1] == theirs


@pytest.mark.parametrize("fate", ["in play", "renamed", "deleted"])
async def test_another_players_lead_of_the_same_name_keeps_its_history_contests_and_undo(table, fate):
    await table.begin(leads=1)
    ann, ben, cal = table.ann, table.ben, table.cal
    await cal.slash("lead create", name="Wren")
    await cal.undo()
    first = len((await table.rows())["ledger"])
    await ben.slash("lead create", name="Wren")
    await ben.click(await ann.slash("contest", opponent="Wren", dice="love"), "Give in")
    if fate == "renamed":
        await ben.slash("lead edit", name="Kestrel")
    elif fate == "deleted":
        await ben.slash("lead delete", lead="Wren")
    await ann.slash("trait edit", trait="Duty", text="A slip.")
    theirs, mara = (await table.rows())["ledger"][first:], await table.lead()
    await erase(cal)
    assert (await table.rows())["ledger"][first:-1] == theirs and await table.lead() == mara
    assert mara.deeds and (await ann.undo()).public


@pytest.mark.parametrize("deleted", [False, True])
async def test_a_lead_that_became_a_feature_is_no_longer_its_players_to_erase(table, deleted):
    await table.begin(leads=1)
    await table.gm.slash("lead edit", lead="Mara", feature=True)
    await table.gm.slash("roll", dice="love", lead="Mara", label="A leap")
    if deleted:
        await table.gm.slash("lead delete", lead="Mara Voss")
    else:
        await confirmed(table.gm, "campaign import", file=await export(table.gm))
    await erase(table.ann)
    assert "A leap" in await read_history(table)


async def test_a_relationship_with_an_erased_lead_stays_and_can_still_be_undone(table):
    await table.begin(leads=2)
    await table.ben.slash("trait edit", trait="Mara", name="Mara Voss", text="Mara Voss lies.")
    roll = await table.ben.slash("roll", dice="mara voss")
    await table.ben.slash("trait edit", trait="Duty", text="A slip.")
    await erase(table.ann)
    assert "Mara Voss d8" in roll and "Mara Voss lies." in await read_history(table)
    assert (await table.ben.undo()).public
    assert (await table.lead("Theo Park")).trait("Mara Voss").text == "Mara Voss lies."


async def test_undo_data_is_searched_whatever_its_spacing_and_escapes(table):
    await table.begin(leads=3)
    await table.gm.slash("campaign gm", member=table.ann)
    await table.ann.slash("aid", target="Theo", dice="love")
    await table.gm.slash("plot give", lead="Theo Park", points=1)
    await table.ann.slash("trouble add", die="d8")

    def respace(db):
        for number, undo in db.execute(select(schema.ledger.c.number, schema.ledger.c.undo)).all():
            spaced = undo and json.dumps(json.loads(undo), indent=1).replace("Mara", "\\u004dara")
            db.execute(update(schema.ledger).filter_by(number=number).values(undo=spaced))

    await table.store.run(respace)
    await erase(table.ann)
    assert not await holding(table, table.ann.id) and not await holding(table, "ara Voss")
    assert "Trouble" in await table.gm.undo()


@pytest.mark.parametrize("release", [1, 2, 3])
async def test_a_lead_that_an_earlier_release_deleted_long_ago_is_erased(table, tmp_path, release):
    folder, old = FIXTURES / f"format-{release}", tmp_path / "deleted.sqlite"
    discord = json.loads((folder / "discord.json").read_bytes())
    old.write_bytes((folder / "database.sqlite").read_bytes())
    ann, ben = (f"<@{discord['ids'][name]}>" for name in ("Ann", "Ben"))
    renamed = "Wren is now called Kestrel" if release == 3 else "Name: Wren → Kestrel"
    handed = f"Now played by {ben} (was {ann})" if release == 3 else f"Player: {ann} → {ben}"
    entries = [
        (",900,", f"**Wren** joins Harvest Moon as {ann}'s Lead."),
        (",5,", "**Sheriff** rolls.\n- Aid from Wren: 4"),
        (",900,", f"**Kestrel**'s sheet is changed.\n- {renamed}"),
        (",", "The map has a new arrow, Old Barn → Kestrel: “haunts”"),
        (",901,", f"**Finch** joins Harvest Moon as {ann}'s Lead."),
        (",901,", f"**Finch**'s sheet is changed.\n- {handed}"),
    ]
    with closing(sqlite3.connect(old)) as db, db:
        db.executemany(
            "INSERT INTO ledger (campaign_id, number, at, undone, about, summary) "
            "SELECT 1, MAX(number) + 1, 0, 0, ?, ? FROM ledger WHERE campaign_id = 1",
            entries,
        )
    await resume(table, tmp_path, old, discord)
    await erase(table.ann)
    assert not [name for name in ("Wren", "Kestrel", "Mara Voss") if await holding(table, name)]
    history = await read_history(table)
    assert "Old Barn → someone" in history and "**Finch** joins" in history
