"""Speeches: who may make them, whose answer they wait for, and the portraits that go with them."""

import base64
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2s
from itertools import filterfalse

from engine.actions.access import Actor, LeadRef, get_lead_to_change, is_gm, may_act_on, require_at_table
from engine.actions.outcome import Outcome, R
from engine.actions.play.crowds import read_names
from engine.actions.play.scenes import mark_played
from engine.actions.signature.actions import ActionTaken
from engine.actions.visibility.audience import drop_hidden_features, filter_story, find_known_names
from engine.actions.visibility.witnessing import introduce
from engine.campaign.lead import Lead
from engine.campaign.sketch import ShapeKind
from engine.campaign.state import Campaign, by_id, diff_by_id
from engine.campaign.story import Cue, Passage, PassageKind, Portrait
from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.core.rooms import Venue
from engine.core.traits import Kind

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
    listeners = find_listeners(campaign, actor, to, scene.absent)
    speech = _make_speech(actor, find_speaker(campaign, actor, ref), text)
    listeners = [lead for lead in listeners if lead.id not in speech.leads]
    speech = replace(speech, thread=scene.venue.key, to=tuple(lead.name for lead in listeners))
    campaign = give_cues(campaign, actor, speech.name, listeners)
    return Outcome(_add_passage(campaign, speech), speech, final=True)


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
    speech = replace(speech, thread=roll.venue.key, subject=roll.id)
    return replace(rolled, campaign=_add_passage(after, speech))


def add_message(
    campaign: Campaign, actor: Actor, message: Message, beside: Passage | None
) -> Outcome[Passage]:
    """Adds a Discord message to the story, in the scene of the passage `beside`, or else the current one."""
    require_at_table(campaign, actor, "add to its story")
    require_keeper(campaign, actor, message.author)
    known = [each for each in campaign.leads if not each.hidden]
    found = (names.find(known, part) for part in (message.name, *_AROUND_A_NAME.split(message.name)))
    lead = next(filter(None, found), None)
    text = _clean_speech(message.text, blank="That message has no text to keep.")
    kept = Passage(PassageKind.MESSAGE, text, author=message.author, subject=message.id, at=message.at)
    if beside:
        kept = replace(kept, episode=beside.episode, scene=beside.scene, scene_name=beside.scene_name)
        kept = replace(kept, in_tag_scene=beside.in_tag_scene)
    else:
        campaign, scene = mark_played(campaign, actor.readers)
        kept = replace(kept, episode=campaign.episode.id, scene=scene.id, scene_name=scene.untitled_name)
    campaign, number = campaign.take_id()
    venue = actor.venue_in(campaign)
    kept = replace(kept, id=number, thread=venue.key, room=venue.aside)
    kept = recast(kept, lead or Lead(names.shorten(message.name)))
    return Outcome(_add_passage(campaign, kept), kept, final=True)


def require_keeper(campaign: Campaign, actor: Actor, author: str | None) -> None:
    """Refuses unless the actor may add this author's message to the story, or take it out.

    Its author and the GMs may. If a bot wrote it, any Player may.
    """
    if author != actor.id:
        require_at_table(campaign, actor, "change its story")
    if author not in (None, actor.id) and not is_gm(campaign, actor):
        raise Refusal("Only a GM or the message's author can add it to the story or take it out.")


def require_editor(campaign: Campaign, actor: Actor, speech: Passage) -> None:
    if speech.author != actor.id and not is_gm(campaign, actor):
        raise Refusal("Only a GM or the post's author can edit it or take it out of the story.")


def list_cuttable(campaign: Campaign, actor: Actor, words: str) -> tuple[Passage, ...]:
    """Lists the speeches with all these words that the actor wrote or, as a GM, can read."""
    wanted = words.casefold().split()
    spoken = ((each, f"{each.name} {each.text}".casefold()) for each in campaign.story if each.is_spoken)
    found = tuple(each for each, text in spoken if all(word in text for word in wanted))
    readable = filter_story(campaign, found, actor.readers.caller) if is_gm(campaign, actor) else ()
    ids = {each.id for each in readable}
    return tuple(each for each in found if each.author == actor.id or each.id in ids)


def reword(speech: Passage, text: str) -> Passage:
    return replace(speech, text=_clean_speech(text, get_longest(speech)))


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
    return _add_passage(campaign, Passage(PassageKind.SUMMARY, text, author=actor.id))


def _add_passage(campaign: Campaign, passage: Passage) -> Campaign:
    """Adds a passage. If it has no id, `events.record_story` gives it one, and its place and time."""
    return replace(campaign, story=(*campaign.story, passage))


def _clean_speech(text: str, longest: int = limits.SPEECH, blank: str = "Your post is empty.") -> str:
    text = names.tidy_paragraphs(text)
    limits.check_count(len(text), longest, "characters in a post")
    if not names.key(text[: limits.TEXT]):
        raise Refusal(blank)
    return text


def _make_speech(actor: Actor, lead: Lead | None, text: str, longest: int = limits.SPEECH) -> Passage:
    return recast(Passage(PassageKind.SPEECH, _clean_speech(text, longest), author=actor.id), lead)


# Who speaks: a Lead, a Feature, an Extra or the narrator.

NARRATOR = Lead("Narrator", 0)
"""A voice with no sheet has the id 0: this one, or an Extra."""


class Unmet(Refusal):
    """A hidden Feature would speak where nobody has met it."""

    def __init__(self, lead: Lead) -> None:
        super().__init__(f"Nobody here has met {lead.name}, who is hidden. Introduce them with /say first.")
        self.lead = lead


def list_voices(campaign: Campaign, actor: Actor) -> list[Lead]:
    """Lists all as whom a member may speak. The Extras of a hidden Feature are not offered."""
    sheets = [lead for lead in campaign.active if may_act_on(campaign, actor, lead)]
    sheets.sort(key=lambda lead: actor.id not in campaign.list_controllers(lead))
    extras = [each.name for lead in sheets if not lead.hidden for each in lead.of_kind(Kind.EXTRA)]
    if is_gm(campaign, actor):
        extras += (each.name for each in campaign.sketch.shapes if each.kind is ShapeKind.EXTRA)
        sheets = sheets if names.find(campaign.leads, NARRATOR.name) else [NARRATOR, *sheets]
    unique = {names.key(name): name for name in extras if not names.find((NARRATOR, *campaign.leads), name)}
    return [*sheets, *(Lead(name, 0) for name in unique.values())]


def find_voice(campaign: Campaign, actor: Actor, ref: LeadRef) -> Lead:
    """Finds as whom a member means to speak. A GM who names nobody narrates, unless they used /lead use."""
    if is_gm(campaign, actor) and not ref:
        in_use = by_id(campaign.leads, dict(campaign.using).get(actor.id))
        return in_use if in_use and ref is None else NARRATOR
    if isinstance(ref, str) and not names.find(campaign.leads, ref):
        voices = list_voices(campaign, actor)
        # A hidden Feature's Extra takes its whole name, so that no slip of the keys gives it away.
        secret = (each for lead in campaign.leads if lead.hidden for each in lead.of_kind(Kind.EXTRA))
        if found := names.find(voices, ref):
            return found
        if is_gm(campaign, actor) and (extra := names.find(secret, ref)):
            return Lead(extra.name, 0)
        if name := names.match_name([each.name for each in voices], ref):
            return next(each for each in voices if each.name == name)
    return get_lead_to_change(campaign, actor, ref or None)


def find_speaker(campaign: Campaign, actor: Actor, ref: LeadRef) -> Lead | None:
    """Finds the speaker as this channel knows them, or None for the narrator.

    A hidden Feature is returned as a bare name.
    """
    lead = find_voice(campaign, actor, ref)
    if not lead.hidden:
        return None if lead is NARRATOR else lead
    if known := find_known_names(campaign, actor.readers.channel).get(lead.id):
        return Lead(known, lead.id)
    raise Unmet(lead)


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


# Whose post it is: a speech that is addressed to a character waits for their answer, in that scene.


def list_listeners(campaign: Campaign, actor: Actor) -> list[Lead]:
    """Lists who can be addressed here, by the names known here: Leads, then the Features who rolled last."""
    rolled = dict(campaign.scene_at(actor.venue_in(campaign)).latest_rolls)
    known = drop_hidden_features(campaign, actor.readers.channel).active
    return sorted(known, key=lambda each: (each.feature, -rolled.get(each.id, 0) if each.feature else 0))


def find_listeners(
    campaign: Campaign, actor: Actor, to: str | Sequence[int], absent: Collection[str] = ()
) -> list[Lead]:
    """Finds the characters with these ids, or those named in typed text such as "Mara and Theo"."""
    if not to:
        return []
    known = replace(campaign, leads=tuple(list_listeners(campaign, actor)))
    refs = read_names(known, to, absent) if isinstance(to, str) else to
    found = list({lead.id: lead for lead in map(known.lead, refs)}.values())
    limits.check_count(len(found), limits.ADDRESSED, "characters addressed in one post")
    for lead in found:
        if lead.player in absent:
            raise Refusal(f"{lead.name}'s player cannot see this channel. Add them, or pick someone else.")
    return found


def give_cues(campaign: Campaign, actor: Actor, speaker: str, listeners: Sequence[Lead]) -> Campaign:
    """Makes this scene wait for a post from each listener whom the actor does not play."""
    venue = actor.venue_in(campaign)
    for lead in (each for each in listeners if actor.id not in campaign.list_controllers(each)):
        campaign, cue = campaign.take_id()
        scene = campaign.scene_at(venue)
        others = (each for each in scene.cues if each.lead != lead.id)
        campaign = campaign.with_scene(replace(scene, cues=(*others, Cue(cue, lead.id, speaker, venue))))
    remedy = "Speak to nobody in particular, or ask a GM to end a scene."
    limits.check_count(len(campaign.cues), limits.CUES, "awaited posts in a campaign", remedy)
    return campaign


def settle_cues(before: Campaign, outcome: Outcome[R], actor: str | None, venue: Venue) -> Outcome[R]:
    """Ends the wait for whoever has just spoken or rolled in a scene, and ties new cues to their speech."""
    after, report = outcome.campaign, outcome.report
    scene = after.scene_at(venue)
    if not scene.cues:
        return outcome
    spoken = [each for each in after.story if each.is_spoken and each.thread == venue.key]
    members, leads = {each.author for each in spoken}, {lead for each in spoken for lead in each.leads}
    if (outcome.faces and not outcome.secret) or isinstance(report, ActionTaken):
        members.add(actor)
        leads.update(roll.lead or 0 for roll in after.rolls if not by_id(before.rolls, roll.id))

    def is_answered(cue: Cue) -> bool:
        lead = by_id(after.leads, cue.lead)
        return lead is None or cue.lead in leads or not members.isdisjoint(after.list_controllers(lead))

    kept = [each for each in scene.cues if each.speech and not is_answered(each)]
    kept += (replace(each, speech=spoken[0].id) for each in scene.cues if spoken and not each.speech)
    return replace(outcome, campaign=after.with_scene(replace(scene, cues=tuple(kept))))


def drop_cues(campaign: Campaign, is_over: Callable[[Cue], bool]) -> Campaign:
    scenes = (replace(each, cues=tuple(filterfalse(is_over, each.cues))) for each in campaign.scenes)
    return replace(campaign, scenes=tuple(scenes))
