"""The controls of a group Test, and of a Showdown."""

from bot.ui.controls import Control, ItemId


class CrowdControl(Control):
    crowd: ItemId


class RollInCrowd(CrowdControl, verb="crowdroll"):
    """Opens the pool builder for a group Test or Showdown.

    Its answer is the Lead's id, asked for if the tapper could roll for several.
    """


class GiveInToCrowd(CrowdControl, verb="crowdgivein"):
    """Gives in to a Showdown. Its answer is the Lead's id, asked for if the tapper could act for several."""


class StressInCrowd(CrowdControl, verb="crowdstress"):
    """Lets a Showdown's winner inflict Stress. Its answers are the loser's id and the kind of Stress."""


class SpareTheRest(CrowdControl, verb="crowdspare"):
    """Lets a Showdown's winner end it without inflicting any more Stress."""


class CallOffCrowd(CrowdControl, verb="crowdoff"):
    """Lets a GM end a group Test or Showdown early."""
