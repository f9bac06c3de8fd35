"""Looking back: reading the season, and drawing its pictures."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from bot.drawing import graph
from bot.drawing.chart import chart_png
from bot.drawing.drawer import NotDrawn
from bot.features.map.views.picture import figure, fits_a_picture
from bot.features.season.views import arcs, season_page
from bot.features.season.views.prep import prep as say_prep
from bot.features.season.views.season_page import Picture, Pictures
from bot.interactions.member_names import fetched_members
from bot.interactions.reply import Reply
from bot.messaging import rooms
from bot.storage import channel_links
from bot.ui.post import Audience, Edit, File, Post
from bot.ui.text import CONTENT, file_name, lines, size
from engine.actions.access import LeadRef, named_lead
from engine.actions.campaign import coverage
from engine.actions.season import prep
from engine.actions.season.arcs import Arc, arc_of
from engine.actions.season.records import Season, season_of
from engine.actions.visibility.audience import Viewer, seen_by
from engine.core import limits

_MOST_CHARTS = 20


async def read_season(reply: Reply, narrower: Viewer | None = None) -> Season:
    """The one way to the season's records for every message, picture and page."""
    seen = await reply.campaign(with_season=True)
    if narrower:
        home = await reply.read(channel_links.home_of, reply.place, seen.id)
        seen = seen_by(coverage.opened(seen, home), narrower)
    return season_of(seen)


async def arc_post(reply: Reply, lead: LeadRef) -> Post:
    """The words come at once, and the picture joins them."""
    await reply.campaign(about=lead)
    season = await read_season(reply)
    arc = arc_of(season, named_lead(season.campaign, reply.actor, lead))
    post = arcs.shown(season.campaign, arc)

    async def draw() -> Edit:
        try:
            png = await reply.services.drawer.draw(chart_png, arcs.chart(arc, arc.lead.name))
        except NotDrawn as why:
            text = lines(post.text, f"-# The picture {why}.")
            return Edit(text if size(text) <= CONTENT else None, post.rows)
        picture = File(file_name(f"{arc.lead.name} season", "png"), png, arcs.alt_text(arc))
        return Edit(rows=post.rows, files=(picture,))

    return replace(post, later=draw) if arc.traits else post


async def prep_post(reply: Reply, page: int = 0) -> Post:
    season = await read_season(reply)
    post = await asyncio.to_thread(lambda: say_prep(season.campaign, prep.prep(season, reply.actor), page))
    return replace(post, audience=Audience.CALLER)


async def page_post(reply: Reply) -> Post:
    campaign, largest = await reply.campaign(), reply.interaction.filesize_limit
    found = await fetched_members(reply, [*campaign.players, *campaign.gms])
    players = [found[each] for each in campaign.players if each in found]
    # A page is passed around, so it holds less than the channel that it is posted in may be told.
    season = await read_season(reply, rooms.shared_with(reply.viewer, players))
    cast = await asyncio.to_thread(lambda: [arc_of(season, lead) for lead in season.cast])
    members = {member: each.display_name for member, each in found.items()}
    pictures = Pictures(await _charts(reply, cast), await _map(reply, season))
    page = await asyncio.to_thread(season_page.page, season, cast, pictures, members)
    if len(page) > largest:
        pictures = Pictures({})
        page = await asyncio.to_thread(season_page.page, season, cast, pictures, members)
    limits.within(
        len(page), largest, "bytes for a file on this Discord server", "/episode recap tells each episode."
    )
    return season_page.sent(season, page, sum(bool(arc.traits) for arc in cast) - len(pictures.charts))


async def _map(reply: Reply, season: Season) -> Picture | None:
    whole = await asyncio.to_thread(lambda: season.map)
    if whole.arrows and fits_a_picture(whole):
        with suppress(NotDrawn):
            png = await reply.services.drawer.draw(graph.draw, *figure(whole), "png")
            return Picture(png, "A map of who matters to whom. The list below it has every arrow.")
    return None


async def _charts(reply: Reply, cast: list[Arc]) -> dict[int, Picture]:
    """One at a time, so that other tables' pictures get their turn."""
    charts = {}
    for arc in [each for each in cast if each.traits][:_MOST_CHARTS]:
        try:
            png = await reply.services.drawer.draw(chart_png, arcs.chart(arc))
        except NotDrawn:
            break
        charts[arc.lead.id] = Picture(png, arcs.alt_text(arc))
    return charts
