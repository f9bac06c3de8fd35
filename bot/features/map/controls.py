"""Posting the map, and its Promote button."""

from bot.drawing.graph import Format
from bot.features.map.ids import PromoteExtra
from bot.features.map.views import map as say
from bot.interactions.reply import Reply
from bot.interactions.routing import Handlers
from bot.interactions.taps import Stale, Tap, find_tapped, remove_controls
from bot.messaging import permissions
from bot.ui.post import Post
from engine.actions.map import mapping
from engine.actions.outcome import Outcome
from engine.campaign.lead import Lead
from engine.campaign.sketch import Shape
from engine.campaign.state import Campaign


def post_picture(
    reply: Reply, campaign: Campaign, focus: Shape | None = None, format_: Format = "png"
) -> Post:
    if lacks := permissions.list_lacking(reply.interaction.app_permissions, "view_channel", "attach_files"):
        why = f"A picture needs the {lacks[0]} permission, which I lack here, so here it is as text."
        return say.render_text(campaign, focus, why)
    return say.render_picture(campaign, reply.services.drawer, focus, format_)


async def promote(reply: Reply, tap: Tap[PromoteExtra]) -> None:
    def rule(campaign: Campaign) -> Outcome[Lead]:
        gone = Stale("That Extra has been renamed or erased. /map promote lists the Extras.")
        shape = find_tapped(
            mapping.view_map(campaign).shapes, lambda s: say.make_shape_token(s) == tap.control.shape, gone
        )
        return mapping.promote(campaign, reply.actor, shape.name)

    await reply.change(rule, say.render_promoted, remove_controls)


HANDLERS: Handlers = {PromoteExtra: promote}
