"""The controls of a ballot, and of a held bonus."""

from bot.ui.controls import Control


class ApproveRequest(Control, verb="approve"):
    request: int


class RejectRequest(Control, verb="reject"):
    request: int


class WithdrawRequest(Control, verb="withdraw"):
    request: int


class MarkBonusUsed(Control, verb="used"):
    lead: int
    bonus: int
