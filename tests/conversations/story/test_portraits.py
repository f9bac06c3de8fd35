"""Portraits: making one, and where it shows."""

import base64
import io
import json

import pytest
from PIL import Image, ImageOps

from bot.drawing.portrait import make_portrait
from engine.core import limits
from tests.conversations.story.telling import make_picture, read_page, skip_charts, told


def shrink(data):
    return Image.open(io.BytesIO(make_portrait(data, limits.PICTURE_PIXELS)))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF"])
def test_a_phones_picture_is_turned_upright_and_loses_its_metadata(kind):
    picture, exif = Image.new("RGB", (1200, 800), "blue"), Image.Exif()
    picture.paste("red", (0, 0, 600, 800))
    exif.update({0x0112: 6, 0x010F: "PhoneMaker"})
    picture.save(data := io.BytesIO(), kind, exif=exif)

    portrait = shrink(data.getvalue())
    assert portrait.size == (256, 256) and not portrait.getexif()
    assert portrait.getpixel((200, 20))[0] > 200 and portrait.getpixel((20, 250))[2] > 200


@pytest.mark.parametrize(
    ("kind", "mode", "colour", "grey"),
    [("GIF", "L", 128, 128), ("PNG", "RGBA", 0, 255), ("PNG", "I;16", 32768, 128), ("JPEG", "CMYK", 0, 255)],
)
def test_every_kind_of_colour_comes_out_as_it_looked(kind, mode, colour, grey):
    assert abs(shrink(make_picture(colour, kind=kind, mode=mode)[1]).getpixel((9, 9))[1] - grey) < 3


async def test_what_is_no_portrait_is_refused_with_its_cause_and_the_largest_is_taken(table):
    await table.begin(2)
    whole = make_picture(kind="JPEG", size=(900, 900))[1]
    for data, why in (
        (b"Name: Mara", "not a picture"),
        (b"\0\0\0\x18ftypheic" + bytes(40), "HEIC"),
        (make_picture(kind="BMP")[1], "PNG, JPEG, WebP or GIF"),
        (whole[: len(whole) // 2], "damaged"),
        (make_picture(0, (10_000, 5201), mode="1")[1], "52 megapixels"),
        (bytes(limits.PICTURE_BYTES + 1), "10 MiB"),
    ):
        await table.ann.refused("lead edit", why, portrait=("photo.jpg", data))
    await table.ann.refused("lead edit", "not both", portrait=make_picture(), no_portrait=True)
    await table.ben.refused("lead edit", "not your Lead", portrait=make_picture(), lead="Mara")
    assert (await table.ann.slash("lead edit", portrait=make_picture(0, (8160, 6144), mode="1"))).public


async def test_a_portrait_shows_on_speeches_the_sheet_and_the_page_and_travels_in_the_file(table):
    await table.begin(1)
    skip_charts(table)
    ann, gm = table.ann, table.gm
    await ann.slash("lead edit", portrait=make_picture("red"))
    [red] = (await ann.slash("sheet")).attachments.values()
    said = await ann.slash("say", text="Look at me")
    assert [*said.attachments.values()] == [red] and said.message.stored.embeds[0]["author"]["icon_url"]

    await ann.slash("lead edit", portrait=make_picture("blue"))
    assert [*(await ann.slash("sheet")).attachments.values()] != [red]
    await ann.undo()
    await ann.slash("say", text="Again")
    assert (await read_page(ann)).count(base64.b64encode(red).decode()) == 1

    [file] = (await gm.slash("campaign export")).attachments.items()
    spoilt = json.loads(file[1])
    [portrait] = spoilt["campaign"]["portraits"]
    portrait["jpeg"] += ");}</style>"
    await gm.refused("campaign import", "not a JPEG", file=("c.json", json.dumps(spoilt)))
    far = gm.at(await table.new_server())
    await far.click(await far.slash("campaign import", file=file), "Confirm")
    assert [*(await far.slash("sheet", lead="Mara")).attachments.values()] == [red]

    await table.deny("attach_files")
    assert "Still me" in await ann.slash("say", text="Still me") and (await ann.slash("sheet")).public
    await table.deny()
    await ann.slash("lead edit", no_portrait=True)
    assert not (await ann.slash("sheet")).attachments
    await ann.click(await ann.slash("forgetme", everywhere=True), "Confirm")
    assert not (await table.rows())["portraits"]


async def test_past_the_limit_the_oldest_portraits_that_nobody_has_make_room(table, monkeypatch):
    await table.begin(2)
    skip_charts(table)
    monkeypatch.setattr(limits, "PORTRAITS", 3)
    await table.ben.slash("lead edit", portrait=make_picture())
    for colour in ("red", "green", "blue"):
        await table.ann.slash("lead edit", portrait=make_picture(colour))
    await table.ann.undo()
    assert len((await table.rows())["portraits"]) == 3
    assert (await table.ann.slash("sheet")).attachments and (await table.ben.slash("sheet")).attachments


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_full_length_portrait_keeps_its_head_however_the_phone_was_held(orientation):
    upright = Image.new("RGB", (400, 1200), "blue")
    upright.paste("red", (150, 40, 250, 160))
    # Every turn undoes itself, but for the two quarter turns, which undo each other.
    upright.getexif()[0x0112] = {6: 8, 8: 6}.get(orientation, orientation)
    stored, exif = ImageOps.exif_transpose(upright), Image.Exif()
    exif[0x0112] = orientation
    stored.save(data := io.BytesIO(), "JPEG", exif=exif)
    portrait = shrink(data.getvalue())
    assert [portrait.getpixel((128, down))[0] > 200 for down in (3, 20, 80, 120)] == [
        False,
        True,
        True,
        False,
    ]


@pytest.mark.parametrize("code", [400001, 20009])
async def test_what_comes_with_a_portrait_that_discord_refuses_is_sent_without_it(table, code):
    await table.begin(1)
    skip_charts(table)
    ann = table.ann
    await ann.slash("lead edit", portrait=make_picture())
    earlier = await ann.slash("say", text="Helo")
    table.strictness.refuses_uploads_with = code

    said = await ann.slash("say", text="Still here")
    assert said.public and said.message.stored.embeds[0]["author"] == {"name": "Mara Voss"}
    rolled = await ann.slash("roll", dice="love, theo", say="Watch this")
    assert rolled.public and "Total" in rolled and "Watch this" in rolled
    builder = await ann.slash("roll", say="And this")
    await ann.tap_dice(builder, "Love d10")
    assert "And this" in table.said()[-1] and "Duty" in await ann.slash("sheet")
    for message, text in ((earlier, "Hello"), (rolled, "Look")):
        await ann.submit(await ann.use_app("Edit post", message), text)
        assert text in message
    assert await told(table) == ["Hello", "Still here", "Look", "And this"]
    await table.gm.refused("campaign export", "could not send the file")
