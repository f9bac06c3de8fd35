"""The controls of a group Test, and of a Showdown."""

from bot.ui.controls import Control, ItemId


class CrowdControl(Control):
    crowd: ItemId


class RollInCrowd(CrowdControl, verb="crowdroll"):
    """Opens the pool builder. Its answer is who rolls, if the tapper could roll for several."""


class GiveInToCrowd(CrowdControl, verb="crowdgivein"):
    """Its answer is who gives in, if the tapper could do so for several."""


class StressInCrowd(CrowdControl, verb="crowdstress"):
    """Its answers are who takes the Stress, and its kind."""


class SpareTheRest(CrowdControl, verb="crowdspare"):
    """The winner ends a Showdown with no more Stress."""


class CallOffCrowd(CrowdControl, verb="crowdoff"):
    """A GM ends it as it stands."""
