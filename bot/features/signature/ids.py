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
    """The form that holds the text of a refused `/complication`."""

    kind: Currency | None = None
