from functools import partial
from typing import Annotated

from discord.app_commands import Group, Range

from bot.features.signature import suggestions as signature_suggestions
from bot.features.signature.upkeep.ballots import Ballots
from bot.features.signature.views import ballots, points
from bot.features.table.views import board
from bot.interactions.commands import command
from bot.interactions.options import NameOption, OwnLead, PointKind
from bot.interactions.reply import Reply
from engine.actions.signature import requests, wildpool
from engine.signature.points import POOL_BONUS

group = Group(name="wildpool", description="Pool everyone's Wild Points, and draw on them by agreement")


@command(group, "open")
async def open_pool(reply: Reply) -> None:
    """GM: move every Lead's points into one Wild Pool."""
    await reply.change(lambda c: wildpool.open_pool(c, reply.actor), points.render_pool_opened)


@command(group)
async def draw(
    reply: Reply,
    points: Range[int, 1, POOL_BONUS],
    reason: str | None = None,
    kind: PointKind | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Ask the other Players to let you draw a bonus from the Wild Pool.

    Args:
        points: 1 to 3; each is +1
        reason: What it is for
        kind: Wild Points or Heart Points
    """
    await reply.change(
        lambda c: requests.draw(c, reply.actor, lead, points, reply.ticket.at, reason, kind),
        lambda outcome: ballots.render_request(outcome, reply.obstacles_to_reactions),
    )


@command(group)
async def vote(
    reply: Reply, request: Annotated[str, NameOption(signature_suggestions.votes)], agree: bool
) -> None:
    """Vote on a request, if you cannot react to it.

    Args:
        request: Which request, by its number
        agree: True to agree; False ends the request
    """
    campaign, actor = await reply.campaign(for_caller=True), reply.actor
    named = requests.pick_request(campaign, request)
    await reply.change(
        lambda c, seen: requests.vote(c, actor, named.id, seen, reply.ticket.at, agree=agree),
        lambda outcome: ballots.render_vote(outcome, actor.id),
        write=partial(reply.services.get(Ballots).write_counted, campaign, named),
    )


@command(group)
async def status(reply: Reply) -> None:
    """Show what the Wild Pool holds, and the open requests."""
    await reply.send(board.render_pool_status(await reply.campaign()))


@command(group)
async def close(reply: Reply) -> None:
    """GM: end the open draws, and share out what is left."""
    await reply.change(lambda c: wildpool.close_pool(c, reply.actor), points.render_pool_closed)


COMMANDS = (group,)
