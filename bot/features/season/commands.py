"""/episode, /scene and /season: moving the story on, and looking back on it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Annotated

import discord
from discord.app_commands import Group, Range

from bot.drawing import graph
from bot.drawing.chart import draw_chart
from bot.drawing.drawer import NotDrawn
from bot.features.asides.controls import ask_if_summary_is_aside, note_asides
from bot.features.ids import ConfirmStart, PostRecap
from bot.features.map.views import fits_a_picture, lay_out
from bot.features.notes.controls import send_episode_notes
from bot.features.season.views import arcs, season_page
from bot.features.season.views import episodes as say
from bot.features.season.views.season_page import Picture, Pictures
from bot.features.story.controls import offer_speeches_to_cut
from bot.interactions.commands import command
from bot.interactions.member_names import fetch_members
from bot.interactions.options import AnyLead, AutocompletedOption
from bot.interactions.reply import Reply, get_services, read_place
from bot.interactions.routing import handles
from bot.interactions.suggestions import Suggestion
from bot.interactions.taps import Stale, Tap, Unconfirmed, remove_controls
from bot.interactions.uploads import CONFIRMED
from bot.messaging import rooms
from bot.storage import episode_records, portraits
from bot.storage import story as story_rows
from bot.ui.post import Edit, File, Post
from bot.ui.text import CONTENT, lines, make_file_name, size
from engine.actions.access import get_lead_to_view
from engine.actions.outcome import Outcome
from engine.actions.play import scenes
from engine.actions.season import episodes, prep
from engine.actions.season.arcs import Arc, build_arc
from engine.actions.season.episodes import EpisodeStarted
from engine.actions.season.records import Season, build_season, get_recap_record, parse_episode_number
from engine.actions.story.scripts import Script, build_scripts
from engine.actions.story.speeches import list_digests
from engine.actions.visibility.audience import Viewer, filter_campaign, filter_story
from engine.campaign.state import Campaign, Episode
from engine.core import limits, names


class Episodes(AutocompletedOption):
    """Suggests a season's episodes, newest first. It reads no sheets, since it runs at every keystroke."""

    async def suggestions(self, interaction: discord.Interaction, typed: str) -> list[Suggestion]:
        store = get_services(interaction).store
        campaign = await store.campaign(read_place(interaction))
        listed = await store.read(episode_records.list_episodes, campaign)
        season = interaction.namespace.season or listed[-1].season
        each = [(say.name_episode(one), str(one.number)) for one in reversed(listed) if one.season == season]
        found = [(label, number) for label, number in each if names.simplify(typed) in names.simplify(label)]
        return sorted(found, key=lambda one: one[1] != typed.strip())


AnyEpisode = Annotated[str, Episodes()]
SeasonNumber = Range[int, 1, limits.POINTS]
_MOST_CHARTS = 20

episode_group = Group(name="episode", description="End an episode, start the next, or look back")


@command(episode_group)
async def end(
    reply: Reply, title: str | None = None, summary: Range[str, 1, limits.SUMMARY] | None = None
) -> None:
    """GM: call for Tag Scenes, and see who is still to finish.

    Args:
        title: A title for the episode that is ending, or a better one
        summary: The episode in a paragraph of your own; it opens the next one as "Previously"
    """
    saved = await reply.act(say.render_episode_end, episodes.end_episode, title, summary)
    await ask_if_summary_is_aside(reply, saved.after)


@command(episode_group)
async def start(
    reply: Reply,
    title: str | None = None,
    force: bool = False,
    clear_stress: bool = False,
    new_season: bool = False,
) -> None:
    """GM: start the next episode, which renews attempts, points, Resources and Trouble.

    Args:
        title: The episode's title
        force: True to go on past unresolved Drives and step-back offers
        clear_stress: True to clear everyone's Stress
        new_season: True to begin the next season, at its episode 1
    """
    options = ConfirmStart(0, 0, force, clear_stress, new_season)
    await start_episode(reply, title, options, confirmed=False)


@command(episode_group)
async def recap(reply: Reply, episode: AnyEpisode | None = None, season: SeasonNumber | None = None) -> None:
    """Tell an episode scene by scene, with what each Lead rewrote and gained.

    Args:
        season: An earlier season, by number
        episode: An earlier episode, by number or title
    """
    await reply.send(await make_recap_post(reply, episode, season))


@command(episode_group, private=True)
async def cut(reply: Reply, words: Range[str, 1, limits.TEXT] | None = None) -> None:
    """Take your speech, or as a GM anyone's, out of the story, even if its message is gone.

    Args:
        words: Some words of the speech, or its speaker's name; leave it out for the latest
    """
    await offer_speeches_to_cut(reply, words or "")


@command()
async def scene(reply: Reply, title: str | None = None) -> None:
    """GM: start the next scene here. Its Details, gained Traits and unused aid end.

    Args:
        title: Where it is, or what it is about
    """
    await reply.act(say.render_scene_start, scenes.start_next_scene, title)


season_group = Group(name="season", description="See how the Leads have changed, and keep the story")


@command(season_group)
async def show(reply: Reply, lead: AnyLead | None = None) -> None:
    """Chart a Lead's Traits across the episodes, with each statement as it was and became."""
    await reply.campaign(about=lead)
    season = await read_season(reply)
    arc = build_arc(season, get_lead_to_view(season.campaign, reply.actor, lead))
    left_out = await note_asides(reply, [each.episode.id for each in season.episodes], reply.viewer)
    post = replace(arcs.render_arc(season.campaign, arc), then=left_out)

    async def draw() -> Edit:
        try:
            png = await reply.services.drawer.draw(draw_chart, arcs.build_chart(arc, arc.lead.name))
        except NotDrawn as why:
            text = lines(post.text, f"-# The chart {why}. Try again shortly.")
            return Edit(text if size(text) <= CONTENT else None, post.rows)
        picture = File(make_file_name(f"{arc.lead.name} season", "png"), png, arcs.write_alt_text(arc))
        return Edit(rows=post.rows, files=(picture,))

    await reply.send(replace(post, later=draw) if arc.traits else post)


@command(season_group)
async def export(reply: Reply, episode: AnyEpisode | None = None, season: SeasonNumber | None = None) -> None:
    """Post the season as one page to keep or print: the cast, the map and every episode's script.

    Args:
        episode: Only this episode, by number or title
        season: An earlier season, by number
    """
    await reply.take_turn()
    campaign, largest = await reply.campaign(), reply.interaction.filesize_limit
    found = await fetch_members(reply, [*campaign.players, *campaign.gms])
    readers = rooms.narrow_to(reply.viewer, [found[at] for at in campaign.voters if at in found])
    read = await _read_for_page(reply, episode, season, readers)
    cast = await asyncio.to_thread(lambda: [build_arc(read, lead) for lead in read.cast])
    digests = await asyncio.to_thread(list_digests, read.campaign)
    faces = await reply.store.read(portraits.read, campaign.id, digests)
    pictures = Pictures({}, None, faces)
    if episode is None:
        pictures = Pictures(await _draw_charts(reply, cast), await _draw_map(reply, read), faces)
    members = {member: each.display_name for member, each in found.items()}
    contents = season_page.Contents(read, cast, members, is_one_episode=episode is not None)
    post = await asyncio.to_thread(season_page.render_page, contents, pictures, largest)
    left_out = await note_asides(reply, [each.episode.id for each in read.episodes], readers)
    await reply.send(replace(post, then=left_out))


@command(season_group, "prep", private=True)
async def prepare(reply: Reply) -> None:
    """GM: see whose views clash, which Drives go unchallenged, and who is owed the spotlight."""
    await reply.send(await make_prep_post(reply))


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
    post = await asyncio.to_thread(say.render_recap, season, chosen, page)
    told = [get_recap_record(season, chosen).episode.id]
    return post if page else replace(post, then=await note_asides(reply, told, reply.viewer))


async def read_previously(reply: Reply) -> str:
    """Reads the GM's summary of the current episode. Empty unless this whole channel may read it."""
    campaign = await reply.campaign()
    story = await reply.store.read(story_rows.read, campaign.id, [campaign.episode.id], spoken=False)
    story = filter_story(campaign, story, reply.place.readers.channel)
    return build_scripts(replace(campaign, story=story)).get(campaign.episode.id, Script()).summary


async def make_prep_post(reply: Reply, page: int = 0) -> Post:
    season = await read_season(reply)
    cast = await asyncio.to_thread(prep.list_spotlights, season, reply.actor)
    post = await asyncio.to_thread(arcs.render_prep, season.campaign, cast, page)
    return replace(post, private=True)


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


async def start_episode(reply: Reply, title: str | None, options: ConfirmStart, *, confirmed: bool) -> None:
    """Starts the next episode. If one with this title has only just begun, it asks first."""
    begin = partial(episodes.start_episode, clear_stress=options.clear_stress, new_season=options.new_season)

    def start(campaign: Campaign) -> Outcome[EpisodeStarted]:
        if confirmed and campaign.episode.id != options.after:
            raise Stale("A new episode has already begun, so I did not start another.", remove_controls)
        outcome = begin(campaign, reply.actor, title, force=options.force)
        if not confirmed and episodes.is_repeated_start(campaign, title):
            episode = say.format_episode_title(campaign)
            question = f"**{episode}** has only just begun. Start another with that title?"
            raise Unconfirmed(question, replace(options, campaign=campaign.id, after=campaign.episode.id))
        return outcome

    tell = partial(say.render_episode_start, summary=await read_previously(reply))
    await reply.change(start, tell, close=CONFIRMED if confirmed else None)
    await send_episode_notes(reply)


@handles(ConfirmStart)
async def confirm_start(reply: Reply, tap: Tap[ConfirmStart]) -> None:
    await start_episode(reply, (await reply.campaign()).episode.title, tap.control, confirmed=True)


@handles(PostRecap)
async def post_recap(reply: Reply, _tap: Tap[PostRecap]) -> None:
    reply.make_public()
    await reply.send(await make_recap_post(reply, None, None))
