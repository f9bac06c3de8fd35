"""The buttons of Pathways. Answers given by tapping stay private until the Lead finishes the stage."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib.resources import files

from bot.announcing.announcements import Render, as_news
from bot.features.ids import BeginPathways, EnterPathways, JoinPathways, MyTurn, PathwaysAnswer
from bot.features.map import views as map_views
from bot.features.map.controls import post_picture
from bot.features.pathways.views import board as say
from bot.features.pathways.views import steps
from bot.features.sheets.views import sheets
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Stale, Tap, find_tapped
from bot.storage.store import R, Written
from bot.ui.post import Edit, Form
from engine.actions.map import mapping
from engine.actions.outcome import Outcome
from engine.actions.pathways import answers, stages
from engine.actions.pathways.answers import QuestionAnswered
from engine.actions.pathways.questions import (
    AnswerOption,
    PathwaysQuestion,
    find_group_stage,
    find_question,
    has_group_finished,
    is_asked,
    list_awaited_leads,
)
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal

_STALE = "That question is out of date. Tap My turn, or use /pathways step, to see your next one."


@cache
def read_default_chart() -> str:
    return (files("bot.features.pathways") / "pathways.toml").read_text(encoding="utf-8")


@handles(EnterPathways)
async def enter(reply: Reply, tap: Tap[EnterPathways]) -> None:
    campaign = await reply.campaign()
    if not campaign.pathways.chart:
        chart = read_default_chart()
        await reply.change(lambda c: stages.start_pathways(c, reply.actor, chart), say.render_started)
    elif any(lead.walk and lead.player == reply.actor.id for lead in campaign.leads):
        await show_question(reply)
    else:
        await join(reply, tap)


@handles(JoinPathways)
async def join(reply: Reply, tap: Tap[JoinPathways] | Tap[EnterPathways]) -> None:
    campaign, choice = await reply.campaign(), steps.NEW_LEAD
    stages.require_joinable(campaign, reply.actor)
    if made_before := stages.list_leads_outside(campaign, reply.actor):
        choice = tap.choose(steps.ask_how_to_join(campaign, made_before))
    if choice == steps.STAY_OUT:
        await reply.update(Edit("You keep your Lead, and Pathways does not wait for you."))
        return
    name = (
        tap.fill_in(steps.JOIN_FORM)["name"] if choice == steps.NEW_LEAD else campaign.lead(int(choice)).name
    )
    await reply.change(
        lambda c: stages.join_pathways(c, reply.actor, name), say.render_joined, close=tap.close_with("Done.")
    )


@handles(BeginPathways)
async def begin(reply: Reply, _tap: Tap[BeginPathways] | None = None) -> None:
    await reply.change(lambda c: stages.begin(c, reply.actor), say.render_begun)


@handles(MyTurn)
async def show_question(reply: Reply, _tap: Tap[MyTurn] | None = None) -> None:
    campaign, message = await reply.campaign(), reply.interaction.message
    lead = stages.get_lead_and_walk(campaign, reply.actor)[0]
    post = await asyncio.to_thread(steps.render_question, campaign, lead)
    await (reply.update(post) if message and message.flags.ephemeral else reply.send(post))


@handles(PathwaysAnswer)
async def answer_by_tap(reply: Reply, tap: Tap[PathwaysAnswer]) -> None:
    lead_id, actor, token = tap.control.lead, reply.actor, tap.take_answer() or ""

    def check_turn(campaign: Campaign) -> Campaign:
        if steps.make_turn_token(stages.get_lead_and_walk(campaign, actor, lead_id)[0]) != tap.control.turn:
            raise Stale(_STALE)
        return campaign

    def apply_answers(campaign: Campaign) -> Outcome[QuestionAnswered]:
        """Applies the tapped answer or, for the form that fills in blanks, each of its fields."""
        campaign = first = check_turn(campaign)
        for each, text in (typed if token == steps.WRITE else {token: typed.get("text", "")}).items():
            chosen = _find_answer(_require_question(campaign, lead_id), each)
            outcome = answers.answer_question(
                campaign, actor, lead_id, chosen.name, typed.get("name", ""), text
            )
            campaign = outcome.campaign
        return outcome.reporting(replace(outcome.report, before=first))

    if token == steps.BACK:
        await _change_in_private(
            reply,
            lead_id,
            lambda c: answers.take_back_answer(check_turn(c), actor, lead_id),
            steps.render_taken_back,
        )
        return
    campaign = check_turn(await reply.campaign())
    if tap.page is not None:
        await reply.update(
            await asyncio.to_thread(steps.render_question, campaign, campaign.lead(lead_id), page=tap.page)
        )
        return
    form = await asyncio.to_thread(lambda: _choose_form(_require_question(campaign, lead_id), token))
    typed = tap.fill_in(form) if form else {}
    await _change_in_private(reply, lead_id, apply_answers, steps.render_answer)


async def change_aloud(reply: Reply, rule: Callable[[Campaign], Outcome[R]], tell: Render[R]) -> None:
    """Applies an answer from a slash command, announces it, and sends the caller their next question."""
    saved = await reply.change(rule, tell)
    lead = saved.after.lead(stages.get_lead_and_walk(saved.before, reply.actor)[0].id)
    await announce_milestones(reply, saved, lead.id)
    if is_asked(saved.after, lead):
        await reply.send(await asyncio.to_thread(steps.render_question, saved.after, lead))


async def _change_in_private(
    reply: Reply, lead_id: int, rule: Callable[[Campaign], Outcome[R]], tell: Render[R]
) -> None:
    """Applies a Pathways answer that was tapped in private.

    The channel is told only when the Lead finishes a stage, or takes back the answer that finished one.
    """
    saved = await reply.change(rule, lambda outcome: replace(as_news(tell(outcome)), quiet=True))
    was, lead, said = saved.before.lead(lead_id), saved.after.lead(lead_id), saved.announcement.post
    await reply.update(await asyncio.to_thread(steps.render_question, saved.after, lead, said.text))
    if was.walk and lead.walk and lead.walk.at.stage != was.walk.at.stage:
        is_onward = lead.walk.at.stage > was.walk.at.stage
        await reply.send(
            await asyncio.to_thread(steps.summarise_stage, saved.after, lead) if is_onward else said
        )
    await announce_milestones(reply, saved, lead_id)


def _choose_form(asked: PathwaysQuestion, token: str) -> Form | None:
    if token != steps.WRITE:
        return steps.make_answer_form(asked, _find_answer(asked, token))
    if len(asked.answers) == 1:
        raise Stale(_STALE)
    return steps.make_blanks_form(asked)


async def announce_milestones(reply: Reply, saved: Written, lead_id: int | None = None) -> None:
    """Posts the results of a Pathways change: an Extra to promote, a finished sheet, a stage's map."""
    before, after = saved.before, saved.after
    posts = list(
        map_views.offer_promotions(after, await asyncio.to_thread(mapping.list_newly_shared, before, after))
    )
    if lead_id is not None and (walk := after.lead(lead_id).walk) and walk.at.finished:
        posts.append(sheets.render_sheet(after, after.lead(lead_id)))
    was, now = find_group_stage(before), find_group_stage(after)
    if was is not None and now is not None and now > was:
        posts += [
            await asyncio.to_thread(post_picture, reply, after),
            *([say.render_stage_opened(after)] if list_awaited_leads(after) else []),
        ]
    elif (before.in_pathways and not after.in_pathways) or (
        has_group_finished(after) and not has_group_finished(before)
    ):
        posts += [await asyncio.to_thread(post_picture, reply, after), say.render_ending(after)]
    for post in posts:
        await reply.send(post)


def _require_question(campaign: Campaign, lead_id: int) -> PathwaysQuestion:
    lead = campaign.lead(lead_id)
    if asked := find_question(campaign, lead):
        return asked
    raise Refusal(stages.explain_not_asked(campaign, lead))


def _find_answer(asked: PathwaysQuestion, token: str) -> AnswerOption:
    return find_tapped(asked.answers, lambda each: steps.make_answer_token(each) == token, Stale(_STALE))
