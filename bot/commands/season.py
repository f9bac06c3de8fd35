from discord.app_commands import Group

from bot.commands.defining import command
from bot.commands.options import AnyLead
from bot.components import season
from bot.messaging.reply import Reply

group = Group(name="season", description="See how the Leads have changed, and keep the story")


@command(group)
async def show(reply: Reply, lead: AnyLead | None = None) -> None:
    """Chart a Lead's Traits across the episodes, with each statement as it was and became."""
    await reply.send(await season.arc_post(reply, lead))


@command(group)
async def export(reply: Reply) -> None:
    """Post the season as one page to keep or print: the cast, the map and every episode."""
    await reply.send(await season.page_post(reply))


@command(group, private=True)
async def prep(reply: Reply) -> None:
    """GM: see whose views clash, which Drives go unchallenged, and who is owed the spotlight."""
    await reply.send(await season.prep_post(reply))


COMMANDS = (group,)
