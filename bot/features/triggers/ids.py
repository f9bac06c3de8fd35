"""The controls of **Use…**."""

from bot.ui.controls import Control, ItemId


class UseTrigger(Control, verb="use"):
    """Uses a trigger or Special Effect on the roll or Contest turn with id `under`.

    A `lead` of 0 means the tapper's own. The first answer is the trigger's token, and the rest answer it.
    """

    lead: int
    under: ItemId


class PayForQuoted(Control, verb="use-pay"):
    """Spends the Plot Points for a trigger whose text the bot could not parse, and so only quoted."""

    lead: int
    points: int
