"""The end of an episode, the start of the next, and the recap."""

from bot.features.contests import views as contest_views
from bot.features.crowds.views import name_crowd
from bot.features.hand.ids import HandMove, make_play_rows
from bot.ui.post import Button, News, Post
from bot.ui.text import MENTIONS, lines, mentions, plain, small
from engine.actions.growth import tag_scenes
from engine.actions.outcome import Outcome
from engine.actions.season.episodes import EpisodeStarted
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, Episode, Scene
from engine.core import names


def name_episode(episode: Episode) -> str:
    season = f"Season {episode.season}, " if episode.season > 1 else ""
    return f"{season}Episode {episode.number}" + (f": {episode.title}" if episode.title else "")


def format_episode_title(campaign: Campaign) -> str:
    return plain(name_episode(campaign.episode))


def render_episode_end(outcome: Outcome[None]) -> News:
    campaign = outcome.campaign
    head, onward = (
        f"**{format_episode_title(campaign)}** is at its end.",
        "The GM goes on with `/episode start`.",
    )
    if not campaign.settings.smallville:
        return News(Post(head), onward)
    owing = [lead for lead in campaign.cast if not tag_scenes.is_done(campaign.settings, lead)]
    done = [lead.name for lead in campaign.cast if lead not in owing]
    pings = [
        *dict.fromkeys(lead.player for lead in owing if lead.player and lead.player not in campaign.away)
    ]
    tail = lines(
        f"Time for Tag Scenes, {mentions(pings)}." if pings else "",
        small(
            *(_describe_owing(campaign, lead) for lead in owing),
            f"Done: {plain(', '.join(done))}" if done else "",
            onward,
        ),
    )
    rows = ((Button("Tag Scene", HandMove(campaign.id, 0, "tagscene"), "primary"),),) if owing else ()
    return News(Post(head, rows, pings=tuple(pings[:MENTIONS])), tail)


def _describe_owing(campaign: Campaign, lead: Lead) -> str:
    away = " (away)" if lead.player in campaign.away else ""
    return f"{plain(lead.name)}{away}: {describe_tag_scene_progress(campaign, lead)}"


def describe_tag_scene_progress(campaign: Campaign, lead: Lead) -> str:
    if lead.challenged:
        return f"to resolve {plain(names.join([drive.name for drive in lead.challenged]))}"
    if lead.scene.offer:
        return "to answer a step-back offer"
    return "done" if tag_scenes.is_done(campaign.settings, lead) else "to try an advance"


def render_episode_start(outcome: Outcome[EpisodeStarted]) -> News:
    campaign, report = outcome.campaign, outcome.report
    carried = [lead.name for lead in report.unresolved if lead.challenged]
    lapsed = [lead.name for lead in report.unresolved if lead.scene.offer]
    remarks = (
        ("Attempts left unused", [lead.name for lead in report.unused]),
        ("Challenged Drives carry over for", carried),
        ("Step-back offers ended for", lapsed),
    )
    renewed = (
        " Tag Scene attempts are renewed." if campaign.settings.smallville and not report.only_named else ""
    )
    each = (f"{what}: {plain(', '.join(who))}." for what, who in remarks if who)
    ended = [
        f"Ended, with no Stress: {contest_views.name_contest(campaign, going)}." for going in report.contests
    ]
    ended += [f"Ended, with no more Stress: {name_crowd(campaign, crowd)}." for crowd in report.crowds]
    text = lines(f"**{format_episode_title(campaign)}** begins.{renewed}", *each, *ended)
    return News(Post(text), covers=("episode",))


def format_scene_title(scene: Scene) -> str:
    return plain(f"Scene {scene.number}: {scene.title}" if scene.title else scene.untitled_name)


def render_scene_start(outcome: Outcome[Scene]) -> News:
    text = f"### {format_scene_title(outcome.report)}"
    return News(Post(text, make_play_rows(outcome.campaign.id)), covers=("scene",))
