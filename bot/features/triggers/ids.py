"""The controls of **Use…**."""

from bot.ui.controls import Control, ItemId


class UseTrigger(Control, verb="use"):
    """`lead` is 0 for whoever taps. Its answers are what is used, then whatever that asks."""

    lead: int
    under: ItemId


class PayForQuoted(Control, verb="use-pay"):
    """Spends the Plot Points of a trigger that was only quoted."""

    lead: int
    points: int
