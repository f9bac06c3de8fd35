"""/campaign export and /campaign import."""

import gzip
import json
from dataclasses import replace

import pytest

from engine.core import limits
from tests.support import table as support


async def export(member):
    reply = await member.slash("campaign export")
    assert reply.private
    (file,) = reply.attachments.items()
    return file


async def imported(member, file):
    return await member.click(await member.slash("campaign import", file=file), "Confirm")


def edited(file, change):
    whole = json.loads(file[1])
    change(whole)
    return json.dumps(whole)


async def test_a_campaign_in_mid_play_moves_whole_to_another_server_and_plays_on(table):
    await table.begin(leads=3, heart_points="extra")
    gm, ann, ben, cal = table.gm, table.ann, table.ben, table.cal
    await gm.slash("lead create", name="Sheriff", feature=True)
    await gm.slash("lead use", lead="Sheriff")
    await gm.slash("trouble add", die="d10")
    await ben.slash("wild spend", points=1)
    await ben.slash("drive challenge", drive="Duty")
    await gm.slash("wildpool open")
    await ben.react(await ann.slash("wildpool draw", points=2, kind="wild"))
    await ben.slash("contest", opponent="Iris Bell", dice="glory, athletic")
    table.script(10, 10, 1, 1, 1)
    await ann.slash("stepup", trait="Genius")
    await ann.refused("campaign export", "Only a GM")
    file, original = await export(gm), await table.campaign()
    assert file[0] == "harvest-moon.json"

    there = await table.new_server()
    question = await gm.at(there).slash("campaign import", file=file)
    assert question.private and "4 sheets" in question
    await table.restart()
    arrived = (await gm.click(question, "Confirm")).posts[0]
    assert arrived.public and "/pending" in arrived and not question.buttons
    assert await export(gm.at(there)) == file

    _, *again = (await ann.at(there).slash("pending")).messages
    by_button = {label: message for message in again for label in message.buttons}
    await cal.react(by_button["Withdraw"])
    await cal.click(by_button["Give in"], "Give in")
    await ann.click(by_button["Decline"], "Decline")
    moved = await table.campaign(there)
    assert moved.lead("Mara Voss").bonus == 2 and not moved.waiting
    assert await table.campaign() == original


async def test_whoever_imports_on_a_new_server_becomes_a_gm(table):
    await table.begin(leads=1)
    there = await table.new_server()
    await imported(table.ben.at(there), await export(table.gm))
    assert (await table.campaign(there)).gms == (table.gm.id, table.ben.id)


async def test_replacing_asks_first_happens_once_and_can_be_undone(table):
    await table.begin(leads=1)
    gm, ann = table.gm, table.ann
    await ann.slash("wild spend", points=1)
    file = await export(gm)
    await ann.slash("wild used")
    await ann.slash("lead create", name="Kit")
    await ann.slash("lead use", lead="Mara Voss")
    used = (await ann.slash("wild spend", points=3)).button("Mark used")
    before = await table.campaign()
    await ann.refused("campaign import", "Only a GM", file=file)

    cancelled = await gm.slash("campaign import", file=file)
    confirm = cancelled.button("Confirm")
    assert "Replace Harvest Moon (episode 1, 2 sheets)" in cancelled
    assert "Nothing was changed" in await gm.click(cancelled, "Cancel")
    await table.refused(gm.click(confirm), "Send it again")
    assert await table.campaign() == before

    confirm = (await gm.slash("campaign import", file=file)).button("Confirm")
    await table.together(gm.click(confirm), gm.click(confirm))
    assert sum("have imported" in message for message in table.said()) == 1
    assert await export(gm) == file and not (await table.rows())["uploads"]
    await table.refused(ann.click(used))

    undone = await gm.undo()
    assert "has its earlier sheets back" in undone and "leaves the campaign" not in undone
    assert replace(await table.campaign(), next_id=before.next_id) == before


async def test_confirm_checks_again_who_asks_and_a_file_waits_only_a_week(table):
    await table.begin(leads=0)
    gm, file = table.gm, await export(table.gm)
    question = await gm.slash("campaign import", file=file)
    await gm.slash("campaign gm", member=table.ann)
    await gm.slash("campaign gm", member=gm, remove=True)
    await table.refused(gm.click(question, "Confirm"), "Only a GM")
    await table.wait(days=7, seconds=1)
    assert not (await table.rows())["uploads"]
    await table.refused(gm.click(question, "Confirm"), "for a week")


async def test_a_damaged_newer_or_oversized_file_is_refused_with_its_cause(table):
    await table.begin(leads=1)
    file = await export(table.gm)

    def lead(**fields):
        return edited(file, lambda whole: whole["campaign"]["leads"][0].update(fields))

    for content, cause in (
        (b"", "is damaged, or did not come from /campaign export, so nothing was imported."),
        (file[1][:-40], "damaged"),
        (gzip.compress(file[1])[:-9], "damaged"),
        (b"\x89PNG\r\n", "damaged"),
        (support.MARA, "/campaign export"),
        ("[]", "not one of my campaign files"),
        (edited(file, lambda whole: whole.update(version=99)), "newer"),
        (edited(file, lambda whole: whole["campaign"].pop("leads")), "cannot find “leads”"),
        (edited(file, lambda whole: whole["campaign"].update(name="a\0b")), "damaged"),
        (lead(mood="sunny"), "mood"),
        (lead(plot=-1), "points must be"),
        (lead(growth=[7]), "I cannot read “growth.0” on Mara Voss's sheet."),
        (lead(name="x" * 81), "80"),
        (lead(player="@everyone"), "member's id"),
        (lead(player="9" * 19), "member's id"),
        (gzip.compress(bytes(limits.CAMPAIGN_BYTES + 1), 1), "32 MiB"),
        (bytes(limits.CAMPAIGN_BYTES + 1), "32 MiB"),
    ):
        await table.gm.refused("campaign import", cause, file=("campaign.json", content))


async def test_a_file_is_read_when_packed_or_saved_by_a_windows_editor(table):
    await table.begin(leads=1)
    file = await export(table.gm)
    for content in (gzip.compress(file[1]), b"\xef\xbb\xbf" + file[1].replace(b"\n", b"\r\n")):
        await table.ann.slash("plot spend", points=1)
        await imported(table.gm, ("copy", content))
        assert await export(table.gm) == file


async def test_an_export_that_the_server_would_not_take_is_refused_with_the_limit(table, monkeypatch):
    await table.begin(leads=1)
    monkeypatch.setattr(support, "FILE_LIMIT", 1000)
    await table.gm.refused("campaign export", "too large")


async def test_cancelling_one_question_leaves_a_waiting_file_alone(table):
    await table.begin(leads=1)
    (file,) = (await table.gm.slash("campaign export")).attachments.items()
    question = await table.gm.slash("campaign import", file=file)
    await table.gm.click(await table.gm.slash("campaign delete"), "Cancel")
    assert "imported" in await table.gm.click(question, "Confirm")


@pytest.mark.parametrize(("module", "limit"), [(limits, "CAMPAIGN_BYTES"), (support, "FILE_LIMIT")])
async def test_a_campaign_too_large_for_a_file_comes_whole_in_parts(table, monkeypatch, module, limit):
    await table.begin(leads=1)
    gm, far = table.gm, table.gm.at(await table.new_server())
    for episode in range(4):
        for speech in range(3):
            await table.ann.slash("say", text=f"{episode}.{speech} " + "я" * 3000)
        await gm.slash("episode start")
    whole = await export(gm)
    with monkeypatch.context() as smaller:
        smaller.setattr(module, limit, len(whole[1]) // 2)
        first, *middle, last = (await gm.slash("campaign export")).attachments.items()
        assert first[0] == "harvest-moon-part-1-of-3.json" and len(middle) == 1
        assert all(len(data) <= len(whole[1]) // 2 for _, data in (first, *middle, last))
        await table.ann.refused("campaign import", "Only a GM", file=first)
        await table.ann.slash("say", text="Later")
        later = [*(await gm.slash("campaign export")).attachments.items()]

    assert "parts 1 and 3" in await far.slash("campaign import", file=later[1])
    assert "parts 1 and 2" in await far.slash("campaign import", file=last)
    await table.restart()
    for _ in range(2):
        assert "need part 2," in await far.slash("campaign import", file=first)
    await imported(far, *middle)
    assert await export(far) == whole
