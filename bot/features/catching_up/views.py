"""A page of the story that a member has missed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.features.ids import CatchUp, make_play_rows
from bot.features.story.views import escape_speech
from bot.ui.post import Button, Post
from bot.ui.text import PAGE, bold, lines, plain, size, small, split_pages
from engine.campaign.state import Campaign
from engine.campaign.story import Passage, PassageKind
from engine.core import names

_LONGEST = 2 * PAGE - 400
"""A page takes two messages or so, unless one speech is longer."""


def fill_page(unread: Sequence[Passage]) -> Sequence[Passage]:
    """Takes as many passages as fit a page, and one at least."""
    used = 0
    for at, passage in enumerate(unread):
        used += size(_format_passage(passage))
        if at and used > _LONGEST:
            return unread[:at]
    return unread


def format_heading(campaign: Campaign, first: Passage, title: str, guild: int, message: int | None) -> str:
    """Heads a scene with a link: to its first unread post in a thread, or else to its channel."""
    channel = first.thread or campaign.scene.venue.channel or (campaign.home and campaign.home.id)
    link = f"<#{channel}>" if channel else ""
    if first.thread and message:
        link = f"[Go to it](<https://discord.com/channels/{guild}/{channel}/{message}>)"
    name = first.scene_name if first.in_tag_scene else title or first.scene_name
    return lines(f"### {plain(name or 'The story')}", small(f"<t:{first.at}:R>", link))


def render_page(
    campaign: Campaign, page: Sequence[Passage], headings: Mapping[int, str], left: str, waiting: str
) -> Post:
    """`headings` go above the passages with those ids. `left` counts what is still unread, if anything is."""
    story = (lines(headings.get(each.id), _format_passage(each)) for each in page)
    done = "**That is all so far.**" if page else "Nothing has happened since you last played or caught up."
    end = small(f"{left} more to read") if left else lines(done, waiting or "Nothing is waiting for you.")
    rows = ((Button("Next", CatchUp(campaign.id), "primary"),),) if left else make_play_rows(campaign.id)
    *start, last = (Post(text, private=True) for text in split_pages(lines(*story, end)))
    first, *rest = (*start, replace(last, rows=rows))
    return replace(first, then=tuple(rest))


def _format_passage(passage: Passage) -> str:
    if passage.kind is PassageKind.TITLE:
        return "The scene begins."
    if passage.kind is PassageKind.SUMMARY:
        return f"**The episode ends.** {escape_speech(passage.text)}"
    if not passage.is_spoken:
        return f"- {plain(passage.text)}"
    to = f", to {plain(names.join(passage.to))}" if passage.to else ""
    return f"{bold(passage.name or 'Narrator')}{to}: {escape_speech(passage.text)}"
