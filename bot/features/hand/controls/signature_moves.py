"""The hand's moves for a character in Signature."""

from dataclasses import replace

from bot.features.hand.controls.moves import Move, Moves, get_trait
from bot.features.hand.ids import BuildAction
from bot.features.hand.views import signature_questions as ask
from bot.features.hand.views.questions import make_text_form
from bot.features.signature.views import actions as say
from bot.features.signature.views import ballots
from bot.features.signature.views.points import render_spent
from bot.interactions.reply import Reply
from bot.interactions.routing import Handlers
from bot.interactions.taps import Stale, Tap
from bot.ui.post import Edit
from engine.actions import access
from engine.actions.play.paying import pays_from_pool
from engine.actions.signature import actions, points, requests
from engine.actions.signature.actions import ActionRequest
from engine.campaign.state import Campaign
from engine.core import limits
from engine.core.refusal import Refusal
from engine.signature.complications import Complication, can_turn
from engine.signature.luck import Method
from engine.signature.points import Currency
from engine.signature.successes import Tech


async def _take_action(move: Move) -> None:
    """Asks for a Signature action's Trait and opposition, then shows the panel for its other options."""
    campaign, lead = move.campaign, move.find_lead()
    trait = move.choose_unless_alone(ask.ask_signature_trait(lead))
    against, opponent = move.choose(ask.ask_opposition(campaign, lead)), 0
    if against < ask.UNOPPOSED:
        opponent, against = ask.UNOPPOSED - against, ask.UNOPPOSED
    draft = BuildAction(campaign.id, lead.id, trait, opponent, against)
    await move.show(ask.render_action_panel(lead, _read_action(campaign, draft), draft))


async def build_action(reply: Reply, tap: Tap[BuildAction]) -> None:
    draft, campaign = tap.control, await reply.campaign(for_caller=True)
    lead = access.get_lead_to_change(campaign, reply.actor, draft.lead)
    if draft.setting:
        tap.amend(**{draft.setting: int(draft.answers[0])})
        await reply.update(ask.render_action_panel(lead, _read_action(campaign, draft), tap.control))
        return
    declared = _read_action(campaign, draft)
    await reply.change(
        lambda c: actions.act(c, reply.actor, lead.id, declared, reply.roll),
        lambda o: say.render_action(o, reply.actor.id),
        close=Edit("Done."),
    )


def _read_action(campaign: Campaign, draft: BuildAction) -> ActionRequest:
    declared = ActionRequest(
        get_trait(campaign.lead(draft.lead), draft.trait).name,
        modifier=draft.modifier,
        tech=(None, Tech.OURS, Tech.THEIRS)[draft.technology],
        chance=None if draft.chance < 0 else draft.chance,
    )
    if not draft.opponent:
        return replace(declared, against=None if draft.against == ask.UNOPPOSED else draft.against)
    return replace(declared, opponent=campaign.lead(draft.opponent).name)


async def _try_luck(move: Move) -> None:
    reply, lead = move.reply, move.find_lead()
    difficulty = move.choose(ask.ask_difficulty())
    await move.change(
        lambda c: actions.try_luck(c, reply.actor, lead.id, difficulty, Method.COIN, reply.roll),
        say.render_luck,
    )


async def _buy_bonus(move: Move) -> None:
    """Spends the Lead's own points on a bonus or, while the Wild Pool is open, asks for a draw."""
    reply, lead = move.reply, move.find_lead()
    count = move.choose(ask.ask_how_many_points(move.campaign, lead))
    currency, pooled = list(Currency)[int(move.tap.take_answer() or 0)], pays_from_pool(move.campaign, lead)
    if move.tap.take_answer() != f"{pooled:d}":
        why = f"That menu is outdated: the Wild Pool is {'open' if pooled else 'closed'} now."
        raise Stale(why, move.redraw_hand)
    if not pooled:
        await move.change(
            lambda c: points.spend_points(c, reply.actor, lead.id, currency, count),
            lambda o: render_spent(o, currency.amount(count)),
        )
        return
    why = move.ask_for_text(make_text_form(f"Draw {currency.amount(count)}", "What is it for?", limits.TEXT))
    await move.change(
        lambda c: requests.draw(c, reply.actor, lead.id, count, reply.ticket.at, why, currency),
        lambda o: ballots.render_request(o, reply.obstacles_to_reactions),
    )


async def _ask_for_complication(move: Move) -> None:
    reply, lead = move.reply, move.find_lead()
    trait = get_trait(lead, move.choose(ask.ask_trait_to_turn(move.campaign, lead)))
    if not can_turn(trait):
        raise Refusal(f"{trait.name} is a Complication already.")
    kind = list(Currency)[move.choose_unless_alone(ask.ask_which_kind_pays(move.campaign, lead))]
    typed = move.tap.fill_in(ask.make_complication_form(trait))
    asked = Complication(trait.name, typed["becomes"], typed["problems"], typed["opportunities"])
    await move.change(
        lambda c: requests.complicate(c, reply.actor, lead.id, asked, reply.ticket.at, kind),
        lambda o: ballots.render_request(o, reply.obstacles_to_reactions),
    )


MOVES: Moves = {
    "action": _take_action,
    "luck": _try_luck,
    "draw": _buy_bonus,
    "complication": _ask_for_complication,
}

HANDLERS: Handlers = {BuildAction: build_action}
