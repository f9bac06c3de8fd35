"""The buttons of a ballot, and of the bonus that a draw buys."""

from bot.features.signature.ids import (
    ApproveRequest,
    MarkBonusUsed,
    RejectRequest,
    RetryComplication,
    WithdrawRequest,
)
from bot.features.signature.upkeep.ballots import Ballots
from bot.features.signature.views import ballots
from bot.features.signature.views.actions import COMPLICATION_FORM
from bot.features.signature.views.points import USING_A_BONUS, render_bonus_used
from bot.interactions.reply import Reply
from bot.interactions.routing import Handlers
from bot.interactions.taps import Tap
from bot.storage.store import Store
from engine.actions.signature import points, requests
from engine.signature.complications import Complication


async def approve(reply: Reply, tap: Tap[ApproveRequest]) -> None:
    request, actor, campaign = tap.control.request, reply.actor, await reply.campaign()
    async with reply.services.get(Ballots).counting(
        campaign, requests.get_request_to_judge(campaign, actor, request)
    ) as seen:
        saved = await reply.save(
            Store.write,
            lambda c: requests.approve(c, actor, request, seen, reply.ticket.at),
            lambda outcome: ballots.render_agreement(outcome, actor.id, "approves"),
        )
    await reply.announce(saved)


async def reject(reply: Reply, tap: Tap[RejectRequest]) -> None:
    request = tap.control.request
    requests.get_request_to_judge(await reply.campaign(), reply.actor, request)
    reason = tap.fill_in(ballots.REJECTION_FORM)["reason"]
    await reply.change(lambda c: requests.reject(c, reply.actor, request, reason), ballots.render_count)


async def withdraw(reply: Reply, tap: Tap[WithdrawRequest]) -> None:
    await reply.change(lambda c: requests.withdraw(c, reply.actor, tap.control.request), ballots.render_count)


async def mark_used(reply: Reply, tap: Tap[MarkBonusUsed]) -> None:
    held = tap.control
    saved = await reply.save(
        Store.write, lambda c: points.mark_used(c, reply.actor, held.lead, held.bonus), render_bonus_used
    )
    await reply.announce_on_tapped(saved, prompt=USING_A_BONUS)


async def ask_for_complication(reply: Reply, tap: Tap[RetryComplication]) -> None:
    typed, kind = tap.fill_in(COMPLICATION_FORM), tap.control.kind
    asked = Complication(typed["trait"], typed["becomes"], typed["problems"], typed["opportunities"])
    await reply.change(
        lambda c: requests.complicate(
            c, reply.actor, typed.get("lead") or None, asked, reply.ticket.at, kind
        ),
        lambda outcome: ballots.render_request(outcome, reply.obstacles_to_reactions),
        close=tap.close_with("Asked."),
    )


HANDLERS: Handlers = {
    RetryComplication: ask_for_complication,
    ApproveRequest: approve,
    RejectRequest: reject,
    WithdrawRequest: withdraw,
    MarkBonusUsed: mark_used,
}
