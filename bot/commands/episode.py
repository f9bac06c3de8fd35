from discord.app_commands import Group

from bot.commands.defining import command
from bot.messaging.reply import Reply
from bot.render import episodes as say
from engine.actions import episodes

group = Group(name="episode", description="End an episode, start the next, or look back")


@command(group)
async def end(reply: Reply) -> None:
    """GM: call for Tag Scenes, and see who is still to finish."""
    await reply.change(lambda c: episodes.end(c, reply.actor), say.ended)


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
        lambda c: episodes.start(c, reply.actor, title, force=force, clear_stress=clear_stress), say.started
    )


@command(group)
async def recap(reply: Reply) -> None:
    """Show what each Lead challenged, rewrote and gained."""
    await reply.send(say.recap(await reply.campaign()))


COMMANDS = (group,)
