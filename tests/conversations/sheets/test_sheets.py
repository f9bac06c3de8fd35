"""Sheets in and out: `/lead import`, `/lead export` and `/sheet`."""

from pathlib import Path

from tests.support.table import MARA

CASES = Path(__file__).parents[2] / "cases" / "sheets"
STRONGER = MARA.replace("Genius d8", "Genius d12").replace("Wild Points: 10", "Wild Points: 99")


async def exported(member, **options):
    reply = await member.slash("lead export", **options)
    ((name, data),) = reply.attachments.items()
    assert name.endswith(".txt")
    return data.decode()


async def test_every_way_of_writing_the_sheet_exports_as_the_clean_one(table):
    await table.begin(0)
    forms = [path.read_bytes() for path in [CASES / "clean.txt", *sorted(CASES.glob("same-*.txt"))]]
    assert len(forms) >= 3
    for form in [*forms, MARA.replace("\n", "\r\n").encode("utf-8-sig"), f"```\n{MARA}```".encode()]:
        assert (await table.import_sheet(table.ann, form)).public
        assert await exported(table.ann) == MARA
        await table.ann.slash("lead delete")


async def test_a_form_opened_before_a_restart_imports_for_the_player_named(table):
    await table.begin(0)
    form = await table.gm.slash("lead import", player=table.ben)
    await table.restart()
    await table.gm.click(await table.gm.submit(form, MARA), "Confirm")
    assert (await table.lead()).player == table.ben.id
    assert await exported(table.cal, lead="Mara Voss") == MARA
    await table.refused(table.ann.submit(await table.ann.slash("lead import"), MARA), "not your Lead")


async def test_an_existing_name_is_replaced_once_on_confirm_even_after_a_restart(table):
    await table.begin(1)
    question = await table.ann.slash("lead import", file=("sheet.txt", STRONGER))
    assert question.private and "only a GM can set those" in question and await exported(table.ann) == MARA
    confirm = question.button("Confirm")
    await table.restart()
    await table.ann.click(confirm)
    replaced = table.said()[-1]
    assert "Genius rises to d12" in replaced
    assert (await table.lead()).purse.wild == 10 and not question.buttons
    await table.refused(table.ann.click(confirm))


async def test_a_pasted_replacement_can_be_cancelled(table):
    await table.begin(1)
    question = await table.ann.submit(await table.ann.slash("lead import"), STRONGER)
    confirm = question.button("Confirm")
    assert "Nothing was changed" in await table.ann.click(question, "Cancel")
    await table.refused(table.ann.click(confirm))
    assert await exported(table.ann) == MARA


async def test_a_replacement_announces_a_trait_that_only_changed_its_kind(table):
    await table.begin(1)
    moved = MARA.replace("Distinctions\nGenius d8\n", "").replace("Gear\n", "Gear\nGenius d8\n")
    await table.ann.click(await table.ann.slash("lead import", file=("sheet.txt", moved)), "Confirm")
    assert "Genius d8 is now under Gear" in table.said()[-1]


async def test_lines_kept_as_notes_are_listed_shown_and_exported(table):
    await table.begin(0)
    text = "The girl from the quarry\nName: Mara Voss\nAbilities\nFlight d8\nLimit: only at night\n"
    imported = await table.ann.slash("lead import", file=("sheet.txt", text))
    first, _, whole = imported.text.partition("###")
    assert "as a note on Mara Voss: “The girl from the quarry”" in first and "not list any Values" in first
    assert imported.private and "Limit: only at night" in whole and not (await table.campaign()).leads
    await table.ann.click(imported, "Confirm")
    for shown in (await table.ann.slash("sheet"), await exported(table.ann)):
        assert "The girl from the quarry" in shown and "- Limit: only at night" in shown


async def test_a_sheet_that_cannot_be_read_is_refused_with_its_cause(table):
    await table.begin(0)
    for data, cause in [
        (MARA.replace("Genius d8", "Genius d7"), "Line 17"),
        (MARA.replace("Duty d8", "Honor d8"), "/campaign settings"),
        (MARA.replace("(Starborn)", "(Atlantean)"), "Atlantean"),
        ("Name: Zoë".encode("latin-1"), "UTF-8"),
        (MARA + "\n" * 70_000, "64 KiB"),
        ("\n", "name"),
        ("Name: Mara\nShe is brave.", "no Traits"),
        ('{"name": "Mara"}', "copy its text and paste it"),
    ]:
        await table.ann.refused("lead import", cause, file=("sheet.txt", data))
    await table.ann.refused("lead import", "Only a GM", file=("sheet.txt", MARA), player=table.ben)
    await table.refused(
        table.ann.submit(await table.ann.slash("lead import"), "Name: M\nGear\nX d7"), "Line 3"
    )


async def test_a_sheet_shows_every_trait_to_anyone_in_public_or_in_private(table):
    await table.begin(1)
    sheet = await table.ann.slash("sheet")
    assert sheet.public and not sheet.pings and sheet.buttons == ["Edit"]
    assert all(f"{trait.name} {trait.rated}" in sheet for trait in (await table.lead()).traits)
    assert "Effect: Weld a door shut" in sheet and "Stress: Angry d8, Insecure d6" in sheet
    private = await table.outsider.slash("sheet", lead="Mara Voss", private=True)
    assert private.private and private.text == sheet.text
    await table.outsider.refused("sheet", "/lead create")


async def test_a_long_sheet_is_paged_whole(table):
    await table.begin(0)
    gear = [f"Gadget {number} d6" for number in range(40)]
    text = "Name: Mara Voss\nGear\n" + "\n".join(f"{each}: {'word ' * 20}" for each in gear)
    review = await table.ann.slash("lead import", file=("sheet.txt", text))
    read = [review.text, *[(await table.ann.click(review, "Read on")).text for _ in range(2)]]
    assert all(each in "".join(read) for each in gear)
    await table.ann.click(review, "Confirm")
    sheet = await table.ann.slash("sheet")
    pages = [sheet.text]
    while "Next" in sheet.buttons:
        pages.append((await table.ben.click(sheet, "Next")).text)
    assert len(pages) > 2 and all(each in "".join(pages) for each in gear)
    assert (await table.ben.click(sheet, "Previous")).text == pages[-2]
