"""The controls of a Contest, and of a Test."""

from bot.ui.controls import Control, ItemId


class TurnControl(Control):
    """A button on one turn of a Contest. It goes stale once that turn is over."""

    contest: int
    turn: ItemId


class AnswerContest(TurnControl, verb="answer"):
    """Opens the pool builder."""


class GiveIn(TurnControl, verb="givein"):
    """Its answer is the Drive to step back, for a Lead with no Plot Point."""


class WinContest(TurnControl, verb="win"):
    """Its answer is the kind of Stress, unless the loser is Trouble."""


class TakeStress(TurnControl, verb="takeit"):
    """Passes up the chance to Decrease the Stress."""


class GoOn(TurnControl, verb="goon"):
    """Pays the interferer, to resume a halted Contest."""


class LetItEnd(TurnControl, verb="letend"):
    """Ends a halted Contest."""


class CallOff(TurnControl, verb="calloff"):
    """A GM ends it with no Stress."""
