"""The controls of Pathways."""

from bot.ui.controls import Control


class JoinPathways(Control, verb="pathjoin"):
    """Joins Pathways: asks for a name, and makes a Lead with it."""


class BeginPathways(Control, verb="pathbegin"):
    """Opens the first stage of Pathways."""


class MyTurn(Control, verb="pathturn"):
    """Shows the tapper their Lead's current Pathways question."""


class PathwaysAnswer(Control, verb="pathanswer"):
    """Answers a Lead's Pathways question.

    `turn` identifies the question, so that an old button is refused.
    """

    lead: int
    turn: str


class EnterPathways(Control, verb="pathenter"):
    """The Pathways button offered to newcomers.

    It starts Pathways if that has not been done. Otherwise it shows the tapper's question, or lets them join.
    """
