"""/say, and the two commands on a message's own menu."""

from typing import Annotated

import discord
from discord.app_commands import Range

from bot.features.ids import EditSpeech, Say
from bot.features.story import controls, views
from bot.interactions.commands import command, message_command
from bot.interactions.member_names import fetch_member_names, name_mentions
from bot.interactions.options import NameOption
from bot.interactions.reply import Reply
from bot.interactions.suggestions import Suggestion, SuggestionContext, continue_list
from bot.interactions.taps import Tap, Unanswered
from bot.storage import episode_records, story
from bot.storage.story import Posted
from bot.ui.post import Post
from bot.ui.text import bold
from engine.actions.story import speeches
from engine.campaign.story import PassageKind
from engine.core import limits, names
from engine.core.refusal import Refusal

_TO_REVERSE = "Choosing **Add to story** again will {}."


def _suggest_voices(asking: SuggestionContext) -> list[Suggestion]:
    return asking.named(each.name for each in speeches.list_voices(asking.campaign, asking.actor))


def _suggest_listeners(asking: SuggestionContext) -> list[Suggestion]:
    known = [each.name for each in speeches.list_listeners(asking.campaign, asking.actor)]
    return continue_list(asking, lambda last: last.named(known))


Voice = Annotated[str, NameOption(_suggest_voices, labelled=False)]
Listeners = Annotated[str, NameOption(_suggest_listeners, labelled=False)]


@command()
async def say(
    reply: Reply,
    text: Range[str, 1, limits.SPEECH] | None = None,
    lead: Voice | None = None,
    to: Listeners | None = None,
) -> None:
    """Speak as your character, or as a GM narrate. It is kept in the story.

    Args:
        text: What they say and do; leave it out for a form with room for paragraphs
        lead: Who speaks, if not the Lead you are using: another character, an Extra or the Narrator
        to: Whose post is next, with commas between names; their players are pinged
    """
    if text is not None:
        await controls.speak(reply, lead, text, to or ())
        return
    campaign = await reply.campaign(for_caller=True)
    voice = speeches.find_voice(campaign, reply.actor, lead)
    listeners = speeches.find_listeners(campaign, reply.actor, to or ())
    form = views.make_speech_form(campaign, reply.actor, voice, listeners)
    raise Unanswered(form, Say(campaign.id, voice.id))


@message_command("Edit post")
async def edit_post(reply: Reply, message: discord.Message) -> None:
    """Change a speech or delete it. For its author, or a GM."""
    await _find_posted(reply, message)
    await controls.edit_speech(reply, Tap(EditSpeech(0, message.id)))


@message_command("Add to story")
async def add_to_story(reply: Reply, message: discord.Message) -> None:
    """Keep a message in the story, or take it out again. For its author or a GM; a bot's, for any Player."""
    author = None if message.author.bot else str(message.author.id)
    if posted := await _find_posted(reply, message):
        await _take_out_or_put_back(reply, posted, author)
        return
    if message.flags.ephemeral:
        raise Refusal("Only you can see that message, so it cannot go into the story.")
    written = int(message.created_at.timestamp())
    name, text = await _read_message(reply, message)
    kept = speeches.Message(message.id, text, name, author, written)
    campaign = await reply.campaign()
    beside = await reply.store.read(story.find_beside, campaign, reply.actor.venue_in(campaign).key, written)
    saved = await reply.act(controls.tell_nothing, speeches.add_message, kept, beside)
    added = f"I have added that message to the story, as said by {bold(saved.report.name)}."
    await reply.send(Post(f"{added} {_TO_REVERSE.format('take it out')}", private=True))


async def _find_posted(reply: Reply, message: discord.Message) -> Posted | None:
    """Finds a message in the present story. One that came in a file is known by its time and its words."""
    posted = await reply.store.read(story.find_posted, message.id)
    if posted:
        reply.focus_on(campaign=posted.campaign)
    campaign = await reply.campaign()
    if posted:
        told = {each.id for each in await reply.store.read(episode_records.list_episodes, campaign)}
        return posted if posted.passage.episode in told else None
    written = int(message.created_at.timestamp())
    for passage in await reply.store.read(story.list_unposted, campaign, written):
        if passage.kind is PassageKind.MESSAGE:
            _, text = await _read_message(reply, message)
            is_same = (passage.at, passage.text) == (written, names.tidy_paragraphs(text))
        else:
            is_ours = message.author == reply.interaction.client.user
            shown = [each.description for each in message.embeds]
            is_same = is_ours and shown == [views.escape_speech(passage.text)]
        if is_same:
            await reply.store.run(story.remember, campaign.id, passage.id, [message.id])
            return Posted(campaign.id, passage, (message.id,), left_out=False)
    return None


async def _read_message(reply: Reply, message: discord.Message) -> tuple[str, str]:
    """Reads the name that a message shows, and its words. Some bots put both in an embed."""
    writer = message.author
    cards = [each for each in message.embeds if writer.bot and each.type == "rich"]
    parts: list[str | None] = [message.content]
    for card in cards:
        parts += [card.title, card.description, *(f"{each.name}: {each.value}" for each in card.fields)]
    name = None if message.content else next((card.author.name for card in cards), None)
    if not (name or message.webhook_id):
        # The message comes without its writer's nickname.
        name = (await fetch_member_names(reply, [str(writer.id)])).get(str(writer.id))
    return name or writer.display_name, await name_mentions(reply, "\n\n".join(filter(None, parts)))


async def _take_out_or_put_back(reply: Reply, posted: Posted, author: str | None) -> None:
    campaign, passage, store = await reply.campaign(), posted.passage, reply.store
    if passage.kind is PassageKind.MESSAGE:
        speeches.require_keeper(campaign, reply.actor, author)
        await store.run(story.remove, campaign.id, passage.id)
    else:
        speeches.require_editor(campaign, reply.actor, passage)
        await store.run(story.set_left_out, campaign.id, passage.id, left_out=not posted.left_out)
    done = "back in" if posted.left_out else "out of"
    reverse = _TO_REVERSE.format("take it out" if posted.left_out else "put it back")
    await reply.send(Post(f"That message is {done} the story now. {reverse}", private=True))
