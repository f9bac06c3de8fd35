"""Posting the map, its buttons for a closer look, and Promote."""

import asyncio

from bot.drawing.graph import Format
from bot.features.ids import PromoteExtra, ShowMapPart, ShowMapText
from bot.features.map import views as say
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Stale, Tap, find_tapped, remove_controls
from bot.messaging import permissions
from bot.ui.post import Post
from engine.actions.map import mapping
from engine.actions.outcome import Outcome
from engine.actions.visibility.audience import drop_hidden_features
from engine.campaign.lead import Lead
from engine.campaign.map import make_lead_shape
from engine.campaign.settings import Game
from engine.campaign.sketch import Shape
from engine.campaign.state import Campaign


def post_picture(
    reply: Reply, campaign: Campaign, focus: Shape | None = None, format_: Format = "png"
) -> Post:
    if lacks := permissions.list_lacking(reply.interaction.app_permissions, "view_channel", "attach_files"):
        why = f"A picture needs the {lacks[0]} permission, which I lack here, so here it is as text."
        return say.render_text(campaign, focus, why)
    return say.render_picture(campaign, reply.services.drawer, focus, format_)


@handles(ShowMapText)
async def show_text(reply: Reply, tap: Tap[ShowMapText]) -> None:
    reply.make_private()
    await reply.take_turn()
    campaign, token = await _load_as_drawn(reply), tap.control.focus
    focus = _find_shape(campaign, token, "/map show draws the map as it is now.") if token else None
    await reply.send(await asyncio.to_thread(say.render_text, campaign, focus))


@handles(ShowMapPart)
async def show_part(reply: Reply, tap: Tap[ShowMapPart]) -> None:
    reply.make_private()
    # The first tap only asks whose part.
    if not tap.has_no_answer_left:
        await reply.take_turn()
    campaign = await _load_as_drawn(reply)
    focus = make_lead_shape(campaign.lead(int(tap.choose(say.ask_whose_part(campaign)))))
    await reply.send(await asyncio.to_thread(post_picture, reply, campaign, focus))


@handles(PromoteExtra)
async def promote(reply: Reply, tap: Tap[PromoteExtra]) -> None:
    def rule(campaign: Campaign) -> Outcome[Lead]:
        shape = _find_shape(campaign, tap.control.shape, "/map promote lists the Extras.")
        return mapping.promote(campaign, reply.actor, shape.name)

    await reply.change(rule, say.render_promoted, remove_controls)


async def _load_as_drawn(reply: Reply) -> Campaign:
    """Loads the campaign without hidden Features, which are off the map even in a GM's private answer."""
    campaign = await reply.campaign()
    campaign.settings.require(Game.SMALLVILLE)
    return drop_hidden_features(campaign)


def _find_shape(campaign: Campaign, token: str, remedy: str) -> Shape:
    gone = Stale(f"That shape has been renamed or erased. {remedy}")
    return find_tapped(mapping.view_map(campaign).shapes, lambda s: say.make_shape_token(s) == token, gone)
