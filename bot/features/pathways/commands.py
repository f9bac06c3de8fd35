"""/pathways, and the buttons that do the same."""

import asyncio
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from typing import Annotated

import discord
from discord.app_commands import Group

from bot.announcing.announcements import Render, quietly
from bot.features.ids import BeginPathways, EnterPathways, JoinPathways, MyTurn, PathwaysAnswer
from bot.features.map import views as map_views
from bot.features.map.commands import post_picture
from bot.features.pathways import views as say
from bot.features.sheets.views import sheets
from bot.interactions.commands import command
from bot.interactions.options import NameOption, read_member_id
from bot.interactions.reply import Reply
from bot.interactions.routing import applies, handles
from bot.interactions.suggestions import Suggestion, SuggestionContext
from bot.interactions.taps import Stale, Tap, find_tapped
from bot.interactions.uploads import download
from bot.storage.store import R, Written
from bot.ui.post import Edit, File, Form, Post
from engine.actions.outcome import Outcome
from engine.actions.pathways import questions, stages
from engine.actions.pathways.chart import decode_chart, read_chart, require_chart_size
from engine.actions.pathways.questions import AnswerOption, PathwaysQuestion
from engine.actions.pathways.stages import QuestionAnswered
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal


def choices(asking: SuggestionContext) -> list[Suggestion]:
    lead, _ = stages.get_lead_and_walk(asking.campaign, asking.actor)
    asked = questions.find_question(asking.campaign, lead)
    if asked is None:
        return []
    return asking.matching((say.label_answer(asked, each), each.name) for each in asked.answers)


group = Group(name="pathways", description="Make your Leads together, stage by stage")


@command(group)
async def start(reply: Reply, chart: discord.Attachment | None = None) -> None:
    """GM: post the board that players join to make their Leads together.

    Args:
        chart: Your own chart, as a TOML file; /pathways chart gives one to change
    """
    text = read_default_chart()
    if chart:
        require_chart_size(chart.size)
        text = decode_chart(await download(reply, chart))
    # Parsed here, so that the write, which holds up every other, finds the chart in the reader's cache.
    await asyncio.to_thread(read_chart, text)
    await reply.act(say.render_started, stages.start_pathways, text)


@command(group, private=True)
async def chart(reply: Reply) -> None:
    """Get the chart in use as a file, to read or to change."""
    file = File("pathways.toml", ((await reply.campaign()).pathways.chart or read_default_chart()).encode())
    text = "Here is the chart. A GM can edit it, and attach it to `/pathways start`."
    await reply.send(Post(text, files=(file,), private=True))


@command(group)
async def join(reply: Reply, name: str) -> None:
    """Make your Lead, and join Pathways with it.

    Args:
        name: Your Lead's name
    """
    await reply.act(say.render_joined, stages.join_pathways, name)


@command(group)
async def begin(reply: Reply) -> None:
    """GM: open the first stage, once everyone has joined."""
    await reply.act(say.render_begun, stages.begin)


@command(group)
async def skip(reply: Reply, member: discord.User) -> None:
    """GM: stop waiting for someone. They can catch up later.

    Args:
        member: Who is holding up the stage
    """
    who = read_member_id(member)
    saved = await reply.act(lambda _: say.render_skipped(who), stages.skip, who)
    await announce_milestones(reply, saved)


@command(group)
async def cancel(reply: Reply) -> None:
    """GM: end Pathways here. The Leads and the map stay as they are."""
    await reply.act(say.render_cancelled, stages.cancel)


@command(group)
async def step(
    reply: Reply, choice: Annotated[str, NameOption(choices)] | None = None, name: str = "", text: str = ""
) -> None:
    """Answer your open question, or with no choice see it.

    Args:
        choice: Your answer
        name: A name, if your answer begins with New
        text: A label or a statement; you can leave it for later
    """
    if choice is not None:
        await change_aloud(
            reply,
            lambda c: stages.answer_question(c, reply.actor, None, choice, name, text),
            say.render_answer,
        )
    elif name or text:
        raise Refusal("Fill in the choice option too. To see your question, use /pathways step by itself.")
    else:
        reply.make_private()
        await show_question(reply)


@command(group)
async def back(reply: Reply) -> None:
    """Take back your last answer in this stage."""
    rule = partial(stages.take_back_answer, actor=reply.actor)
    await change_aloud(reply, rule, say.render_taken_back)


# The buttons. Answers given by tapping stay private until the Lead finishes the stage.


applies(BeginPathways, stages.begin, say.render_begun)

_STALE = "That question is out of date. Tap My turn, or use /pathways step, to see your next one."


def read_default_chart() -> str:
    return (files("bot.features.pathways") / "pathways.toml").read_text(encoding="utf-8")


@handles(EnterPathways)
async def enter(reply: Reply, tap: Tap[EnterPathways]) -> None:
    campaign = await reply.campaign()
    if not campaign.pathways.chart:
        chart = read_default_chart()
        await reply.act(say.render_started, stages.start_pathways, chart)
    elif any(lead.walk and lead.player == reply.actor.id for lead in campaign.leads):
        await show_question(reply)
    else:
        await join_by_tap(reply, tap)


@handles(JoinPathways)
async def join_by_tap(reply: Reply, tap: Tap[JoinPathways] | Tap[EnterPathways]) -> None:
    campaign, choice = await reply.campaign(), say.NEW_LEAD
    stages.require_joinable(campaign, reply.actor)
    if made_before := stages.list_leads_outside(campaign, reply.actor):
        choice = tap.choose(say.ask_how_to_join(campaign, made_before))
    if choice == say.STAY_OUT:
        await reply.update(Edit("You will sit Pathways out, and keep your Lead as they are."))
        return
    name = tap.fill_in(say.JOIN_FORM)["name"] if choice == say.NEW_LEAD else campaign.lead(int(choice)).name
    close = tap.close_with("You have joined Pathways.")
    await reply.change(lambda c: stages.join_pathways(c, reply.actor, name), say.render_joined, close=close)


@handles(MyTurn)
async def show_question(reply: Reply, _tap: Tap[MyTurn] | None = None) -> None:
    campaign = await reply.campaign()
    lead = stages.get_lead_and_walk(campaign, reply.actor)[0]
    post = await asyncio.to_thread(say.render_question, campaign, lead)
    await (reply.update(post) if reply.on_a_private_message else reply.send(post))


@handles(PathwaysAnswer)
async def answer_by_tap(reply: Reply, tap: Tap[PathwaysAnswer]) -> None:
    lead_id, actor, token = tap.control.lead, reply.actor, tap.take_answer() or ""

    def check_turn(campaign: Campaign) -> Lead:
        lead = stages.get_lead_and_walk(campaign, actor, lead_id)[0]
        if say.make_turn_token(lead) != tap.control.turn:
            raise Stale(_STALE)
        return lead

    def go_back(campaign: Campaign) -> Outcome[Lead]:
        return stages.take_back_answer(campaign, actor, check_turn(campaign).id)

    def apply_answers(campaign: Campaign) -> Outcome[QuestionAnswered]:
        """Applies the tapped answer or, for the form that fills in blanks, each of its fields."""
        check_turn(campaign)
        for each, text in (typed if token == say.WRITE else {token: typed.get("text", "")}).items():
            choice = _find_answer(stages.get_question(campaign, campaign.lead(lead_id)), each).name
            outcome = stages.answer_question(campaign, actor, lead_id, choice, typed.get("name", ""), text)
            campaign = outcome.campaign
        return outcome

    if token == say.BACK:
        await _change_in_private(reply, lead_id, go_back, say.render_taken_back)
        return
    campaign = await reply.campaign()
    lead = check_turn(campaign)
    if tap.page is not None:
        await reply.update(await asyncio.to_thread(say.render_question, campaign, lead, page=tap.page))
        return
    form = _choose_form(await asyncio.to_thread(stages.get_question, campaign, lead), token)
    typed = tap.fill_in(form) if form else {}
    await _change_in_private(reply, lead_id, apply_answers, say.render_answer)


async def change_aloud(reply: Reply, rule: Callable[[Campaign], Outcome[R]], tell: Render[R]) -> None:
    """Applies an answer from a slash command, announces it, and sends the caller their next question."""
    saved = await reply.change(rule, tell)
    lead = saved.after.lead(stages.get_lead_and_walk(saved.before, reply.actor)[0].id)
    await announce_milestones(reply, saved, lead.id)
    if questions.is_asked(saved.after, lead):
        await reply.send(await asyncio.to_thread(say.render_question, saved.after, lead))


async def _change_in_private(
    reply: Reply, lead_id: int, rule: Callable[[Campaign], Outcome[R]], tell: Render[R]
) -> None:
    """Applies a Pathways answer that was tapped in private.

    The channel is told only when the Lead finishes a stage, or takes back the answer that finished one.
    """
    saved = await reply.change(rule, quietly(tell))
    was, lead, said = saved.before.lead(lead_id), saved.after.lead(lead_id), saved.announcement.post
    await reply.update(await asyncio.to_thread(say.render_question, saved.after, lead, said.text))
    if was.walk and lead.walk and lead.walk.at.stage > was.walk.at.stage:
        await reply.send(await asyncio.to_thread(say.summarise_stage, saved.after, lead))
    elif was.walk and lead.walk and lead.walk.at.stage < was.walk.at.stage:
        await reply.send(said)
    await announce_milestones(reply, saved, lead_id)


def _choose_form(asked: PathwaysQuestion, token: str) -> Form | None:
    if token != say.WRITE:
        return say.make_answer_form(asked, _find_answer(asked, token))
    if len(asked.answers) == 1:
        raise Stale(_STALE)
    return say.make_blanks_form(asked)


async def announce_milestones(reply: Reply, saved: Written, lead_id: int | None = None) -> None:
    """Posts what a change means for Pathways: an Extra to promote, a finished sheet, a stage's map."""
    before, after = saved.before, saved.after
    if not before.in_pathways:
        return
    posts = list(await asyncio.to_thread(map_views.offer_promotions, before, after))
    if lead_id is not None and (walk := after.lead(lead_id).walk) and walk.at.finished:
        posts.append(sheets.render_sheet(after, after.lead(lead_id)))
    was, now = questions.find_group_stage(before), questions.find_group_stage(after)
    group_finishes = questions.has_group_finished(after) and not questions.has_group_finished(before)
    if was is not None and now is not None and now > was:
        posts.append(await asyncio.to_thread(post_picture, reply, after))
        posts += [say.render_stage_opened(after)] if questions.list_awaited_leads(after) else []
    elif group_finishes or not after.in_pathways:
        posts += [await asyncio.to_thread(post_picture, reply, after), say.render_ending(after)]
    for post in posts:
        await reply.send(post)


def _find_answer(asked: PathwaysQuestion, token: str) -> AnswerOption:
    return find_tapped(asked.answers, lambda each: say.make_answer_token(each) == token, Stale(_STALE))
