"""The controls of the hand, which is the private panel that /play opens."""

from typing import Literal

from bot.ui.controls import Control
from bot.ui.post import Button


class HandMove(Control, verb="hand"):
    """Makes the move called `move` from the /play panel.

    `lead` is the acting Lead's id, 0 for the tapper's own, or "who" on the menu that asks which Lead acts.
    """

    lead: int | Literal["who"]
    move: str


class BuildAction(Control, verb="action"):
    """A menu or button of the Signature action panel, carrying the whole action so far.

    `setting` names the field that a menu changes, and is empty on the button that takes the action.
    `against` is the opposing Successes, or -1 for none. It is not read if there is an `opponent`.
    `technology` is 0 if even, 1 if ours doubles, and 2 if theirs does.
    `chance` is Luck's Difficulty, or -1 if Luck plays no part.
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
