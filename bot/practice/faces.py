"""Simple portraits for the sample cast, drawn from a few shapes."""

import io
from dataclasses import dataclass

from PIL import Image, ImageDraw

from bot.drawing.portrait import SIDE

_INK = "#2b2430"
_SCALE = 8
"""Shapes are given on a grid of 100 by 100, and drawn this much larger so that shrinking smooths them."""


@dataclass(frozen=True, slots=True)
class _Look:
    sky: str
    skin: str
    hair: str
    clothes: str
    wears: str


_LOOKS = {
    "Wren": _Look("#bcd9f2", "#f3cdb0", "#a8502a", "#0b62a4", "long hair"),
    "Milo": _Look("#fbd9bd", "#e4b787", "#211f26", "#c2410c", "glasses"),
    "June": _Look("#c4e8d2", "#8a5636", "#1d1619", "#1a7f4b", "curls"),
    "Cole": _Look("#e3cdee", "#efc3a0", "#d9ab4e", "#8e3fa8", "letter jacket"),
    "Sheriff": _Look("#d5d8dc", "#dcab8a", "#8d8d90", "#7a6a45", "hat"),
}


def draw_face(first_name: str) -> bytes:
    look, picture = _LOOKS[first_name], Image.new("RGB", (100 * _SCALE,) * 2, _LOOKS[first_name].sky)
    pen = ImageDraw.Draw(picture)

    def oval(colour: str, *box: float) -> None:
        pen.ellipse([each * _SCALE for each in box], colour)

    def arc(start: int, end: int, *box: float) -> None:
        pen.arc([each * _SCALE for each in box], start, end, _INK, 12)

    behind = {"long hair": (21, 13, 79, 98), "curls": (15, 6, 85, 70)}.get(look.wears, (26, 15, 74, 58))
    oval(look.hair, *behind)
    oval("#f4efe2" if look.wears == "letter jacket" else look.clothes, 12, 79, 88, 130)
    oval(look.clothes, 24, 78, 76, 140)
    oval(look.skin, 42, 64, 58, 86)
    oval(look.skin, 29, 22, 71, 74)
    oval(look.hair, 29, 17, 59, 37)
    oval(look.hair, 50, 19, 72, 35)
    for x in (41, 59):
        oval(_INK, x - 2, 46, x + 2, 51)
        if look.wears == "glasses":
            arc(0, 360, x - 9, 40, x + 9, 57)
    if look.wears == "hat":
        oval("#5d4a2c", 30, 6, 70, 42)
        oval("#4a3a21", 12, 28, 88, 41)
        oval(look.hair, 39, 57, 61, 63)
        oval("#f0c674", 63, 87, 71, 95)
    else:
        arc(30, 150, 42, 53, 58, 65)
    picture.resize((SIDE, SIDE), Image.Resampling.LANCZOS).save(jpeg := io.BytesIO(), "JPEG", quality=85)
    return jpeg.getvalue()
