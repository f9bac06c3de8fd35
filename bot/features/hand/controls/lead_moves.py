"""The hand's moves for a character in Smallville."""

from dataclasses import replace

from bot.features.crowds.views import render_opening
from bot.features.growth.controls import tag_scenes as guiding
from bot.features.growth.views import growth
from bot.features.hand.controls.moves import Move, Moves, get_trait
from bot.features.hand.views import questions as ask
from bot.features.rolls.views.drafts import Purpose
from bot.features.sheets.views import sheets
from bot.features.sheets.views.editing import render_editor
from bot.features.signature.views.points import render_plot_spent
from bot.features.triggers.controls import choose_and_use
from bot.features.triggers.ids import UseTrigger
from bot.interactions.taps import Tap
from bot.storage.offloading import work_on
from bot.ui.post import Audience
from engine.actions import access
from engine.actions.growth import growth_pool
from engine.actions.play import contests, crowds, plot, stress, using
from engine.campaign.lead import Lead
from engine.core import limits
from engine.core.dice import Die
from engine.core.refusal import Refusal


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
    going = contests.get_contest(move.campaign, move.answers[0])
    await move.build(Purpose.INTERFERE, move.find_lead(besides=going.leads), going.id)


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
        lambda c: growth_pool.buy_effect(c, actor, lead.id, trait.name, name), growth.render_effect_bought
    )


async def _start_tag_scene(move: Move) -> None:
    await guiding.start(move.reply, move.tap, move.find_lead(), move.campaign)


async def _show_sheet(move: Move) -> None:
    post = await work_on(move.campaign, sheets.render_sheet, move.campaign, move.find_lead())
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
