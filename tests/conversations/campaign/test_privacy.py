"""/campaign delete, /forgetme, and what becomes of a server's data when the bot leaves it."""

import pytest
from sqlalchemy import func, update

from bot.features.table.upkeep import DEBOUNCE
from bot.storage import erasing, schema
from bot.storage.database import Unavailable
from tests.support.table import MARA

COMPLICATION = {"trait": "Plasma Rifle", "becomes": "Scorched", "problems": "Hot", "opportunities": "Warm"}


async def holding(table, text):
    """The tables in which any row holds this text."""
    return {name for name, rows in (await table.rows()).items() if text in repr([tuple(r) for r in rows])}


async def confirmed(member, command, **options):
    return await member.click(await member.slash(command, **options), "Confirm")


async def leave_traces(table):
    """Ann comes to be a GM, a player, a voter, an asker, a roller and an uploader. Returns Ben's ballot."""
    await table.begin(leads=3)
    gm, ann, ben = table.gm, table.ann, table.ben
    await gm.slash("campaign gm", member=ann)
    await ann.slash("lead use", lead="Mara Voss")
    await ann.slash("lead create", name="Kit")
    await ann.slash("lead edit", lead="Kit", player=ben)
    await ann.slash("roll", dice="love, genius, d6", label="A leap")
    await ann.slash("roll", dice="love", secret=True)
    await ben.slash("contest", opponent="Mara Voss", dice="duty, athletic", lead="Theo Park")
    await gm.slash("wildpool open")
    await ann.slash("complication", **COMPLICATION)
    ballot = await ben.slash("wildpool draw", points=1, lead="Theo Park")
    await ann.react(ballot)
    await ann.slash("campaign away", member=ann, away=True)
    await gm.slash("undo")
    await ann.slash("lead import", file=("mara.txt", MARA))
    assert await holding(table, ann.id) == {
        "campaigns",
        "leads",
        "former_leads",
        "requests",
        "rolls",
        "ledger",
        "uploads",
        "bookmarks",
    }
    return ballot


async def test_forgetme_leaves_the_members_id_in_no_row_and_play_goes_on(table):
    ballot = await leave_traces(table)
    gm, ann = table.gm, table.ann
    board = await gm.slash("table", pin=True)
    question = await ann.slash("forgetme")
    assert question.private and await holding(table, ann.id)
    await table.restart()
    assert "removed you from 1 campaign" in await ann.click(question, "Confirm")
    assert not await holding(table, ann.id)

    await table.wait(seconds=DEBOUNCE + 1)
    assert ann.id not in board and ann.id not in ballot
    await table.restart()
    assert not await holding(table, ann.id), "Her reaction is still on the ballot."
    await table.cal.react(ballot)
    assert (await table.lead("Theo Park")).bonus == 1 and not await holding(table, ann.id)
    while (await gm.undo()).public:
        assert not await holding(table, ann.id), "An undo brought her back."
    assert "ledger" in await holding(table, "A leap") and (await table.lead()).player is None
    assert (await gm.slash("lead edit", lead="Mara Voss", player=table.dee)).public


async def test_forgetme_can_erase_the_members_leads_and_their_history_too(table):
    await leave_traces(table)
    await confirmed(table.ann, "forgetme", erase_leads=True)
    for trace in (table.ann.id, "Mara Voss joins", "A leap", "I keep the people I choose", "Scorched"):
        assert not await holding(table, trace), trace
    assert [lead.name for lead in (await table.campaign()).leads] == ["Theo Park", "Iris Bell", "Kit"]
    assert "erased with /forgetme" in await table.gm.slash("history")


async def test_erasing_a_lead_takes_nothing_from_the_rolls_of_others(table):
    await table.begin(leads=2)
    await table.ann.slash("roll", dice="love", say="Mine to forget.")
    table.script(6, 4, 3)
    roll = await table.ben.slash("roll", dice="duty, athletic, d6", vs="12", say="Hold the door.")
    await table.ben.click(roll, "Plot Point")
    before = roll.text
    await confirmed(table.ann, "forgetme", erase_leads=True)
    await table.gm.slash("plot give", lead="Theo Park", points=1)
    assert roll.text == before and "Hold the door." in before and "Plot Point" in before
    assert not await holding(table, "Mine to forget")


async def test_forgetme_reaches_other_servers_only_when_asked(table):
    await table.begin(leads=1)
    ann, there = table.ann, await table.new_server()
    await ann.at(there).slash("campaign start", name="Elsewhere")
    before = await table.rows()
    await ann.click(await ann.slash("forgetme", everywhere=True), "Cancel")
    assert "No campaign held anything" in await confirmed(table.outsider, "forgetme")
    assert await table.rows() == before

    await confirmed(ann, "forgetme")
    assert (await table.campaign(there)).gms == (ann.id,)
    await confirmed(ann, "forgetme", everywhere=True)
    assert not await holding(table, ann.id)
    assert (await table.owner.at(there).slash("campaign gm", member=table.ben)).public


async def test_forgetme_says_so_when_the_database_fails_halfway(table, monkeypatch):
    await table.begin(leads=1)
    await table.ann.at(await table.new_server()).slash("campaign start", name="Elsewhere")
    question = await table.ann.slash("forgetme", everywhere=True)
    forget = erasing.scrub

    def full(*_, **__):
        raise Unavailable("is full")

    def once(*arguments, **options):
        monkeypatch.setattr(erasing, "scrub", full)
        return forget(*arguments, **options)

    monkeypatch.setattr(erasing, "scrub", once)
    assert "1 of 2 campaigns, and had to stop: the database is full" in await table.ann.click(
        question, "Confirm"
    )
    monkeypatch.setattr(erasing, "scrub", forget)
    await table.ann.click(question, "Confirm")
    assert not await holding(table, table.ann.id)


async def test_deleting_a_campaign_asks_first_leaves_no_row_and_spares_the_others(table):
    await table.gm.at(await table.new_server()).slash("campaign start", name="Elsewhere")
    others = await table.rows()
    await table.begin(leads=2)
    gm, ann = table.gm, table.ann
    await ann.slash("roll", dice="love, genius")
    await gm.slash("wildpool open")
    ballot = await ann.slash("wildpool draw", points=1)
    board = (await gm.slash("table", pin=True)).message
    await ann.refused("campaign delete", "Only a GM")
    await table.refused(gm.click(await gm.slash("campaign delete"), "Cancel"), "Nothing was changed")

    confirm, withdraw = (await gm.slash("campaign delete")).button("Confirm"), ballot.button("Withdraw")
    await table.restart()
    assert "deleted Harvest Moon" in (await gm.click(confirm)).posts[0]
    assert await table.rows() == others and not board.exists
    await gm.refused("undo", "no campaign")

    await table.begin(leads=2)
    await table.refused(gm.click(confirm), "has been deleted")
    await table.refused(ann.click(withdraw), "has been deleted")
    assert not (await table.ben.react(ballot)).messages and not (await table.wait(days=4)).messages


async def names(table):
    return [row.name for row in (await table.rows())["campaigns"]]


async def second_server(table):
    await table.begin(leads=1)
    there = await table.new_server()
    await table.gm.at(there).slash("campaign start", name="Elsewhere")
    return there.guild.id


async def test_data_goes_30_days_after_removal_and_restarts_do_not_move_the_day(table):
    await table.begin(leads=1)
    kept, there = await table.rows(), await table.new_server()
    await table.gm.at(there).slash("campaign start", name="Elsewhere")
    await table.ben.at(there).slash("lead create", name="Kit")
    await table.happen(table.backend.remove_guild, there.guild.id)
    await table.wait(days=20)
    await table.restart()
    await table.wait(days=9, hours=23)
    assert await names(table) == ["Harvest Moon", "Elsewhere"]
    await table.wait(hours=1, seconds=1)
    assert await table.rows() == kept


async def test_a_removal_while_offline_counts_from_the_next_start(table):
    server = await second_server(table)
    async with table.offline():
        table.backend.remove_guild(server)
    await table.wait(days=29)
    assert await names(table) == ["Harvest Moon", "Elsewhere"]
    await table.wait(days=1, seconds=1)
    assert await names(table) == ["Harvest Moon"]


async def test_inviting_the_bot_back_in_time_keeps_everything_online_or_not(table):
    backend, events = table.backend, {}
    backend.subscribers.append(events.setdefault)
    server = await second_server(table)
    before, removal = await table.rows(), ("GUILD_DELETE", {"id": str(server)})
    # With `unavailable`, discord.py reports the end of an outage instead of a joining.
    joining = {key: value for key, value in events["GUILD_CREATE"].items() if key != "unavailable"}
    await table.happen(backend.emit, *removal)
    assert await table.rows() != before
    await table.happen(backend.emit, "GUILD_CREATE", joining)
    assert await table.rows() == before

    await table.happen(backend.emit, *removal)
    await table.happen(backend.emit, "GUILD_CREATE", {**joining, "unavailable": False})
    await table.wait(days=60)
    assert await table.rows() == before

    await table.happen(backend.emit, *removal)
    await table.wait(days=29)
    await table.restart()
    await table.wait(days=60)
    assert await table.rows() == before


async def test_neither_idleness_nor_an_outage_deletes_anything(table):
    server = await second_server(table)
    before = await table.rows()
    await table.happen(table.backend.emit, "GUILD_DELETE", {"id": str(server), "unavailable": True})
    assert table.bot.get_guild(server).unavailable
    await table.happen(table.bot.dispatch, "shard_ready", 0)
    await table.wait(days=400)
    await table.restart()
    assert await table.rows() == before


async def test_erasing_reaches_the_entries_of_a_lead_that_was_deleted_first(table):
    await table.begin(leads=1)
    await table.ann.slash("trait edit", trait="Love", text="A private thought")
    await table.ann.slash("lead delete")
    await table.ann.click(await table.ann.slash("forgetme", erase_leads=True), "Confirm")
    assert "A private thought" not in repr(await table.rows())


async def test_an_erased_leads_name_leaves_the_aid_and_the_waits_of_others(table):
    await table.begin(leads=3)
    gm, ann, ben = table.gm, table.ann, table.ben
    await ann.slash("aid", target="Theo", dice="love")
    table.script(6, 4, 3)
    roll = await ben.slash("roll", dice="duty, athletic, d6")
    await ben.click(roll, "Plot Point")
    await ann.slash("aid", target="Iris", dice="love")
    await gm.slash("plot give", lead="Iris Bell", points=1)
    await ann.slash("say", text="Well?", to="Theo")
    assert "Aid from Mara Voss" in roll
    await confirmed(ann, "forgetme", erase_leads=True)
    assert "Aid from someone" in roll
    while (await gm.undo()).public and len((await table.campaign()).leads) == 2:
        assert not await holding(table, "Mara Voss")
    assert not await holding(table, "Mara Voss")


async def test_erasing_redraws_a_roll_that_was_made_against_the_erased_lead(table):
    await table.begin(leads=2)
    turn = await table.ben.slash("contest", opponent="Mara Voss", dice="duty, athletic")
    assert "Mara Voss" in turn
    await confirmed(table.ann, "forgetme", erase_leads=True)
    assert "Mara" not in turn and "Theo Park rolls" in turn


@pytest.mark.parametrize("after_an_episode", [False, True])
async def test_erasing_reaches_what_a_gm_rolled_for_a_lead_that_was_deleted_first(table, after_an_episode):
    await table.begin(leads=1)
    await table.gm.slash("roll", dice="love", lead="Mara Voss", label="A leap")
    if after_an_episode:
        await table.gm.slash("episode start")
    await table.gm.slash("lead delete", lead="Mara Voss")
    await confirmed(table.ann, "forgetme", erase_leads=True)
    assert not await holding(table, "A leap")
    assert not await holding(table, "Mara Voss")


async def test_erasing_spares_a_deleted_lead_that_someone_else_played_last(table):
    await table.begin(leads=1)
    await table.ann.slash("roll", dice="love")
    await table.gm.slash("episode start")
    await table.gm.slash("lead edit", lead="Mara Voss", player=table.ben)
    await table.ben.slash("roll", dice="love", label="A leap")
    await table.gm.slash("lead delete", lead="Mara Voss")
    await confirmed(table.ann, "forgetme", erase_leads=True)
    assert "A leap" in await table.ben.slash("history")
    await table.gm.undo()
    assert (await table.lead()).player == table.ben.id


async def test_erasing_finds_an_accented_name_in_undo_data_of_format_1(table):
    await table.begin(leads=2)
    await table.ann.slash("lead edit", name="Zoë")
    await table.ann.slash("aid", target="Theo", dice="love")
    await table.gm.slash("plot give", lead="Theo Park", points=1)
    # Format 1 did not escape such letters, and its aid had only the helper's name.
    undo = func.replace(schema.ledger.c.undo, "\\u00eb", "ë")
    undo = func.replace(undo, f'"helper":{(await table.lead("Zoë")).id},', "")
    await table.store.run(lambda db: db.execute(update(schema.ledger).values(undo=undo)).rowcount)
    assert "Zoë" in (await table.rows())["ledger"][-1].undo
    await confirmed(table.ann, "forgetme", erase_leads=True)
    assert not any("Zoë" in (row.undo or "") for row in (await table.rows())["ledger"])


async def test_a_campaign_can_be_deleted_from_an_aside(table):
    await table.begin(leads=1)
    gm = table.gm.at(await table.new_private_channel(table.gm))
    await gm.click(await gm.slash("campaign delete"), "Confirm")
    assert not (await table.rows())["campaigns"]
