"""The controls of a Tag Scene, and of a step-back offer."""

from bot.ui.controls import Control, ItemId


class PayForAdvance(Control, verb="stepback"):
    lead: int
    offer: ItemId


class DeclineOffer(Control, verb="decline"):
    lead: int
    offer: ItemId


class TagSceneStep(Control, verb="guide"):
    """Its answer is the token of a move, or "frame". With none it shows the guide; `lead` may then be 0."""

    scene: int
    lead: int
