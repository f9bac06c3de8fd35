"""The buttons of a ballot, and of the bonus that a draw buys."""

from bot.components.clicks import Click, Handler, no_controls
from bot.messaging.reply import Reply
from bot.render import ballots, sheets
from bot.render.controls import Verb
from engine.actions import points, requests


async def approve(reply: Reply, click: Click) -> None:
    (request,), actor = click.ids, reply.actor
    campaign = await reply.campaign()
    asked = requests.for_judging(campaign, actor, request)
    async with reply.services.ballots.counting(campaign, asked) as seen:
        written = await reply.store.write(
            reply.ticket,
            lambda c: requests.approve(c, actor, request, seen, reply.now),
            reply.worded(lambda outcome: ballots.agreed(outcome, actor.id, "approves")),
        )
    await reply.announce(written)


async def reject(reply: Reply, click: Click) -> None:
    (request,) = click.ids
    if click.typed is None:
        campaign = await reply.campaign()
        await reply.ask(
            ballots.rejection_form(campaign, requests.for_judging(campaign, reply.actor, request))
        )
        return
    reason = click.typed.get("reason", "")
    await reply.change(lambda c: requests.reject(c, reply.actor, request, reason), ballots.counted)


async def withdraw(reply: Reply, click: Click) -> None:
    await reply.change(lambda c: requests.withdraw(c, reply.actor, *click.ids), ballots.counted)


async def mark_used(reply: Reply, click: Click) -> None:
    lead, bonus = click.ids
    used = sheets.said("uses their held bonus.")
    await reply.change(lambda c: points.mark_used(c, reply.actor, lead, bonus), used, no_controls)


HANDLERS: dict[str, Handler] = {
    Verb.APPROVE: approve,
    Verb.REJECT: reject,
    Verb.WITHDRAW: withdraw,
    Verb.MARK_USED: mark_used,
}
