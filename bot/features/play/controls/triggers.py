"""Use…: the menu of triggers and Special Effects that fit a moment, and the questions that they ask."""

import asyncio
from dataclasses import replace

from bot.announcing.announcements import quietly
from bot.features.ids import SetMeaning, UseTrigger, make_token
from bot.features.play.views import triggers
from bot.features.sheets.views.editing import render_trait
from bot.features.sheets.views.sheets import render_correction
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Stale, Tap, Unanswered, find_tapped
from bot.ui.text import plain
from engine.actions.access import get_lead_to_change
from engine.actions.outcome import Outcome
from engine.actions.play import scenes, using
from engine.actions.play.trigger_words import AnswerNeeded, Answers, NameAnswer, list_usables
from engine.actions.sheets import traits
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.smallville.triggers import Meaning, Usable


@handles(UseTrigger)
async def choose_and_use(reply: Reply, tap: Tap[UseTrigger]) -> None:
    campaign, under = await reply.campaign(for_caller=True), tap.control.under
    if tap.control.lead:
        lead = get_lead_to_change(campaign, reply.actor, tap.control.lead, Game.SMALLVILLE)
    else:
        lead = using.get_lead_in_roll(campaign, reply.actor, under)
    tap.amend(lead=lead.id)
    if not (token := tap.take_answer()):
        offered = await asyncio.to_thread(using.list_usable_now, campaign, lead, under)
        token = tap.choose(await asyncio.to_thread(triggers.ask_what_to_use, lead, offered))
    if token == triggers.DETAIL:
        name = tap.fill_in(triggers.make_name_form("A Useful Detail"))["name"]
        await reply.change(
            lambda c: scenes.buy_detail(c, reply.actor, lead.id, name),
            triggers.render_detail_bought,
            close=tap.close_with(f"{plain(name)} is yours to use until the scene ends."),
        )
        return
    changed = Stale("That has changed since this menu appeared. Tap Use… again.")
    usable = find_tapped(list_usables(campaign, lead), lambda each: make_token(each) == token, changed)
    typed = filter(None, (tap.typed or {}).values())
    await _use(reply, tap, usable, [*map(int, tap.control.answers[1:]), *map(NameAnswer, typed)])


async def _use(reply: Reply, tap: Tap[UseTrigger], usable: Usable, answers: Answers) -> None:
    close = tap.close_with(f"You used {plain(usable.trait.name)}.")
    await reply.change(lambda c: use_or_ask(reply, c, tap, usable, answers), triggers.render_use, close=close)


def use_or_ask(
    reply: Reply, campaign: Campaign, tap: Tap[UseTrigger], usable: Usable, answers: Answers
) -> Outcome[using.TriggerUsed]:
    """Uses a trigger or a Special Effect, or stops to ask what it means or the next answer that it needs."""
    lead, under, stresses = tap.control.lead, tap.control.under, campaign.settings.stresses
    if usable.ready and not usable.confirmed:
        code = triggers.pack(usable.clauses, stresses)
        asking = SetMeaning(campaign.id, lead, under, True, make_token(usable), code, "ask")
        raise Unanswered(triggers.render_meaning(usable, asking, stresses), asking)
    try:
        return using.use_trigger(campaign, reply.actor, lead, usable.name, reply.roll, answers, under)
    except AnswerNeeded as asked:
        # Typed answers do not fit in a control, so the command is told what it still lacks.
        if any(isinstance(each, str) for each in answers) or not (asked.options or tap.answers_a_question):
            raise
        raise Unanswered(triggers.ask_for_answer(usable, asked), tap.control) from None


@handles(SetMeaning)
async def set_meaning(reply: Reply, tap: Tap[SetMeaning]) -> None:
    campaign, control, picked = await reply.campaign(for_caller=True), tap.control, tap.take_answer()
    lead = get_lead_to_change(campaign, reply.actor, control.lead, Game.SMALLVILLE)
    if tap.page is not None and (trait := lead.trait_with_id(int(control.code))):
        await reply.update(render_trait(campaign, lead, trait, tap.page))
        return
    stresses, token = campaign.settings.stresses, picked if control.step == "pick" else control.token
    changed = Stale("Its wording has changed since you opened this. Open it again, and have another go.")
    usable = find_tapped(list_usables(campaign, lead), lambda each: make_token(each) == token, changed)
    if control.step == "confirm":
        await _confirm(reply, tap, replace(usable, clauses=triggers.unpack(control.code, stresses)), campaign)
        return
    if control.step == "pick":
        control = replace(control, token=make_token(usable), code=triggers.pack(usable.clauses, stresses))
    elif picked:
        code = triggers.apply_picks(control.code, control.step, picked.split(","))
        control = replace(control, code=code, step="change")
    await reply.update(triggers.render_meaning(usable, control, stresses))


async def _confirm(reply: Reply, tap: Tap[SetMeaning], usable: Usable, campaign: Campaign) -> None:
    """Stores a meaning, which only the history is told, and then uses it or goes back to Edit."""
    control = tap.control
    if Meaning(usable.words, usable.clauses) not in campaign.lead(control.lead).meanings:
        tell = quietly(render_correction)
        saved = await reply.act(tell, traits.confirm_meaning, control.lead, usable.words, usable.clauses)
        campaign = saved.as_seen_by(reply.place.readers.caller)
    if not control.then_use:
        await reply.update(render_trait(campaign, campaign.lead(control.lead), usable.trait))
        return
    # What the trigger asks next takes the place of this question.
    tap.answers_a_question = True
    onward = UseTrigger(control.campaign, control.lead, control.under, answers=(control.token,))
    await _use(reply, Tap(onward, answers_a_question=True), replace(usable, confirmed=True), ())
