"""`/play`."""

from bot.features.hand.controls.moves import load_hand
from bot.interactions.commands import command
from bot.interactions.options import OwnLead
from bot.interactions.reply import Reply


@command(private=True)
async def play(reply: Reply, lead: OwnLead | None = None) -> None:
    """Open your hand: buttons for all that you can do now."""
    await reply.send(await load_hand(reply, await reply.campaign(), lead))
