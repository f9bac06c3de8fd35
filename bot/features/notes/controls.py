"""Reading and writing the GMs' notes, always in private."""

from dataclasses import replace

from bot.features.ids import DeleteNote, OpenNotes, WriteNote, WriteWedge
from bot.features.notes import views
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Stale, Tap, find_tapped
from bot.storage import gm_notes as note_rows
from bot.ui.post import FormField, Post
from bot.ui.questions import ask_to_confirm
from engine.actions.access import is_gm
from engine.actions.season import prep
from engine.actions.story import gm_notes
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.campaign.story import GmNote, NoteTopic
from engine.core import limits
from engine.core.traits import Trait

_GONE = "What you chose is no longer there. Use /play and tap Notes again."
_LAST_PAGE = 10**6


async def read_notes_on(reply: Reply, campaign: Campaign, topic: NoteTopic) -> list[GmNote]:
    """Reads a topic's notes, for a private message. Only a GM gets any."""
    every = await reply.store.read(note_rows.read, campaign) if is_gm(campaign, reply.actor) else ()
    return [each for each in every if each.topic == topic]


async def send_episode_notes(reply: Reply) -> None:
    """Shows the GM who has just started an episode the notes on it, if there are any."""
    campaign = await reply.campaign(for_caller=True)
    if await read_notes_on(reply, campaign, topic := gm_notes.topic_of_episode(campaign)):
        await reply.send(await load_notes(reply, topic.key))


async def load_notes(reply: Reply, key: str, page: int = 0, menu_page: int = 0) -> Post:
    campaign, every, topic = await _load(reply, key)
    return views.render_notes(campaign, every, topic, page, menu_page)


async def _load(reply: Reply, key: str) -> tuple[Campaign, tuple[GmNote, ...], NoteTopic]:
    reply.make_private()
    campaign = await reply.campaign()
    gm_notes.require_keeper(campaign, reply.actor)
    every = await reply.store.read(note_rows.read, campaign)
    # A topic whose last note was just deleted may be one no longer.
    topics = [*gm_notes.list_topics(campaign, every), *map(gm_notes.topic_of_lead, campaign.leads)]
    return campaign, every, next((each for each in topics if each.key == key), NoteTopic())


@handles(OpenNotes)
async def open_notes(reply: Reply, tap: Tap[OpenNotes]) -> None:
    key, page = tap.take_answer() or tap.control.topic, max(tap.control.page, 0)
    await reply.update(await load_notes(reply, key, page, tap.page or 0))


@handles(WriteNote)
async def write_note(reply: Reply, tap: Tap[WriteNote]) -> None:
    campaign, every, topic = await _load(reply, tap.control.topic)
    if tap.page is not None:
        await reply.update(views.render_notes(campaign, every, topic, 0, tap.page))
        return
    note = GmNote("", topic)
    if picked := tap.control.answers:
        note = find_tapped(every, lambda each: str(each.id) == picked[-1], Stale(_GONE))
    label = "Change it, or clear it to delete it" if note.id else "Your note"
    field = FormField("text", label, limits.GM_NOTE, note.text, required=not note.id, paragraph=True)
    text = tap.ask(f"A note on {views.name_topic(campaign, note.topic)}", field)
    if note.id and not text.strip():
        question = "Delete that note? This cannot be undone."
        await reply.update(ask_to_confirm(question, DeleteNote(campaign.id, topic.key, note.id)))
    else:
        await _save(reply, campaign, replace(note, text=text))


async def _save(reply: Reply, campaign: Campaign, note: GmNote) -> None:
    """Stores a note, and shows the end of its topic if it is new."""
    await reply.store.run(
        note_rows.put, campaign, lambda every: gm_notes.write(campaign, reply.actor, every, note)
    )
    await reply.update(await load_notes(reply, note.topic.key, 0 if note.id else _LAST_PAGE))


@handles(DeleteNote)
async def delete_note(reply: Reply, tap: Tap[DeleteNote]) -> None:
    campaign, _, topic = await _load(reply, tap.control.topic)
    await reply.store.run(note_rows.remove, campaign.id, tap.control.note)
    await reply.update(await load_notes(reply, topic.key))


@handles(WriteWedge)
async def write_wedge(reply: Reply, tap: Tap[WriteWedge]) -> None:
    """Asks for two Leads' statements, and keeps a note on them for the next episode."""
    campaign, _, _ = await _load(reply, "")

    def pick(question: str, against: tuple[Lead, Trait] | None) -> tuple[Lead, Trait]:
        statements = prep.list_statements(campaign, against)
        answer = tap.choose(views.ask_for_statement(question, statements))
        stale = Stale("That statement is no longer on its sheet. Use /season prep again.")
        return find_tapped(statements, lambda each: f"{each[0].id}.{each[1].id}" == answer, stale)

    first = pick("Which statement is the Wedge about?", None)
    heading = views.name_wedge(first, pick("Which statement clashes with the one you chose?", first))
    longest = limits.GM_NOTE - len(heading) - 1
    field = FormField("text", "What sets them against each other?", longest, paragraph=True)
    text = tap.ask("A Wedge for the next episode", field)
    await _save(reply, campaign, GmNote(f"{heading}\n{text}", gm_notes.topic_of_episode(campaign, 1)))
