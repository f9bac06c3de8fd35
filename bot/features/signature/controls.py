"""The buttons of a ballot, of the bonus that a draw buys, and of an action against another character."""

from functools import partial

from bot.features import ids
from bot.features.signature.upkeep import Ballots
from bot.features.signature.views import actions as say
from bot.features.signature.views import ballots
from bot.features.signature.views.points import render_bonus_used
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Stale, Tap, remove_controls
from engine.actions.signature import actions, points, requests
from engine.campaign.state import Campaign, by_id
from engine.core.refusal import Refusal
from engine.signature.complications import Complication
from engine.signature.successes import Clash

_ANSWERED = "Got it. The action's message shows how it went."


@handles(ids.ApproveRequest)
async def approve(reply: Reply, tap: Tap[ids.ApproveRequest]) -> None:
    actor, campaign = reply.actor, await reply.campaign()
    request = requests.get_request_to_judge(campaign, actor, tap.control.request)
    write = partial(
        reply.services.get(Ballots).write_counted,
        campaign,
        request,
        lambda c, seen: requests.approve(c, actor, request.id, seen, reply.ticket.at),
        ballots.render_approval,
    )
    await reply.commit(write)


@handles(ids.RejectRequest)
async def reject(reply: Reply, tap: Tap[ids.RejectRequest]) -> None:
    request = tap.control.request
    requests.get_request_to_judge(await reply.campaign(), reply.actor, request)
    reason = tap.fill_in(ballots.REJECTION_FORM)["reason"]
    await reply.change(lambda c: requests.reject(c, reply.actor, request, reason), ballots.render_count)


@handles(ids.WithdrawRequest)
async def withdraw(reply: Reply, tap: Tap[ids.WithdrawRequest]) -> None:
    await reply.change(lambda c: requests.withdraw(c, reply.actor, tap.control.request), ballots.render_count)


@handles(ids.MarkBonusUsed)
async def mark_used(reply: Reply, tap: Tap[ids.MarkBonusUsed]) -> None:
    lead, bonus = tap.control.lead, tap.control.bonus
    await reply.change(lambda c: points.mark_used(c, reply.actor, lead, bonus), render_bonus_used)


@handles(ids.RetryComplication)
async def ask_for_complication(reply: Reply, tap: Tap[ids.RetryComplication]) -> None:
    typed = tap.fill_in(say.COMPLICATION_FORM)
    asked = Complication(typed["trait"], typed["becomes"], typed["problems"], typed["opportunities"])
    lead, kind = typed.get("lead") or None, tap.control.kind
    await reply.change(
        lambda c: requests.complicate(c, reply.actor, lead, asked, reply.ticket.at, kind),
        lambda outcome: ballots.render_request(outcome, reply.obstacles_to_reactions),
        close=tap.close_with("I have posted your request."),
    )


async def _load_clash(reply: Reply, clash_id: int) -> tuple[Campaign, Clash]:
    campaign = await reply.campaign(for_caller=True)
    if not by_id(campaign.clashes, clash_id):
        raise Stale(actions.OVER, remove_controls)
    return campaign, actions.get_clash(campaign, reply.actor, clash_id)


@handles(ids.Defend)
async def defend(reply: Reply, tap: Tap[ids.Defend]) -> None:
    campaign, clash = await _load_clash(reply, tap.control.clash)
    lead = actions.get_defender(campaign, reply.actor, clash)
    picked = int(tap.choose(say.ask_defence(campaign, clash, lead)))
    if (trait := lead.trait_with_id(picked)) is None and picked:
        raise Refusal(f"That Trait is no longer on {lead.name}'s sheet. Tap Defend again.")
    boost = say.read_boost(tap.choose_unless_alone(say.ask_boost(campaign, lead, may_pass=True)))
    await reply.change(
        lambda c: actions.defend(c, reply.actor, clash.id, trait.name if trait else None, boost),
        say.render_answer,
        close=tap.close_with(_ANSWERED),
    )


@handles(ids.AddBonus)
async def add_bonus(reply: Reply, tap: Tap[ids.AddBonus]) -> None:
    campaign, clash = await _load_clash(reply, tap.control.clash)
    lead = actions.get_defender(campaign, reply.actor, clash)
    boost = say.read_boost(tap.choose(say.ask_boost(campaign, lead, may_pass=False)))
    await reply.change(
        lambda c: actions.add_bonus(c, reply.actor, clash.id, boost),
        say.render_answer,
        close=tap.close_with(_ANSWERED),
    )


@handles(ids.Wound)
async def wound(reply: Reply, tap: Tap[ids.Wound]) -> None:
    campaign, clash = await _load_clash(reply, tap.control.clash)
    name = tap.fill_in(say.make_wound_form(actions.get_victim(campaign, reply.actor, clash), clash))["name"]
    await reply.change(lambda c: actions.wound(c, reply.actor, clash.id, name), say.render_wound)


@handles(ids.CallOffAction)
async def call_off_action(reply: Reply, tap: Tap[ids.CallOffAction]) -> None:
    _, clash = await _load_clash(reply, tap.control.clash)
    await reply.change(lambda c: actions.call_off(c, reply.actor, clash.id), say.render_action_ended)
