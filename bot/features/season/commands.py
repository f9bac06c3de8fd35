"""/episode and /season, and what they suggest."""

from typing import Annotated

import discord
from discord.app_commands import Group, Range

from bot.features.ids import ConfirmStart
from bot.features.season import controls
from bot.features.season.views import episodes as say
from bot.features.story.controls import offer_speeches_to_cut
from bot.interactions.commands import command
from bot.interactions.options import AnyLead, AutocompletedOption
from bot.interactions.reply import Reply, get_services, read_place
from bot.interactions.suggestions import Suggestion
from bot.storage import episode_records
from engine.actions.play import scenes
from engine.actions.season import episodes
from engine.core import limits, names


class Episodes(AutocompletedOption):
    """Suggests a season's episodes, newest first. It reads no sheets, since it runs at every keystroke."""

    async def suggestions(self, interaction: discord.Interaction, typed: str) -> list[Suggestion]:
        store = get_services(interaction).store
        campaign = await store.campaign(read_place(interaction))
        listed = await store.read(episode_records.list_episodes, campaign)
        season = interaction.namespace.season or listed[-1].season
        each = [(say.name_episode(one), str(one.number)) for one in reversed(listed) if one.season == season]
        found = [(label, number) for label, number in each if names.simplify(typed) in names.simplify(label)]
        return sorted(found, key=lambda one: one[1] != typed.strip())


AnyEpisode = Annotated[str, Episodes()]
SeasonNumber = Range[int, 1, limits.POINTS]


episode_group = Group(name="episode", description="End an episode, start the next, or look back")


@command(episode_group)
async def end(
    reply: Reply, title: str | None = None, summary: Range[str, 1, limits.SUMMARY] | None = None
) -> None:
    """GM: call for Tag Scenes, and see who is still to finish.

    Args:
        title: A title for the episode that is ending, or a better one
        summary: The episode in a paragraph of your own; it opens the next one as "Previously"
    """
    saved = await reply.change(
        lambda c: episodes.end_episode(c, reply.actor, title, summary), say.render_episode_end
    )
    await controls.ask_if_summary_is_aside(reply, saved)


@command(episode_group)
async def start(
    reply: Reply,
    title: str | None = None,
    force: bool = False,
    clear_stress: bool = False,
    new_season: bool = False,
) -> None:
    """GM: start the next episode, which renews attempts, points, Resources and Trouble.

    Args:
        title: The episode's title
        force: True to go on past unresolved Drives and step-back offers
        clear_stress: True to clear everyone's Stress
        new_season: True to begin the next season, at its episode 1
    """
    options = ConfirmStart(0, 0, force, clear_stress, new_season)
    await controls.start_episode(reply, title, options, confirmed=False)


@command(episode_group)
async def recap(reply: Reply, episode: AnyEpisode | None = None, season: SeasonNumber | None = None) -> None:
    """Tell an episode scene by scene, with what each Lead rewrote and gained.

    Args:
        season: An earlier season, by number
        episode: An earlier episode, by number or title
    """
    await reply.send(await controls.make_recap_post(reply, episode, season))


@command(episode_group, private=True)
async def cut(reply: Reply, words: Range[str, 1, limits.TEXT] | None = None) -> None:
    """Take your speech, or as a GM anyone's, out of the story, even if its message is gone.

    Args:
        words: Some words of the speech, or its speaker's name; leave it out for the latest
    """
    await offer_speeches_to_cut(reply, words or "")


@command()
async def scene(reply: Reply, title: str | None = None) -> None:
    """GM: start the next scene here. Its Details, gained Traits and unused aid end.

    Args:
        title: Where it is, or what it is about
    """
    await reply.change(lambda c: scenes.start_next_scene(c, reply.actor, title), say.render_scene_start)


season_group = Group(name="season", description="See how the Leads have changed, and keep the story")


@command(season_group)
async def show(reply: Reply, lead: AnyLead | None = None) -> None:
    """Chart a Lead's Traits across the episodes, with each statement as it was and became."""
    await reply.send(await controls.make_arc_post(reply, lead))


@command(season_group)
async def export(reply: Reply, episode: AnyEpisode | None = None, season: SeasonNumber | None = None) -> None:
    """Post the season as one page to keep or print: the cast, the map and every episode's script.

    Args:
        episode: Only this episode, by number or title
        season: An earlier season, by number
    """
    await reply.send(await controls.make_page_post(reply, episode, season))


@command(season_group, private=True)
async def prep(reply: Reply) -> None:
    """GM: see whose views clash, which Drives go unchallenged, and who is owed the spotlight."""
    await reply.send(await controls.make_prep_post(reply))
