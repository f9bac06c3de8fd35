"""The controls of `/help`, and of the notice that tells the GMs a reminder went unanswered."""

from bot.ui.controls import Control


class HelpTopic(Control, verb="help"):
    """The menu of topics."""


class GoOnWithout(Control, verb="without"):
    """Moves on from a vote, a crowd or one turn of a Contest, without the silent player of a Lead."""

    item: int
    lead: int
