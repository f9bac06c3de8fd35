from bot.features.hand.ids import make_play_rows
from bot.features.table.upkeep.boards import Boards
from bot.features.table.views import board
from bot.interactions.commands import command
from bot.interactions.reply import Reply
from bot.messaging import permissions
from bot.storage.posted_messages import PostedMessage
from bot.ui.post import Post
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
    elif pin is False and await reply.services.get(Boards).retire(campaign.id):
        await reply.send(board.render_taken_down(reply.actor.id))
    else:
        await reply.send(board.render_table(campaign))


async def _put_up_board(reply: Reply, campaign: Campaign) -> None:
    if permissions.list_lacking(reply.interaction.app_permissions, "view_channel"):
        raise Refusal("To keep a board current I need the View Channel permission here. Ask an admin for it.")
    text = board.format_board(campaign)
    message = await reply.send(Post(text, make_play_rows(campaign.id)))
    posted = PostedMessage(reply.place.guild, campaign.id, 0, reply.place.channel, message)
    if message and (why := await reply.services.get(Boards).pin(posted, text)):
        await reply.send(board.render_unpinned(why))


COMMANDS = (table,)
