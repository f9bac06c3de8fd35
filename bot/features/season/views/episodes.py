"""Starting and ending a scene or an episode, and its recap."""

from bot.announcing.formats import describe_deed, format_pool, format_scene_title
from bot.features.growth.views.advancing import name_prize, name_statements
from bot.features.ids import HandMove, make_play_rows
from bot.features.play.views import contests
from bot.features.play.views.crowds import name_crowd
from bot.features.story.views import escape_speech
from bot.ui.post import Button, Form, FormField, News, Post
from bot.ui.questions import PagedView, paginate
from bot.ui.text import MENTIONS, bold, bullets, lines, mentions, plain
from engine.actions.growth import tag_scenes
from engine.actions.outcome import Outcome
from engine.actions.season.episodes import EpisodeStarted
from engine.actions.season.records import Season, get_recap_record
from engine.actions.story.scripts import SceneScript, Script, build_scripts, drop_told_deeds
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, Episode, Scene
from engine.core import limits, names


def name_episode(episode: Episode) -> str:
    season = f"Season {episode.season}, " if episode.season > 1 else ""
    return f"{season}Episode {episode.number}" + (f": {episode.title}" if episode.title else "")


def format_episode_title(campaign: Campaign) -> str:
    return plain(name_episode(campaign.episode))


def render_episode_end(outcome: Outcome[None]) -> News:
    campaign = outcome.campaign
    head = f"That's the end of **{format_episode_title(campaign)}**."
    onward = "-# The GM can begin the next one with `/episode start`."
    if not campaign.settings.smallville:
        return News(Post(head), onward)
    owing = [lead for lead in campaign.cast if not tag_scenes.is_done(campaign.settings, lead)]
    done = [lead.name for lead in campaign.cast if lead not in owing]
    players = dict.fromkeys(lead.player for lead in owing if lead.player)
    pings = [player for player in players if player not in campaign.away]
    tail = lines(
        f"Time for Tag Scenes, {mentions(pings)}." if pings else "",
        *bullets(_list_owing(campaign, owing)),
        f"{plain(names.join(done))} {'are' if done[1:] else 'is'} done with Tag Scenes." if done else "",
        onward,
    )
    rows = ((Button("Tag Scene", HandMove(campaign.id, 0, "tagscene"), "primary"),),) if owing else ()
    return News(Post(head, rows, pings=tuple(pings[:MENTIONS])), tail)


def _list_owing(campaign: Campaign, owing: list[Lead]) -> list[str]:
    alike: dict[str, list[str]] = {}
    for lead in owing:
        name = lead.name + (" (away)" if lead.player in campaign.away else "")
        alike.setdefault(describe_tag_scene_progress(campaign, lead), []).append(name)
    return [f"{plain(names.join(who))} can now {step}." for step, who in alike.items()]


def describe_tag_scene_progress(campaign: Campaign, lead: Lead) -> str:
    if lead.challenged:
        verb = "rewrite" if all(drive.shutdown for drive in lead.challenged) else "rewrite or keep"
        return f"{verb} {name_statements(lead.challenged)}"
    if lead.scene.offer:
        return f"step back a Trait to get {name_prize(lead.scene.offer.advance)} anyway, or go without"
    return "done" if tag_scenes.is_done(campaign.settings, lead) else "try to advance"


def render_episode_start(outcome: Outcome[EpisodeStarted], summary: str) -> News:
    """Announces an episode, with any `summary` of the last one as "Previously"."""
    campaign, report = outcome.campaign, outcome.report
    lapsed = [lead for lead in report.unresolved if lead.scene.offer]
    challenged = [lead for lead in report.unresolved if lead.challenged]
    remarks = {
        "{} will keep their unspent Growth dice.": [lead for lead in report.unused if lead.growth],
        "The Drives that {} challenged stay stepped back until a Tag Scene.": challenged,
        "{} will go without the advance that they failed to roll.": lapsed,
    }
    named = {words: names.join([lead.name for lead in who]) for words, who in remarks.items()}
    each = (words.format(plain(who)) for words, who in named.items() if who)
    unfinished = [plain(contests.name_contest(campaign, contest)) for contest in report.contests]
    unfinished += [name_crowd(campaign, crowd) for crowd in report.crowds]
    ended = f"I called off the unfinished {', and the '.join(unfinished)}." if unfinished else ""
    is_reset = campaign.settings.smallville and outcome.before.trouble != campaign.trouble
    reset = f" Trouble resets to {format_pool(campaign.trouble)}." if is_reset else ""
    text = lines(f"**{format_episode_title(campaign)}** begins.{reset}", *each, ended)
    tail = summary and f">>> **Previously:** {escape_speech(summary)}"
    return News(Post(text), tail, covers=("episode", "trouble"), lead_in="It is a fresh start.")


def render_scene_start(outcome: Outcome[Scene]) -> News:
    post = Post(f"### {format_scene_title(outcome.report)}", make_play_rows(outcome.campaign.id))
    return News(post, covers=("scene",), lead_in="Some things were only for the last scene.")


# The recap of an episode.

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
        parts.append(f"-# For the previous episode, use `/episode recap episode:{episode.number - 1}{which}`")
    subject = (episode.season - 1) * _PER_SEASON + episode.number
    return paginate(lines(*parts), campaign.id, PagedView.RECAP, subject, page)


def _list_events(scene: SceneScript) -> list[str]:
    """Lists what happened in a scene or, if it was all dialogue, who played it."""
    events = [each.text for each in scene.passages if not each.is_spoken]
    if events or not scene.passages:
        return events or ["Nothing to tell yet."]
    speakers = list(dict.fromkeys(each.name or "the narrator" for each in scene.passages))
    return [f"Played out in words by {names.join(speakers)}."]


def unpack_subject(subject: int) -> tuple[str | None, int]:
    """Unpacks the episode and season numbers, which a recap's page button carries as one number."""
    earlier_seasons, episode = divmod(subject, _PER_SEASON)
    return str(episode) if episode else None, earlier_seasons + 1


def name_scene(scene: SceneScript, place: int) -> str:
    return scene.title or scene.untitled_name or f"Scene {place}"


def make_ending_form(episode: Episode) -> Form:
    title = FormField("text", "Its title", limits.NAME, episode.title, required=False)
    label = 'A summary, for the next "Previously"'
    summary = FormField("summary", label, limits.SUMMARY, required=False, paragraph=True)
    return Form(f"End Episode {episode.number}", (title, summary))
