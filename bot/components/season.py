"""Looking back: reading the season, and drawing its pictures."""

import asyncio
from dataclasses import replace

from bot.components.member_names import member_names
from bot.drawing import graph
from bot.drawing.chart import chart_png
from bot.drawing.drawer import NotDrawn
from bot.messaging.reply import Reply
from bot.render import arcs, season_page
from bot.render.map import alt_text
from bot.render.map_picture import figure, fits_a_picture
from bot.render.post import Audience, Edit, File, Post
from bot.render.prep import prep as say_prep
from bot.render.season_page import Picture, Pictures
from bot.render.sheets import file_name
from bot.render.text import CONTENT, lines, size
from bot.storage import episode_records
from engine.actions import prep
from engine.actions.access import LeadRef, named_lead
from engine.actions.arcs import Arc, arc_of
from engine.actions.season import Season, season_of
from engine.campaign.map import map_of
from engine.campaign.state import Campaign
from engine.core import limits

_MOST_CHARTS = 20


async def read_season(reply: Reply) -> Season:
    """The one way to the season's records for every message, picture and page."""
    whole = await reply.store.read(episode_records.with_season, await reply.store.whole(reply.place))
    return season_of(reply.seen(whole, reply.viewer))


async def arc_post(reply: Reply, lead: LeadRef) -> Post:
    """The words come at once, and the picture joins them."""
    await reply.campaign_to_show(lead)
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
    return replace(say_prep(season.campaign, prep.prep(season, reply.actor), page), audience=Audience.CALLER)


async def page_post(reply: Reply) -> Post:
    season = await read_season(reply)
    campaign, largest = season.campaign, reply.interaction.filesize_limit
    cast = await asyncio.to_thread(lambda: [arc_of(season, lead) for lead in season.cast])
    members = await member_names(reply, [*campaign.gms, *campaign.players])
    pictures = Pictures(await _charts(reply, cast), await _map(reply, campaign))
    page = await asyncio.to_thread(season_page.page, season, cast, pictures, members)
    if len(page) > largest:
        pictures = Pictures({})
        page = await asyncio.to_thread(season_page.page, season, cast, pictures, members)
    limits.within(
        len(page), largest, "bytes for a file on this Discord server", "/episode recap tells each episode."
    )
    return season_page.sent(season, page, sum(bool(arc.traits) for arc in cast) - len(pictures.charts))


async def _map(reply: Reply, campaign: Campaign) -> Picture | None:
    whole = map_of(campaign)
    if not (campaign.settings.smallville and whole.arrows and fits_a_picture(whole)):
        return None
    try:
        return Picture(await reply.services.drawer.draw(graph.draw, *figure(whole), "png"), alt_text(whole))
    except NotDrawn:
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
