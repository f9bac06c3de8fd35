from bot.commands.defining import command
from bot.messaging import permissions
from bot.messaging.reply import Reply
from bot.render import board
from bot.render.controls import play_rows
from bot.render.post import Post
from bot.storage.posted_messages import PostedMessage
from engine.actions import access
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal


@command()
async def table(reply: Reply, pin: bool | None = None) -> None:
    """Show everyone's Growth, Stress and points, the pools, and what is pending.

    Args:
        pin: True pins a board here that follows play; False takes the board down
    """
    campaign = await reply.campaign()
    if pin is not None:
        access.require_at_table(campaign, reply.actor, "put up or take down the board")
    if pin:
        await _put_up_board(reply, campaign)
    elif pin is False and await reply.services.boards.retire(campaign.id):
        await reply.send(board.taken_down(reply.actor.id))
    else:
        await reply.send(board.table(campaign))


async def _put_up_board(reply: Reply, campaign: Campaign) -> None:
    if permissions.lacking(reply.interaction.app_permissions, "view_channel"):
        raise Refusal("To keep a board current I need the View Channel permission here. Ask an admin for it.")
    text = board.board(campaign)
    message = await reply.send(Post(text, play_rows(campaign.id)))
    posted = PostedMessage(reply.place.guild, campaign.id, 0, reply.place.channel, message)
    if message and (why := await reply.services.boards.adopt(posted, text)):
        await reply.send(board.unpinned(why))


COMMANDS = (table,)
