"""The controls of the hand."""

from typing import Literal

from bot.ui.controls import Control
from bot.ui.post import Button


class HandMove(Control, verb="hand"):
    """`lead` is 0 for whoever taps, and "who" on the menu that asks which of their Leads acts."""

    lead: int | Literal["who"]
    move: str


def make_play_rows(campaign: int) -> tuple[tuple[Button, ...]]:
    return ((Button("Play", HandMove(campaign, 0, "open"), "primary"),),)
