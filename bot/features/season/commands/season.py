from discord.app_commands import Group

from bot.features.season import controls
from bot.features.season.suggestions import AnyEpisode, SeasonNumber
from bot.interactions.commands import command
from bot.interactions.options import AnyLead
from bot.interactions.reply import Reply

group = Group(name="season", description="See how the Leads have changed, and keep the story")


@command(group)
async def show(reply: Reply, lead: AnyLead | None = None) -> None:
    """Chart a Lead's Traits across the episodes, with each statement as it was and became."""
    await reply.send(await controls.make_arc_post(reply, lead))


@command(group)
async def export(reply: Reply, episode: AnyEpisode | None = None, season: SeasonNumber | None = None) -> None:
    """Post the season as one page to keep or print: the cast, the map and every episode's script.

    Args:
        episode: Only this episode, by number or title
        season: An earlier season, by number
    """
    await reply.send(await controls.make_page_post(reply, episode, season))


@command(group, private=True)
async def prep(reply: Reply) -> None:
    """GM: see whose views clash, which Drives go unchallenged, and who is owed the spotlight."""
    await reply.send(await controls.make_prep_post(reply))


COMMANDS = (group,)
