"""The controls of Pathways."""

from bot.ui.controls import Control


class JoinPathways(Control, verb="pathjoin"):
    """Asks for a name, and makes the Lead."""


class BeginPathways(Control, verb="pathbegin"):
    """Opens the first stage."""


class MyTurn(Control, verb="pathturn"):
    """Shows whoever taps their open question."""


class PathwaysAnswer(Control, verb="pathanswer"):
    """`turn` is a token of the question that was asked."""

    lead: int
    turn: str


class EnterPathways(Control, verb="pathenter"):
    """Starts Pathways for a GM. Once it is started, it joins, or shows the open question."""
