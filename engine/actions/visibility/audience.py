"""Who sees what. Code that shows a campaign gets it from `filter_campaign`, and hides nothing itself."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

from engine.actions.outcome import Outcome, R
from engine.campaign.lead import Lead
from engine.campaign.requests import Request
from engine.campaign.scene import Offer
from engine.campaign.state import WHOLE_SERVER, Campaign, EpisodeRecord, Listed, Scene, by_id, diff_by_id
from engine.campaign.story import Passage
from engine.core import names
from engine.core.rooms import TABLE, Privacy, Room, Venue
from engine.signature.successes import Clash
from engine.smallville.contests import Contest
from engine.smallville.crowds import Crowd
from engine.smallville.rolls import Roll

UNNAMED = "Someone unseen"
"""What a hidden Feature is called where it must be spoken of, and no GM has named it."""


@dataclass(frozen=True, slots=True)
class Viewer:
    """Someone who will read a message: one member or, if `member` is None, everyone who can read a channel.

    `sees(room)` says whether they can read a room, and gives None if its channel has been deleted.
    `is_unknown(room)` says whether Discord does not tell the bot who can read it.
    `awaited_by` are the ids of the items that wait for them in rooms whose readers cannot be told from here.
    """

    member: str | None = None
    sees: Callable[[Room], bool | None] = lambda _room: True
    manages_server: bool = False
    is_unknown: Callable[[Room], bool] = lambda _room: False
    awaited_by: frozenset[int] = frozenset()

    def is_gm(self, campaign: Campaign) -> bool:
        return self.member in campaign.gms

    def may_read(self, campaign: Campaign, room: Room | None) -> bool:
        """Whether this viewer may read what was recorded with a room. Once that is gone, only a GM may."""
        if room is None or not campaign.is_aside(room):
            return True
        seen = self.sees(room)
        return bool(seen) or ((seen is None or room.id in campaign.deleted_threads) and self.is_gm(campaign))


ANYONE = Viewer()
"""A viewer who sees every room, for a message posted in the same room as the things that it shows."""


def make_room_viewer(room: Room | None) -> Viewer:
    """Makes a viewer for all who read a room, assuming that they see only it and the table."""
    return Viewer(sees=lambda other: room is not None and other.id == room.id)


NO_SCENE = -1
"""The `Room.scene` of what is done in an aside that has no scene yet."""
NEVER_SHARED = -2
"""The `Room.scene` of a history entry that may give an undone title, which no sharing should show."""


@dataclass(frozen=True, slots=True)
class Readers:
    """Who will see the answer to a command, and where it was given.

    `caller` is the member who gave it, and `channel` is everyone who can read its channel.
    `is_hidden` is set if the channel is hidden from @everyone.
    `thread` is the channel's id if it is a thread or forum post, and `name` is what it is called.
    `all_read(a, b)` says whether all who can read the room `a`, or for None the server, can read `b`.
    `absent` are the players and GMs who cannot see the channel, or None if Discord has not been asked.
    """

    caller: Viewer = ANYONE
    channel: Viewer = ANYONE
    room: Room | None = None
    is_hidden: bool = False
    thread: int | None = None
    name: str = ""
    all_read: Callable[[Room | None, Room], bool] = lambda _a, _b: False
    absent: tuple[str, ...] | None = None

    def venue_in(self, campaign: Campaign) -> Venue:
        """Decides where a command is given: at the table or in an aside, and in which channel or thread."""
        if self.room is None:
            return TABLE
        venue = Venue(self.thread or self.room.id, self.thread is not None)
        if self.is_at_table(campaign, self.room):
            return venue
        scene = campaign.scene_at(replace(venue, aside=self.room))
        # Play goes on under an undone scene's id, so that a redo takes it all back into that scene.
        undone = (each for each, standing in campaign.undone_scenes if standing == scene.id)
        return replace(venue, aside=replace(self.room, scene=max(undone, default=scene.id or NO_SCENE)))

    def is_at_table(self, campaign: Campaign, room: Room) -> bool:
        """Whether all who can read the game's own channels can read this room now."""
        if room.privacy is Privacy.OPEN or room.id in campaign.ordinary_channels:
            return True
        home = self.find_home(campaign)
        return home is not None and (home.id == room.id or self.all_read(home, room))

    def find_home(self, campaign: Campaign) -> Room | None:
        """Finds the room whose readers are a game's table. None if the game covers the whole server.

        That is where it began or, once that is gone, its oldest channel. One that shuts out some who can read
        another of its private channels is passed over, since it is likely to be the GMs' own.
        """
        if WHOLE_SERVER in campaign.channels:
            return None
        home = campaign.home
        if home and home.id not in campaign.deleted_threads and self.channel.sees(home) is not None:
            return home
        linked = (Room(channel, Privacy.PRIVATE) for channel in sorted(campaign.channels))
        left = [room for room in linked if self.channel.sees(room) is not None]
        private = [room for room in left if not self.all_read(None, room)]

        def is_narrower(room: Room) -> bool:
            return any(self.all_read(room, other) and not self.all_read(other, room) for other in private)

        return next((room for room in left if not is_narrower(room)), None)


def filter_campaign(campaign: Campaign, viewer: Viewer) -> Campaign:
    """Removes what a viewer may not see: hidden Features, secret dice, and play in rooms they cannot read."""
    hidden = set() if viewer.is_gm(campaign) else find_hidden_ids(campaign)
    unseen = find_unseen_items(campaign, viewer)
    leads = drop_hidden_features(campaign, viewer).leads if hidden else campaign.leads
    in_play: list[Listed] = [*campaign.requests, *campaign.conflicts]
    return replace(
        campaign.without(*(each for each in in_play if each.id in unseen)),
        leads=tuple(_filter_sheet(campaign, viewer, lead, unseen) for lead in leads),
        rolls=tuple(_filter_roll(campaign, viewer, roll) for roll in campaign.rolls if roll.id not in unseen),
        scenes=tuple(_filter_scenes(campaign, viewer)),
        introduced_in=tuple(_filter_introductions(campaign, viewer)),
        gm_notes=campaign.gm_notes if viewer.is_gm(campaign) else (),
        season=tuple(_filter_record(campaign, viewer, record, hidden) for record in campaign.season),
        story=filter_story(campaign, campaign.story, viewer),
        # Portraits are fetched separately, by the digests on the sheets and passages that remain.
        portraits=(),
    )


def _filter_scenes(campaign: Campaign, viewer: Viewer) -> Iterator[Scene]:
    """Keeps the scenes that a viewer may read. Of one that only waits for them, it keeps who is absent."""
    called_to = {each.venue.key for each in map(campaign.find_item, viewer.awaited_by) if each}
    for scene in campaign.scenes:
        if viewer.may_read(campaign, scene.venue.aside):
            yield scene
        elif scene.venue.key in called_to or not viewer.awaited_by.isdisjoint(cue.id for cue in scene.cues):
            cues = tuple(each for each in scene.cues if each.id in viewer.awaited_by)
            yield Scene(venue=scene.venue, absent=scene.absent, cues=cues)


def filter_story(campaign: Campaign, story: tuple[Passage, ...], viewer: Viewer) -> tuple[Passage, ...]:
    """Keeps the story passages that a viewer may read: those from rooms they see, less any for GMs only."""
    is_gm = viewer.is_gm(campaign)
    return tuple(
        each for each in story if (is_gm or not each.screened) and viewer.may_read(campaign, each.room)
    )


def find_unseen_items(campaign: Campaign, viewer: Viewer) -> set[int]:
    """Finds the ids of the rolls, Contests and other items in rooms that the viewer cannot read."""
    unseen = {each.id for each in campaign.items if not viewer.may_read(campaign, each.venue.aside)}
    return unseen - viewer.awaited_by


def knows_of(campaign: Campaign, viewer: Viewer, item: Request | Contest | Crowd | Clash | Offer) -> bool:
    """Whether a member can read an item, or takes part in it. Only then may a rule tell them of it."""
    if viewer.may_read(campaign, item.venue.aside):
        return True
    if isinstance(item, Offer):
        players = [lead.player for lead in campaign.leads if lead.scene.offer == item]
    elif isinstance(item, Request):
        players = [item.asker, campaign.lead(item.lead).player]
    else:
        players = [lead.player for lead in campaign.leads if lead.id in item.leads]
        if viewer.member in players:
            return True
        players += [None] if len(players) < 2 else []
    takes_part = viewer.member in players or (None in players and viewer.is_gm(campaign))
    return takes_part and viewer.member not in campaign.scene_at(item.venue).absent


def find_known_names(campaign: Campaign, viewer: Viewer) -> dict[int, str]:
    """Maps each hidden Feature that the viewer has met, by id, to its name in public, or else in an aside."""
    met = {at: name for at, name, _ in _filter_introductions(campaign, viewer)}
    known, hidden = met | dict(campaign.introduced), find_hidden_ids(campaign)
    return {at: name for at, name in known.items() if at in hidden}


def _filter_introductions(campaign: Campaign, viewer: Viewer) -> Iterator[tuple[int, str, Room]]:
    facing = (each for each in campaign.conflicts if each.id in viewer.awaited_by)
    called_to = {each.venue.aside.id for each in facing if each.venue.aside}
    for at, name, room in campaign.introduced_in:
        if room.id in called_to or viewer.may_read(campaign, room):
            yield at, name, room


def filter_outcome(outcome: Outcome[R], viewer: Viewer) -> Outcome[R]:
    """Filters an outcome for a viewer: the campaign before and after, and the report."""
    before = outcome.before
    was, now = filter_campaign(before, viewer), filter_campaign(outcome.campaign, viewer)
    unseen = {each.id for each in before.conflicts} - {each.id for each in was.conflicts}

    def seen(part: Any) -> Any:
        if isinstance(part, Roll):
            return by_id(now.rolls, part.id) or part
        if isinstance(part, tuple) and part and all(isinstance(each, Contest | Crowd) for each in part):
            return tuple(each for each in part if each.id not in unseen)
        return part

    report = seen(outcome.report)
    if changed := {name: seen(part) for name, part in _list_report_fields(report) if seen(part) != part}:
        report = replace(report, **changed)
    return replace(outcome, before=was, campaign=now, report=report)


def drop_hidden_features(campaign: Campaign, viewer: Viewer | None = None) -> Campaign:
    """Drops hidden Features, keeping a bare name for those the viewer (by default, everyone) has met."""
    return reduce_to_names(campaign, find_known_names(campaign, viewer or make_room_viewer(None)))


def reduce_to_names(campaign: Campaign, known: dict[int, str]) -> Campaign:
    """Removes the hidden Features from a campaign, leaving a stand-in for each whose id is in `known`.

    A stand-in has only the name that `known` gives it, and any aid for its next roll.
    """
    leads = tuple(
        Lead(known[lead.id], lead.id, feature=True, hidden=True, aid=lead.aid) if lead.hidden else lead
        for lead in campaign.leads
        if lead.id in known or not lead.hidden
    )
    return replace(campaign, leads=leads)


def find_hidden_ids(*states: Campaign) -> set[int]:
    return {lead.id for state in states for lead in state.leads if lead.hidden}


def names_hidden_feature(campaign: Campaign, member: str, named: Iterable[str], texts: Iterable[str]) -> bool:
    """Whether a GM has typed a hidden Feature's name: in part among `named`, or whole within `texts`."""
    hidden = [names.key(lead.name) for lead in campaign.leads if lead.hidden]
    if not hidden or member not in campaign.gms:
        return False
    every = [lead.name for lead in campaign.leads]
    meant = (names.match_name(every, part) or "" for text in named for part in (text, *text.split(",")))
    return any(name in names.key(text) for text in (*meant, *texts) for name in hidden)


def is_behind_the_screen(before: Campaign, outcome: Outcome[object], channel: Viewer = ANYONE) -> bool:
    """Whether a change is about a hidden Feature's sheet, so that its report is not for the channel."""
    after = outcome.campaign
    hidden = find_hidden_ids(before, after)
    if not hidden:
        return False
    unmet = hidden - find_known_names(after, channel).keys()
    if any(now and now.secret and now.lead in unmet for _, _, now in diff_by_id(before.rolls, after.rolls)):
        return True
    if outcome.leads:
        # One that has just been revealed is hidden no longer, and one that was deleted still is.
        return any((by_id(after.leads, at) or before.lead(at)).hidden for at in outcome.leads)
    touched = any(lead in hidden for lead, _, _ in diff_by_id(before.leads, after.leads))
    return touched and _keep_public_part(before, hidden) == _keep_public_part(after, hidden)


def is_of_a_secret_roll(before: Campaign, after: Campaign) -> bool:
    """Whether a change made, undid or redid a roll that is still secret."""
    return any(now and now.secret for _, _, now in diff_by_id(before.rolls, after.rolls))


def _keep_public_part(campaign: Campaign, hidden: set[int]) -> Campaign:
    leads = tuple(lead for lead in campaign.leads if lead.id not in hidden)
    return replace(
        campaign,
        leads=leads,
        next_id=0,
        using=(),
        introduced=(),
        introduced_in=(),
        scenes=(replace(campaign.scene, played=False, venue=TABLE),),
        shared=(),
        undone_scenes=(),
        story=(),
        portraits=(),
    )


def _list_report_fields(report: Any) -> list[tuple[str, Any]]:
    if not is_dataclass(report) or isinstance(report, Lead | Roll | Contest | Crowd | Clash):
        return []
    return [(each.name, getattr(report, each.name)) for each in fields(report)]


def _filter_sheet(campaign: Campaign, viewer: Viewer, lead: Lead, unseen: set[int]) -> Lead:
    """Removes from a sheet the deeds, Details, aid, framing and offer that a viewer may not read."""
    lead = lead.keeping_effects(lambda venue: viewer.may_read(campaign, venue.aside))
    scene = lead.scene
    if scene.offer and scene.offer.id in unseen:
        scene = replace(scene, offer=None)
    if not viewer.may_read(campaign, scene.room):
        scene = replace(scene, framing="")
    deeds = [deed for deed in lead.deeds if not deed.room or viewer.may_read(campaign, deed.room)]
    if not viewer.is_gm(campaign):
        deeds = [deed for deed in deeds if not deed.secret_roll]
    if scene is lead.scene and len(deeds) == len(lead.deeds):
        return lead
    return replace(lead, scene=scene, deeds=tuple(deeds))


def _filter_roll(campaign: Campaign, viewer: Viewer, roll: Roll) -> Roll:
    is_theirs = viewer.member is not None and viewer.member == roll.roller and not roll.blind
    if not roll.secret or is_theirs or viewer.is_gm(campaign):
        return roll
    return Roll(
        (),
        id=roll.id,
        roller=roll.roller,
        lead=roll.lead,
        secret=True,
        blind=roll.blind,
        void=roll.void,
        venue=roll.venue,
    )


def _filter_record(
    campaign: Campaign, viewer: Viewer, record: EpisodeRecord, hidden: set[int]
) -> EpisodeRecord:
    """Filters a past episode for a viewer. A Feature's sheets from while it was hidden stay hidden."""
    sheets = tuple(
        _filter_sheet(campaign, viewer, sheet, set())
        for sheet in record.sheets
        if viewer.is_gm(campaign) or not (sheet.hidden or sheet.id in hidden)
    )
    return replace(record, sheets=sheets)
