from typing import Annotated

from bot.features.table.controls import make_help_post
from bot.features.table.views.help import Topic
from bot.interactions.commands import command
from bot.interactions.options import one_of
from bot.interactions.reply import Reply


@command(name="help", private=True)
async def help_(reply: Reply, topic: Annotated[Topic, one_of(*Topic)] | None = None) -> None:
    """Find out how to do something.

    Args:
        topic: What you want to do
    """
    await reply.send(await make_help_post(reply, topic))


COMMANDS = (help_,)
