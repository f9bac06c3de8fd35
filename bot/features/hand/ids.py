"""The controls of the hand."""

from typing import Literal

from bot.ui.controls import Control
from bot.ui.post import Button


class HandMove(Control, verb="hand"):
    """`lead` is 0 for whoever taps, and "who" on the menu that asks which of their Leads acts."""

    lead: int | Literal["who"]
    move: str


class BuildAction(Control, verb="action"):
    """A Signature action so far. A menu changes the field named in `setting`; the button has none.

    `against` is the id of the `opponent`'s Trait, or with no opponent their Successes, or -1 for unopposed.
    `technology` is 0 if even, 1 if ours doubles, and 2 if theirs. `chance` is Luck's Difficulty, or -1.
    """

    lead: int
    trait: int
    opponent: int
    against: int
    modifier: int = 0
    technology: int = 0
    chance: int = -1
    setting: str = ""


def make_play_rows(campaign: int) -> tuple[tuple[Button, ...]]:
    return ((Button("Play", HandMove(campaign, 0, "open"), "primary"),),)
