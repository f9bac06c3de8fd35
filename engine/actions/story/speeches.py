"""Speeches, and the portraits that go with them."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import blake2s

from engine.actions.access import Actor, LeadRef, is_gm, require_at_table
from engine.actions.outcome import Outcome, R
from engine.actions.play.scenes import mark_played
from engine.actions.story import cues
from engine.actions.story.voices import find_speaker, find_voice
from engine.actions.visibility.audience import filter_story
from engine.actions.visibility.witnessing import introduce
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id, diff_by_id
from engine.campaign.story import Passage, PassageKind, Portrait
from engine.core import limits, names
from engine.core.refusal import Refusal

_AROUND_A_NAME = re.compile(r"[^\w\s.'’-]| - ")
"""What sets a character's name apart from pronouns or a tag, as in Theo Park | he/him."""


@dataclass(frozen=True, slots=True)
class Message:
    """A Discord message to add to the story. `name` is the name shown on it. A bot's has no `author`."""

    id: int
    text: str
    name: str
    author: str | None
    at: int


def speak(
    campaign: Campaign,
    actor: Actor,
    ref: LeadRef,
    text: str,
    to: str | Sequence[int] = (),
    *,
    introducing: bool = False,
) -> Outcome[Passage]:
    """Adds a speech to the scene where the actor is, which then waits for those whom it is `to`.

    If `introducing` is set, a hidden Feature who speaks becomes known here by name.
    """
    campaign, scene = mark_played(campaign, actor.readers)
    if introducing and (voice := find_voice(campaign, actor, ref)).hidden:
        campaign = introduce(campaign, voice.id, voice.name, actor.venue_in(campaign).aside)
    listeners = cues.find_listeners(campaign, actor, to, scene.absent)
    speech = _make_speech(actor, find_speaker(campaign, actor, ref), text)
    listeners = [lead for lead in listeners if lead.id not in speech.leads]
    speech = replace(speech, thread=scene.venue.key, to=tuple(lead.name for lead in listeners))
    campaign = cues.give_cues(campaign, actor, speech.name, listeners)
    return Outcome(add_passage(campaign, speech), speech, final=True)


def speak_with_roll(before: Campaign, rolled: Outcome[R], actor: Actor, text: str) -> Outcome[R]:
    """Adds what the roller says to the outcome of a roll."""
    after = rolled.campaign
    require_at_table(after, actor, "speak in its story")
    roll = max((now for _, was, now in diff_by_id(before.rolls, after.rolls) if now), key=lambda r: r.id)
    lead = by_id(after.leads, roll.lead)
    if lead is None or roll.secret:
        lead = find_speaker(after, actor, roll.lead or 0)
    elif lead.hidden:
        # The roll itself tells the room its name.
        lead = Lead(lead.name, lead.id)
    speech = _make_speech(actor, lead, text, limits.SPEECH_WITH_ROLL)
    return replace(
        rolled, campaign=add_passage(after, replace(speech, thread=roll.venue.key, subject=roll.id))
    )


def add_message(
    campaign: Campaign, actor: Actor, message: Message, beside: Passage | None
) -> Outcome[Passage]:
    """Adds a Discord message to the story, in the scene of the passage `beside`, or else the current one."""
    require_at_table(campaign, actor, "add to its story")
    require_keeper(campaign, actor, message.author)
    known = [each for each in campaign.leads if not each.hidden]
    found = (names.find(known, part) for part in (message.name, *_AROUND_A_NAME.split(message.name)))
    lead = next(filter(None, found), None)
    kept = Passage(
        PassageKind.MESSAGE,
        clean_speech(message.text, blank="That message has no text to keep."),
        lead.name if lead else names.shorten(message.name),
        (lead.id,) if lead else (),
        lead.portrait if lead else "",
        message.author,
        message.id,
        thread=actor.venue_in(campaign).key,
        at=message.at,
    )
    if beside:
        kept = replace(
            kept,
            episode=beside.episode,
            scene=beside.scene,
            scene_name=beside.scene_name,
            in_tag_scene=beside.in_tag_scene,
        )
    else:
        campaign, scene = mark_played(campaign, actor.readers)
        kept = replace(kept, episode=campaign.episode.id, scene=scene.id, scene_name=scene.untitled_name)
    campaign, number = campaign.take_id()
    return Outcome(
        add_passage(campaign, replace(kept, id=number, room=actor.venue_in(campaign).aside)), kept, final=True
    )


def require_keeper(campaign: Campaign, actor: Actor, author: str | None) -> None:
    """Refuses unless the actor may add this author's message to the story, or take it out.

    Its author and the GMs may. If a bot wrote it, any Player may.
    """
    if author != actor.id:
        require_at_table(campaign, actor, "change its story")
    if author not in (None, actor.id) and not is_gm(campaign, actor):
        raise Refusal("Only whoever wrote that, or a GM, can add it to the story or take it out.")


def require_editor(campaign: Campaign, actor: Actor, speech: Passage) -> None:
    if speech.author != actor.id and not is_gm(campaign, actor):
        raise Refusal("Only whoever wrote that, or a GM, can edit it or take it out of the story.")


def list_cuttable(campaign: Campaign, actor: Actor, words: str) -> tuple[Passage, ...]:
    """Lists the speeches with all these words that the actor wrote or, as a GM, can read."""
    wanted = words.casefold().split()
    spoken = (each for each in campaign.story if each.is_spoken)
    found = tuple(
        each for each in spoken if all(word in f"{each.name} {each.text}".casefold() for word in wanted)
    )
    readable = filter_story(campaign, found, actor.readers.caller) if is_gm(campaign, actor) else ()
    ids = {each.id for each in readable}
    return tuple(each for each in found if each.author == actor.id or each.id in ids)


def reword(speech: Passage, text: str) -> Passage:
    return replace(speech, text=clean_speech(text, get_longest(speech)))


def recast(speech: Passage, speaker: Lead | None) -> Passage:
    """Gives a speech to this speaker, or for None to the narrator."""
    lead = speaker or Lead("", 0)
    return replace(speech, name=lead.name, leads=(lead.id,) if lead.id else (), portrait=lead.portrait)


def get_longest(speech: Passage) -> int:
    """Gets the most characters that a speech may have. The limit is lower for one that came with a roll."""
    return limits.SPEECH if speech.subject is None else limits.SPEECH_WITH_ROLL


def summarise(campaign: Campaign, actor: Actor, text: str) -> Campaign:
    """Adds the GM's summary of the episode, in place of any earlier one."""
    text = names.tidy_paragraphs(text)
    limits.check_count(len(text), limits.SUMMARY, "characters in a summary")
    return add_passage(campaign, Passage(PassageKind.SUMMARY, text, author=actor.id))


def add_passage(campaign: Campaign, passage: Passage) -> Campaign:
    """Adds a passage. If it has no id, `events.record_story` gives it one, and its place and time."""
    return replace(campaign, story=(*campaign.story, passage))


def clean_speech(
    text: str, longest: int = limits.SPEECH, blank: str = "There is nothing to say in that."
) -> str:
    text = names.tidy_paragraphs(text)
    limits.check_count(len(text), longest, "characters in a speech")
    if not names.key(text[: limits.TEXT]):
        raise Refusal(blank)
    return text


def _make_speech(actor: Actor, lead: Lead | None, text: str, longest: int = limits.SPEECH) -> Passage:
    return recast(Passage(PassageKind.SPEECH, clean_speech(text, longest), author=actor.id), lead)


# Giving a character a portrait.


def add_portrait(campaign: Campaign, giver: str, jpeg: bytes) -> tuple[Campaign, str]:
    """Adds a portrait to the campaign, and returns the digest that a sheet uses to refer to it."""
    campaign, number = campaign.take_id()
    # The number keeps apart two uploads of one picture, of which /forgetme may delete only one.
    digest = blake2s(b"%d:%b" % (number, jpeg), digest_size=8).hexdigest()
    portrait = Portrait(digest, base64.b64encode(jpeg).decode(), giver)
    return replace(campaign, portraits=(*campaign.portraits, portrait)), digest


def list_digests(campaign: Campaign) -> set[str]:
    """Lists the digests of the portraits used by a campaign's sheets, and by its loaded records and story."""
    sheets = (*campaign.leads, *(sheet for record in campaign.season for sheet in record.sheets))
    return ({each.portrait for each in sheets} | {each.portrait for each in campaign.story}) - {""}
