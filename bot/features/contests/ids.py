"""The controls of a Contest, and of a Test."""

from bot.ui.controls import Control, ItemId


class TurnControl(Control):
    """A button on one turn of a Contest. It goes stale once that turn is over."""

    contest: int
    turn: ItemId


class AnswerContest(TurnControl, verb="answer"):
    """Opens the pool builder, to answer a Contest's latest roll."""


class GiveIn(TurnControl, verb="givein"):
    """Gives in. A Lead with no Plot Point is asked for a Drive to step back, whose id is then the answer."""


class WinContest(TurnControl, verb="win"):
    """Claims a won Contest. Its answer is the kind of Stress to inflict, unless the loser is Trouble."""


class TakeStress(TurnControl, verb="takeit"):
    """Passes up the chance to Decrease the Stress."""


class GoOn(TurnControl, verb="goon"):
    """Pays the interferer, to resume a halted Contest."""


class LetItEnd(TurnControl, verb="letend"):
    """Ends a halted Contest."""


class CallOff(TurnControl, verb="calloff"):
    """Lets a GM end a Contest or Test with no Stress."""
