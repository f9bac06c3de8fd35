"""The buttons of a ballot, of the bonus that a draw buys, and of an action against another character."""

from functools import partial

from bot.features import ids
from bot.features.signature.upkeep import Ballots
from bot.features.signature.views import actions as say
from bot.features.signature.views import ballots
from bot.features.signature.views.points import render_bonus_used
from bot.interactions.reply import Reply
from bot.interactions.routing import applies, handles
from bot.interactions.taps import Stale, Tap, remove_controls
from bot.ui.post import FormField
from bot.ui.questions import get_trait
from engine.actions.signature import actions, points, requests
from engine.campaign.state import Campaign, by_id
from engine.core import limits
from engine.signature.complications import Complication
from engine.signature.successes import Clash

applies(ids.WithdrawRequest, requests.withdraw, ballots.render_count)
applies(ids.MarkBonusUsed, points.mark_used, render_bonus_used)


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
    why = FormField("reason", "Why? The player will see this.", limits.TEXT, paragraph=True)
    reason = tap.ask("Reject the Complication", why)
    await reply.act(ballots.render_count, requests.reject, request, reason)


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


@handles(ids.Defend, ids.AddBonus)
async def answer(reply: Reply, tap: Tap[ids.Defend | ids.AddBonus]) -> None:
    campaign, clash = await _load_clash(reply, tap.control.clash)
    lead = actions.get_defender(campaign, reply.actor, clash)
    if isinstance(tap.control, ids.AddBonus):
        boost = say.read_boost(tap.choose(say.ask_boost(campaign, lead, may_pass=False)))
        rule = partial(actions.add_bonus, actor=reply.actor, clash_id=clash.id, boost=boost)
    else:
        picked = int(tap.choose(say.ask_defence(campaign, clash, lead)))
        trait = get_trait(lead, picked, "Tap Defend again.").name if picked else None
        boost = say.read_boost(tap.choose_unless_alone(say.ask_boost(campaign, lead, may_pass=True)))
        rule = partial(actions.defend, actor=reply.actor, clash_id=clash.id, trait=trait, boost=boost)
    close = tap.close_with("Done. I have posted the result in the channel.")
    await reply.change(rule, say.render_answer, close=close)


@handles(ids.Wound)
async def wound(reply: Reply, tap: Tap[ids.Wound]) -> None:
    campaign, clash = await _load_clash(reply, tap.control.clash)
    victim = actions.get_victim(campaign, reply.actor, clash)
    label = f"Name the wound (a Trait rated {clash.margin})"
    name = tap.ask(f"Wound {victim.name}", FormField("name", label, limits.NAME, placeholder="Werewolf Bite"))
    await reply.act(say.render_wound, actions.wound, clash.id, name)


@handles(ids.CallOffAction)
async def call_off_action(reply: Reply, tap: Tap[ids.CallOffAction]) -> None:
    _, clash = await _load_clash(reply, tap.control.clash)
    await reply.act(say.render_action_ended, actions.call_off, clash.id)
