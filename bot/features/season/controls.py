"""Looking back: reading the season, and drawing its pictures."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from bot.drawing import graph
from bot.drawing.chart import draw_chart
from bot.drawing.drawer import NotDrawn
from bot.features.map.views.picture import fits_a_picture, lay_out
from bot.features.season.views import arcs, season_page
from bot.features.season.views.prep import render_prep as say_prep
from bot.features.season.views.season_page import Picture, Pictures
from bot.interactions.member_names import fetch_members
from bot.interactions.reply import Reply
from bot.messaging import rooms
from bot.storage import channel_links
from bot.ui.post import Audience, Edit, File, Post
from bot.ui.text import CONTENT, lines, make_file_name, size
from engine.actions.access import LeadRef, get_lead_to_view
from engine.actions.campaign import coverage
from engine.actions.season import prep
from engine.actions.season.arcs import Arc, build_arc
from engine.actions.season.records import Season, build_season
from engine.actions.visibility.audience import Viewer, filter_campaign
from engine.core import limits

_MOST_CHARTS = 20


async def read_season(reply: Reply, narrower: Viewer | None = None) -> Season:
    """Loads the season as the answer's readers may see it. Every message, picture and page gets it here."""
    seen = await reply.campaign(with_season=True)
    if narrower:
        home = await reply.read(channel_links.find_home, reply.place, seen.id)
        seen = filter_campaign(coverage.make_home_public(seen, home), narrower)
    return build_season(seen)


async def make_arc_post(reply: Reply, lead: LeadRef) -> Post:
    """Makes a Lead's season post. Its words are sent at once, and its picture joins them later."""
    await reply.campaign(about=lead)
    season = await read_season(reply)
    arc = build_arc(season, get_lead_to_view(season.campaign, reply.actor, lead))
    post = arcs.render_arc(season.campaign, arc)

    async def draw() -> Edit:
        try:
            png = await reply.services.drawer.draw(draw_chart, arcs.build_chart(arc, arc.lead.name))
        except NotDrawn as why:
            text = lines(post.text, f"-# The picture {why}.")
            return Edit(text if size(text) <= CONTENT else None, post.rows)
        picture = File(make_file_name(f"{arc.lead.name} season", "png"), png, arcs.write_alt_text(arc))
        return Edit(rows=post.rows, files=(picture,))

    return replace(post, later=draw) if arc.traits else post


async def make_prep_post(reply: Reply, page: int = 0) -> Post:
    season = await read_season(reply)
    post = await asyncio.to_thread(
        lambda: say_prep(season.campaign, prep.build_prep(season, reply.actor), page)
    )
    return replace(post, audience=Audience.CALLER)


async def make_page_post(reply: Reply) -> Post:
    campaign, largest = await reply.campaign(), reply.interaction.filesize_limit
    found = await fetch_members(reply, [*campaign.players, *campaign.gms])
    players = [found[each] for each in campaign.players if each in found]
    # A page is passed around, so it holds less than the channel that it is posted in may be told.
    season = await read_season(reply, rooms.narrow_to(reply.viewer, players))
    cast = await asyncio.to_thread(lambda: [build_arc(season, lead) for lead in season.cast])
    members = {member: each.display_name for member, each in found.items()}
    pictures = Pictures(await _draw_charts(reply, cast), await _draw_map(reply, season))
    page = await asyncio.to_thread(season_page.render_page, season, cast, pictures, members)
    if len(page) > largest:
        pictures = Pictures({})
        page = await asyncio.to_thread(season_page.render_page, season, cast, pictures, members)
    limits.check_count(
        len(page), largest, "bytes for a file on this Discord server", "/episode recap tells each episode."
    )
    return season_page.render_download(
        season, page, sum(bool(arc.traits) for arc in cast) - len(pictures.charts)
    )


async def _draw_map(reply: Reply, season: Season) -> Picture | None:
    whole = await asyncio.to_thread(lambda: season.map)
    if whole.arrows and fits_a_picture(whole):
        with suppress(NotDrawn):
            png = await reply.services.drawer.draw(graph.draw, *lay_out(whole), "png")
            return Picture(png, "A map of who matters to whom. The list below it has every arrow.")
    return None


async def _draw_charts(reply: Reply, cast: list[Arc]) -> dict[int, Picture]:
    """Draws the Leads' charts one at a time, so that other tables' pictures get their turn."""
    charts = {}
    for arc in [each for each in cast if each.traits][:_MOST_CHARTS]:
        try:
            png = await reply.services.drawer.draw(draw_chart, arcs.build_chart(arc))
        except NotDrawn:
            break
        charts[arc.lead.id] = Picture(png, arcs.write_alt_text(arc))
    return charts
