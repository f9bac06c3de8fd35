"""Words as Discord sends them: mentions, markdown, nicknames, embeds, menus, forms and who may post."""

import pytest

from bot.features.season.views.season_page import mark_up
from bot.features.story.views import escape_speech
from tests.conversations.story.telling import list_texts, read_page, read_script, skip_charts, told
from tests.support.messages import Message


def nickname(table, member, name):
    table.backend.get_guild(table.server.id).members[int(member.id)].nick = name


async def test_a_mention_shows_as_its_name_and_pings_nobody(table):
    await table.begin(1)
    skip_charts(table)
    nickname(table, table.ben, "Benny")
    hidden, thread = await table.new_private_channel(table.gm), await table.new_thread(name="The pier")
    typed = f"{table.ben.mention} <@&{table.server.roles['GM'].id}> <#{thread.id}> <#{hidden.id}> <@123>"
    named = "@Benny @GM #The pier #unknown @unknown"
    for said in (
        await table.ann.slash("say", text=typed),
        await table.ann.submit(await table.ann.slash("say"), typed),
        await table.ann.slash("roll", dice="love", label=typed),
    ):
        assert named in said and not said.pings
    assert list_texts(await read_page(table.ann)).count(named) == 2


@pytest.mark.parametrize(
    ("typed", "html"),
    [
        ("<:wave:12> <a:spin_it:13> <@14>", ":wave: :spin_it: @unknown"),
        ("<t:1767225600:D> at <t:1767225600:t>", "01 January 2026 at 00:00 UTC"),
        ("<t:1767225600:R>", "01 January 2026, 00:00 UTC"),
        ("*a* _b_ ***c*** __d__ ~~e~~", "<i>a</i> <i>b</i> <i><b>c</b></i> <u>d</u> <s>e</s>"),
        ("*She says **no** twice*", "<i>She says <b>no</b> twice</i>"),
        (r"2 * 3 * 4, snake_case_name, \*sic\*", "2 * 3 * 4, snake_case_name, *sic*"),
        ("It was ||*him*|| | or not", 'It was <span class="spoiler" tabindex="0"><i>him</i></span> | or not'),
        ("> A letter\nShe folds it.", "<blockquote>A letter</blockquote>She folds it."),
        (">_< <img src=x> [a](b) &lt;", "&gt;_&lt; &lt;img src=x&gt; [a](b) &amp;lt;"),
        ("- No.\n# 1", "- No.<br># 1"),
    ],
)
def test_a_speech_reads_on_the_page_as_it_did_in_discord(typed, html):
    assert str(mark_up(typed)).replace('<p dir="auto">', "").replace("</p>", "").replace("\n", "") == html


def test_an_added_message_keeps_the_rest_of_discords_markdown():
    html = mark_up("# Dawn\n`a*b*`\n>>> One\n\nTwo", is_message=True)
    assert "Dawn</h6>" in html and "<code>a*b*</code>" in html and html.endswith("Two</p>\n</blockquote>")


def test_quotes_timestamps_emoji_and_escapes_take_effect_in_the_channel():
    typed = "> At <t:1767225600:t>, <:big_wave_:12> \\*sic\\*"
    assert escape_speech(typed) == typed


async def test_add_to_story_takes_the_nickname_and_a_bots_embed_and_knows_a_name_among_pronouns(table):
    await table.begin(2)
    nickname(table, table.ann, "Annie")
    nickname(table, table.ben, "Theo Park | he/him")
    for member in (table.ann, table.ben):
        await table.gm.use_app("Add to story", await member.post(f"Hi, {table.ann.mention}"))
    proxy = table.backend.make_user("Narrator Bot", bot=True)
    card = {"type": "rich", "author": {"name": "Mara Voss [she/her]"}, "description": "From a card"}
    post = table.backend.create_message(table.channel.id, proxy.id, "", embeds=[card])
    await table.gm.use_app("Add to story", Message(table, post))
    mara, theo = (await table.campaign()).leads
    assert [(each.name, each.leads, each.text) for each in (await read_script(table)).passages] == [
        ("Annie", (), "Hi, @Annie"),
        ("Theo Park", (theo.id,), "Hi, @Annie"),
        ("Mara Voss", (mara.id,), "From a card"),
    ]


@pytest.mark.parametrize("permission", ["send_messages", "send_messages_in_threads"])
async def test_no_button_posts_the_words_of_a_member_who_may_not_send_messages(table, permission):
    await table.begin(2)
    ann = table.ann.at(await table.new_thread()) if "threads" in permission else table.ann
    speech, hand = await ann.slash("say", text="Before"), await ann.slash("play")
    form, builder = await ann.click(hand, "Say"), await ann.slash("roll", say="Hush")
    contest = await ann.slash("contest", opponent="Theo")
    await ann.click(builder, "Love d10")
    await table.overwrite(table.channel, ann, **{permission: False})

    await table.refused(ann.click(hand, "Say"), "Send Messages")
    assert "Edit and try again" in (await table.refused(ann.submit(form, "Boo"), "Send Messages")).buttons
    await table.refused(ann.click(builder, "Roll"), "Send Messages")
    await table.refused(ann.click(contest, "Say and roll"), "Send Messages")
    await table.refused(ann.submit(await ann.click(contest, "Stakes"), "Boo"), "Send Messages")
    await table.refused(ann.submit(await ann.use_app("Edit post", speech), "Boo"), "Send Messages")
    await ann.click(await ann.submit(await ann.use_app("Edit post", speech), ""), "Confirm")
    assert await told(table) == []


async def test_the_same_menu_entry_works_again_after_its_form_or_a_refusal(table):
    await table.begin(1)
    gm, hand = table.gm, await table.gm.slash("play", lead="Mara")
    for text in ("Night falls.", "Dawn breaks."):
        await gm.submit(await gm.select(hand, "Narrate"), text)
    assert await told(table) == ["Night falls.", "Dawn breaks."]

    question = await table.ann.move("Spend")
    await table.ann.slash("wild spend", points=3)
    await table.refused(table.ann.select(question, "1 Wild"), "at most")
    await table.ann.slash("wild used")
    await table.ann.select(question, "1 Wild")
    assert (await table.lead()).bonus == 1


async def test_a_phone_shows_a_forms_present_contents(table):
    await table.begin(1)
    speech = await table.ann.slash("say", text="Helo")
    await table.ann.submit(await table.ann.use_app("Edit post", speech), "Hello")
    assert [*(await table.ann.use_app("Edit post", speech)).form.values()] == ["Hello", ""]
