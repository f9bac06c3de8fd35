"""The controls of a ballot, and of a held bonus."""

from bot.ui.controls import Control
from engine.signature.points import Currency


class ApproveRequest(Control, verb="approve"):
    request: int


class RejectRequest(Control, verb="reject"):
    request: int


class WithdrawRequest(Control, verb="withdraw"):
    request: int


class MarkBonusUsed(Control, verb="used"):
    lead: int
    bonus: int


class RetryComplication(Control, verb="complicate"):
    """Submits the form in which a refused `/complication` is corrected and tried again."""

    kind: Currency | None = None
