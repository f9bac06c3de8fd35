"""The controls of a ballot, of a held bonus, and of an action against another character."""

from bot.ui.controls import Control, ItemId
from engine.signature.points import Currency


class ApproveRequest(Control, verb="approve"):
    request: int


class RejectRequest(Control, verb="reject"):
    request: int


class WithdrawRequest(Control, verb="withdraw"):
    request: int


class MarkBonusUsed(Control, verb="used"):
    lead: int
    bonus: ItemId


class RetryComplication(Control, verb="complicate"):
    """Submits the form in which a refused `/complication` is corrected and tried again."""

    kind: Currency | None = None


class Defend(Control, verb="defend"):
    clash: ItemId


class AddBonus(Control, verb="addbonus"):
    clash: ItemId


class Wound(Control, verb="wound"):
    clash: ItemId


class CallOffAction(Control, verb="endaction"):
    clash: ItemId
