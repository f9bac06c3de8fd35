"""The story as it is read back: recaps, "Previously", the season's page, seasons and retirement."""

import base64

from engine.actions.season.arcs import build_arc
from engine.actions.season.records import build_season
from engine.actions.visibility.audience import ANYONE, filter_campaign
from tests.conversations.story.telling import list_texts, make_picture, read_page, skip_charts
from tests.support import asking
from tests.support import table as harness


def require_in_order(texts, *wanted):
    assert [text for text in texts if text in wanted] == list(wanted)


async def test_three_scenes_interleave_over_a_week_with_a_restart_and_a_dropout(playing):
    table, gm, (ann, ben, cal, dee) = playing, playing.gm, playing.players
    cliff, office, diner = [await table.new_thread(name=name) for name in ("cliff", "office", "diner")]
    for thread, title in ((cliff, "The cliff"), (office, "After hours"), (diner, "Pie")):
        await gm.at(thread).slash("scene", title=title)
        await gm.at(thread).slash("say", text=f"We open on the {thread.name}.")
    await gm.at(cliff).slash("test", target="Mara", vs="8", label="Climb")
    await table.wait(days=1)

    await ben.at(office).slash("say", text="Give me the ledger.")
    table.script(6)
    turn = await ben.at(office).slash("contest", opponent="Iris", dice="duty", stakes="The ledger")
    await dee.at(diner).slash("say", text="I only came for pie.")
    await table.wait(days=2)
    await table.restart()
    skip_charts(table)

    await ann.at(cliff).slash("say", text="Do not look down.")
    await cal.at(office).slash("say", text="Take it, then.")
    table.script(4)
    await ann.at(cliff).slash("roll", dice="love")
    await cal.click(turn, "Give in")
    await dee.at(diner).slash("stress add", kind="Insecure", die="d6")
    await table.wait(days=2)
    await gm.slash("lead edit", lead="Jonah", retired=True)
    await gm.at(diner).use_app("Add to story", await gm.at(diner).post("The booth is empty now."))
    await gm.at(cliff).slash("scene", title="The ledge")
    await ann.at(cliff).slash("say", text="Ow.")
    await table.wait(days=2)
    await gm.slash("episode end", title="Three Places", summary="Mara *fell*.")
    assert "Previously: Mara *fell*." in await gm.slash("episode start")

    script = (
        *(
            "The cliff",
            "We open on the cliff.",
            "Do not look down.",
            "Mara Voss fails at “Climb”, 4 against 8.",
        ),
        *("After hours", "We open on the office.", "Give me the ledger.", "Take it, then."),
        "Iris Bell gives in to Theo Park, over “The ledger”",
        *("Pie", "We open on the diner.", "I only came for pie.", "Jonah Reed is Insecure (d6)."),
        *("The booth is empty now.", "The ledge", "Ow."),
    )
    require_in_order(list_texts(await read_page(ann)), "Retired after Episode 1", "fell", *script)
    require_in_order(list_texts(await read_page(ann, episode="three")), "fell", *script)
    recap = [line.removeprefix("- ") for line in (await ben.slash("episode recap")).plain.splitlines()]
    told = [script[at] for at in (0, 3, 4, 8, 9, 12, 14)]
    assert recap[1:] == ["Mara *fell*.", *told, "Played out in words by Mara Voss."]


async def test_what_is_said_and_shown_in_private_stays_there(table):
    await table.begin(2)
    skip_charts(table)
    gm, backstage = table.gm, await table.new_private_channel(table.gm, table.ben)
    await gm.slash("lead create", name="Lex", hidden=True)
    assert (await gm.slash("lead edit", lead="Lex", portrait=make_picture())).private
    [face] = (await gm.slash("sheet", lead="Lex")).attachments.values()
    await gm.slash("roll", dice="duty", lead="Lex")
    assert not (await gm.slash("say", text="Boo", lead="Lex")).attachments
    await gm.slash("stress add", kind="Angry", die="d8", lead="Lex")
    await table.ben.at(backstage).slash("say", text="A zebra speech")
    await gm.at(backstage).slash("episode end", summary="A zebra summary")

    assert "zebra summary" in await table.ben.at(backstage).slash("episode recap")
    for shown in (await gm.slash("episode start"), await gm.slash("episode recap", episode="1")):
        assert "zebra" not in shown and "Angry" not in shown.message
    page = await read_page(gm.at(backstage))
    assert "Boo" in page and "zebra" not in page and "Angry" not in page
    assert base64.b64encode(face).decode() not in page


async def test_a_page_too_large_drops_the_oldest_scripts_and_says_how_to_get_them(table, monkeypatch):
    await table.begin(1)
    skip_charts(table)
    for word in ("alpha", "bravo", "charlie"):
        await table.ann.slash("say", text=f"{word} " * 500)
        await table.gm.slash("episode start")
    monkeypatch.setattr(harness, "FILE_LIMIT", len((await read_page(table.ann)).encode()) - 100)

    export = await table.ann.slash("season export")
    [page] = export.attachments.values()
    assert "the dialogue of 1 early episode" in export and "/season export episode:" in export
    assert [word in page for word in (b"alpha", b"bravo", b"charlie")] == [False, True, True]
    assert "alpha" in await read_page(table.ann, episode="1")


async def test_a_new_season_begins_at_episode_one_and_the_old_one_can_still_be_read(table):
    await table.begin(1)
    skip_charts(table)
    gm, ann = table.gm, table.ann
    await ann.slash("say", text="Pilot talk")
    await gm.slash("episode start", title="Finale")
    await ann.slash("roll", dice="love", vs="4", label="Farewell")
    assert "Season 2, Episode 1: Anew" in await gm.slash("episode start", title="Anew", new_season=True)
    assert "Farewell" in await ann.slash("episode recap")
    await gm.undo()
    assert ((episode := (await table.campaign()).episode).season, episode.number) == (1, 2)
    await gm.slash("redo")
    await ann.slash("say", text="Fresh talk")
    [file] = (await gm.slash("campaign export")).attachments.items()
    await gm.click(await gm.slash("campaign import", file=file), "Confirm")

    assert list(await ann.autocomplete("season export", "episode")) == ["Season 2, Episode 1: Anew"]
    assert len(await ann.autocomplete("season export", "episode", season=1)) == 2
    now, then = await read_page(ann), await read_page(ann, season=1)
    assert ("Fresh" in now, "Pilot" in now, "Fresh" in then, "Pilot" in then) == (True, False, False, True)
    assert "Farewell" in await ann.slash("episode recap", season=1, episode="Finale")
    await ann.refused("season export", "Seasons 1 and 2", season=3)
    await ann.refused("season export", "no record of an Episode 2", episode="2")
    assert (await gm.slash("season prep")).private and "Episode 1" in await ann.slash("season show")


async def test_a_retired_lead_is_out_of_votes_the_pool_boards_and_menus_until_it_returns(table):
    await asking.open_pool(table)
    gm, ann, ben, cal = table.gm, table.ann, table.ben, table.cal
    ballot = await asking.draw(ann)
    await ann.refused("lead edit", "finish it first", retired=True)
    await ben.react(ballot)
    await cal.slash("lead edit", retired=True)
    assert (await table.lead()).bonus == 2

    assert "Iris" not in await ann.slash("table") and "Iris" not in await gm.slash("episode end")
    assert "Iris Bell" not in await ann.autocomplete("contest", "opponent")
    assert list(await gm.autocomplete("lead edit", "lead", "ir")) == ["Iris Bell"]
    await cal.refused("wildpool draw", "retired", points=1)
    await gm.slash("wildpool close")
    assert [lead.purse.wild for lead in (await table.campaign()).leads] == [14, 14, 0]

    await cal.slash("lead edit", retired=False)
    assert "Iris" in await ann.slash("table") and cal.id in (await table.campaign()).voters


async def test_a_lead_made_a_feature_keeps_its_card_and_nobodys_colour_changes(table):
    await table.begin(3)
    skip_charts(table)
    gm = table.gm

    async def read_colours():
        said = [await gm.slash("say", text="Hm", lead=name) for name in ("Mara", "Iris")]
        return [each.message.stored.embeds[0]["color"] for each in said]

    colours = await read_colours()
    await gm.slash("episode start")
    await gm.slash("lead edit", lead="Mara", feature=True)
    await gm.slash("lead delete", lead="Theo Park")
    await gm.slash("episode start")
    assert await read_colours() == colours
    assert "A Lead until Episode 1" in list_texts(await read_page(gm))
    assert "Mara Voss in Episode 1\n" in await gm.slash("season show", lead="Mara")


async def test_a_secret_challenge_and_its_rewrite_are_no_rise_on_the_chart(table):
    await table.begin(1)
    await table.ann.slash("roll", dice="love", challenge="love", secret=True)
    await table.ann.slash("drive challenge", drive="Love")
    await table.ann.slash("drive rewrite", drive="Love", statement="I let go.")
    season = build_season(filter_campaign(await table.campaign(), ANYONE))
    [love] = [each for each in build_arc(season, season.cast[0]).traits if each.trait.name == "Love"]
    assert love.opening == love.trait.rating == 10
