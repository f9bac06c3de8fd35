from xml.etree import ElementTree

import pytest

from bot.features.map import views as map_views
from engine.actions.map.sketching import build_table_map
from engine.campaign.map import build_map

AWKWARD = ("<b>x</b>", '<<IMG SRC="a"/>>', 'a\\N\\l"q"\\', "&amp;&#65;", "Пётр🐉", "克拉克")


async def test_a_campaign_that_never_ran_pathways_has_a_map(playing):
    await playing.ann.slash("drive challenge", drive="Theo")
    text = await playing.outsider.slash("map show", format="text")
    assert "(challenged)" in text and "Arrow to Mara Voss d8: “Mara is hiding something.”" in text
    assert text.plain.count("Theo Park (Lead)") == 1 and "Theo (Feature)" not in text.plain
    picture = await playing.ben.slash("map show")
    assert picture.public and picture.attachments["map.png"].startswith(b"\x89PNG")
    assert "Theo Park to Mara Voss" in picture.message.stored.attachments[0]["description"]
    near = await playing.ben.slash("map show", focus="jonah", format="svg")
    assert b"Jonah" in near.attachments["map.svg"] and b"Theo" not in near.attachments["map.svg"]
    assert b"dasharray" in (await playing.ben.slash("map show", format="svg")).attachments["map.svg"]


async def test_drawing_and_erasing_change_the_sheet_and_can_be_undone(playing):
    ben = playing.ben
    await playing.outsider.refused("map add", "Only a Player or a GM", name="Mill", kind="location")
    await ben.refused("map arrow", "/map add", source="Theo", target="Mill", label="hides here")
    await ben.slash("map add", name="Mill", kind="location")
    assert "a new Location: Mill 2d4" in await ben.slash(
        "map arrow", source="Theo", target="mill", label="hides here"
    )
    await ben.slash("map arrow", source="Mill", target="Iris", label="haunts")
    assert list(await ben.autocomplete("map erase", "what", "mill")) == [
        "Mill",
        "Mill → Iris Bell",
        "Theo Park → Mill",
    ]
    assert "loses Mill 2d4" in await ben.slash("map erase", what="Mill")
    assert "Mill" not in await ben.slash("map show", format="text")
    await ben.undo()
    assert "Arrow to Iris Bell: “haunts”" in await ben.slash("map show", format="text", focus="Mill")


async def test_names_and_labels_stay_text_in_the_picture(table):
    await table.begin(leads=0)
    for name in AWKWARD:
        await table.gm.slash("map add", name=name, kind="extra")
    for source, target in zip(AWKWARD, (*AWKWARD[1:], AWKWARD[0]), strict=True):
        await table.gm.slash("map arrow", source=source, target=target, label=source)
    svg = ElementTree.fromstring((await table.gm.slash("map show", format="svg")).attachments["map.svg"])
    groups = svg.iterfind(".//{*}g[@class='node']")
    shown = ["".join(text.text for text in group.iterfind("{*}text")).replace(" ", "") for group in groups]
    assert sorted(shown) == sorted(name.replace(" ", "") for name in AWKWARD * 2)


async def test_the_map_comes_as_text_when_there_can_be_no_picture(playing, monkeypatch):
    playing.bot.services.drawer.seconds = 0.02
    late = await playing.ann.slash("map show")
    assert "took too long to draw" in late and "Arrow to Mara Voss" in late and not late.attachments
    monkeypatch.setattr(map_views, "MOST_SHAPES", 3)
    assert "To draw one part" in (await playing.ann.slash("map show")).text
    await playing.deny("attach_files")
    assert "Attach Files" in (bare := await playing.ann.slash("map show")) and "Arrow to Mara Voss" in bare


async def test_a_hidden_feature_is_on_the_map_only_once_revealed(playing):
    gm = playing.gm
    await gm.slash("lead create", name="The Voice", feature=True)
    await gm.slash("map arrow", source="Voice", target="Mara", label="whispers")
    await playing.ben.slash("map arrow", source="Theo", target="Voice", label="I hear it.")
    await gm.slash("lead edit", lead="The Voice", name="Doctor Vane", hidden=True)
    await gm.slash("trait add", kind="location", name="Lair", lead="Vane")
    await gm.refused("map arrow", "has nothing called", source="Lair", target="Mara", label="watches")
    shown = (await gm.slash("map show", format="text")).text + str(await gm.autocomplete("map show", "focus"))
    assert "The Voice" in shown and not any(word in shown for word in ("Vane", "Lair", "whispers"))
    await gm.slash("lead edit", lead="Vane", hidden=False)
    assert "whispers" in await gm.slash("map show", format="text", focus="Vane")


async def test_a_file_that_discord_will_not_take_leaves_words_in_its_place(table):
    await table.begin(leads=1)
    ann = table.ann.at(await table.new_thread(private=True))
    shown = await ann.slash("map show")
    assert "would not take the picture" in shown and "Arrow to Theo d8" in shown and not shown.attachments
    await ann.refused("lead export", "add me and try again")


async def test_a_signature_campaign_has_no_map(table):
    await table.gm.slash("campaign start", name="Harrow", game="signature")
    for options in ({}, {"format": "text"}, {"focus": "Mara"}):
        await table.gm.refused("map show", "plays Signature, which does not", **options)


async def pointed_at(table):
    """Where the last Relationship on the map points."""
    arrows = build_map(await table.campaign()).arrows
    return [each.target.name for each in arrows if each.trait and each.trait.kind == "relationship"][-1]


@pytest.mark.parametrize(
    ("command", "options", "person"),
    [
        ("map add", {"name": "Mrs Dunmore", "kind": "extra"}, "Sheriff Dunmore"),
        ("map add", {"name": "Dunmore", "kind": "location"}, "Sheriff Dunmore"),
        ("lead create", {"name": "Mrs Dunmore", "feature": True}, "Sheriff Dunmore"),
        ("trait add", {"kind": "extra", "name": "Mrs Dunmore", "lead": "Mara"}, "Sheriff Dunmore"),
        ("lead edit", {"name": "Mayor Pike", "lead": "Sheriff"}, "Mayor Pike"),
    ],
)
async def test_a_relationship_stays_with_the_person_it_points_at(table, command, options, person):
    await table.begin(1)
    await table.gm.slash("lead create", name="Sheriff Dunmore", feature=True)
    await table.ann.slash("trait add", kind="relationship", name="Dunmore", rating="d8")
    before = await table.lead()
    told = await table.gm.slash(command, **options)
    assert await pointed_at(table) == person and (await table.lead()).trait(person).rating == 8
    assert told.public and f"now says {person} instead of Dunmore" in told
    assert ("more than one Dunmore" in told) == (person == "Sheriff Dunmore")
    await table.gm.undo()
    assert await table.lead() == before and await pointed_at(table) == "Sheriff Dunmore"


async def test_a_players_own_rename_is_not_put_down_to_the_map(table):
    await table.begin(1)
    for name in ("Kent", "Martha Kent"):
        await table.ann.slash("trait add", kind="relationship", name=name, rating="d8")
    told = await table.ann.slash("trait edit", trait="Kent", name="Jon Kent")
    assert "Jon Kent" in told and "the map" not in told


async def test_a_relationship_follows_a_renamed_extra_and_ignores_a_hidden_feature(table):
    await table.begin(2)
    await table.ben.slash("trait add", kind="relationship", name="Ruiz")
    before = await table.lead("Theo")
    await table.gm.slash("lead create", name="Mrs Ruiz", hidden=True)
    assert await table.lead("Theo") == before
    await table.ann.slash("trait edit", trait="Deputy Ruiz", name="Sheriff Vega")
    assert await pointed_at(table) == "Sheriff Vega"


async def test_a_picture_that_is_hard_to_read_says_so_and_offers_a_closer_look(table):
    await table.begin(2)
    ann, label = table.ann, "who never forgets a face " * 8
    assert not (await ann.slash("map show", focus="Theo")).buttons
    await ann.slash("map arrow", source="Mara", target="Theo", label=label)
    await table.gm.slash("lead create", name="Lex", hidden=True)
    picture = await ann.slash("map show")
    assert "Hard to read?" in picture
    text = await table.gm.click(picture, "As text")
    assert text.private and label.strip() in text and "Lex" not in text
    near = await ann.slash("map show", focus="Theo")
    assert near.buttons == ["As text"] and "around Theo Park" in await ann.click(near, "As text")
    for number in range(14 - len(build_table_map(await table.campaign()).shapes)):
        await ann.slash("map add", name=f"Farm {number}", kind="location")
    picture = await ann.slash("map show")
    assert "Hard to read?" in picture
    part = await table.ben.select(await table.ben.click(picture, "One Lead's part"), "Theo")
    assert part.private and "around Theo Park" in part and part.attachments["map.png"].startswith(b"\x89PNG")


async def test_a_map_of_few_shapes_offers_one_leads_part_if_it_is_too_wide_for_a_phone(table):
    await table.begin(4)
    picture = await table.ann.slash("map show")
    assert len(build_table_map(await table.campaign()).shapes) <= 10
    assert int.from_bytes(picture.attachments["map.png"][16:20]) > 880
    assert picture.buttons == ["As text", "One Lead's part"]
