"""Addressing a speech, waiting for those who are away, and speaking in other voices."""

import pytest

from tests.support.table import PLAIN_SHEET

WAIT = "Theo Park spoke to Mara Voss"


async def test_an_addressed_player_is_pinged_once_and_then_reminded(playing):
    ann, ben, cal = playing.ann, playing.ben, playing.cal
    said = await ben.slash("say", text="Well?", to="mara and Iris")
    assert said.pings == {ann, cal} and "To Mara Voss and Iris Bell" in said
    assert WAIT in await ann.slash("play") and WAIT in await playing.dee.slash("pending")
    edited = await ben.submit(await ben.use_app("Edit post", said), "Well, then?")
    assert not edited.pings and "To Mara Voss" in said
    await cal.slash("say", text="Not me.")
    await playing.restart()

    reminder = await playing.wait(hours=24)
    assert reminder.pings == {ann} and WAIT in reminder and "cannot find its message" not in reminder
    missed = await ann.click(reminder, "Catch up")
    assert missed.private and "Well, then?" in missed
    await playing.refused(playing.outsider.click(reminder, "Catch up"), "Only a Player")

    notice = await playing.wait(hours=48)
    await playing.refused(ben.click(notice, "Go on without Mara Voss"), "Only a GM")
    assert "goes on without Mara Voss" in await playing.gm.click(notice, "Go on without Mara Voss")
    assert "Nothing is pending" in await ann.slash("pending")


@pytest.mark.parametrize(
    ("who", "command", "options"),
    [
        ("ann", "say", {"text": "Yes."}),
        ("ann", "roll", {"dice": "d6"}),
        ("gm", "say", {"text": "Yes.", "lead": "Mara"}),
        ("gm", "scene", {}),
    ],
)
async def test_the_wait_ends_with_a_post_or_a_roll_in_that_scene_or_with_the_scene(
    playing, who, command, options
):
    thread, member = await playing.new_thread(), getattr(playing, who)
    await playing.ben.at(thread).slash("say", text="Well?", to="Mara")
    await member.slash(command, **options)
    assert WAIT in await playing.ann.slash("pending")
    await member.at(thread).slash(command, **options)
    assert "Nothing is pending" in await playing.ann.slash("pending")
    assert not (await playing.wait(hours=25)).messages


async def test_undoing_the_end_of_a_scene_brings_its_wait_back(playing):
    await playing.ben.slash("say", text="Well?", to="Mara")
    await playing.gm.slash("scene")
    await playing.gm.undo()
    assert (await playing.wait(hours=24)).pings == {playing.ann}


async def test_deleting_a_speech_ends_its_wait(playing):
    said = await playing.ben.slash("say", text="Well?", to="Mara")
    asked = await playing.ben.submit(await playing.ben.use_app("Edit post", said), "")
    await playing.ben.click(asked, "Confirm")
    await playing.delete(await playing.ben.slash("say", text="And you?", to="Iris"))
    assert "Nothing is pending" in await playing.ann.slash("pending")
    assert not (await playing.wait(hours=25)).messages


async def test_the_say_form_offers_whom_to_address(playing):
    said = await playing.ben.submit(
        await playing.ben.move("Say"), "Listen.", whom=["Mara Voss", "Jonah Reed"]
    )
    assert said.pings == {playing.ann, playing.dee}
    said = await playing.ben.submit(await playing.ben.slash("say", to="Iris"), "You too.")
    assert said.pings == {playing.cal}
    offered = await playing.ben.autocomplete("say", "to", "Mara Voss, ir")
    assert list(offered) == ["Mara Voss, Iris Bell"]


async def add_features(table, count):
    for number in range(count):
        await table.gm.slash("lead create", name=f"Guard {number:02}", feature=True)


async def test_the_say_form_has_further_menus_for_whom_to_address(playing):
    await add_features(playing, 25)
    for speaker in (playing.ben, playing.gm):
        form = await speaker.slash("say")
        said = await speaker.submit(form, "Halt.", **{"To whom": ["Mara Voss"], "And to": ["Guard 24"]})
        assert "To Mara Voss and Guard 24" in said
    said = await playing.ben.submit(await playing.ben.slash("say", to="Guard 24"), "You.")
    assert "To Guard 24" in said


async def test_a_full_say_form_offers_who_has_rolled_here_and_says_how_to_reach_the_rest(playing):
    await add_features(playing, 50)
    await playing.gm.slash("roll", lead="Guard 49", dice="d6")
    form = await playing.gm.slash("say")
    assert "“to” option" in str(form.fields)
    said = await playing.gm.submit(form, "Halt.", **{"To whom": ["Mara Voss", "Guard 49"]})
    assert "To Mara Voss and Guard 49" in said


async def test_a_wait_in_an_aside_is_known_only_to_those_in_it(playing):
    thread = await playing.new_thread(private=True, members=[playing.ann, playing.ben])
    await playing.ben.at(thread).refused("say", "cannot see this channel", text="Psst.", to="Iris")
    await playing.ben.at(thread).slash("say", text="Psst.", to="Mara")
    assert WAIT in await playing.ann.slash("play")
    listed = await playing.ann.slash("pending")
    assert listed.private and WAIT in listed
    assert WAIT not in await playing.cal.slash("pending") and WAIT not in await playing.cal.slash("table")


async def test_someone_away_is_said_to_be_and_a_gm_goes_on_at_once(playing):
    gm, away = playing.gm, f"{playing.ann.mention} (away)"
    await gm.slash("campaign away", member=playing.ann, away=True)
    said = await playing.ben.slash("say", text="Well?", to="Mara")
    assert away in said and not said.pings
    await gm.click(await gm.slash("pending"), "Go on without Mara Voss")

    assert away in await gm.slash("test", target="Mara, Theo", vs="7")
    assert away in await playing.cal.slash("contest", opponent="Mara", dice="d6 d6")
    assert (await gm.slash("pending")).text.count(away) == 2
    await gm.click(await gm.move("Go on without…"), "Go on without Mara Voss")
    await gm.click(await gm.move("Go on without…"), "Call it off")
    assert away not in await gm.slash("pending")


async def test_an_extra_speaks_through_a_gm_or_the_player_who_has_it(playing):
    assert "Deputy Ruiz" in await playing.ann.autocomplete("say", "lead")
    for member in (playing.ann, playing.gm):
        assert (await member.slash("say", text="Move along.", lead="ruiz")).text == "Deputy Ruiz\nMove along."
    form = await playing.ann.move("Say")
    assert "Deputy Ruiz" in await playing.ann.submit(form, "Evening.", speaks="Deputy Ruiz")
    assert "Deputy Ruiz" in await playing.ann.submit(await playing.ann.slash("say", lead="ruiz"), "Evening.")
    await playing.ben.refused("say", text="Move along.", lead="Deputy Ruiz")
    await playing.ben.refused("say", text="It rains.", lead="Narrator")


async def test_a_gm_speaks_as_the_character_in_use_and_narrates_by_button(playing):
    gm = playing.gm
    await gm.slash("lead create", name="Sheriff", feature=True)
    assert (await gm.slash("say", text="Dusk.")).text == "Dusk."
    await gm.slash("lead use", lead="Sheriff")
    assert (await gm.slash("say", text="Halt.")).text == "Sheriff\nHalt."
    assert (await gm.submit(await gm.click(await gm.slash("play"), "Narrate"), "Night.")).text == "Night."
    assert (await gm.slash("say", text="Dawn.", lead="Narrator")).text == "Dawn."


async def test_edit_post_changes_who_spoke(playing):
    gm = playing.gm
    await gm.slash("lead create", name="Sheriff", feature=True)
    said = await gm.slash("say", text="Halt.")
    await gm.submit(await gm.use_app("Edit post", said), speaks="Sheriff")
    assert said.text == "Sheriff\nHalt." and "Sheriff: Halt." in await playing.ann.move("Catch up")
    await gm.submit(await gm.use_app("Edit post", said), "Stop.")
    assert said.text == "Sheriff\nStop."
    await gm.submit(await gm.use_app("Edit post", said), speaks="Narrator")
    assert said.text == "Stop."


async def test_a_hidden_feature_is_introduced_by_name_only_if_the_gm_agrees(playing):
    gm = playing.gm
    await playing.import_sheet(gm, PLAIN_SHEET.format(name="The Stranger"), hidden=True)
    await playing.ann.refused("say", text="Hello?", to="The Stranger")
    asked = await gm.slash("say", text="Good evening.", lead="The Stranger", to="Mara")
    assert asked.private and not (await playing.campaign()).introduced
    button = asked.button("Introduce them")
    await playing.restart()
    await gm.click(button)
    said = playing.said()[-1]
    assert "The Stranger\nGood evening." in said and said.pings == {playing.ann}
    await gm.click(button)
    assert playing.said()[-1] == said
    await playing.ann.refused("sheet", "hidden", lead="The Stranger")
    assert (await playing.ann.slash("say", text="Who are you?", to="Stranger")).pings == {gm}
    assert (await gm.slash("say", text="Nobody.", lead="The Stranger")).public
