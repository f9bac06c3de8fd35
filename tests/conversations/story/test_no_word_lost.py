"""What an import and /forgetme must leave in the story."""

from tests.conversations.campaign.test_transfer import export, imported
from tests.conversations.story.telling import read_script, told


async def play_on_after_a_copy(table):
    """Returns the copy, and the messages of the story's three speeches."""
    await table.begin(2)
    gm, ann, ben = table.gm, table.ann, table.ben
    await gm.slash("scene", title="Dusk")
    first, chat = await ann.slash("say", text="Frist"), await ben.post("In chat")
    await ben.use_app("Add to story", chat)
    copy = await export(gm)
    await table.wait(days=7)
    await ann.submit(await ann.use_app("Edit post", first), "First")
    await ann.slash("lead edit", name="Mara Kent")
    await gm.slash("episode start", force=True)
    later = await ann.slash("say", text="Later")
    await gm.slash("episode end", summary="It ended.")
    return copy, first, chat, later


async def test_going_back_to_a_copy_keeps_the_story_written_since(table):
    copy, *_ = await play_on_after_a_copy(table)
    gm, story = table.gm, ["First", "In chat", "Later", "It ended."]
    for _ in range(2):
        question = await gm.slash("campaign import", file=copy)
        assert "story posts will all stay" in question
        await gm.click(question, "Confirm")
        assert await told(table) == story
    campaign = await table.campaign()
    assert (campaign.episode.number, campaign.leads[0].name) == (1, "Mara Voss")
    await table.ann.slash("say", text="Again")
    script = await read_script(table)
    assert [each.text for each in script.passages] == [*story, "Again"]
    assert {each.leads for each in script.passages if "Mara" in each.name} == {(campaign.leads[0].id,)}
    assert [each.title or each.untitled_name for each in script.scenes] == [
        "Dusk",
        "Episode 2, Scene 1",
        "Dusk",
    ]


async def test_older_posts_can_be_changed_after_an_import_and_its_undo_loses_nothing(table):
    copy, first, chat, later = await play_on_after_a_copy(table)
    gm, ann = table.gm, table.ann
    await imported(gm, copy)
    await ann.submit(await ann.use_app("Edit post", later), "Much later")
    await table.ben.use_app("Add to story", chat)
    await ann.use_app("Add to story", first)
    assert "Much later" in later and await told(table) == ["Much later", "It ended."]
    await ann.slash("say", text="Since")

    await gm.undo()
    assert await told(table) == ["Much later", "Since"]
    await ann.use_app("Add to story", first)
    await ann.click(await ann.submit(await ann.use_app("Edit post", later), ""), "Confirm")
    assert await told(table) == ["Since"]
    await gm.slash("redo")
    assert await told(table) == ["First", "It ended.", "Since"]
    assert (await table.rows())["campaigns"][0].story_size == 3 * 200


async def test_posts_are_known_again_when_a_deleted_campaign_is_imported(table):
    await table.begin(1)
    gm, ann = table.gm, table.ann
    speech, chat = await ann.slash("say", text="Helo"), await ann.post("In chat")
    await ann.use_app("Add to story", chat)
    copy = await export(gm)
    await gm.click(await gm.slash("campaign delete"), "Confirm")
    await imported(gm, copy)
    await ann.submit(await ann.use_app("Edit post", speech), "Hello")
    await ann.use_app("Add to story", chat)
    assert "Hello" in speech and await told(table) == ["Hello"]


async def test_importing_another_campaign_counts_what_goes_and_sends_it_first(table):
    await table.begin(1)
    gm, far = table.gm, table.gm.at(await table.new_server())
    await far.slash("campaign start", name="Elsewhere")
    await gm.slash("scene", title="Dusk")
    speech, _ = [await table.ann.slash("say", text=text) for text in ("One", "Two")]
    present, question = await export(gm), await gm.slash("campaign import", file=await export(far))
    assert "story so far (2 posts)" in question

    table.strictness.refuses_uploads_with = 400001
    await table.refused(gm.click(question, "Confirm"), "could not send the file")
    table.strictness.refuses_uploads_with = None
    [sent] = [each for each in (await gm.click(question, "Confirm")).messages if each.files]
    assert sent.private and sent.files == [present] and await told(table) == []
    await gm.use_app("Add to story", speech)
    assert await told(table) == ["One"]


async def test_erasing_a_lead_takes_only_what_the_member_wrote_and_every_line_that_names_it(table):
    await table.begin(3)
    gm, ann, ben, cal, dee = table.gm, table.ann, table.ben, table.cal, table.dee
    await ben.slash("say", text="By Ben")
    table.script(3, 3, 3)
    await ann.slash("contest", opponent="theo, iris", dice="d6")
    for player in (ben, cal):
        await player.slash("contest", opponent="Mara", dice="d6")
    assert (await ann.slash("stress relieve", kind="Angry", by="Theo")).public
    assert sum("Theo" in each for each in await told(table)) == 2
    await gm.slash("lead edit", lead="Theo", player=dee)
    await dee.slash("say", text="By Dee")
    await dee.click(await dee.slash("forgetme", erase_leads=True), "Confirm")
    assert await told(table) == ["By Ben", "Mara Voss and Iris Bell are evenly matched."]
