"""The controls of a roll, and of the pool builder."""

from bot.ui.controls import Control, ItemId


class AddDie(Control, verb="plot"):
    """Spends a Plot Point to count one more die.

    `kept` is how many dice counted when the button was drawn, so that a second tap adds no second die.
    """

    roll: ItemId
    kept: int


class SpendTrouble(Control, verb="spendtrouble"):
    roll: ItemId
    kept: int


class BuyOne(Control, verb="buy"):
    roll: ItemId
    position: int


class EaseTrouble(Control, verb="ease"):
    roll: ItemId
    position: int
    sides: int


class InflictStress(Control, verb="stress"):
    """Inflicts a roll's Stress. Its answers are the target's id and the kind of Stress.

    `unused` held a message's id in version 1.
    """

    roll: ItemId
    unused: int = 0


class RevealRoll(Control, verb="reveal"):
    roll: ItemId


class PeekAtRoll(Control, verb="peek"):
    roll: ItemId


class BuildPool(Control, verb="build"):
    """A button or menu of the pool builder, carrying the whole pool so far. `PoolDraft.read` unpacks it."""

    mode: str
    lead: int
    target: str = ""
    pool: str = ""
    action: str = ""


class ShowWorking(Control, verb="working"):
    item: ItemId


class ShowMore(Control, verb="more"):
    """Shows the buttons that did not fit in a roll's one row."""

    item: ItemId
