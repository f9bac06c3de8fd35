"""Starting an episode, and looking back: reading the season, and drawing its pictures."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.drawing import graph
from bot.drawing.chart import draw_chart
from bot.drawing.drawer import NotDrawn
from bot.features.asides.controls import ask_about_summary, note_asides
from bot.features.ids import ConfirmStart, PostRecap
from bot.features.map.views import fits_a_picture, lay_out
from bot.features.notes.controls import send_episode_notes
from bot.features.season.views import arcs, season_page
from bot.features.season.views import episodes as episode_views
from bot.features.season.views.episodes import format_episode_title
from bot.features.season.views.season_page import Picture, Pictures
from bot.interactions.member_names import fetch_members
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Stale, Tap, Unconfirmed, remove_controls
from bot.interactions.uploads import CONFIRMED
from bot.messaging import rooms
from bot.storage import portraits
from bot.storage import story as story_rows
from bot.storage.store import Written
from bot.ui.post import Edit, File, Post
from bot.ui.text import CONTENT, lines, make_file_name, size
from engine.actions.access import LeadRef, get_lead_to_view
from engine.actions.outcome import Outcome
from engine.actions.season import episodes, prep
from engine.actions.season.arcs import Arc, build_arc
from engine.actions.season.episodes import EpisodeStarted
from engine.actions.season.records import Season, build_season, get_recap_record, parse_episode_number
from engine.actions.story.scripts import Script, build_scripts
from engine.actions.story.speeches import list_digests
from engine.actions.visibility.audience import Viewer, filter_campaign, filter_story
from engine.campaign.state import Campaign, Episode
from engine.campaign.story import PassageKind

_MOST_CHARTS = 20


async def read_season(reply: Reply, number: int | None = None) -> Season:
    """Loads a season, by default the latest, filtered for whoever will read the reply, without its story."""
    await reply.take_turn()
    return build_season(await reply.campaign(with_season=True), number)


async def _add_story(reply: Reply, season: Season, episodes: Sequence[Episode]) -> Season:
    """Adds the story of these episodes to a season, filtered for whoever will read the reply."""
    campaign = season.campaign
    story = await reply.store.read(story_rows.read, campaign.id, [each.id for each in episodes], spoken=True)
    story = await asyncio.to_thread(filter_story, campaign, story, reply.viewer)
    return replace(season, campaign=replace(campaign, story=story))


async def make_recap_post(reply: Reply, episode: str | None, number: int | None, page: int = 0) -> Post:
    """Makes the recap of an episode in season `number`: by default, the latest with something to tell."""
    season = await read_season(reply, number)
    listed = [each.episode for each in season.episodes]
    chosen = None if episode is None else parse_episode_number(listed, episode)
    wanted = listed[-2:] if chosen is None else [each for each in listed if each.number == chosen]
    season = await _add_story(reply, season, wanted)
    is_blank = len(listed) == 1 and not season.has_begun(season.episodes[0])
    if (episode, number) == (None, None) and is_blank and season.campaign.season:
        return await make_recap_post(reply, None, season.campaign.season[-1].episode.season)
    post = await asyncio.to_thread(episode_views.render_recap, season, chosen, page)
    told = [get_recap_record(season, chosen).episode.id]
    return post if page else replace(post, then=await note_asides(reply, told, reply.viewer))


async def read_previously(reply: Reply) -> str:
    """Reads the GM's summary of the current episode. Empty unless this whole channel may read it."""
    campaign = await reply.campaign()
    story = await reply.store.read(story_rows.read, campaign.id, [campaign.episode.id], spoken=False)
    story = filter_story(campaign, story, reply.place.readers.channel)
    return build_scripts(replace(campaign, story=story)).get(campaign.episode.id, Script()).summary


async def make_arc_post(reply: Reply, lead: LeadRef) -> Post:
    """Makes the post for `/season show`. Its text is sent at once, and its chart is added when drawn."""
    await reply.campaign(about=lead)
    season = await read_season(reply)
    arc = build_arc(season, get_lead_to_view(season.campaign, reply.actor, lead))
    left_out = await note_asides(reply, [each.episode.id for each in season.episodes], reply.viewer)
    post = replace(arcs.render_arc(season.campaign, arc), then=left_out)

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
    cast = await asyncio.to_thread(prep.list_spotlights, season, reply.actor)
    post = await asyncio.to_thread(arcs.render_prep, season.campaign, cast, page)
    return replace(post, private=True)


async def make_page_post(reply: Reply, episode: str | None = None, number: int | None = None) -> Post:
    """Makes the post with the HTML page of a season, or of one episode."""
    await reply.take_turn()
    campaign, largest = await reply.campaign(), reply.interaction.filesize_limit
    found = await fetch_members(reply, [*campaign.players, *campaign.gms])
    readers = rooms.narrow_to(reply.viewer, [found[at] for at in campaign.voters if at in found])
    season = await _read_for_page(reply, episode, number, readers)
    cast = await asyncio.to_thread(lambda: [build_arc(season, lead) for lead in season.cast])
    digests = await asyncio.to_thread(list_digests, season.campaign)
    faces = await reply.store.read(portraits.read, campaign.id, digests)
    pictures = Pictures({}, None, faces)
    if episode is None:
        pictures = Pictures(await _draw_charts(reply, cast), await _draw_map(reply, season), faces)
    members = {member: each.display_name for member, each in found.items()}
    contents = season_page.Contents(season, cast, members, is_one_episode=episode is not None)
    post = await asyncio.to_thread(season_page.render_page, contents, pictures, largest)
    left_out = await note_asides(reply, [each.episode.id for each in season.episodes], readers)
    return replace(post, then=left_out)


async def _read_for_page(reply: Reply, episode: str | None, number: int | None, readers: Viewer) -> Season:
    """Loads a season and its story for the HTML page, keeping only what `readers` may see."""
    season = await read_season(reply, number)
    listed = [each.episode for each in season.episodes]
    chosen = None if episode is None else parse_episode_number(listed, episode)
    season = await _add_story(reply, season, [each for each in listed if chosen in (None, each.number)])
    season = build_season(await asyncio.to_thread(filter_campaign, season.campaign, readers), number)
    return season if chosen is None else replace(season, episodes=(get_recap_record(season, chosen),))


async def _draw_map(reply: Reply, season: Season) -> Picture | None:
    whole = await asyncio.to_thread(lambda: season.map)
    if whole.arrows and fits_a_picture(whole):
        with suppress(NotDrawn):
            png = await reply.services.drawer.draw(graph.draw, *lay_out(whole), "png")
            return Picture(png, "A map of who matters to whom. The list below it has every arrow.")
    return None


async def _draw_charts(reply: Reply, cast: list[Arc]) -> dict[int, Picture]:
    """Draws each Lead's chart as a separate job, so that other servers' pictures need not wait for all."""
    charts = {}
    for arc in [each for each in cast if each.traits][:_MOST_CHARTS]:
        try:
            png = await reply.services.drawer.draw(draw_chart, arcs.build_chart(arc))
        except NotDrawn:
            break
        charts[arc.lead.id] = Picture(png, arcs.write_alt_text(arc))
    return charts


async def ask_if_summary_is_aside(reply: Reply, saved: Written) -> None:
    """Asks a GM who ended an episode in an aside whether the table may read the summary."""
    for passage in saved.after.story:
        if passage.kind is PassageKind.SUMMARY and passage.room:
            await reply.send(ask_about_summary(saved.after, passage.room))


async def start_episode(reply: Reply, title: str | None, options: ConfirmStart, *, confirmed: bool) -> None:
    """Starts the next episode. If one with this title has only just begun, it asks first."""
    begin = partial(episodes.start_episode, clear_stress=options.clear_stress, new_season=options.new_season)

    def start(campaign: Campaign) -> Outcome[EpisodeStarted]:
        if confirmed and campaign.episode.id != options.after:
            raise Stale("Another episode has begun since, so I did not start one.", remove_controls)
        outcome = begin(campaign, reply.actor, title, force=options.force)
        if not confirmed and episodes.is_repeated_start(campaign, title):
            raise Unconfirmed(
                f"**{format_episode_title(campaign)}** has only just begun. Start another with that title?",
                replace(options, campaign=campaign.id, after=campaign.episode.id),
            )
        return outcome

    tell = partial(episode_views.render_episode_start, summary=await read_previously(reply))
    await reply.change(start, tell, close=CONFIRMED if confirmed else None)
    await send_episode_notes(reply)


@handles(ConfirmStart)
async def confirm_start(reply: Reply, tap: Tap[ConfirmStart]) -> None:
    await start_episode(reply, (await reply.campaign()).episode.title, tap.control, confirmed=True)


@handles(PostRecap)
async def post_recap(reply: Reply, _tap: Tap[PostRecap]) -> None:
    reply.make_public()
    await reply.send(await make_recap_post(reply, None, None))
