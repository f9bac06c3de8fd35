"""Autocomplete for sheets, Drives and the Tag Scene offers only what is legal."""

from tests.support.table import MARA

VALUES = ["Duty", "Glory", "Justice", "Love", "Power", "Truth"]


async def offered(member, command, option, typed="", /, **filled):
    return list((await member.autocomplete(command, option, typed, **filled)).values())


async def test_nothing_is_offered_without_a_campaign_or_a_lead(table):
    assert await offered(table.ann, "sheet", "lead") == []
    await table.begin(1)
    assert await offered(table.outsider, "stepup", "trait") == []
    assert await offered(table.gm, "stepup", "trait", lead="Nobody") == []
    assert await offered(table.gm, "stepup", "trait", "gen", lead="mara voss") == ["Genius"]


async def test_a_gm_or_a_player_of_several_gets_suggestions_before_naming_a_lead(table):
    await table.begin(2)
    shown = await table.gm.autocomplete("drive challenge", "drive")
    assert (shown["Duty"], shown["Truth d8"], shown["Mara d8"]) == ("Duty", "Truth", "Mara")
    assert await offered(table.gm, "roll", "dice", "duty, ath") == ["duty, Athletic"]
    await table.gm.refused("stepup", "Whose sheet do you mean: Mara Voss or Theo Park?", trait="Genius")
    await table.gm.slash("lead edit", lead="Theo Park", player=table.ann)
    assert await offered(table.ann, "stepup", "trait", "gen") == ["Genius"]
    assert await offered(table.ann, "stepup", "trait", "ath") == ["Athletic"]


async def test_leads_are_offered_to_those_who_may_use_them(table):
    await table.begin(2)
    both = ["Mara Voss", "Theo Park"]
    assert await offered(table.ben, "stepup", "lead") == ["Theo Park"]
    assert await offered(table.gm, "stepup", "lead") == both
    for command in ("sheet", "odds", "lead export", "stress relieve"):
        assert await offered(table.ben, command, "lead") == both


async def test_traits_are_offered_by_kind_and_best_match_first(table):
    await table.begin(1)
    ann = table.ann
    assert len(await offered(ann, "trait edit", "trait")) == 18
    assert not set(VALUES) & set(await offered(ann, "trait remove", "trait"))
    assert await offered(ann, "trait remove", "trait", "ST") == ["Starborn", "Stargazer"]
    assert await offered(ann, "trait edit", "trait", "st") == ["Starborn", "Stargazer", "Justice"]
    assert await offered(ann, "effect", "ability") == ["Heat Vision", "Signal Watch"]
    for command in ("trait add", "trait edit", "stepup"):
        assert await offered(ann, command, "heritage") == ["Starborn"]


async def test_drives_are_offered_as_the_episode_allows(table):
    await table.begin(1)
    ann = table.ann
    for drive in ("Glory", "Duty", "Theo"):
        await ann.slash("drive challenge", drive=drive)
    await ann.slash("trait edit", trait="Love", rating="d12")
    assert await offered(ann, "drive challenge", "drive") == ["Duty", *VALUES[2:], "Theo", "Dr. O'Neil"]
    assert await offered(ann, "drive rewrite", "drive") == ["Duty", "Glory", "Theo"]
    assert await offered(ann, "drive leave", "drive") == ["Duty", "Theo"]
    assert await offered(ann, "drive leave", "raise_value", drive="Duty") == ["Justice", "Power", "Truth"]
    assert await offered(ann, "drive leave", "split_with", drive="Duty", raise_value="power") == [
        "Justice",
        "Truth",
    ]
    assert await offered(ann, "drive leave", "raise_value", drive="Theo") == []
    await ann.slash("drive leave", drive="Theo")
    assert await offered(ann, "drive challenge", "drive") == []


async def test_relief_offers_the_stress_held_and_who_could_help(table):
    await table.begin(2)
    assert await offered(table.ben, "stress relieve", "kind") == ["Angry", "Insecure"]
    assert await offered(table.ann, "stress relieve", "kind", lead="Theo Park") == []
    helpers = await offered(table.ben, "stress relieve", "by", lead="Mara Voss")
    assert helpers == ["Theo Park", "Theo", "Dr. O'Neil", "Deputy Ruiz"]


async def test_payers_are_offered_only_after_a_loss(table):
    await table.begin(2)
    assert await offered(table.ben, "stepback", "trait") == []
    await table.ben.slash("stepup", trait="Athletic")
    assert await table.ben.autocomplete("stepback", "trait") == {"Mara d8 → d6": "Mara"}
    assert await offered(table.ben, "stepup", "trait") == []


async def test_company_completes_a_list_with_leads_who_could_share(playing):
    assert await offered(playing.ann, "tagscene", "shared_with") == ["Theo Park", "Iris Bell", "Jonah Reed"]
    await playing.dee.slash("tagscene", framing="Alone")
    assert await offered(playing.ann, "tagscene", "shared_with", "theo park,") == [
        "theo park, Iris Bell",
        "theo park, Jonah Reed",
    ]


async def test_a_trait_past_the_first_25_is_found_by_typing(table):
    await table.begin(0)
    gear = "".join(f"Gadget {number} {'x' * 70} d6\n" for number in range(40))
    await table.import_sheet(table.ann, MARA.replace("Gear\n", f"Gear\n{gear}"))
    assert len(await offered(table.ann, "stepup", "trait")) == 25
    assert await offered(table.ann, "stepup", "trait", "gadget 39") == [f"Gadget 39 {'x' * 70}"]
