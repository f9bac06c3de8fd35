"""/map, and what it suggests."""

import asyncio
from typing import Annotated

from discord.app_commands import Group

from bot.features.map import views as say
from bot.features.map.controls import post_picture
from bot.interactions.commands import command
from bot.interactions.options import Choices, NameOption, one_of
from bot.interactions.reply import Reply
from bot.interactions.suggestions import Suggestion, SuggestionContext
from bot.ui.post import Post
from engine.actions.access import may_act_on
from engine.actions.map import mapping
from engine.campaign.sketch import Shape, ShapeKind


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
    await reply.change(lambda c: mapping.add_shape(c, reply.actor, name, kind), say.render_added)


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
    await reply.change(
        lambda c: mapping.draw_arrow(c, reply.actor, source, target, label), say.render_arrow_drawn
    )


@command(group)
async def erase(reply: Reply, what: Annotated[str, NameOption(erasable)]) -> None:
    """Erase a shape or an arrow. An arrow from a Lead takes its Trait off the sheet.

    Args:
        what: A shape, or an arrow such as Mara -> Barn
    """
    await reply.change(lambda c: mapping.erase(c, reply.actor, what), say.render_erased)


@command(group)
async def promote(reply: Reply, extra: Annotated[str, NameOption(promotable)]) -> None:
    """GM: make an Extra a Feature. Each Lead's dice in it become a Relationship.

    Args:
        extra: Which Extra
    """
    await reply.change(lambda c: mapping.promote(c, reply.actor, extra), say.render_promoted)
