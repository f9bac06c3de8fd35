"""The GMs' notes, and the forms in which they are written."""

from collections import Counter
from collections.abc import Sequence

from bot.features.ids import OpenNotes, WriteNote
from bot.features.story.views import escape_speech
from bot.ui.post import Button, Option, Post, Row
from bot.ui.questions import FollowUp, make_menu
from bot.ui.text import format_count, lines, plain, small, split_pages
from engine.actions.story import gm_notes
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id
from engine.campaign.story import GmNote, NoteTopic
from engine.core import names
from engine.core.traits import Trait

_PAGE = 1700


def render_notes(
    campaign: Campaign, every: Sequence[GmNote], topic: NoteTopic, page: int = 0, menu_page: int = 0
) -> Post:
    """Shows the notes on one topic, with controls to change them and to go to another."""
    notes = [each for each in every if each.topic == topic]
    counts = {on: format_count(count, "note") for on, count in Counter(each.topic for each in every).items()}
    pages = split_pages(format_notes(notes) or "You have no notes on this yet.", _PAGE)
    page = min(page, len(pages) - 1)
    text = lines(
        f"### Notes on {plain(name_topic(campaign, topic))}",
        pages[page],
        small("Only GMs see these", f"Page {page + 1} of {len(pages)}" if pages[1:] else ""),
    )
    buttons = [Button("Add a note", WriteNote(campaign.id, topic.key), "primary")]
    for label, to in (("Previous", page - 1), ("Next", page + 1)):
        if 0 <= to < len(pages):
            buttons.append(Button(label, OpenNotes(campaign.id, topic.key, to)))
    rows: list[Row] = [tuple(buttons)]
    if notes:
        options = [Option(names.tidy(each.text), str(each.id)) for each in notes]
        control = WriteNote(campaign.id, topic.key, answers=("old",))
        rows.append(make_menu("Change or delete a note", control, options, menu_page))
    others = (each for each in gm_notes.list_topics(campaign, every) if each != topic)
    topics = [Option(name_topic(campaign, each), each.key, counts.get(each)) for each in others]
    rows.append(make_menu("Notes on…", OpenNotes(campaign.id, topic.key, -1), topics, menu_page))
    return Post(text, tuple(rows), private=True)


def format_notes(notes: Sequence[GmNote]) -> str:
    return "\n\n".join(escape_speech(each.text) for each in notes)


def name_topic(campaign: Campaign, topic: NoteTopic) -> str:
    if topic.lead:
        return topic.name if by_id(campaign.leads, topic.lead) else f"{topic.name} (no longer in play)"
    if not topic.episode:
        return "the campaign"
    season = "" if topic.season == campaign.episode.season else f"Season {topic.season}, "
    when = {gm_notes.topic_of_episode(campaign): " (now)", gm_notes.topic_of_episode(campaign, 1): " (next)"}
    return f"{season}Episode {topic.episode}{when.get(topic, '')}"


def ask_for_statement(question: str, statements: Sequence[tuple[Lead, Trait]]) -> FollowUp:
    options = [
        Option(f"{lead.name}: {drive.name} {drive.rated}", f"{lead.id}.{drive.id}", drive.text)
        for lead, drive in statements
    ]
    return FollowUp(question, options, "A Wedge needs two Leads who have written statements.")


def name_wedge(*sides: tuple[Lead, Trait]) -> str:
    each = (f"{lead.name}'s {drive.name}, “{drive.text}”" for lead, drive in sides)
    return f"Wedge: {' against '.join(each)}"
