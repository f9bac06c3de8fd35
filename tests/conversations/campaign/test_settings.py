"""Each setting, from the command to its effect at the table."""

from dataclasses import fields

from bot.announcing.formats import describe_setting
from engine.campaign.settings import Settings

CHANGES = {
    "advances": ("both", "one"),
    "growth_spent": ("on_win", "always"),
    "step_back": ("any", "same_kind"),
    "heritage_helps_itself": (False, True),
    "values": ("Duty, Glory, Justice, Love, Power, Truth", "Duty, Hope"),
    "stresses": ("Afraid, Angry, Exhausted, Injured, Insecure", "Tired"),
    "plot_points": (3, 0),
    "wild_points": (10, 5),
    "max_bonus": (3, 4),
    "refresh": ("episode", "never"),
    "heart_points": ("off", "extra"),
    "vote_hours": (72, 1),
    "plot_rules": ("loose", "book"),
    "remind_hours": (24, 5),
    "game": ("both", "signature"),
}


async def test_every_setting_is_announced_kept_and_shown(table):
    assert set(CHANGES) == {each.name for each in fields(Settings)}
    await table.begin(0)
    said = {}
    for name, (_, other) in CHANGES.items():
        changed = await table.gm.slash("campaign settings", **{name: other})
        assert changed.public and describe_setting((await table.campaign()).settings, name) in changed
        assert "_" not in changed
        said[name] = describe_setting((await table.campaign()).settings, name)
    await table.restart()
    # Each game shows only its own settings.
    shown = (await table.gm.slash("campaign settings")).plain
    await table.gm.slash("campaign settings", game="smallville")
    shown += (await table.gm.slash("campaign settings")).plain
    assert all(each in shown for each in said.values())
    await table.gm.slash("campaign settings", **{name: default for name, (default, _) in CHANGES.items()})
    assert (await table.campaign()).settings == Settings()


async def test_a_bad_change_of_setting_is_refused(table):
    await table.begin(1)
    await table.ann.refused("campaign settings", "Only a GM", wild_points=100)
    await table.gm.refused("campaign settings", "already", advances="both")
    await table.gm.refused("campaign settings", "twice", values="Duty, duty")
    await table.gm.refused("campaign settings", "at least one", stresses=",")
    await table.gm.refused("campaign settings", "Mara Voss has Genius", values="Genius, Love")


async def test_the_house_rules_of_advancing_reach_the_guided_scene(table):
    await table.begin(
        1, advances="one", growth_spent="always", step_back="same_kind", heritage_helps_itself=True
    )
    await table.ann.slash("trait add", kind="heritage", name="Witch", rating="d6")
    await table.ann.slash("tagscene")
    guide = table.guide()
    assert "one roll against Watchtower to step up a Trait or gain a new Trait" in guide
    table.script(10, 10, 2, 2, 2, 2)
    await table.ann.select(guide, "Starborn d8 → d10")
    assert "Starborn d8: 2" in table.said()[-1] and not (await table.lead()).growth
    assert guide.buttons == ["Step back Witch d6 → d4", "Decline"]
    await table.ann.click(guide, "Step back Witch")
    assert "has finished" in guide
    await table.ann.refused("stepup", "no more tries", trait="Rope", new="gear")


async def test_the_settings_of_points_reach_spending_and_the_next_episode(table):
    await table.begin(1, plot_points=1, wild_points=6, max_bonus=5, refresh="never")
    assert (await table.ann.slash("wild spend", points=5)).public and (await table.lead()).purse.wild == 1
    await table.ann.slash("plot spend", points=1)
    start = await table.gm.slash("episode start")
    assert (await table.lead()).plot == 1 and "Wild Points" not in start
    await table.gm.slash("campaign settings", refresh="episode")
    assert (await table.gm.slash("episode start")).public and (await table.lead()).purse.wild == 6
    assert (await table.gm.slash("campaign settings", heart_points="extra")).public and (
        await table.lead()
    ).purse.heart == 6
    asked = await table.gm.slash("campaign settings", heart_points="instead")
    assert await table.gm.click(asked, "Confirm") and (await table.lead()).purse.wild == 0


async def test_renamed_values_and_stress_work_everywhere_on_a_lead_that_exists(table):
    await table.begin(1)
    ann = table.ann
    await ann.slash("drive challenge", drive="Love")
    asked = await table.gm.slash(
        "campaign settings", values="Duty, Glory, Justice, Heart, Power", stresses="Afraid, Furious"
    )
    renamed = await table.gm.click(asked, "Confirm")
    assert "Love is now called Heart" in renamed and "loses Truth d8" in renamed
    assert "Angry Stress is now called Furious, at d8" in renamed and "no longer Insecure" in renamed
    await table.restart()
    assert list((await ann.autocomplete("drive rewrite", "drive")).values()) == ["Heart"]
    assert list(await ann.autocomplete("stress add", "kind")) == ["Afraid", "Furious"]
    await ann.refused("drive challenge", "no Drive", drive="Love")
    await ann.refused("stress add", "no Stress", kind="Angry", die="d4")
    assert "Heart d8" in await ann.slash("roll", dice="heart, genius")
    assert "steps it up to d10" in await ann.slash("stress add", kind="furious", die="d4")
    guide = await ann.slash("tagscene")
    await ann.submit(await ann.click(guide, "Rewrite Heart"), "Anew.")
    assert "Furious d10" in await ann.slash("stepup", trait="Genius")
    (text,) = (await ann.slash("lead export")).attachments.values()
    views = [(await ann.slash(command)).text for command in ("sheet", "table", "odds")]
    for shown in (text.decode(), *views):
        assert (
            ("Heart d10" in shown or "Furious d10" in shown) and "Love" not in shown and "Angry" not in shown
        )
    recap = await ann.slash("episode recap")
    assert "challenges Love" in recap and "Rewrote Heart" in recap
    await table.import_sheet(table.ben, text.replace(b"Mara Voss", b"Twin"))
    assert (await table.lead("Twin")).trait("Heart").text == "Anew."


async def test_a_table_of_one_game_sees_nothing_of_the_other(table):
    await table.begin(1, game="smallville")
    sheet = await table.ann.slash("sheet")
    assert "Love d10" in sheet and "Wild Points" not in sheet and "Stargazer" not in sheet
    await table.ann.refused("trait add", "switch games", kind="signature", name="Sword")
    await table.gm.slash("campaign settings", game="signature")
    assert "Stargazer 4" in await table.ann.slash("sheet")
    for command in ("sheet", "episode end", "episode start", "episode recap"):
        reply = await (table.ann if command == "sheet" else table.gm).slash(command)
        assert not any(word in reply for word in ("Love", "Growth", "Stress", "Plot", "Tag Scene")), reply
    for command, options in [("tagscene", {}), ("odds", {}), ("stepup", {"trait": "Genius"})]:
        await table.ann.refused(command, "switch games", **options)
    for command, option in [("stepup", "trait"), ("drive challenge", "drive"), ("stress add", "kind")]:
        assert await table.ann.autocomplete(command, option) == {}


async def test_undoing_a_change_of_stresses_lists_the_stress_that_comes_back(table):
    await table.begin(leads=1)
    asked = await table.gm.slash("campaign settings", stresses="Afraid")
    assert "is no longer Angry" in await table.gm.click(asked, "Confirm")
    assert "Angry Stress is back to d8" in await table.gm.slash("undo")
