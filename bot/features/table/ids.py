"""The controls of `/help`, and of the notice that tells the GMs a reminder went unanswered."""

from bot.ui.controls import Control


class HelpTopic(Control, verb="help"):
    """The menu that picks a topic of `/help`."""


class GoOnWithout(Control, verb="without"):
    """Lets a GM move a vote, Test, Showdown or Contest past a Lead whose player is not answering."""

    item: int
    lead: int


class CallOffAnywhere(Control, verb="endwait"):
    """Lets a GM end a Contest, Test or request in any scene. Its answer is the id of the one picked."""
