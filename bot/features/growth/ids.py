"""The controls of a Tag Scene, and of a step-back offer."""

from bot.ui.controls import Control, ItemId


class PayForAdvance(Control, verb="stepback"):
    lead: int
    offer: ItemId


class DeclineOffer(Control, verb="decline"):
    lead: int
    offer: ItemId


class TagSceneStep(Control, verb="guide"):
    """Makes a move in a guided Tag Scene, or shows the next question if it has no answer.

    Its answer is a token from `make_move_token`, or "frame". A `lead` of 0 means the tapper's own.
    """

    scene: int
    lead: int
