"""The GMs' private notes on the campaign, an episode or a character."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.actions.access import Actor, is_gm
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id
from engine.campaign.story import GmNote, NoteTopic
from engine.core import limits, names
from engine.core.refusal import Refusal

EPISODES_AHEAD = 12


def topic_of_lead(lead: Lead) -> NoteTopic:
    return NoteTopic(lead=lead.id, name=lead.name)


def topic_of_episode(campaign: Campaign, ahead: int = 0) -> NoteTopic:
    return NoteTopic(season=campaign.episode.season, episode=campaign.episode.number + ahead)


def list_topics(campaign: Campaign, notes: Iterable[GmNote]) -> list[NoteTopic]:
    """Lists what a note can be on, with past episodes and deleted characters if they have notes."""
    now, soon, *later = (topic_of_episode(campaign, ahead) for ahead in range(EPISODES_AHEAD + 1))
    everyone = map(topic_of_lead, campaign.active)
    return list(dict.fromkeys((NoteTopic(), now, soon, *everyone, *(each.topic for each in notes), *later)))


def follow_characters(campaign: Campaign, notes: Iterable[GmNote]) -> tuple[GmNote, ...]:
    """Brings each note's character up to date: by its id or, since an import changes ids, by its name."""

    def follow(note: GmNote) -> GmNote:
        topic = note.topic
        lead = topic.lead and (by_id(campaign.leads, topic.lead) or names.find(campaign.leads, topic.name))
        return replace(note, topic=topic_of_lead(lead)) if lead else note

    return tuple(map(follow, notes))


def carry_over(before: Campaign, after: Campaign, stored: Iterable[GmNote]) -> tuple[GmNote, ...]:
    """Gives the notes that a campaign has once its episode has changed, as by an import. None is lost.

    Notes on episodes that a season never reached go to the next season's, and back if its start is undone.
    """
    was, now = before.episode, after.episode
    is_new_season = (now.season, now.number) == (was.season + 1, 1)
    is_season_undone = (was.season, was.number) == (now.season + 1, 1)

    def move(note: GmNote) -> GmNote:
        topic = note.topic
        is_unreached = is_new_season and topic.episode > was.number
        if topic.season == was.season and (is_unreached or is_season_undone):
            number = topic.episode + (now.number if is_season_undone else -was.number)
            return replace(note, topic=NoteTopic(season=now.season, episode=number))
        return note

    kept = follow_characters(after, map(move, follow_characters(before, stored)))
    known = {(each.topic.label, each.text) for each in kept}
    arriving = [each for each in after.gm_notes if (each.topic.label, each.text) not in known]
    _check_count(len(kept) + len(arriving))
    return (*kept, *arriving)


def write(campaign: Campaign, actor: Actor, notes: Sequence[GmNote], note: GmNote) -> GmNote:
    """Tidies a note that is to join `notes`, or to replace the one with its id."""
    require_keeper(campaign, actor)
    note = replace(note, text=names.tidy_paragraphs(note.text))
    _check_note(note)
    others = [each for each in notes if each.id != note.id]
    if any((each.topic, each.text) == (note.topic, note.text) for each in others):
        raise Refusal("You have that note already.")
    _check_count(len(others) + 1)
    return note


def require_keeper(campaign: Campaign, actor: Actor) -> None:
    if not is_gm(campaign, actor):
        raise Refusal("Only a GM can see or change the GM's notes.")


def check_notes(campaign: Campaign) -> None:
    _check_count(len(campaign.gm_notes))
    for note in campaign.gm_notes:
        _check_note(note)


def _check_count(count: int) -> None:
    limits.check_count(count, limits.GM_NOTES, "GM's notes in a campaign", "Delete an old note first.")


def _check_note(note: GmNote) -> None:
    topic = note.topic
    limits.check_count(len(note.text), limits.GM_NOTE, "characters in a GM's note")
    limits.check_count(len(topic.name), limits.NAME, "characters in a name")
    for number in (topic.season, topic.episode):
        limits.check_range(number, 0, limits.POINTS, "The episode of a GM's note")
    if not note.text or note.text != names.tidy_paragraphs(note.text) or topic.name != names.tidy(topic.name):
        raise Refusal("A GM's note needs some text, with no stray spaces or line breaks.")
    if bool(topic.lead) != bool(topic.name) or (topic.lead and topic.episode):
        raise Refusal("A GM's note is on the campaign, one episode or one named character.")
