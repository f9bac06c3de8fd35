"""The end of an episode, the start of the next, and the recap."""

from bot.render import contests
from bot.render.controls import View, paged, play_rows
from bot.render.post import News, Post
from bot.render.text import MENTIONS, bold, bullets, lines, mentions, plain, quoted
from engine.actions import episodes, tagscenes
from engine.actions.episodes import Started
from engine.actions.outcome import Outcome
from engine.campaign.lead import Lead
from engine.campaign.scene import Deed, Did
from engine.campaign.state import Campaign
from engine.core import names


def title(campaign: Campaign) -> str:
    episode = campaign.episode
    return f"Episode {episode.number}" + (f": {plain(episode.title)}" if episode.title else "")


def ended(outcome: Outcome[None]) -> News:
    campaign = outcome.campaign
    head, onward = f"**{title(campaign)}** is at its end.", "The GM goes on with `/episode start`."
    if not campaign.settings.smallville:
        return News(Post(head), onward)
    owing = [lead for lead in campaign.cast if not tagscenes.is_done(campaign.settings, lead)]
    done = [lead.name for lead in campaign.cast if lead not in owing]
    pings = [
        *dict.fromkeys(lead.player for lead in owing if lead.player and lead.player not in campaign.away)
    ]
    tail = lines(
        f"Time for Tag Scenes, {mentions(pings)}: use `/tagscene`." if pings else "",
        "Still to finish:" if owing else "",
        *bullets(_owed(campaign, lead) for lead in owing),
        f"Done: {plain(', '.join(done))}." if done else "",
        onward,
    )
    return News(Post(head, pings=tuple(pings[:MENTIONS])), tail)


def _owed(campaign: Campaign, lead: Lead) -> str:
    away = " (away)" if lead.player in campaign.away else ""
    return f"{plain(lead.name)}{away}: {progress(campaign, lead)}"


def progress(campaign: Campaign, lead: Lead) -> str:
    """Where a Lead stands in its Tag Scene."""
    if lead.challenged:
        return f"to resolve {plain(names.listed([drive.name for drive in lead.challenged]))}"
    if lead.scene.offer:
        return "to answer a step-back offer"
    return "done" if tagscenes.is_done(campaign.settings, lead) else "to try an advance"


def started(outcome: Outcome[Started]) -> Post:
    campaign, report = outcome.campaign, outcome.report
    carried = [lead.name for lead in report.unresolved if lead.challenged]
    lapsed = [lead.name for lead in report.unresolved if lead.scene.offer]
    remarks = (
        ("Attempts left unused", [lead.name for lead in report.unused]),
        ("Challenged Drives carry over for", carried),
        ("Step-back offers ended for", lapsed),
    )
    renewed = " Tag Scene attempts are renewed." if campaign.settings.smallville else ""
    each = (f"{what}: {plain(', '.join(who))}." for what, who in remarks if who)
    ended = (f"Ended, with no Stress: {contests.named(campaign, going)}." for going in report.contests)
    return Post(lines(f"**{title(campaign)}** begins.{renewed}", *each, *ended))


def scene_title(campaign: Campaign) -> str:
    scene = campaign.scene
    return f"Scene {scene.number}" + (f": {plain(scene.title)}" if scene.title else "")


def scene_started(outcome: Outcome[None]) -> Post:
    return Post(f"**{scene_title(outcome.campaign)}** begins.", play_rows(outcome.campaign.id))


def recap(campaign: Campaign, page: int = 0) -> Post:
    number, each = episodes.recap(campaign)
    parts = [f"### Recap of {title(campaign)}"]
    if number != campaign.episode.number:
        parts = [
            f"### Recap of Episode {number}",
            f"Episode {campaign.episode.number} has nothing to tell yet.",
        ]
    for lead, deeds in each:
        parts += [bold(lead.name), *bullets([deed_line(lead, deed) for deed in deeds] or ["Nothing to tell"])]
    return paged(lines(*parts), campaign.id, View.RECAP, page=page)


def deed_line(lead: Lead, deed: Deed) -> str:
    name = plain(deed.trait)
    moved = f"{name} {deed.before} → {deed.after}" if deed.before else f"{name} {deed.after}"
    trait = lead.find(deed.trait)
    # A deed from format 1 has no statement of its own.
    statement = deed.statement_after or (trait.text if trait else "")
    return {
        Did.CHALLENGED: f"Challenged {moved}",
        Did.REWROTE: f"Rewrote {moved}" + (f": {quoted(statement)}" if statement else ""),
        Did.LEFT: f"Left {name} at {deed.after}",
        Did.RAISED: f"Raised {moved}",
        Did.GAINED: f"Stepped up {moved}" if deed.before else f"Gained {moved}",
        Did.MISSED: f"Lost the roll for {name} {deed.after}",
        Did.STEPPED_BACK: f"Stepped back {moved}",
        Did.BOUGHT_EFFECT: f"Bought a Special Effect for {name}",
        Did.COMPLICATED: f"Took the Complication {name} {deed.after}",
    }[deed.did]
