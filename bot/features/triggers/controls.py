"""Use…: the menu of triggers and Special Effects that fit a moment, and the questions that they ask."""

from bot.features.signature.views.points import render_plot_spent
from bot.features.triggers import views
from bot.features.triggers.ids import PayForQuoted, UseTrigger
from bot.interactions.reply import Reply
from bot.interactions.routing import Handlers
from bot.interactions.taps import Stale, Tap, Unanswered, find_tapped
from bot.storage.offloading import work_on
from bot.ui.post import Edit
from engine.actions.access import get_lead_to_change
from engine.actions.play import plot, scenes, using
from engine.actions.play.trigger_words import AnswerNeeded, Answers, NameAnswer
from engine.actions.play.usables import list_usables
from engine.campaign.settings import Game
from engine.smallville.triggers import Usable


async def choose_and_use(reply: Reply, tap: Tap[UseTrigger]) -> None:
    campaign, under = await reply.campaign(for_caller=True), tap.control.under
    if tap.control.lead:
        lead = get_lead_to_change(campaign, reply.actor, tap.control.lead, Game.SMALLVILLE)
    else:
        lead = using.get_lead_in_roll(campaign, reply.actor, under)
    tap.amend(lead=lead.id)
    token = tap.take_answer() or tap.choose(
        await work_on(
            campaign, lambda: views.ask_what_to_use(lead, using.list_usable_now(campaign, lead, under))
        )
    )
    if token == views.DETAIL:
        name = tap.fill_in(views.make_name_form("A Useful Detail"))["name"]
        await reply.change(
            lambda c: scenes.buy_detail(c, reply.actor, lead.id, name),
            views.render_detail_bought,
            close=tap.close_with("Used."),
        )
        return
    changed = Stale("That has changed since this menu was drawn. Tap Use… again.")
    usable = find_tapped(list_usables(campaign, lead), lambda each: views.make_token(each) == token, changed)
    await use(
        reply,
        tap,
        usable,
        [*map(int, tap.control.answers[1:]), *map(NameAnswer, filter(None, (tap.typed or {}).values()))],
    )


async def use(reply: Reply, tap: Tap[UseTrigger], usable: Usable, answers: Answers) -> None:
    """Uses a trigger or a Special Effect, or asks the next question that it needs answered."""
    lead, under = tap.control.lead, tap.control.under
    try:
        await reply.change(
            lambda c: using.use_trigger(c, reply.actor, lead, usable.name, reply.roll, answers, under),
            lambda o: views.render_use(o, under),
            close=tap.close_with("Used."),
        )
    except AnswerNeeded as asked:
        # Typed answers do not fit in a control, so the command is told what it still lacks.
        if any(isinstance(each, str) for each in answers) or not (asked.options or tap.answers_a_question):
            raise
        question = views.ask_choice(usable, asked) if asked.options else views.make_gains_form(usable, asked)
        raise Unanswered(question, tap.control) from None


async def pay_for_quoted(reply: Reply, tap: Tap[PayForQuoted]) -> None:
    lead, points = tap.control.lead, tap.control.points
    await reply.change(
        lambda c: plot.spend_plot(c, reply.actor, lead, points), render_plot_spent, close=Edit()
    )


HANDLERS: Handlers = {UseTrigger: choose_and_use, PayForQuoted: pay_for_quoted}
