"""The moves in a Lead's hand, in both games."""

import asyncio
from dataclasses import replace

from bot.features.growth import controls as growth_controls
from bot.features.growth.views import growth
from bot.features.hand.controls.moves import Move, Moves, get_trait
from bot.features.hand.views import questions as ask
from bot.features.hand.views.questions import make_text_form
from bot.features.ids import BuildAction, UseTrigger
from bot.features.play.controls.triggers import choose_and_use
from bot.features.play.views.crowds import render_opening
from bot.features.play.views.drafts import Purpose
from bot.features.sheets.views import sheets
from bot.features.sheets.views.editing import render_editor
from bot.features.signature.views import actions as say
from bot.features.signature.views import ballots
from bot.features.signature.views.points import render_plot_spent, render_spent
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Stale, Tap
from bot.ui.post import Audience, Edit
from engine.actions import access
from engine.actions.growth import drives
from engine.actions.play import contests, crowds, plot, stress, using
from engine.actions.play.paying import pays_from_pool
from engine.actions.signature import actions, points, requests
from engine.actions.signature.actions import ActionRequest
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core import limits
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.signature.complications import Complication, can_turn
from engine.signature.points import Currency
from engine.signature.successes import Method, Tech


async def _roll(move: Move) -> None:
    await move.build(Purpose.ROLL, move.find_lead())


async def _contest(move: Move) -> None:
    reply, campaign, lead = move.reply, move.campaign, move.find_lead()
    others = move.choose_one_or_several(ask.ask_opponent(campaign, lead), ask.ask_for_several(campaign, lead))
    if answering := crowds.find_showdown_to_answer(campaign, reply.actor, lead.id, [*others]):
        await move.build(Purpose.CROWD, lead, answering[0].id)
    elif len(others) == 1:
        await move.build(Purpose.CONTEST, lead, others[0])
    else:
        stakes = move.ask_for_text(ask.make_text_form("A Showdown", "What is at stake?", limits.TEXT))
        await move.change(
            lambda c: crowds.open_showdown(c, reply.actor, lead.id, [*others], stakes), render_opening
        )


async def _aid(move: Move) -> None:
    lead = move.find_lead(besides=tuple(move.answers))
    await move.build(Purpose.AID, lead, move.choose(ask.ask_whom_to_aid(move.campaign, lead)))


async def _interfere(move: Move) -> None:
    contest = contests.get_contest(move.campaign, move.answers[0])
    await move.build(Purpose.INTERFERE, move.find_lead(besides=contest.leads), contest.id)


async def _use(move: Move) -> None:
    reply, lead = move.reply, move.find_lead()
    under = using.find_latest_roll(move.campaign, lead, reply.actor.venue_in(move.campaign)) or 0
    reply.focus_on(roll=under)
    await choose_and_use(reply, Tap(UseTrigger(move.campaign.id, lead.id, under)))


async def _relieve(move: Move) -> None:
    campaign, actor, whose = move.campaign, move.reply.actor, ask.ask_which_stress(move.campaign)
    tapper = None if access.is_gm(campaign, actor) else move.find_lead()
    # One pick gives two answers: the Lead, and the position of the kind among the campaign's.
    lead, kind = campaign.lead(move.choose(whose)), _get_stress_kind(move, move.choose(whose))
    had = lead.stress_of(kind)
    if had is None:
        raise Refusal(f"{lead.name} no longer has that Stress.")
    how_much = ask.ask_how_much_relief(lead, had, feeds_growth=stress.feeds_growth(campaign, actor, had))
    left = move.choose(how_much) if had.die is not Die.D4 else 0
    to, by = Die(left) if left else None, _find_helper(move, tapper, lead)
    await move.change(lambda c: stress.relieve(c, actor, lead.id, kind, to, by), growth.render_relief)


def _find_helper(move: Move, tapper: Lead | None, lead: Lead) -> str | None:
    """Finds the name of the character who relieves `lead`'s Stress.

    That is the caller's own Lead, `tapper`, if it is another character. If not, the caller is asked.
    """
    if tapper and tapper.id != lead.id:
        return tapper.name
    helper = move.choose(ask.ask_who_helped(move.campaign, lead))
    return move.campaign.lead(helper).name if helper else None


def _get_stress_kind(move: Move, at: int) -> str:
    kinds = move.campaign.settings.stresses
    if at >= len(kinds):
        raise Refusal("This campaign no longer has that kind of Stress.")
    return kinds[at]


async def _take_stress(move: Move) -> None:
    actor, lead = move.reply.actor, move.find_lead()
    kind = _get_stress_kind(move, move.choose(ask.ask_stress_kind(move.campaign)))
    die = Die(move.choose(ask.ask_stress_size()))
    await move.change(lambda c: stress.add_stress(c, actor, lead.id, kind, die), growth.render_stress_taken)


async def _pay(move: Move) -> None:
    actor, lead = move.reply.actor, move.find_lead()
    taker = move.choose(ask.ask_whom_to_pay(move.campaign, lead))
    why = move.ask_for_text(ask.make_text_form("A Plot Point", "What is it for?", limits.TEXT))
    await move.change(
        lambda c: (
            plot.pay_plot(c, actor, lead.id, c.lead(taker).name, 1, why)
            if taker
            else plot.spend_plot(c, actor, lead.id, 1, why)
        ),
        render_plot_spent,
    )


async def _buy_effect(move: Move) -> None:
    actor, lead = move.reply.actor, move.find_lead()
    trait = get_trait(lead, move.choose(ask.ask_effect_holder(lead)))
    form = ask.make_text_form(trait.name, "What does the Special Effect do?", limits.TEXT, required=True)
    name = move.ask_for_text(form)
    await move.change(
        lambda c: drives.buy_effect(c, actor, lead.id, trait.name, name), growth.render_effect_bought
    )


async def _start_tag_scene(move: Move) -> None:
    await growth_controls.start(move.reply, move.tap, move.find_lead(), move.campaign)


async def _show_sheet(move: Move) -> None:
    post = await asyncio.to_thread(sheets.render_sheet, move.campaign, move.find_lead())
    await move.show(replace(post, audience=Audience.CALLER))


async def _edit_sheet(move: Move) -> None:
    await move.show(render_editor(move.campaign, move.find_lead()))


MOVES: Moves = {
    "edit": _edit_sheet,
    "roll": _roll,
    "contest": _contest,
    "aid": _aid,
    "interfere": _interfere,
    "use": _use,
    "relieve": _relieve,
    "stress": _take_stress,
    "pay": _pay,
    "effect": _buy_effect,
    "tagscene": _start_tag_scene,
    "sheet": _show_sheet,
}


# The hand's moves for a character in Signature.


async def _take_action(move: Move) -> None:
    """Asks for a Signature action's Trait and opposition, then shows the panel for its other options."""
    campaign, lead = move.campaign, move.find_lead()
    trait = move.choose_unless_alone(ask.ask_signature_trait(lead))
    against, opponent = move.choose(ask.ask_action_opposition(campaign, lead)), 0
    if against < ask.UNOPPOSED:
        opponent, against = ask.UNOPPOSED - against, ask.UNOPPOSED
    draft = BuildAction(campaign.id, lead.id, trait, opponent, against)
    await move.show(ask.render_action_panel(lead, _read_action(campaign, draft), draft))


@handles(BuildAction)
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


SIGNATURE_MOVES: Moves = {
    "action": _take_action,
    "luck": _try_luck,
    "draw": _buy_bonus,
    "complication": _ask_for_complication,
}
