"""Exporting a campaign to a file, and importing one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count

from engine.actions.access import Actor, require_gm
from engine.actions.campaign import campaigns
from engine.actions.campaign.campaigns import Server
from engine.actions.campaign.consistency import check_campaign, check_season
from engine.actions.map.sketching import renumber_map
from engine.actions.outcome import Outcome
from engine.actions.season.records import list_past_records
from engine.actions.signature.requests import carry_votes, end_requests
from engine.actions.story.checking import check_story
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, EpisodeRecord, Scene
from engine.campaign.story import Passage, PassageKind
from engine.core import limits, names
from engine.core.dice import make_pool
from engine.core.refusal import Refusal
from engine.smallville.contests import Contestant
from engine.smallville.crowds import Crowd

DAMAGED = "That file is damaged, so nothing was imported."
_LEFT_BEHIND = -1
"""Stands for a secret roll that is not in the file. A later roll could get its real id, and reveal it."""


def export_campaign(campaign: Campaign, actor: Actor) -> Campaign:
    """Prepares a campaign for export. Ids are renumbered from 1, so that equal campaigns give equal files.

    The caller must have loaded its past episodes and story.
    """
    require_gm(campaign, actor, "export it")
    # Ballot messages are not exported, so the votes cast as reactions on them go into the requests.
    for request in campaign.requests:
        campaign = carry_votes(campaign, request.id).campaign
    return renumber_campaign(replace(campaign, id=0), 1)


def import_new(server: Server, actor: Actor, file: Campaign) -> Outcome[bool]:
    """Starts a campaign from a file. It is allowed wherever starting an empty one would be."""
    started = campaigns.start_campaign(server, actor, file.name)
    return replace(started, campaign=_prepare_import(file, actor, 1))


def import_over(campaign: Campaign, server: Server, actor: Actor, file: Campaign) -> Outcome[None]:
    """Replaces a campaign. Everything in the file gets new ids, so no old button can reach it."""
    require_gm(campaign, actor, "replace it from a file")
    others = (name for name in (*server.campaigns, *server.private) if name != campaign.name)
    if any(names.is_same(name, file.name) for name in others):
        file = replace(file, name=campaign.name)
    campaign, decisions = end_requests(campaign, campaign.requests, "The campaign was replaced from a file.")
    arrived = _prepare_import(file, actor, campaign.next_id)
    # Undo does not restore roll counts or played scenes, so the old ones are kept in case this is undone.
    arrived = replace(arrived, played_scenes=campaign.played_scenes[-limits.UNDO :] + arrived.played_scenes)
    arrived = replace(arrived, id=campaign.id, times_rolled=campaign.times_rolled + arrived.times_rolled)
    return Outcome(arrived, None, decisions=decisions)


def renumber_campaign(campaign: Campaign, first: int) -> Campaign:
    counter = count(first)
    new: defaultdict[int, int] = defaultdict(lambda: next(counter))
    for group in (campaign.leads, campaign.requests, campaign.contests):
        new.update({each.id: new[each.id] for each in group})

    def lead(each: Lead) -> Lead:
        scene, offer = each.scene, each.scene.offer
        offer = offer and replace(offer, id=new[offer.id], thread=None)
        scene = replace(scene, id=None if scene.id is None else new[scene.id], offer=offer)
        each = replace(each, aid=tuple(replace(face, thread=None) for face in each.aid), held_in=())
        deeds = (replace(deed, secret_roll=_LEFT_BEHIND) if deed.secret_roll else deed for deed in each.deeds)
        each = replace(each, deeds=tuple(deeds))
        return replace(each, id=new[each.id], scene=scene, bonus_id=next(counter) if each.bonus else 0)

    def side(each: Contestant) -> Contestant:
        return replace(each, lead=each.lead and new[each.lead], roll=0)

    def crowd(each: Crowd) -> Crowd:
        entrants = tuple(replace(one, lead=new[one.lead], roll=0) for one in each.entrants)
        return replace(each, id=new[each.id], entrants=entrants, thread=None)

    def counts(pairs: tuple[tuple[int, int], ...], sheets: tuple[Lead, ...]) -> tuple[tuple[int, int], ...]:
        times = dict(pairs)
        return tuple((new[each.id], times[each.id]) for each in sheets if each.id in times)

    def record(each: EpisodeRecord) -> EpisodeRecord:
        sheets, episode = tuple(map(lead, each.sheets)), replace(each.episode, id=episodes[each.episode.id])
        return EpisodeRecord(episodes[each.id], episode, sheets, counts(each.times_rolled, each.sheets))

    present, old_scene = {each.id for each in campaign.leads}, campaign.scene.id
    campaign = renumber_map(campaign, {each: new[each] for each in present})
    episodes: defaultdict[int, int] = defaultdict(lambda: next(counter))
    campaign = replace(
        campaign,
        leads=tuple(map(lead, campaign.leads)),
        using=tuple((member, new[chosen]) for member, chosen in campaign.using if chosen in present),
        episode=replace(campaign.episode, id=episodes[campaign.episode.id]),
        requests=tuple(
            replace(each, id=new[each.id], lead=new[each.lead], thread=None) for each in campaign.requests
        ),
        contests=tuple(
            replace(
                each,
                id=new[each.id],
                turn=next(counter),
                last=side(each.last),
                other=side(each.other),
                halted_by=each.halted_by and new[each.halted_by],
                thread=None,
            )
            for each in campaign.contests
        ),
        crowds=tuple(crowd(each) for each in campaign.crowds if each.awaited),
        pathways=replace(campaign.pathways, id=campaign.pathways.id and new[campaign.pathways.id]),
        rolls=(),
        latest_rolls=(),
        # Threads are not exported, so whatever is open in one moves to the channels' scene.
        scene=Scene(campaign.scene.number, campaign.scene.title, scene_id := next(counter)),
        played_scenes=(scene_id,) if campaign.scene.id in campaign.played_scenes else (),
        thread_scenes=(),
        latest_in_threads=(),
        rooms=(),
        ordinary_channels=(),
        introduced=tuple((new[each], name) for each, name in campaign.introduced if each in present),
        introduced_in=tuple(
            (new[at], name, room) for at, name, room in campaign.introduced_in if at in present
        ),
        times_rolled=counts(campaign.times_rolled, campaign.leads),
        season=tuple(map(record, list_past_records(campaign))),
    )
    story = _renumber_story(campaign.story, counter, new, episodes, {old_scene: scene_id})
    order = tuple(new[each] for each in campaign.cast_order)
    return replace(campaign, story=story, cast_order=order, next_id=next(counter))


def _renumber_story(
    story: tuple[Passage, ...],
    counter: Iterator[int],
    leads: Mapping[int, int],
    episodes: Mapping[int, int],
    known_scenes: Mapping[int, int],
) -> tuple[Passage, ...]:
    scenes = defaultdict(lambda: next(counter), known_scenes)
    subjects: defaultdict[int, int] = defaultdict(lambda: next(counter))
    return tuple(
        replace(
            each,
            id=next(counter),
            leads=tuple(leads[lead] for lead in each.leads),
            subject=None if each.subject is None else subjects[each.subject],
            episode=episodes[each.episode],
            scene=scenes[each.scene],
            thread=None,
        )
        for each in story
        # A blank title only serves to place chat messages in a scene, and those are not exported.
        if each.text or each.kind is not PassageKind.TITLE
    )


def _prepare_import(file: Campaign, actor: Actor, first: int) -> Campaign:
    try:
        check_campaign(file)
        check_season(file)
        check_story(file)
    except Refusal as why:
        raise Refusal(f"{DAMAGED} {why}") from None
    gms = file.gms if actor.id in file.gms else (*file.gms[: limits.GMS - 1], actor.id)
    return renumber_campaign(replace(file, gms=gms, trouble=make_pool(file.trouble)), first)
