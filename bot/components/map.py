"""Posting the map, its Promote button, and the names that its commands suggest."""

from bot.components.clicks import Click, Handler, no_controls
from bot.components.labels import Suggestion
from bot.components.suggestions import Asking
from bot.drawing.graph import Format
from bot.messaging import permissions
from bot.messaging.reply import Reply
from bot.render import map as say
from bot.render.controls import Verb
from bot.render.post import Post
from engine.actions import mapping
from engine.actions.access import may_act_on
from engine.actions.outcome import Outcome
from engine.campaign.lead import Lead
from engine.campaign.sketch import Shape, ShapeKind
from engine.campaign.state import Campaign
from engine.core.refusal import Refusal


def picture(reply: Reply, campaign: Campaign, focus: Shape | None = None, format_: Format = "png") -> Post:
    if lacks := permissions.lacking(reply.interaction.app_permissions, "view_channel", "attach_files"):
        why = f"A picture needs the {lacks[0]} permission, which I lack here, so here it is as text."
        return say.as_text(campaign, focus, why)
    return say.as_picture(campaign, reply.services.drawer, focus, format_)


async def promote(reply: Reply, click: Click) -> None:
    def rule(campaign: Campaign) -> Outcome[Lead]:
        for shape in mapping.viewed(campaign).shapes:
            if say.shape_token(shape) == click.arguments[0]:
                return mapping.promote(campaign, reply.actor, shape.name)
        raise Refusal("That Extra has been renamed or erased. /map promote lists the Extras.")

    await reply.change(rule, say.promoted, no_controls)


def shapes(asking: Asking) -> list[Suggestion]:
    return asking.named(shape.name for shape in mapping.viewed(asking.campaign).shapes)


def sources(asking: Asking) -> list[Suggestion]:
    each = mapping.viewed(asking.campaign).shapes
    return asking.named(s.name for s in each if s.kind is not ShapeKind.LEAD or _may_change(asking, s))


def erasable(asking: Asking) -> list[Suggestion]:
    drawn = mapping.viewed(asking.campaign)
    fixed = [arrow for arrow in drawn.arrows if arrow.trait and not _may_change(asking, arrow.source)]
    held, stuck = {arrow.target for arrow in fixed}, set(fixed)
    loose = (shape.name for shape in drawn.shapes if shape.lead is None and shape not in held)
    return asking.named([*loose, *(arrow.name for arrow in drawn.arrows if arrow not in stuck)])


def promotable(asking: Asking) -> list[Suggestion]:
    drawn = mapping.viewed(asking.campaign)
    each = dict.fromkeys([*drawn.shared_extras, *filter(mapping.can_promote, drawn.shapes)])
    return asking.named(shape.name for shape in each)


def _may_change(asking: Asking, shape: Shape) -> bool:
    return shape.lead is None or may_act_on(asking.campaign, asking.actor, asking.campaign.lead(shape.lead))


HANDLERS: dict[str, Handler] = {Verb.PROMOTE: promote}
