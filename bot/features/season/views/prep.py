"""/season prep."""

from dataclasses import replace

from bot.features.notes.ids import WriteWedge
from bot.ui.paging import PagedView, paginate
from bot.ui.post import Button, Post
from bot.ui.text import bold, bullets, format_count, lines, plain, quote
from engine.actions.season.prep import PACE, Prep, Wait
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core.traits import Trait

_DRIVES_EACH = 3


def render_prep(campaign: Campaign, found: Prep, page: int = 0) -> Post:
    views = _set_side_by_side(found.views)
    drives = (
        f"{bold(lead.name)}: {', '.join(_describe_drive(*each) for each in waits[:_DRIVES_EACH])}"
        for lead, waits in found.unchallenged
        if waits
    )
    rolled = (
        f"{bold(each.lead.name)}: {format_count(each.lately, 'roll')}, {each.in_all:,} in all"
        for each in found.rolled
    )
    text = lines(
        "### Two views of one person",
        *views or ["No two Leads have a statement about the same person yet."],
        "### Drives longest unchallenged",
        *bullets(drives),
        "### Who has rolled least",
        "-# In this episode and the last.",
        *bullets(rolled),
        "### Who has waited longest to advance",
        f"-# The source's pace is one advance in {PACE} episodes.",
        *bullets(f"{bold(lead.name)}: {_describe_wait(wait)}" for lead, wait in found.advances),
        "### Values, side by side" if found.values else "",
        *_set_side_by_side(found.values),
    )
    shown = paginate(text, campaign.id, PagedView.PREP, page=page)
    return replace(shown, rows=(*shown.rows, (Button("Write a Wedge", WriteWedge(campaign.id)),)))


def _set_side_by_side(statements: dict[str, list[tuple[Lead, Trait]]]) -> list[str]:
    return [
        lines(
            f"On {bold(subject)}:",
            *bullets(f"{plain(lead.name)} ({drive.rated}): {quote(drive.text)}" for lead, drive in each),
        )
        for subject, each in statements.items()
    ]


def _describe_drive(drive: Trait, wait: Wait) -> str:
    return f"{plain(drive.name)} {drive.rated} ({f'last in Episode {wait.last}' if wait.last else 'never'})"


def _describe_wait(wait: Wait) -> str:
    behind = " **Overdue.**" if wait.episodes >= PACE else ""
    if wait.last is None:
        return (
            f"no advance in {format_count(wait.episodes, 'episode')}.{behind}"
            if wait.episodes
            else "no advance yet."
        )
    since = f", and {format_count(wait.episodes, 'episode')} without one since" if wait.episodes else ""
    return f"advanced in Episode {wait.last}{since}.{behind}"
