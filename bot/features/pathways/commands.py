"""/pathways, and what it suggests."""

import asyncio
from functools import partial
from typing import Annotated

import discord
from discord.app_commands import Group

from bot.features.pathways import controls
from bot.features.pathways import views as say
from bot.features.pathways.controls import read_default_chart
from bot.interactions.commands import command
from bot.interactions.options import NameOption, read_member_id
from bot.interactions.reply import Reply
from bot.interactions.suggestions import Suggestion, SuggestionContext
from bot.interactions.uploads import download
from bot.ui.post import File, Post
from engine.actions.pathways import stages
from engine.actions.pathways.chart import decode_chart, read_chart, require_chart_size
from engine.actions.pathways.questions import find_question
from engine.core.refusal import Refusal


def choices(asking: SuggestionContext) -> list[Suggestion]:
    asked = find_question(asking.campaign, stages.get_lead_and_walk(asking.campaign, asking.actor)[0])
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
    await reply.change(lambda c: stages.start_pathways(c, reply.actor, text), say.render_started)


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
    await reply.change(lambda c: stages.join_pathways(c, reply.actor, name), say.render_joined)


@command(group)
async def begin(reply: Reply) -> None:
    """GM: open the first stage, once everyone has joined."""
    await controls.begin(reply)


@command(group)
async def skip(reply: Reply, member: discord.User) -> None:
    """GM: stop waiting for someone. They can catch up later.

    Args:
        member: Who is holding up the stage
    """
    who = read_member_id(member)
    saved = await reply.change(lambda c: stages.skip(c, reply.actor, who), lambda _: say.render_skipped(who))
    await controls.announce_milestones(reply, saved)


@command(group)
async def cancel(reply: Reply) -> None:
    """GM: end Pathways here. The Leads and the map stay as they are."""
    await reply.change(lambda c: stages.cancel(c, reply.actor), say.render_cancelled)


@command(group)
async def step(
    reply: Reply,
    choice: Annotated[str, NameOption(choices)] | None = None,
    name: str = "",
    text: str = "",
) -> None:
    """Answer your open question, or with no choice see it.

    Args:
        choice: Your answer
        name: A name, if your answer begins with New
        text: A label or a statement; you can leave it for later
    """
    if choice is not None:
        await controls.change_aloud(
            reply,
            lambda c: stages.answer_question(c, reply.actor, None, choice, name, text),
            say.render_answer,
        )
    elif name or text:
        raise Refusal("Fill in the choice option too. To see your question, use /pathways step by itself.")
    else:
        reply.make_private()
        await controls.show_question(reply)


@command(group)
async def back(reply: Reply) -> None:
    """Take back your last answer in this stage."""
    rule = partial(stages.take_back_answer, actor=reply.actor)
    await controls.change_aloud(reply, rule, say.render_taken_back)
