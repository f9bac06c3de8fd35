"""Posting a speech, editing or deleting one, and reading a portrait."""

import asyncio
import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace

import discord

from bot.announcing.announcements import Render
from bot.drawing.drawer import NotDrawn
from bot.drawing.portrait import make_portrait
from bot.features.ids import CutSpeech, DeleteSpeech, EditSpeech, Introduce, Say
from bot.features.story import views
from bot.interactions.reply import Reply
from bot.interactions.routing import handles
from bot.interactions.taps import Tap, Unanswered
from bot.interactions.uploads import download, hold
from bot.messaging import delivery, permissions
from bot.storage import episode_records, portraits, posted_messages, story, uploads
from bot.storage.store import Written, draw_live_message
from bot.storage.story import Posted
from bot.ui.post import Edit, File, News, Post
from bot.ui.questions import ask_to_confirm
from bot.ui.text import CONTENT, lines, size
from engine.actions.access import LeadRef, get_lead_to_change
from engine.actions.outcome import Outcome, R
from engine.actions.story import speeches
from engine.campaign.state import Campaign, by_id
from engine.campaign.story import Passage, PassageKind
from engine.core import limits
from engine.core.refusal import Refusal

log = logging.getLogger(__name__)


def tell_nothing(_outcome: Outcome[object]) -> News:
    """The `Render` for a change that only adds to the story, and so gets no post and no history entry."""
    return News(Post(""), summary="", quiet=True)


async def speak(
    reply: Reply, lead: LeadRef, text: str, to: str | Sequence[int] = (), *, introducing: bool = False
) -> None:
    """Posts a speech. If it is a hidden Feature's first here, it keeps the words and asks first."""
    permissions.require_may_post(reply.interaction)
    try:
        saved = await reply.act(tell_nothing, speeches.speak, lead, text, to, introducing=introducing)
    except speeches.Unmet as unmet:
        held = await hold(reply, json.dumps([unmet.lead.id, text, to]).encode(), uploads.keep_form)
        await reply.send(views.ask_to_introduce(unmet.lead, Introduce(reply.place.campaign or 0, held)))
        return
    campaign, (speech,) = saved.after, saved.after.story
    sent: list[int] = []
    try:
        for post in await _render(reply, campaign, speech):
            sent += filter(None, [await reply.send(post)])
    finally:
        # A speech with no message could never be edited or deleted.
        if sent:
            await reply.store.run(story.remember, campaign.id, speech.id, sent)
        else:
            await reply.services.remove_passage(campaign.id, speech.id)
    if not sent:
        why = "Discord would not post your words, so they were not saved. Copy them from below to try again."
        await reply.send(Post(why, private=True))
        await reply.send(Post(views.escape_speech(speech.text), private=True))


async def roll_saying(
    reply: Reply,
    rule: Callable[[Campaign], Outcome[R]],
    tell: Render[R],
    text: str | None,
    *,
    close: Edit | None = None,
) -> Written:
    """Applies and announces a roll as `Reply.change` does, with any `text` as the roller's speech."""
    if not (text and text.strip()):
        return await reply.change(rule, tell, close=close)
    permissions.require_may_post(reply.interaction)

    def find_speech(saved: Written) -> Passage | None:
        # A roll that belongs to a private room is answered in private, and so is what is said with it.
        return next((e for e in saved.as_seen_by(reply.place.readers.caller).story if e.is_spoken), None)

    async def add_speech(saved: Written) -> Post:
        post, speech = saved.announcement.post, find_speech(saved)
        if speech is None:
            return post
        return views.add_to_roll(post, saved.after, speech, await _choose_look(reply, saved.after, speech))

    def speak(campaign: Campaign) -> Outcome[R]:
        return speeches.speak_with_roll(campaign, rule(campaign), reply.actor, text)

    saved = await reply.commit(
        lambda ticket: reply.store.write(ticket, speak, tell), close=close, dress=add_speech
    )
    if (speech := find_speech(saved)) and reply.announcement:
        await reply.store.run(story.remember, saved.after.id, speech.id, [reply.announcement])
    return saved


async def _render(reply: Reply, campaign: Campaign, speech: Passage) -> list[Post]:
    return views.render_speech(campaign, speech, await _choose_look(reply, campaign, speech))


async def _choose_look(reply: Reply, campaign: Campaign, speech: Passage) -> views.Look:
    if permissions.list_lacking(reply.interaction.app_permissions, "embed_links"):
        return views.Look(embeds=False)
    return views.Look(True, await fetch_picture(reply, campaign, speech.portrait, speech.name))


async def fetch_picture(reply: Reply, campaign: Campaign, digest: str, name: str) -> File | None:
    """Fetches a portrait as a file, if there is one and the bot may attach it here."""
    lacking = permissions.list_lacking(reply.interaction.app_permissions, "view_channel", "attach_files")
    found = await reply.store.read(portraits.read, campaign.id, [digest]) if digest and not lacking else ()
    return views.make_picture(found[0], name) if found else None


@handles(Say)
async def say_by_form(reply: Reply, tap: Tap[Say]) -> None:
    if tap.typed is None:
        campaign = await reply.campaign(for_caller=True)
        voice = speeches.find_voice(campaign, reply.actor, tap.control.lead)
        raise Unanswered(views.make_speech_form(campaign, reply.actor, voice), tap.control)
    speaker = views.read_speaker(tap.typed)
    picked = ",".join(value for name, value in tap.typed.items() if name.startswith("to"))
    to = [int(each) for each in picked.split(",") if each.isdecimal()]
    await speak(reply, tap.control.lead if speaker is None else speaker, tap.typed["text"], to)


@handles(Introduce)
async def introduce(reply: Reply, tap: Tap[Introduce]) -> None:
    lead, text, to = json.loads(await reply.store.read(uploads.fetch_form, reply.ticket, tap.control.speech))
    if not await reply.store.run(uploads.discard, -tap.control.speech):
        raise Refusal("That has been posted already.")
    await reply.update(Edit("Got it. I am posting your words now."))
    try:
        await speak(reply, lead, text, to, introducing=True)
    except Refusal:
        await reply.send(Post(f"You wrote:\n{views.escape_speech(text)}", private=True))
        raise


@handles(EditSpeech)
async def edit_speech(reply: Reply, tap: Tap[EditSpeech]) -> None:
    campaign, posted = await _get_editable(reply, tap.control.message)
    typed = tap.fill_in(views.make_editing_form(campaign, reply.actor, posted.passage))
    text = typed["text"]
    if not text.strip():
        question = "Delete that post from both the channel and the story? This cannot be undone."
        await reply.send(ask_to_confirm(question, DeleteSpeech(campaign.id, tap.control.message)))
        return
    speech = speeches.reword(posted.passage, text)
    if speech.subject is None:
        if (speaker := views.read_speaker(typed)) is not None:
            speech = speeches.recast(speech, speeches.find_speaker(campaign, reply.actor, speaker))
        if len(await _render(reply, campaign, speech)) > len(posted.messages):
            raise Refusal("Your new text is too long. Shorten it, and post the rest with /say.")
    await reply.store.run(story.reword, campaign.id, speech)
    await reply.send(Post(await _show_change(reply, campaign, posted, speech), private=True))


@handles(DeleteSpeech)
async def delete_speech(reply: Reply, tap: Tap[DeleteSpeech]) -> None:
    campaign, posted = await _get_editable(reply, tap.control.message)
    await reply.services.remove_passage(campaign.id, posted.passage.id)
    await reply.update(Edit(await _show_change(reply, campaign, posted, None)))


async def offer_speeches_to_cut(reply: Reply, words: str) -> None:
    """Finds speeches by their words, which reaches those whose messages are gone."""
    await reply.take_turn()
    campaign = await reply.campaign()
    episodes = [each.id for each in await reply.store.read(episode_records.list_episodes, campaign)]
    found = await _read_cuttable(reply, campaign, episodes, words)
    raise Unanswered(views.ask_which_to_cut(found, words), CutSpeech(campaign.id))


@handles(CutSpeech)
async def cut_speech(reply: Reply, tap: Tap[CutSpeech]) -> None:
    campaign, (episode, wanted) = await reply.campaign(), map(int, tap.control.answers[0].split("."))
    speech = by_id(await _read_cuttable(reply, campaign, [episode]), wanted)
    if speech is None:
        raise Refusal("That post is no longer in the story. To pick another, use /episode cut again.")
    if not tap.control.confirmed:
        await reply.update(views.ask_to_cut(speech, replace(tap.control, confirmed=True)))
        return
    await reply.services.remove_passage(campaign.id, speech.id)
    await reply.update(Edit("I have taken that post out of the story."))


async def _read_cuttable(
    reply: Reply, campaign: Campaign, episodes: Sequence[int], words: str = ""
) -> tuple[Passage, ...]:
    told = await reply.store.read(story.read, campaign.id, episodes, spoken=True)
    return await asyncio.to_thread(speeches.list_cuttable, replace(campaign, story=told), reply.actor, words)


async def _get_editable(reply: Reply, message: int) -> tuple[Campaign, Posted]:
    reply.make_private()
    posted = await reply.store.read(story.find_posted, message)
    if posted is None or posted.passage.kind is not PassageKind.SPEECH:
        raise Refusal("I can only edit a /say post, by its first message. If that is gone, use /episode cut.")
    reply.focus_on(campaign=posted.campaign)
    campaign = await reply.campaign()
    speeches.require_editor(campaign, reply.actor, posted.passage)
    return campaign, posted


async def _show_change(reply: Reply, campaign: Campaign, posted: Posted, speech: Passage | None) -> str:
    """Edits a posted speech to be `speech`, or for None removes it, and says how that went."""
    done = f"I have {'updated' if speech else 'deleted'} that post"
    show = _show_alone if posted.passage.subject is None else _show_with_roll
    try:
        if await show(reply, campaign, posted, speech):
            return f"{done}."
    except delivery.FAILURES as error:
        log.info("Could not change a speech in channel %s: %s", reply.place.channel, error)
    return f"{done} in the story, but Discord would not let me change its message."


async def _show_alone(reply: Reply, campaign: Campaign, posted: Posted, speech: Passage | None) -> bool:
    """Edits a speech's own messages, and deletes any that are left over."""
    client, channel = reply.services.client, reply.place.channel
    posts = await _render(reply, campaign, speech) if speech else []
    kept, spare = posted.messages[: len(posts)], posted.messages[len(posts) :]
    for message, post in zip(kept, posts, strict=True):
        edit = Edit(post.text, files=post.files, cards=post.cards)
        await delivery.edit_message(client, channel, message, edit)
    for message in spare:
        await delivery.retry(delivery.get_message(client, channel, message).delete)
    if kept and spare:
        await reply.store.run(story.remember, campaign.id, posted.passage.id, kept)
    return True


async def _show_with_roll(reply: Reply, campaign: Campaign, posted: Posted, speech: Passage | None) -> bool:
    """Edits the speech in a roll's message. False if that message cannot be drawn again with it."""
    store, message, post = reply.store, posted.messages[0], Post("")
    if speech:
        post = views.add_to_roll(post, campaign, speech, await _choose_look(reply, campaign, speech))
    update, live = await store.read(draw_live_message, reply.place, posted.passage.subject or 0)
    text = lines(post.said, update.text) if live and live.message == message and update.is_whole else None
    if size(text or "") > CONTENT or (text is None and (post.said or (live and live.said))):
        return False
    await store.run(posted_messages.requote, campaign.id, message, post.said)
    edit = Edit(text, files=post.files, cards=post.cards)
    await delivery.edit_message(reply.services.client, reply.place.channel, message, edit, keep_controls=True)
    return True


# Turning an uploaded picture into a portrait.


async def read_upload(reply: Reply, lead: LeadRef, file: discord.Attachment) -> bytes:
    """Downloads a picture for a Lead that the caller may change, and makes a portrait of it."""
    get_lead_to_change(await reply.campaign(about=lead), reply.actor, lead)
    limits.check_size(file.size, limits.PICTURE_BYTES, "That picture", "Send a smaller one.")
    picture = await download(reply, file)
    try:
        made = await reply.services.drawer.draw(make_portrait, picture, limits.PICTURE_PIXELS)
    except NotDrawn as why:
        raise Refusal(f"The portrait {why}. Try again, or send a smaller picture.") from None
    if isinstance(made, str):
        raise Refusal(made)
    return made
