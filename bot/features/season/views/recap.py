"""The recap of an episode, and the "Previously" that opens the next."""

from collections.abc import Callable
from dataclasses import replace

from bot.features.season.views.deeds import describe_deed
from bot.features.season.views.episodes import name_episode, render_episode_start
from bot.features.story.views import escape_speech
from bot.ui.paging import PagedView, paginate
from bot.ui.post import Form, FormField, News, Post
from bot.ui.text import bold, bullets, format_count, lines, plain
from engine.actions.outcome import Outcome
from engine.actions.season.episodes import EpisodeStarted
from engine.actions.season.records import Season, get_recap_record
from engine.actions.story.scripts import SceneScript, Script, build_scripts, drop_told_deeds
from engine.campaign.state import Episode
from engine.core import limits, names

_PER_SEASON = 10**7
"""A page button carries one number, so a recap packs it as (season - 1) * _PER_SEASON + episode."""


def render_recap(season: Season, number: int | None = None, page: int = 0) -> Post:
    """Tells an episode scene by scene, and then what else each Lead did."""
    campaign, record = season.campaign, get_recap_record(season, number)
    episode, script = record.episode, build_scripts(campaign).get(record.episode.id, Script())
    # The episode that format 1 left on the sheets has no id, and no story.
    script = script if record in season.episodes else Script()
    told = [escape_speech(script.summary)]
    for at, scene in enumerate(script.scenes, start=1):
        told += [bold(name_scene(scene, at)), *bullets(map(plain, _list_events(scene)))]
    sheets = [lead for lead in drop_told_deeds(record, script).sheets if lead.deeds]
    told += ["### How they changed"] if sheets and script.scenes else []
    for lead in sheets:
        told += [bold(lead.name), *bullets(describe_deed(lead, deed, plain) for deed in lead.deeds)]
    parts = [f"### Recap of {plain(name_episode(episode))}", lines(*told) or "Nothing to tell yet."]
    if any(each.episode.number == episode.number - 1 for each in season.episodes):
        which = "" if episode.season == campaign.episode.season else f" season:{episode.season}"
        parts.append(f"-# For the one before: `/episode recap episode:{episode.number - 1}{which}`")
    subject = (episode.season - 1) * _PER_SEASON + episode.number
    return paginate(lines(*parts), campaign.id, PagedView.RECAP, subject, page)


def _list_events(scene: SceneScript) -> list[str]:
    """Lists what happened in a scene or, if it was all dialogue, who played it."""
    events = [each.text for each in scene.passages if not each.is_spoken]
    if events or not scene.passages:
        return events
    speakers = list(dict.fromkeys(each.name or "the narrator" for each in scene.passages))
    return [f"Played by {names.join(speakers)}, in {format_count(len(scene.passages), 'post')}."]


def unpack_subject(subject: int) -> tuple[str | None, int]:
    """Unpacks the episode and season numbers, which a recap's page button carries as one number."""
    earlier_seasons, episode = divmod(subject, _PER_SEASON)
    return str(episode) if episode else None, earlier_seasons + 1


def name_scene(scene: SceneScript, place: int) -> str:
    return scene.title or scene.untitled_name or f"Scene {place}"


def open_with(summary: str) -> Callable[[Outcome[EpisodeStarted]], News]:
    """Makes the `Render` for an episode's start, which adds any `summary` of the last one as "Previously"."""

    def tell(outcome: Outcome[EpisodeStarted]) -> News:
        news = render_episode_start(outcome)
        return replace(
            news, tail=lines(news.tail, summary and f">>> **Previously:** {escape_speech(summary)}")
        )

    return tell


def make_ending_form(episode: Episode) -> Form:
    fields = (
        FormField("text", "Its title", limits.NAME, episode.title, required=False),
        FormField(
            "summary", 'A summary, for the next "Previously"', limits.SUMMARY, required=False, paragraph=True
        ),
    )
    return Form(f"End Episode {episode.number}", fields)
