import asyncio
from typing import Annotated

import discord
from discord.app_commands import Group

from bot.features.season.controls import read_season
from bot.features.season.views import episodes as say
from bot.interactions.commands import command
from bot.interactions.context import get_services, read_place
from bot.interactions.labels import Suggestion
from bot.interactions.options import AutocompletedOption
from bot.interactions.reply import Reply
from bot.storage import episode_records
from engine.actions.season import episodes
from engine.actions.season.records import parse_episode_number
from engine.core import names

group = Group(name="episode", description="End an episode, start the next, or look back")


class Episodes(AutocompletedOption):
    """Suggests the episodes, newest first. It reads no sheets, since it runs at every keystroke."""

    async def suggestions(self, interaction: discord.Interaction, typed: str) -> list[Suggestion]:
        store = get_services(interaction).store
        listed = await store.read(
            episode_records.list_episodes, await store.campaign(read_place(interaction))
        )
        each = [(say.name_episode(episode), str(episode.number)) for episode in reversed(listed)]
        found = [(label, number) for label, number in each if names.simplify(typed) in names.simplify(label)]
        return sorted(found, key=lambda one: one[1] != typed.strip())


@command(group)
async def end(reply: Reply, title: str | None = None) -> None:
    """GM: call for Tag Scenes, and see who is still to finish.

    Args:
        title: A title for the episode that is ending, or a better one
    """
    await reply.change(lambda c: episodes.end_episode(c, reply.actor, title), say.render_episode_end)


@command(group)
async def start(
    reply: Reply, title: str | None = None, force: bool = False, clear_stress: bool = False
) -> None:
    """GM: start the next episode, which renews attempts, points, Resources and Trouble.

    Args:
        title: The episode's title
        force: True to go on past unresolved Drives and step-back offers
        clear_stress: True to clear everyone's Stress
    """
    await reply.change(
        lambda c: episodes.start_episode(c, reply.actor, title, force=force, clear_stress=clear_stress),
        say.render_episode_start,
    )


@command(group)
async def recap(reply: Reply, episode: Annotated[str, Episodes()] | None = None) -> None:
    """Show what each Lead fought over, challenged, rewrote and gained.

    Args:
        episode: An earlier episode, by number or title
    """
    season = await read_season(reply)
    number = (
        None if episode is None else parse_episode_number([each.episode for each in season.episodes], episode)
    )
    await reply.send(await asyncio.to_thread(say.render_recap, season, number))


COMMANDS = (group,)
