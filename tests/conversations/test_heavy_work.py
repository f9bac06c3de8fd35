"""Files, pictures and imports have a rate and take turns. Play has neither."""

import asyncio
from datetime import UTC, datetime, timedelta
from itertools import count

import discord
import pytest

from bot.features.history import commands as history_commands
from bot.interactions import uploads
from bot.interactions.reply import Reply as Answer
from bot.messaging.responder import Responder
from bot.upkeep import heavy_work
from tests.support.simulation import PATIENCE
from tests.support.table import MARA, PLAIN_SHEET


@pytest.fixture
def low_rates(monkeypatch):
    monkeypatch.setattr(heavy_work, "FOR_A_MEMBER", 3)
    monkeypatch.setattr(heavy_work, "FOR_A_SERVER", 5)


async def use_up(member, jobs):
    for _ in range(jobs):
        assert (await member.slash("history", file=True)).attachments


async def test_a_member_past_the_rate_is_told_when_to_try_again_and_can_still_play(playing):
    ann = playing.ann
    await playing.wait(minutes=2)
    await use_up(ann, heavy_work.FOR_A_MEMBER)
    await playing.wait(seconds=20)
    await ann.refused("history", "Try again in 40 seconds", file=True)

    assert (await ann.slash("roll", dice="love, theo")).public
    assert (await ann.slash("sheet")).public and "Roll" in (await ann.slash("play")).buttons
    await use_up(playing.ben, 1)
    await playing.wait(seconds=41)
    await use_up(ann, 1)


async def test_every_heavy_command_and_button_counts(low_rates, table):
    await table.begin(leads=2)
    await table.wait(minutes=2)
    gm, sheet = table.gm, ("sheet.txt", MARA)
    (file,) = (await gm.slash("campaign export")).attachments.values()
    campaign_asked = await gm.slash("campaign import", file=("c.json", file))
    sheet_asked = await gm.slash("lead import", file=sheet)
    history, form = await gm.slash("history"), await gm.slash("lead import")
    commands = {
        "history": {"file": True},
        "map show": {},
        "season show": {"lead": "Mara"},
        "season export": {},
        "season prep": {},
        "episode recap": {},
        "campaign export": {},
        "campaign import": {"file": ("c.json", file)},
        "lead export": {"lead": "Mara"},
        "lead import": {"file": sheet},
        "lead edit": {"lead": "Mara", "portrait": ("face.png", b"any")},
        "pathways start": {"chart": ("chart.toml", "any")},
    }
    for command, options in commands.items():
        await gm.refused(command, "I can do 3 a minute", **options)
    for message, label in ((history, "as a file"), (campaign_asked, "Confirm"), (sheet_asked, "Confirm")):
        await table.refused(gm.click(message, label), "I can do 3 a minute")
    await table.refused(gm.submit(form, PLAIN_SHEET.format(name="Zed")), "I can do 3 a minute")

    await table.wait(seconds=61)
    assert "has a new sheet" in await gm.click(sheet_asked, "Confirm")


async def test_a_server_past_its_rate_costs_its_members_and_other_servers_nothing(low_rates, table):
    await table.begin(leads=0)
    elsewhere = await table.new_server()
    await table.gm.at(elsewhere).slash("campaign start", name="Daily Planet")
    await use_up(table.ann, 3)
    await use_up(table.ben, 2)
    for _ in range(3):
        await table.cal.refused("history", "for one server: I can do", file=True)
    await use_up(table.cal.at(elsewhere), 3)


async def test_a_server_with_a_full_line_is_refused_and_holds_up_no_other(table, monkeypatch):
    await table.begin(leads=0)
    elsewhere = await table.new_server()
    await table.gm.at(elsewhere).slash("campaign start", name="Daily Planet")
    started, other_has_started, one_was_answered = [], asyncio.Event(), asyncio.Event()
    send = Responder.send

    async def fetch_slowly(reply, _members):
        started.append(reply.place.guild)
        if reply.place.guild == elsewhere.guild.id:
            other_has_started.set()
        # No job ends before the refusal, or the line could shorten while the last asker is on the way.
        await other_has_started.wait()
        await one_was_answered.wait()
        return {}

    async def send_and_tell(*arguments):
        one_was_answered.set()
        return await send(*arguments)

    monkeypatch.setattr(history_commands, "fetch_member_names", fetch_slowly)
    monkeypatch.setattr(Responder, "send", send_and_tell)
    askers = [table.ann] * (heavy_work.IN_LINE + 1) + [table.ben.at(elsewhere)]
    *ours, theirs = await table.together(*(each.slash("history", file=True) for each in askers))

    assert elsewhere.guild.id in started[:2] and theirs.attachments
    [refused] = [each for each in ours if not each.attachments]
    assert refused.private and "Try again soon" in refused
    await use_up(table.ann, 1)


async def test_the_map_that_ends_pathways_comes_to_a_member_past_the_rate(low_rates, table):
    await table.begin(leads=0)
    chart = 'final_value_steps=0\n[[stage]]\nname="A"\npath=[{name="B",grants="Duty"}]'
    await table.gm.slash("pathways start", chart=("chart.toml", chart))
    await table.ann.slash("pathways join", name="Ada")
    await table.gm.slash("pathways begin")
    await use_up(table.ann, 3)
    for choice in ("B", "Duty", "Finish"):
        await table.ann.slash("pathways step", choice=choice)
    assert any("map.png" in each.attachments for each in table.said())


async def test_a_member_past_both_rates_is_told_the_longer_wait(low_rates, table):
    await table.begin(leads=0)
    await use_up(table.ben, 1)
    await table.wait(seconds=50)
    await use_up(table.ann, 1)
    await table.wait(seconds=20)
    await use_up(table.ann, 2)
    await use_up(table.ben, 3)
    await table.ann.refused("history", "Try again in 60 seconds", file=True)
    await table.wait(seconds=60)
    await use_up(table.ann, 1)


async def test_one_leads_part_of_the_map_counts_once(low_rates, table):
    await table.begin(leads=1)
    await table.wait(minutes=2)
    await table.gm.slash("map add", name="Farm", kind="location")
    await table.gm.slash("map arrow", source="Farm", target="Mara Voss", label="never forgets a face " * 10)
    picture = await table.gm.slash("map show")
    await use_up(table.ben, 2)
    part = await table.ben.select(await table.ben.click(picture, "One Lead's part"), "Mara")
    assert "map.png" in part.attachments


async def test_an_imports_form_opens_while_another_job_runs(table):
    await table.begin(leads=0)
    sheet = "Name: Bo\nRelationships\nI would do anything for her d8"
    asked = await table.ann.slash("lead import", file=("bo.txt", sheet))
    async with table.bot.services.heavy_work.turn(table.server.id):
        opened = await table.ann.select(asked, "Type a name")
    [(_, field)] = opened.fields
    assert field["placeholder"] == "I would do anything for her"
    await table.ann.submit(opened, "Nadia")
    assert "about Nadia" in asked


@pytest.mark.parametrize(
    "command, options, sender", [("history", {"file": True}, "send"), ("map show", {}, "amend")]
)
async def test_files_on_their_way_to_discord_hold_up_no_other_server(
    table, monkeypatch, command, options, sender
):
    await table.begin(leads=1)
    gms = [table.gm, *[table.gm.at(await table.new_server(name)) for name in ("Gotham", "Star City")]]
    for gm in gms[1:]:
        await gm.slash("campaign start", name="Daily Planet")
        await gm.slash("map add", name="Mill", kind="location")
    all_are_sending, send = asyncio.Barrier(len(gms)), getattr(Responder, sender)

    async def send_slowly(*arguments):
        await all_are_sending.wait()
        return await send(*arguments)

    monkeypatch.setattr(Responder, sender, send_slowly)
    answers = await table.together(*(gm.slash(command, **options) for gm in gms))
    assert all(each.attachments for each in answers)


async def test_a_download_that_stalls_is_refused_and_frees_the_line(table, monkeypatch):
    await table.begin(leads=0)
    monkeypatch.setattr(uploads, "_SECONDS", 0)
    monkeypatch.setattr(discord.Attachment, "read", lambda _file: asyncio.Event().wait())
    await table.ann.refused("lead import", "attach it again", file=("sheet.txt", MARA))
    assert not (await table.campaign()).leads
    await use_up(table.ann, 1)


async def test_closing_ends_a_rest_so_that_the_jobs_in_line_get_their_answer(table, monkeypatch):
    work, hours, done = table.bot.services.heavy_work, count(), []
    monkeypatch.setattr(heavy_work, "_LONGEST_REST", 3600)
    monkeypatch.setattr(heavy_work, "utcnow", lambda: datetime.now(UTC) + timedelta(hours=next(hours)))

    async def run_job(number):
        async with work.turn(table.server.id):
            await asyncio.sleep(0)
            done.append(number)

    jobs = asyncio.gather(*map(run_job, range(3)))
    await table.begin(leads=0)
    assert done == [0]
    await table.restart()
    await asyncio.wait_for(jobs, PATIENCE)
    assert done == [0, 1, 2]


async def test_a_gm_who_is_removed_while_a_file_waits_gets_no_secret_in_it(table, monkeypatch):
    await table.begin(leads=1)
    gm, ann = table.gm, table.ann
    await gm.slash("campaign gm", member=ann)
    await gm.slash("lead create", name="Zod", feature=True, hidden=True)
    [as_gm] = (await ann.slash("history", file=True)).attachments.values()

    is_in_line, was_removed = asyncio.Event(), asyncio.Event()
    take_turn, write = Answer.take_turn, table.bot.store.write

    async def wait_in_line(answer, **options):
        is_in_line.set()
        await was_removed.wait()
        await take_turn(answer, **options)

    async def remove_meanwhile(*arguments, **options):
        await is_in_line.wait()
        written = await write(*arguments, **options)
        was_removed.set()
        return written

    monkeypatch.setattr(Answer, "take_turn", wait_in_line)
    monkeypatch.setattr(table.bot.store, "write", remove_meanwhile)
    late, _ = await table.together(
        ann.slash("history", file=True), gm.slash("campaign gm", member=ann, remove=True)
    )
    [as_player] = late.attachments.values()
    assert b"Zod" in as_gm and b"Zod" not in as_player and b"Mara" in as_player
