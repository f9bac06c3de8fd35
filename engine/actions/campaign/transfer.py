"""Exporting a campaign to a file, and importing one."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from itertools import chain, count

from engine.actions.access import Actor, require_gm
from engine.actions.campaign import campaigns
from engine.actions.campaign.campaigns import Server
from engine.actions.campaign.consistency import check_campaign, check_season, check_story, check_story_size
from engine.actions.map.sketching import renumber_map
from engine.actions.outcome import Outcome
from engine.actions.season.records import list_past_records
from engine.actions.signature.requests import carry_votes, end_requests
from engine.actions.story.gm_notes import check_notes
from engine.actions.visibility.asides import share_older_play
from engine.actions.visibility.audience import find_known_names, make_room_viewer
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, EpisodeRecord
from engine.campaign.story import GmNote, Passage, PassageKind
from engine.core import limits, names
from engine.core.dice import make_pool
from engine.core.refusal import Refusal
from engine.core.rooms import TABLE, Privacy, Room, Venue
from engine.signature.successes import Clash
from engine.smallville.contests import Contest, Contestant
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
    # The file says where its table was, so that an import can tell whether more people would read it.
    where = actor.readers
    here = where.room.id if where.room and _list_private_threads(campaign) else 0
    home = where.find_home(campaign) or Room(here, Privacy.OPEN)
    return replace(renumber_campaign(share_older_play(campaign, where), 1), id=0, home=home, channels=())


def import_new(server: Server, actor: Actor, file: Campaign) -> Outcome[bool]:
    """Starts a campaign from a file. It is allowed wherever starting an empty one would be."""
    started = campaigns.start_campaign(server, actor, file.name)
    arrived, begun = _prepare_import(file, actor, 1), started.campaign
    return replace(started, campaign=replace(arrived, home=begun.home, shared=begun.shared))


def import_over(campaign: Campaign, server: Server, actor: Actor, file: Campaign) -> Outcome[None]:
    """Replaces a campaign. Everything in the file gets new ids, so no old button can reach it."""
    require_gm(campaign, actor, "replace it from a file")
    others = (name for name in (*server.campaigns, *server.private) if name != campaign.name)
    if any(names.is_same(name, file.name) for name in others):
        file = replace(file, name=campaign.name)
    campaign, decisions = end_requests(campaign, campaign.requests, "The campaign was replaced from a file.")
    arrived = _prepare_import(file, actor, campaign.next_id)
    # The channels are this server's affair. Undo restores none of these, so they are kept in case it is used.
    arrived = replace(
        arrived,
        id=campaign.id,
        channels=campaign.channels,
        home=campaign.home,
        ordinary_channels=campaign.ordinary_channels,
        shared=campaign.shared,
        undone_scenes=campaign.undone_scenes,
        deleted_threads=tuple(sorted({*campaign.deleted_threads, *arrived.deleted_threads})),
        times_rolled=campaign.times_rolled + arrived.times_rolled,
        # Their messages are still drawn from them, as after any new episode.
        rolls=campaign.rolls,
    )
    return Outcome(arrived, None, decisions=decisions)


def would_show_story(file: Campaign, over: Campaign | None, actor: Actor) -> bool:
    """Whether more people could read a private game's story here than where it was played."""
    where = actor.readers
    if file.home is None or file.home.privacy is Privacy.OPEN:
        return False
    table = where.find_home(over) if over else where.room if where.is_hidden else None
    return not (table and table.id == file.home.id) and not where.all_read(table, file.home)


def renumber_campaign(campaign: Campaign, first: int) -> Campaign:
    """Gives everything new ids. An aside stays one, and whatever is open at the table joins its one scene."""
    counter = count(first)
    # Each hands out the next id when it first meets an old one.
    new, scenes, episodes, subjects = (defaultdict[int, int](lambda: next(counter)) for _ in range(4))
    for group in (campaign.leads, campaign.requests, campaign.contests):
        new.update({each.id: new[each.id] for each in group})
    is_aside = campaign.is_aside

    def room(each: Room | None) -> Room | None:
        if each is None or not is_aside(each):
            return None
        each = campaign.find_standing_room(each)
        return replace(each, scene=scenes[each.scene]) if each.scene > 0 else each

    def venue(each: Venue | None) -> Venue:
        return replace(each, aside=room(each.aside)) if each and is_aside(each.aside) else TABLE

    def lead(each: Lead) -> Lead:
        scene, offer = each.scene, each.scene.offer
        offer = offer and replace(offer, id=new[offer.id], venue=venue(offer.venue))
        scene = replace(scene, id=None if scene.id is None else new[scene.id], offer=offer)
        during = scenes[scene.during] if scene.during == campaign.scene.id else None
        scene = replace(scene, room=room(scene.room), during=during)
        aid = (
            replace(face, helper=face.helper and new[face.helper], venue=venue(face.venue))
            for face in each.aid
        )
        held_in = tuple((name, venue(held)) for name, held in each.held_in if is_aside(held.aside))
        each = replace(each, aid=tuple(aid), held_in=held_in)
        deeds = (replace(deed, secret_roll=_LEFT_BEHIND) if deed.secret_roll else deed for deed in each.deeds)
        each = replace(each, deeds=tuple(replace(deed, room=room(deed.room)) for deed in deeds))
        return replace(each, id=new[each.id], scene=scene, bonus_id=next(counter) if each.bonus else 0)

    def side(each: Contestant) -> Contestant:
        return replace(each, lead=each.lead and new[each.lead], roll=0)

    def contest(each: Contest) -> Contest:
        each = replace(each, turn=next(counter), last=side(each.last), other=side(each.other))
        halted_by = each.halted_by and new[each.halted_by]
        return replace(each, id=new[each.id], halted_by=halted_by, venue=venue(each.venue))

    def crowd(each: Crowd) -> Crowd:
        entrants = tuple(replace(one, lead=new[one.lead], roll=0) for one in each.entrants)
        return replace(each, id=new[each.id], entrants=entrants, venue=venue(each.venue))

    def clash(each: Clash) -> Clash:
        sides = replace(each, lead=each.lead and new[each.lead], defender=new[each.defender])
        return replace(sides, id=new[each.id], venue=venue(each.venue))

    def counts(pairs: tuple[tuple[int, int], ...], sheets: tuple[Lead, ...]) -> tuple[tuple[int, int], ...]:
        times = dict(pairs)
        return tuple((new[each.id], times[each.id]) for each in sheets if each.id in times)

    def record(each: EpisodeRecord) -> EpisodeRecord:
        sheets, episode = tuple(map(lead, each.sheets)), replace(each.episode, id=episodes[each.episode.id])
        return EpisodeRecord(episodes[each.id], episode, sheets, counts(each.times_rolled, each.sheets))

    def passage(each: Passage) -> Passage:
        return replace(
            each,
            id=next(counter),
            leads=tuple(new[lead] for lead in each.leads),
            subject=None if each.subject is None else subjects[each.subject],
            episode=episodes[each.episode],
            scene=scenes[each.scene],
            room=room(each.room),
        )

    def note(each: GmNote) -> GmNote:
        topic = replace(each.topic, lead=each.topic.lead and new[each.topic.lead])
        return replace(each, id=next(counter), topic=topic)

    present = {each.id for each in campaign.leads}
    known_to_all = find_known_names(campaign, make_room_viewer(None))
    campaign = renumber_map(campaign, {each: new[each] for each in present})
    # A blank title only serves to place chat messages in a scene, and those are not exported.
    story = (each for each in campaign.story if each.text or each.kind is not PassageKind.TITLE)
    return replace(
        campaign,
        leads=tuple(map(lead, campaign.leads)),
        using=tuple((member, new[chosen]) for member, chosen in campaign.using if chosen in present),
        episode=replace(campaign.episode, id=episodes[campaign.episode.id]),
        requests=tuple(
            replace(each, id=new[each.id], lead=new[each.lead], venue=venue(each.venue))
            for each in campaign.requests
        ),
        contests=tuple(map(contest, campaign.contests)),
        crowds=tuple(crowd(each) for each in campaign.crowds if each.awaited),
        clashes=tuple(clash(each) for each in campaign.clashes if each.waits),
        pathways=replace(campaign.pathways, id=campaign.pathways.id and new[campaign.pathways.id]),
        rolls=(),
        scenes=tuple(
            replace(each, id=scenes[each.id], venue=venue(each.venue), latest_rolls=(), absent=(), cues=())
            for each in campaign.scenes
            if each.venue.key is None or is_aside(each.venue.aside)
        ),
        shared=(),
        undone_scenes=(),
        ordinary_channels=(),
        introduced=tuple((new[each], name) for each, name in known_to_all.items() if each in present),
        introduced_in=tuple(
            (new[at], name, aside)
            for at, name, met in campaign.introduced_in
            if at in present and (aside := room(met))
        ),
        times_rolled=counts(campaign.times_rolled, campaign.leads),
        season=tuple(map(record, list_past_records(campaign))),
        story=tuple(map(passage, story)),
        cast_order=tuple(new[each] for each in campaign.cast_order),
        gm_notes=tuple(map(note, campaign.gm_notes)),
        next_id=next(counter),
    )


def _list_private_threads(campaign: Campaign) -> set[int]:
    rooms = (each.room for each in campaign.story if each.room)
    return {room.id for room in rooms if room.privacy is Privacy.PRIVATE_THREAD}


def _prepare_import(file: Campaign, actor: Actor, first: int) -> Campaign:
    try:
        check_campaign(file)
        check_season(file)
        check_story(file)
        check_notes(file)
    except Refusal as why:
        raise Refusal(f"{DAMAGED} {why}") from None
    gms = file.gms if actor.id in file.gms else (*file.gms[: limits.GMS - 1], actor.id)
    if file.home is None or actor.readers.channel.sees(file.home) is None:
        # It may come from another server, where Discord will not say what became of its private threads.
        threads = {*file.deleted_threads, *_list_private_threads(file)}
        file = replace(file, deleted_threads=tuple(sorted(threads)))
    return renumber_campaign(replace(file, gms=gms, trouble=make_pool(file.trouble)), first)


# Going back to a copy of a campaign: the sheets are the copy's, and the story keeps all that came since.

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
    by_number = {(each.season, each.number): each.id for each in copy.episodes}
    episodes = {each.id: each for each in present.episodes}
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
    check_story_size(sum(each.size for each in merged))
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
