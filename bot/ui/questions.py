"""What the bot asks a member in private before it acts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.ui.controls import Control
from bot.ui.menus import make_menu
from bot.ui.post import Audience, Button, Option, Post, Rows
from bot.ui.text import plain
from engine.core.refusal import Refusal


class Cancel(Control, verb="cancel"):
    upload: int | None = None


@dataclass(frozen=True, slots=True)
class FollowUp:
    """A question with a menu of its legal answers. `if_empty` is the refusal when there are none.

    The message shows `text`, or else the question itself. `below` are more rows, under the menu. If
    `most` is over 1, several options can be picked, and the answer is their values with commas between.
    """

    question: str
    options: Sequence[Option]
    if_empty: str = ""
    text: str = ""
    below: Rows = ()
    most: int = 1

    def render(self, control: Control, page: int) -> Post:
        if not self.options:
            raise Refusal(self.if_empty)
        menu = make_menu(self.question, control, self.options, page)
        rows = (replace(menu, most=min(self.most, len(menu.options))), *self.below)
        return Post(self.text or plain(self.question), rows, audience=Audience.CALLER)


def ask_to_confirm(question: str, control: Control, upload: int | None = None) -> Post:
    """Asks with Confirm and Cancel buttons. Cancel discards the upload, if there is one."""
    buttons = (Button("Confirm", control, "danger"), Button("Cancel", Cancel(0, upload)))
    return Post(question, rows=(buttons,), audience=Audience.CALLER)
