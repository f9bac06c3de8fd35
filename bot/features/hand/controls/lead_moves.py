"""The moves in a Lead's hand, in both games."""

import asyncio
from dataclasses import replace
from functools import partial

from bot.announcing.formats import format_stress
from bot.features.growth import controls as growth_controls
from bot.features.growth.views import growth
from bot.features.hand.controls.moves import POSTED, SEVERAL, Move, makes
from bot.features.hand.views import UNOPPOSED, render_action_panel
from bot.features.ids import BuildAction, UseTrigger
from bot.features.play.controls.triggers import choose_and_use
from bot.features.play.views.contests import render_play
from bot.features.play.views.drafts import Purpose
from bot.features.sheets.views import sheets
from bot.features.sheets.views.editing import render_editor
from bot.features.signature.views import actions as say
from bot.features.signature.views import ballots
from bot.features.signature.views.points import render_plot_spent, render_spent
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Stale, Tap
from bot.ui.post import Edit, Option
from bot.ui.questions import get_trait, offer_traits
from bot.ui.text import bold
from engine.actions import access
from engine.actions.growth import drives
from engine.actions.play import contests, crowds, plot, stress, using
from engine.actions.signature import actions, points, requests
from engine.actions.signature.actions import ActionRequest
from engine.actions.signature.points import pays_from_pool
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.traits import HOLDS_EFFECTS, Kind
from engine.signature.complications import COST, Complication, can_turn
from engine.signature.points import Currency
from engine.signature.successes import DIFFICULTIES, Method, Tech
from engine.smallville import trouble
from engine.smallville.stress import Stress

_MOST_SUCCESSES = 20


@makes("roll")
async def _roll(move: Move) -> None:
    await move.build(Purpose.ROLL, move.find_lead())


@makes("contest")
async def _contest(move: Move) -> None:
    actor, lead = move.reply.actor, move.find_lead()
    able = move.offer_others(lead, standing=True)
    showdown = [Option("Several at once…", str(SEVERAL), "A Showdown: each rolls once")] if able[1:] else []
    nobody = Option(trouble.NAME, "0", "For someone who has no sheet")
    picked = move.choose(f"Who is {lead.name} up against?", [*able, *showdown, nobody])
    others = move.choose_several(able) if picked == SEVERAL else [picked]
    if answering := crowds.find_showdown_to_answer(move.campaign, actor, lead.id, others):
        await move.build(Purpose.CROWD, lead, answering[0].id)
    elif len(others) == 1:
        await move.build(Purpose.CONTEST, lead, others[0])
    else:
        stakes = move.ask_for_text("A Showdown", "What is at stake?")
        await move.act(render_play, crowds.open_showdown, lead.id, others, stakes)


@makes("aid")
async def _aid(move: Move) -> None:
    lead = move.find_lead(besides=tuple(move.answers))
    others = move.offer_others(lead, standing=True)
    helped = move.choose(f"Who is {lead.name} helping?", others, "There is nobody else to aid.")
    await move.build(Purpose.AID, lead, helped)


@makes("interfere")
async def _interfere(move: Move) -> None:
    contest = contests.get_contest(move.campaign, move.answers[0])
    await move.build(Purpose.INTERFERE, move.find_lead(besides=contest.leads), contest.id)


@makes("use")
async def _use(move: Move) -> None:
    reply, lead = move.reply, move.find_lead()
    under = using.find_latest_roll(move.campaign, lead, reply.actor.venue_in(move.campaign)) or 0
    reply.focus_on(latest_rolls=True)
    await choose_and_use(reply, Tap(UseTrigger(move.campaign.id, lead.id, under)))


@makes("relieve")
async def _relieve(move: Move) -> None:
    campaign, actor, kinds = move.campaign, move.reply.actor, move.campaign.settings.stresses
    helper = None if access.is_gm(campaign, actor) else move.find_lead()
    held = [
        Option(f"{lead.name}: {each.name} {format_stress(each)}", f"{lead.id}.{kinds.index(each.name)}")
        for lead in campaign.active
        for each in lead.stress
    ]
    lead = campaign.lead(move.choose("Whose Stress is relieved?", held, "Nobody has any Stress to relieve."))
    if (had := lead.stress_of(_get_stress_kind(move, move.take_next_part()))) is None:
        raise Refusal(f"{lead.name} no longer has that Stress.")
    to = None if had.die is Die.D4 else _ask_what_is_left(move, lead, had)
    if helper is None or helper.id == lead.id:
        others = [*move.offer_others(lead), Option("Someone with no sheet", "0")]
        context = f"It takes someone else to relieve {bold(lead.name)}'s Stress."
        picked = move.choose("Who helped?", others, context=context)
        helper = campaign.lead(picked) if picked else None
    by = helper.name if helper else None
    await move.act(growth.render_relief, stress.relieve, lead.id, had.name, to, by)


def _ask_what_is_left(move: Move, lead: Lead, had: Stress) -> Die | None:
    smaller = (die for die in reversed(Die) if die < had.die or had.out)
    options = [Option("All of it", "0"), *(Option(f"Down to {die}", str(die.value)) for die in smaller)]
    context = f"{bold(lead.name)} gets no more Growth from it."
    if stress.feeds_growth(move.campaign, move.reply.actor, had):
        context = f"{bold(lead.name)} will add a {had.die} to the Growth Pool."
    left = move.choose(f"How much {had.name} Stress is relieved?", options, context=context)
    return Die(left) if left else None


def _get_stress_kind(move: Move, at: int) -> str:
    kinds = move.campaign.settings.stresses
    if at >= len(kinds):
        raise Refusal("This campaign no longer has that kind of Stress.")
    return kinds[at]


@makes("stress")
async def _take_stress(move: Move) -> None:
    lead = move.find_lead()
    kinds = [Option(kind, str(at)) for at, kind in enumerate(move.campaign.settings.stresses)]
    kind = _get_stress_kind(move, move.choose("Which Stress?", kinds))
    die = Die(move.choose("How big is the Stress?", [Option(str(die), str(die.value)) for die in Die]))
    await move.act(growth.render_stress_taken, stress.add_stress, lead.id, kind, die)


@makes("pay")
async def _pay(move: Move) -> None:
    lead = move.find_lead()
    takers = [Option("Nobody: just spend it", "0"), *move.offer_others(lead)]
    taker = move.choose(f"Who gets {lead.name}'s Plot Point?", takers)
    why = move.ask_for_text("A Plot Point", "What is it for?")
    if taker:
        await move.act(render_plot_spent, plot.pay_plot, lead.id, taker, 1, why)
    else:
        await move.act(render_plot_spent, plot.spend_plot, lead.id, 1, why)


@makes("effect")
async def _buy_effect(move: Move) -> None:
    lead = move.find_lead()
    holders, missing = lead.of_kind(*HOLDS_EFFECTS), f"{lead.name} has no Ability or Gear."
    trait = move.choose_trait(lead, "Which Trait gains a Special Effect?", holders, missing).name
    name = move.ask_for_text(trait, "What does the Special Effect do?", required=True)
    await move.act(growth.render_effect_bought, drives.buy_effect, lead.id, trait, name)


@makes("tagscene")
async def _start_tag_scene(move: Move) -> None:
    await growth_controls.start(move.reply, move.tap, move.find_lead(), move.campaign)


@makes("sheet")
async def _show_sheet(move: Move) -> None:
    post = await asyncio.to_thread(sheets.render_sheet, move.campaign, move.find_lead())
    await move.show(replace(post, private=True))


@makes("edit")
async def _edit_sheet(move: Move) -> None:
    await move.show(render_editor(move.campaign, move.find_lead()))


# The moves of Signature.


@makes("action")
async def _take_action(move: Move) -> None:
    """Asks for a Signature action's Trait and opposition, then shows the panel for its other options."""
    campaign, lead = move.campaign, move.find_lead()
    traits = offer_traits(lead.of_kind(Kind.SIGNATURE))
    missing = f"{lead.name} has no Trait to act with. Tap Edit in /play to add one."
    trait = move.choose_unless_alone(f"Which Trait does {lead.name} use?", traits, missing)
    # A character's answer is `UNOPPOSED` less their id, to tell it from a number of Successes.
    options = [Option("Unopposed", str(UNOPPOSED))]
    for each in campaign.active:
        can_defend = each.of_kind(Kind.SIGNATURE) or each.is_name_only or not campaign.settings.smallville
        if can_defend and each.id != lead.id:
            options.append(Option(each.name, str(UNOPPOSED - each.id), "Hidden" if each.hidden else None))
    options += [Option(str(number), str(number)) for number in range(1, _MOST_SUCCESSES + 1)]
    against, opponent = move.choose("Pick an opponent, or the Successes to beat", options), 0
    if against < UNOPPOSED:
        opponent, against = UNOPPOSED - against, UNOPPOSED
    draft = BuildAction(campaign.id, lead.id, trait, opponent, against)
    await move.show(render_action_panel(lead, _read_action(campaign, draft), draft))


@handles(BuildAction)
async def build_action(reply: Reply, tap: Tap[BuildAction]) -> None:
    draft, campaign = tap.control, await reply.campaign(for_caller=True)
    lead = access.get_lead_to_change(campaign, reply.actor, draft.lead)
    declared = _read_action(campaign, draft)
    if draft.setting:
        tap.amend(**{draft.setting: int(draft.answers[0])})
        await reply.update(render_action_panel(lead, declared, tap.control))
        return
    await reply.change(
        lambda c: actions.act(c, reply.actor, lead.id, declared, reply.roll),
        lambda o: say.render_action(o, reply.actor.id),
        close=Edit(POSTED),
    )


def _read_action(campaign: Campaign, draft: BuildAction) -> ActionRequest:
    return ActionRequest(
        get_trait(campaign.lead(draft.lead), draft.trait).name,
        against=None if draft.opponent or draft.against == UNOPPOSED else draft.against,
        opponent=campaign.lead(draft.opponent).name if draft.opponent else None,
        modifier=draft.modifier,
        tech=(None, Tech.OURS, Tech.THEIRS)[draft.technology],
        chance=None if draft.chance < 0 else draft.chance,
    )


@makes("luck")
async def _try_luck(move: Move) -> None:
    lead, roll = move.find_lead().id, move.reply.roll
    options = [Option(each.capitalize(), str(at), f"Difficulty {at}") for at, each in enumerate(DIFFICULTIES)]
    level = move.choose("Is this more a matter of luck or of skill?", options)
    await move.act(say.render_luck, actions.try_luck, lead, level, Method.COIN, roll)


@makes("draw")
async def _buy_bonus(move: Move) -> None:
    """Spends the Lead's own points on a bonus or, while the Wild Pool is open, asks for a draw."""
    reply, campaign, lead = move.reply, move.campaign, move.find_lead()
    pooled = pays_from_pool(campaign, lead)
    options = [
        Option(f"{kind.amount(count)}, for +{count}", f"{count}.{list(Currency).index(kind)}.{pooled:d}")
        for kind, count in points.list_purchases(campaign, lead)
    ]
    full = f"{lead.name} already holds +{lead.bonus}, the most for one action. Use that first."
    missing = full if points.count_spendable(campaign, lead) else _explain_no_points(campaign, lead)
    vote = "The other Players will vote on it." if pooled else "Your own points need no vote."
    count = move.choose("How many points?", options, missing, vote)
    currency = list(Currency)[move.take_next_part()]
    if move.tap.take_answer() != f"{pooled:d}":
        why = f"That menu is outdated: the Wild Pool is {'open' if pooled else 'closed'} now."
        raise Stale(why, move.redraw_hand)
    if not pooled:
        await move.act(render_spent, points.spend_points, lead.id, currency, count)
        return
    why = move.ask_for_text(f"Draw {currency.amount(count)}", "What is it for?")
    tell = partial(ballots.render_request, obstacles=reply.obstacles_to_reactions)
    await move.act(tell, requests.draw, lead.id, count, reply.ticket.at, why, currency)


@makes("complication")
async def _ask_for_complication(move: Move) -> None:
    reply, campaign, lead = move.reply, move.campaign, move.find_lead()
    able = (trait for trait in lead.traits if can_turn(trait) and campaign.settings.plays(trait.kind))
    missing = f"{lead.name} has no Trait that could become a Complication."
    trait = move.choose_trait(lead, "Which Trait becomes a Complication?", able, missing)
    if not can_turn(trait):
        raise Refusal(f"{trait.name} is a Complication already.")
    where = "in the pool" if pays_from_pool(campaign, lead) else "to spend"
    options = [
        Option(kind.amount(COST), str(list(Currency).index(kind)), f"{has} {where}")
        for kind, has in points.count_spendable(campaign, lead).items()
    ]
    paying = move.choose_unless_alone("How will you pay?", options, _explain_no_points(campaign, lead))
    asked = Complication(trait.name, **move.tap.fill_in(say.make_complication_form(trait)))
    tell = partial(ballots.render_request, obstacles=reply.obstacles_to_reactions)
    await move.act(tell, requests.complicate, lead.id, asked, reply.ticket.at, list(Currency)[paying])


def _explain_no_points(campaign: Campaign, lead: Lead) -> str:
    frozen = ", and their Heart Points are frozen until they are heroic again"
    why = frozen if lead in points.list_fallen(campaign) else ""
    return f"{lead.name} has no points to spend{why}. Ask a GM for a point."
