"""/say, Edit post and Add to story."""

import pytest

from engine.core import limits
from tests.conversations.story.telling import list_texts, read_page, read_script, skip_charts, told
from tests.support.messages import Message


@pytest.mark.parametrize("game", ["smallville", "signature"])
async def test_a_player_speaks_and_a_gm_narrates_and_neither_is_in_the_history(table, game):
    await table.begin(2, game=game)
    entries = len((await table.rows())["ledger"])
    await table.gm.slash("scene", title="The barn")
    narration = await table.gm.slash("say", text="Rain on the roof.")
    speech = await table.ben.slash("say", text="*Finally.*")
    form = await table.ann.slash("say")
    await table.restart()
    long = await table.ann.submit(form, "One.\n\n\n\nTwo." + "!" * 3900)

    assert "author" not in narration.message.stored.embeds[0]
    [card] = speech.message.stored.embeds
    assert (card["author"]["name"], card["description"], card["color"]) == (
        "Theo Park",
        "*Finally.*",
        0xC2410C,
    )
    assert long.public and len(long.messages) == 1 and "One.\n\nTwo." in long
    [scene] = (await read_script(table)).scenes
    assert (scene.title, [each.name for each in scene.passages]) == (
        "The barn",
        ["", "Theo Park", "Mara Voss"],
    )
    assert len((await table.rows())["ledger"]) == entries + 1

    await table.ann.refused("say", "not your Lead", text="Boo", lead="Theo")
    await table.outsider.refused("say", "no Lead")
    await table.ann.refused("say", "is empty", text="\u200b")


async def test_a_speech_pings_nobody_and_hides_no_link_in_discord_or_on_the_page(table):
    await table.begin(1)
    skip_charts(table)
    typed = rf"# @everyone {table.gm.mention} [a](https://x.test) \[b](https://x.test) <b>**so *very* loud**"
    said = await table.ann.slash("say", text=typed)
    assert not said.pings and "**so *very* loud**" in said.text
    assert r"\# @" in said.text and r"\[a\](https\://" in said.text and r"\\\[b\]" in said.text
    assert "&lt;b&gt;<b>so <i>very</i> loud</b>" in await read_page(table.ann)


async def test_the_author_or_a_gm_edits_a_speech_and_deleting_asks_first(table):
    await table.begin(2)
    ann, gm = table.ann, table.gm
    speech = await ann.slash("say", text="Helo")
    await table.refused(table.ben.use_app("Edit post", speech), "the post's author")
    await table.refused(ann.use_app("Edit post", await ann.slash("sheet")), "by its first message")

    form = await ann.use_app("Edit post", speech)
    assert list(form.form.values()) == ["Helo", ""]
    await table.restart()
    assert (await ann.submit(form, "Hello")).private
    assert "Hello" in speech and await told(table) == ["Hello"]

    question = await gm.submit(await gm.use_app("Edit post", speech), "")
    assert await told(table) == ["Hello"]
    await gm.click(question, "Confirm")
    assert not speech.messages and await told(table) == []
    assert (await table.rows())["campaigns"][0].story_size == 0


async def test_without_embed_links_a_speech_is_a_quote_that_can_be_edited_however_long(table):
    await table.begin(1)
    await table.deny("embed_links")
    speech = await table.ann.slash("say", text="word " * 799)
    assert speech.text.startswith("**Mara Voss**\n>>> word") and speech.text.count("word") == 799
    assert len(speech.messages) == 3 and not speech.message.stored.embeds

    await table.ann.submit(await table.ann.use_app("Edit post", speech), "In short, no.")
    assert speech.text == "**Mara Voss**\n>>> In short, no."
    form = await table.ann.use_app("Edit post", speech)
    assert (
        "Edit and try again" in (await table.refused(table.ann.submit(form, "x " * 1500), "too long")).buttons
    )


async def test_a_speech_that_discord_refuses_is_given_back_and_one_that_is_deleted_leaves_the_story(table):
    await table.begin(1)
    table.fail("POST", "/interactions/*/callback", status=400, code=200000)
    table.fail("POST", "/channels/*/messages", status=400, code=200000)
    refused = await table.ann.slash("say", text="Darn it")
    assert refused.private and "Darn it" in refused

    await table.delete(await table.ann.slash("say", text="Oops"))
    assert not (await table.rows())["passages"]


async def test_a_message_joins_the_scene_and_the_place_where_it_was_written(table):
    await table.begin(2)
    ann, ben, gm = table.ann, table.ben, table.gm
    await gm.slash("scene", title="Dusk")
    await ann.slash("say", text="First")
    await table.wait(minutes=1)
    chat = await ben.post(f"Second, {ann.mention}")
    await table.wait(minutes=1)
    last = await ann.slash("say", text="Third")
    await gm.slash("scene", title="Dawn")

    await table.refused(ann.use_app("Add to story", chat), "the message's author")
    assert (await ben.use_app("Add to story", chat)).private
    dusk, dawn = (await read_script(table)).scenes
    assert [(each.name, each.text) for each in dusk.passages][1] == ("Ben", "Second, @Ann")
    assert len(dusk.passages) == 3 and not dawn.passages

    await gm.use_app("Add to story", chat)
    await ann.use_app("Add to story", last)
    assert await told(table) == ["First"]
    await ann.use_app("Add to story", last)
    assert await told(table) == ["First", "Third"]
    await table.refused(
        table.outsider.use_app("Add to story", await table.outsider.post("Hi")), "Only a Player"
    )


async def test_any_player_keeps_a_proxy_bots_post_under_the_name_that_it_shows(table):
    await table.begin(2)
    proxy = table.backend.make_user("Theo Park", bot=True)
    post = Message(table, table.backend.create_message(table.channel.id, proxy.id, "I saw it too."))
    await table.refused(table.outsider.use_app("Add to story", post), "Only a Player")
    await table.ann.use_app("Add to story", post)
    [kept] = (await read_script(table)).passages
    assert (kept.name, kept.leads) == ("Theo Park", ((await table.lead("Theo")).id,))
    await table.ben.use_app("Add to story", post)
    assert await told(table) == []


async def test_a_hidden_feature_speaks_only_under_a_name_that_the_table_has_met(table):
    await table.begin(1)
    gm = table.gm
    await gm.slash("lead create", name="Masked Man", hidden=True)
    asked = await gm.slash("say", text="Boo", lead="Masked")
    assert asked.private and "nobody here has met" in asked
    await gm.slash("roll", dice="duty", lead="Masked")
    await gm.slash("lead edit", name="Lex", lead="Masked")
    said = await gm.slash("say", text="Boo", lead="Lex")
    assert said.public and "Masked Man" in said and "Lex" not in said


async def test_the_story_has_a_limit_and_deleting_makes_room(table, monkeypatch):
    await table.begin(1)
    monkeypatch.setattr(limits, "STORY", 2 * limits.SHORTEST_SPEECH)
    first, _ = [await table.ann.slash("say", text="Hm") for _ in range(2)]
    await table.ann.refused("say", "but the limit is 400.", text="Hm")
    await table.refused(table.ann.submit(await table.ann.use_app("Edit post", first), "m" * 201), "limit")
    await table.delete(first)
    assert (await table.ann.slash("say", text="Hm")).public


@pytest.mark.parametrize("erase", [False, True])
async def test_forgetme_reaches_speeches_messages_and_lines(table, erase):
    await table.begin(2)
    skip_charts(table)
    ann, ben = table.ann, table.ben
    await ben.slash("say", text="His own words")
    await ben.use_app("Add to story", await ben.post("Out of character"))
    await ann.click(await ben.slash("contest", opponent="Mara", dice="duty"), "Give in")
    await ann.slash("say", text="Her own words")
    await table.gm.slash("episode start")
    await ben.click(await ben.slash("forgetme", erase_leads=erase), "Confirm")

    rows = str((await table.rows())["passages"])
    assert ben.id not in rows and "Out of character" not in rows and "Her own words" in rows
    assert ("His own words" in rows, "Theo Park" in rows) == (not erase, not erase)
    assert "Her own words" in list_texts(await read_page(ann))
    await table.gm.click(await table.gm.slash("campaign delete"), "Confirm")
    assert not (await table.rows())["passages"]


@pytest.mark.parametrize("game", ["smallville", "signature"])
async def test_the_hand_has_say_and_a_gms_narrates_and_sums_up(table, game):
    await table.begin(1, game=game)
    gm, ann = table.gm, table.ann
    said = await ann.submit(await ann.click(await ann.slash("play"), "Say"), "Hello")
    hand = await gm.slash("play")
    await gm.submit(await gm.click(hand, "Narrate"), "Night falls.")
    await gm.submit(await gm.click(hand, "End episode"), "Pilot", "It began.")
    script = await read_script(table)
    assert said.public and [each.name for each in script.passages] == ["Mara Voss", ""]
    assert script.summary == "It began."


async def test_undo_after_a_speech_asks_before_it_takes_back_something_else(table):
    await table.begin(1)
    await table.gm.slash("scene", title="Dusk")
    await table.gm.slash("say", text="A slip of the tongue")
    await table.gm.refused("undo", "Edit post")
    await table.gm.slash("plot give", points=1, lead="Mara")
    assert (await table.gm.slash("undo")).public


async def test_its_author_or_a_gm_cuts_a_speech_whose_message_is_gone(table):
    await table.begin(2)
    ann, ben, gm, thread = table.ann, table.ben, table.gm, await table.new_thread()
    await ann.at(thread).slash("say", text="In a THREAD, long ago")
    await table.delete(thread)
    await gm.slash("episode start", force=True)
    await ben.at(await table.new_private_channel(ben)).slash("say", text="Aside")
    missed = await ben.slash("say", text="While the bot was off")
    async with table.offline():
        table.backend.delete_message(table.channel.id, missed.message.id)

    await ben.refused("episode cut", "no post", words="thread")
    question = await ann.slash("episode cut", words="ago thread")
    await ann.select(question, "In a THREAD")
    confirm = question.button("Confirm")
    assert question.private and "THREAD" in str((await table.rows())["passages"])
    await ann.click(confirm)
    assert "THREAD" not in str((await table.rows())["passages"])
    await table.refused(ann.click(confirm), "no longer in the story")

    question = await gm.slash("episode cut")
    assert question.menu().options == ["While the bot was off"]
    await gm.click(await gm.select(question, "While"), "Confirm")
    assert await told(table) == ["Aside"]


async def test_forgetme_leaves_a_proxy_post_that_the_member_only_added(table):
    await table.begin(2)
    proxy = table.backend.make_user("Theo Park", bot=True)
    post = Message(table, table.backend.create_message(table.channel.id, proxy.id, "I saw it too."))
    await table.ann.use_app("Add to story", post)
    await table.ann.click(await table.ann.slash("forgetme", erase_leads=True), "Confirm")
    assert await told(table) == ["I saw it too."]


async def test_a_gm_with_more_voices_than_a_menu_holds_reaches_the_rest_in_another(table):
    await table.begin(leads=1)
    gm = table.gm
    for at in range(26):
        await gm.slash("lead create", name=f"Guard {at:02}", feature=True)
    said = await gm.submit(await gm.slash("say"), "Halt!", **{"someone else": "Guard 25"})
    assert (await read_script(table)).passages[-1].name == "Guard 25"
    editing = await gm.use_app("Edit post", said)
    assert "I have updated that post." in await gm.submit(editing, **{"someone else": "Mara Voss"})
    assert (await read_script(table)).passages[-1].name == "Mara Voss"
