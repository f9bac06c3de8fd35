from discord.app_commands import Group, Range

from bot.features.season import controls
from bot.features.season.ids import ConfirmStart
from bot.features.season.suggestions import AnyEpisode, SeasonNumber
from bot.features.season.views import episodes as say
from bot.features.story.controls import offer_speeches_to_cut
from bot.interactions.commands import command
from bot.interactions.reply import Reply
from engine.actions.season import episodes
from engine.core import limits

group = Group(name="episode", description="End an episode, start the next, or look back")


@command(group)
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


@command(group)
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
    await controls.start_episode(
        reply, title, ConfirmStart(0, 0, force, clear_stress, new_season), confirmed=False
    )


@command(group)
async def recap(reply: Reply, episode: AnyEpisode | None = None, season: SeasonNumber | None = None) -> None:
    """Tell an episode scene by scene, with what each Lead rewrote and gained.

    Args:
        season: An earlier season, by number
        episode: An earlier episode, by number or title
    """
    await reply.send(await controls.make_recap_post(reply, episode, season))


@command(group, private=True)
async def cut(reply: Reply, words: Range[str, 1, limits.TEXT] | None = None) -> None:
    """Take your speech, or as a GM anyone's, out of the story, even if its message is gone.

    Args:
        words: Some words of the speech, or its speaker's name; leave it out for the latest
    """
    await offer_speeches_to_cut(reply, words or "")


COMMANDS = (group,)
