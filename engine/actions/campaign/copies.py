"""Going back to a copy of a campaign: the sheets are the copy's, and the story keeps all that came since."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from itertools import chain

from engine.actions.access import Actor
from engine.actions.campaign.transfer import renumber_campaign
from engine.actions.story.checking import check_size
from engine.actions.visibility.asides import share_older_play
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, Episode
from engine.campaign.story import Passage, PassageKind
from engine.core import names

Twins = list[tuple[Passage, Passage]]
"""Passages of the present story, each with the same one in the copy."""


def is_copy(file: Campaign, present: Campaign) -> bool:
    """Whether a file is of this campaign: they share a speech, or else their name and a character."""
    spoken = {each.identity for each in present.story if each.is_spoken}
    if any(each.identity in spoken for each in file.story):
        return True
    ours, theirs = ({lead.name for lead in _list_sheets(each)} for each in (present, file))
    return names.is_same(file.name, present.name) and (bool(ours & theirs) or not (ours and theirs))


def keep_story(copy: Campaign, present: Campaign, actor: Actor) -> Campaign:
    """Gives a copy that is being imported the `present` story, and whatever else its own story has.

    Episodes that the copy has not reached are told within its latest one.
    """
    present = renumber_campaign(share_older_play(present, actor.readers), copy.next_id)
    twins, ours, theirs = _pair_up(present.story, copy.story, lambda each: each.identity)
    edited, ours, theirs = _pair_up(ours, theirs, _identify_despite_edits)
    twins += edited
    # What is left may be a speech that Edit post has given to another speaker.
    _, _, only_in_copy = _pair_up(ours, theirs, lambda each: (each.kind, each.at, each.author, each.text))
    by_number = {(each.season, each.number): each.id for each in _list_episodes(copy)}
    episodes = {each.id: each for each in _list_episodes(present)}
    leads, scenes = _match_leads(present, copy, twins), _match_scenes(present, copy, twins)

    def move(passage: Passage) -> Passage:
        episode, room = episodes[passage.episode], passage.room
        if (same := by_number.get((episode.season, episode.number))) is None:
            # An episode has one summary, so a later one's is kept as narration.
            kind = PassageKind.SPEECH if passage.kind is PassageKind.SUMMARY else passage.kind
            name = names.shorten(f"Episode {episode.number}, {passage.scene_name}".strip(", "))
            passage = replace(passage, kind=kind, scene_name=name)
        return replace(
            passage,
            episode=copy.episode.id if same is None else same,
            scene=scenes.get(passage.scene, passage.scene),
            leads=tuple(leads.get(each, each) for each in passage.leads),
            room=room and replace(room, scene=scenes.get(room.scene, room.scene)),
        )

    merged = sorted((*only_in_copy, *map(move, present.story)), key=lambda each: each.at)
    check_size(sum(each.size for each in merged))
    story = tuple(replace(each, id=at) for at, each in enumerate(merged, start=present.next_id))
    return replace(copy, story=story, next_id=present.next_id + len(story))


def _pair_up(
    ours: Iterable[Passage], theirs: Iterable[Passage], key: Callable[[Passage], Hashable]
) -> tuple[Twins, list[Passage], list[Passage]]:
    """Pairs the passages that have the same `key`. Returns the pairs, and what is left of each story."""
    waiting: defaultdict[Hashable, list[Passage]] = defaultdict(list)
    for each in reversed(list(theirs)):
        waiting[key(each)].append(each)
    twins, left = [], []
    for each in ours:
        if found := waiting.get(key(each)):
            twins.append((each, found.pop()))
        else:
            left.append(each)
    return twins, left, sorted(chain(*waiting.values()), key=lambda each: each.id)


def _identify_despite_edits(passage: Passage) -> Hashable:
    return (passage.at, passage.name) if passage.kind is PassageKind.SPEECH else passage.identity


def _match_leads(present: Campaign, copy: Campaign, twins: Twins) -> dict[int, int]:
    """Maps each present character's id to the copy's, by any name that they have had or by their lines."""
    named = {lead.name: lead.id for lead in _list_sheets(copy)}
    found = {lead.id: named[lead.name] for lead in _list_sheets(present) if lead.name in named}
    alone = (pair for pair in twins if len(pair[0].leads) == len(pair[1].leads) == 1)
    return found | {ours.leads[0]: theirs.leads[0] for ours, theirs in alone}


def _match_scenes(present: Campaign, copy: Campaign, twins: Twins) -> dict[int, int]:
    """Maps each present scene's id to the copy's.

    Play goes on in the copy's open scenes. One that has ended since is not matched, to keep the order.
    """
    still_open = {(copy.episode.number, each.venue.key, each.number): each.id for each in copy.scenes}
    found = {ours.scene: theirs.scene for ours, theirs in twins if theirs.scene not in still_open.values()}
    for scene in present.scenes:
        if same := still_open.get((present.episode.number, scene.venue.key, scene.number)):
            found[scene.id] = same
    return found


def _list_sheets(campaign: Campaign) -> list[Lead]:
    return [*(lead for record in campaign.season for lead in record.sheets), *campaign.leads]


def _list_episodes(campaign: Campaign) -> list[Episode]:
    return [*(record.episode for record in campaign.season), campaign.episode]
