async def test_threads_and_forum_posts_follow_their_parent_unless_linked_themselves(table):
    await table.begin(leads=1)
    gm, ann = table.gm, table.ann
    side = await table.new_channel()
    await gm.at(side).slash("campaign start", name="Night Shift")
    await ann.at(side).slash("lead create", name="Kit")
    thread, aside, post = await table.new_thread(), await table.new_thread(side), await table.new_forum_post()

    for channel, name in ((thread, "Mara Voss"), (post, "Mara Voss"), (aside, "Kit")):
        assert name in await ann.at(channel).slash("plot spend", points=1)
        assert list(await ann.at(channel).autocomplete("sheet", "lead")) == [name]

    linked = await gm.at(post).slash("campaign link", campaign="Night Shift")
    assert f"can now be played in <#{post.id}>." in linked and "Kit" in await ann.at(post).slash("sheet")
    await gm.at(thread).slash("campaign start", name="One Shot")
    assert "One Shot" in await ann.at(thread).slash("table") and "Harvest Moon" in await ann.slash("table")


async def test_a_thread_that_was_archived_before_the_bot_started_still_knows_its_campaign(table):
    await table.begin(leads=1)
    side = await table.new_channel()
    await table.gm.at(side).slash("campaign start", name="Night Shift")
    thread = await table.new_thread(side)
    ann = table.ann.at(thread)
    await ann.slash("lead create", name="Kit")
    spent = await ann.slash("wild spend", points=1)
    await table.archive(thread)
    await table.restart()

    assert "Kit" in await ann.click(spent, "Mark used")
    assert (await table.lead("Kit", side)).bonus == 0
    assert "Kit" in await ann.slash("sheet")


async def test_a_ballot_in_an_archived_thread_is_linked_to_from_elsewhere_and_lapses_aloud(table):
    await table.begin(leads=2)
    await table.gm.slash("wildpool open")
    thread = await table.new_thread()
    ann = table.ann.at(thread)
    ballot = await ann.slash("wildpool draw", points=2)
    await table.archive(thread)
    assert f"/{thread.id}/{ballot.message.id}" in await table.ben.slash("pending")
    (request,) = (await table.campaign()).requests
    await table.ben.refused("wildpool vote", f"/{thread.id}/", request=str(request.id), agree=True)
    await table.ben.at(thread).slash("wildpool vote", request=str(request.id), agree=True)
    assert (await table.lead()).bonus == 2

    await ann.slash("wildpool draw", points=1)
    await table.archive(thread)
    await table.restart()
    await table.wait(hours=73)
    assert "lapsed" in table.said(thread)[-1] and not (await table.campaign()).requests


async def test_a_ballot_whose_thread_was_deleted_is_posted_again(table):
    await table.begin(leads=2)
    await table.gm.slash("wildpool open")
    thread = await table.new_thread()
    await table.ann.at(thread).slash("wildpool draw", points=2)
    await table.delete(thread)
    await table.ben.react((await table.ben.slash("pending")).messages[-1])
    assert (await table.lead()).bonus == 2


async def test_a_whole_forum_is_linked_from_one_of_its_posts(table):
    await table.begin(leads=1)
    forum = table.server.create_forum_channel("forum")
    first, second = await table.new_thread(forum), await table.new_thread(forum)
    await table.gm.at(first).slash("campaign start", name="Night Shift")
    assert "Harvest Moon" in await table.ann.at(second).slash("table")
    linked = await table.gm.at(first).slash("campaign link", campaign="Night Shift", parent=True)
    assert f"can now be played in <#{forum.id}>" in linked
    assert "Night Shift" in await table.ann.at(second).slash("table")
