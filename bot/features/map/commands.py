"""/map, what it suggests, and the buttons under a map."""

import asyncio
from typing import Annotated

from discord.app_commands import Group

from bot.drawing import graph
from bot.features.ids import PromoteExtra, ShowMapPart, ShowMapText
from bot.features.map import views as say
from bot.interactions.commands import command
from bot.interactions.options import Choices, NameOption, one_of
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.suggestions import Suggestion, SuggestionContext
from bot.interactions.taps import Stale, Tap, find_tapped, remove_controls
from bot.messaging import permissions
from bot.ui.post import Post
from bot.ui.questions import FollowUp, offer_leads
from engine.actions.access import may_act_on
from engine.actions.map import mapping
from engine.actions.outcome import Outcome
from engine.actions.visibility.audience import drop_hidden_features
from engine.campaign.lead import Lead
from engine.campaign.map import make_lead_shape
from engine.campaign.settings import Game
from engine.campaign.sketch import Shape, ShapeKind
from engine.campaign.state import Campaign


def shapes(asking: SuggestionContext) -> list[Suggestion]:
    return asking.named(shape.name for shape in mapping.view_map(asking.campaign).nameable)


def sources(asking: SuggestionContext) -> list[Suggestion]:
    each = mapping.view_map(asking.campaign).nameable
    return asking.named(s.name for s in each if s.kind is not ShapeKind.LEAD or _may_change(asking, s))


def erasable(asking: SuggestionContext) -> list[Suggestion]:
    drawn = mapping.view_map(asking.campaign)
    fixed = [arrow for arrow in drawn.arrows if arrow.trait and not _may_change(asking, arrow.source)]
    held, stuck = {arrow.target for arrow in fixed}, set(fixed)
    loose = (shape.name for shape in drawn.shapes if shape.lead is None and shape not in held)
    return asking.named([*loose, *(arrow.name for arrow in drawn.arrows if arrow not in stuck)])


def promotable(asking: SuggestionContext) -> list[Suggestion]:
    drawn = mapping.view_map(asking.campaign)
    each = dict.fromkeys([*drawn.shared_extras, *filter(mapping.can_promote, drawn.shapes)])
    return asking.named(shape.name for shape in each)


def _may_change(asking: SuggestionContext, shape: Shape) -> bool:
    return shape.lead is None or may_act_on(asking.campaign, asking.actor, asking.campaign.lead(shape.lead))


group = Group(name="map", description="See and draw the map of who matters to whom")
AnyShape = Annotated[str, NameOption(shapes)]
Format = Annotated[str, Choices({word: word for word in ("picture", "text", "svg")})]


@command(group)
async def show(reply: Reply, focus: AnyShape | None = None, format: Format | None = None) -> None:
    """Show the map.

    Args:
        focus: One shape, to see just it and its neighbours
        format: A picture, unless you ask for text or an SVG file
    """
    await reply.take_turn()
    campaign = await reply.campaign()

    def shown() -> Post:
        drawn = mapping.view_map(campaign)
        shape = drawn.shape(focus) if focus else None
        if format == "text":
            return say.render_text(campaign, shape)
        return post_picture(reply, campaign, shape, "svg" if format == "svg" else "png")

    await reply.send(await asyncio.to_thread(shown))


@command(group)
async def add(
    reply: Reply, name: str, kind: Annotated[ShapeKind, one_of(ShapeKind.EXTRA, ShapeKind.LOCATION)]
) -> None:
    """Put an Extra or a Location on the map, on nobody's sheet.

    Args:
        name: Its name
        kind: An Extra is a circle, and a Location a diamond
    """
    await reply.act(say.render_added, mapping.add_shape, name, kind)


@command(group)
async def arrow(
    reply: Reply, source: Annotated[str, NameOption(sources)], target: AnyShape, label: str
) -> None:
    """Draw or relabel an arrow. One from your own Lead writes the Trait on its sheet.

    Args:
        source: Where it starts
        target: Where it points
        label: What it says; for a Relationship, the statement
    """
    await reply.act(say.render_arrow_drawn, mapping.draw_arrow, source, target, label)


@command(group)
async def erase(reply: Reply, what: Annotated[str, NameOption(erasable)]) -> None:
    """Erase a shape or an arrow. An arrow from a Lead takes its Trait off the sheet.

    Args:
        what: A shape, or an arrow such as Mara -> Barn
    """
    await reply.act(say.render_erased, mapping.erase, what)


@command(group)
async def promote(reply: Reply, extra: Annotated[str, NameOption(promotable)]) -> None:
    """GM: make an Extra a Feature. Each Lead's dice in it become a Relationship.

    Args:
        extra: Which Extra
    """
    await reply.act(say.render_promoted, mapping.promote, extra)


def post_picture(
    reply: Reply, campaign: Campaign, focus: Shape | None = None, format_: graph.Format = "png"
) -> Post:
    if lacks := permissions.list_lacking(reply.interaction.app_permissions, "view_channel", "attach_files"):
        why = f"I need the {lacks[0]} permission to post a picture, so here is the map as text."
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
    whose = FollowUp("Whose part of the map?", offer_leads(campaign.cast), "There are no Leads yet.")
    focus = make_lead_shape(campaign.lead(int(tap.choose(whose))))
    await reply.send(await asyncio.to_thread(post_picture, reply, campaign, focus))


@handles(PromoteExtra)
async def promote_by_tap(reply: Reply, tap: Tap[PromoteExtra]) -> None:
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
