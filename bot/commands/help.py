from typing import Annotated

from bot.commands.defining import command
from bot.commands.options import one_of
from bot.messaging.reply import Reply
from bot.render.help import Topic, help_page


@command(name="help", private=True)
async def help_(reply: Reply, topic: Annotated[Topic, one_of(*Topic)] | None = None) -> None:
    """Find out how to do something.

    Args:
        topic: What you want to do
    """
    await reply.send(help_page(topic))


COMMANDS = (help_,)
