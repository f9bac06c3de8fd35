from dataclasses import dataclass, field, replace
from typing import Any, Protocol, TypeVar

from engine.campaign.lead import Lead
from engine.campaign.requests import Request
from engine.campaign.scene import Offer
from engine.campaign.settings import Settings
from engine.campaign.sketch import Sketch
from engine.campaign.story import Cue, GmNote, Passage, Portrait
from engine.campaign.walk import Pathways
from engine.core import names
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.rooms import TABLE, Privacy, Room, Venue
from engine.signature.points import Purse
from engine.signature.successes import Clash
from engine.smallville import trouble
from engine.smallville.contests import Contest
from engine.smallville.crowds import Crowd
from engine.smallville.rolls import Roll


@dataclass(frozen=True, slots=True)
class Episode:
    """An episode's number and title. `ended` is set by /episode end, when Tag Scenes are due.

    `id` is unique, unlike the number, which is used again if the start of an episode is undone.
    """

    number: int = 1
    id: int = 0
    title: str = ""
    ended: bool = False
    season: int = 1


@dataclass(frozen=True, slots=True)
class EpisodeRecord:
    """An episode as it ended: every sheet, with its deeds and Tag Scene. `id` is that of the next episode."""

    id: int
    episode: Episode
    sheets: tuple[Lead, ...]
    times_rolled: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True, slots=True)
class Scene:
    """The scene now being played at a venue: the table's channels, a thread, or a channel that is an aside.

    Its rolls, Contests, requests, Details and aid each carry that venue, and its story carries its id.
    In each episode, `number` counts from 1 at each venue.
    """

    number: int = 1
    title: str = ""
    id: int = 0
    venue: Venue = TABLE
    venue_name: str = ""
    """The name of its thread or aside channel."""
    played: bool = False
    latest_rolls: tuple[tuple[int, int], ...] = ()
    """Pairs each Lead with the id of its last roll at this venue."""
    absent: tuple[str, ...] = ()
    """The players and GMs who are known to be unable to see this aside."""
    cues: tuple[Cue, ...] = ()

    @property
    def untitled_name(self) -> str:
        if not self.venue_name:
            return f"Scene {self.number}"
        return self.venue_name if self.number == 1 else f"{self.venue_name}, scene {self.number}"

    @property
    def heading(self) -> tuple[int, int, str]:
        """The part of a scene that /scene changes, and that play does not."""
        return self.id, self.number, self.title


WHOLE_SERVER = 0
"""A stand-in channel id for every channel that has no link of its own."""


@dataclass(frozen=True, slots=True)
class Campaign:
    """The whole state of one game. Members are stored by their Discord ids.

    `next_id` is the next id for anything that a button can name. It never goes back.
    `using` pairs each member with the Lead that they chose with /lead use.
    `rolls` holds only the rolls of open Contests and any that a tapped button names. The rest stay in
    storage.
    `times_rolled` pairs each Lead with the number of rolls that it has ever made.
    `season` holds the records of past episodes, and is loaded only by commands that look back.
    """

    name: str
    id: int = 0
    next_id: int = 1
    settings: Settings = field(default_factory=Settings)
    episode: Episode = field(default_factory=Episode)
    gms: tuple[str, ...] = ()
    away: tuple[str, ...] = ()
    using: tuple[tuple[str, int], ...] = ()
    pool_open: bool = False
    pool: Purse = field(default_factory=Purse)
    trouble: tuple[Die, ...] = trouble.START
    leads: tuple[Lead, ...] = ()
    requests: tuple[Request, ...] = ()
    contests: tuple[Contest, ...] = ()
    rolls: tuple[Roll, ...] = ()
    scenes: tuple[Scene, ...] = (Scene(),)
    """The table's scene, and then that of each thread or aside that has one in this episode."""
    times_rolled: tuple[tuple[int, int], ...] = ()
    season: tuple[EpisodeRecord, ...] = ()
    ordinary_channels: tuple[int, ...] = ()
    """The channels that a GM has said hold no secrets, whatever their permissions."""
    introduced: tuple[tuple[int, str], ...] = ()
    """The hidden Features that the table has seen roll, each with the name that it went by."""
    sketch: Sketch = field(default_factory=Sketch)
    pathways: Pathways = field(default_factory=Pathways)
    introduced_in: tuple[tuple[int, str, Room], ...] = ()
    """The hidden Features seen in a private room, each with the name that it went by and that room."""
    story: tuple[Passage, ...] = ()
    """The story, loaded only by commands that look back. In play it holds just the passages being added."""
    portraits: tuple[Portrait, ...] = ()
    cast_order: tuple[int, ...] = ()
    """The Leads' ids as they stood when one last left the cast, so that nobody's colour changes."""
    crowds: tuple[Crowd, ...] = ()
    clashes: tuple[Clash, ...] = ()
    """The Signature actions that wait for a defender, and the results that may still lead to a wound."""
    channels: tuple[int, ...] = ()
    """The channels that are linked to the campaign, which may include `WHOLE_SERVER`."""
    home: Room | None = None
    """Where the game began. Unless it covers the whole server, its table is whoever can read that."""
    shared: tuple[tuple[int, int], ...] = ()
    """The asides that have become part of the table's story, each as its room's id and its scene's."""
    undone_scenes: tuple[tuple[int, int], ...] = ()
    """Pairs the id of each aside's scene whose start is undone with that of the scene it is now part of."""
    deleted_threads: tuple[int, ...] = ()
    """The private threads that held an aside, and are known to be gone."""
    gm_notes: tuple[GmNote, ...] = ()
    """The GMs' notes. They are here only on their way to or from a campaign file."""

    @property
    def cast(self) -> list[Lead]:
        """The Leads, without the Features and the retired."""
        return [lead for lead in self.active if not lead.feature]

    @property
    def active(self) -> list[Lead]:
        """The Leads and Features who have not retired."""
        return [lead for lead in self.leads if not lead.retired]

    @property
    def episodes(self) -> list[Episode]:
        """The past episodes that are loaded, and then the one under way."""
        return [*(record.episode for record in self.season), self.episode]

    @property
    def colour_order(self) -> tuple[int, ...]:
        """The ids of all who are or were Leads, in the order in which they take colours."""
        return tuple(dict.fromkeys((*self.cast_order, *(each.id for each in self.leads if not each.feature))))

    @property
    def voters(self) -> list[str]:
        """The Players who have a Lead that has not retired."""
        return list(dict.fromkeys(lead.player for lead in self.active if lead.player is not None))

    @property
    def players(self) -> list[str]:
        return list(dict.fromkeys(lead.player for lead in self.leads if lead.player is not None))

    @property
    def conflicts(self) -> list[Contest | Crowd | Clash]:
        """The Contests, Tests, Showdowns, and actions against another character."""
        return [*self.contests, *self.crowds, *self.clashes]

    @property
    def rolls_in_play(self) -> set[int]:
        """The ids of the rolls that the rules may need at any time, and that are always loaded."""
        showdowns = (each for each in self.crowds if not (each.is_test or each.closed))
        return {
            *(side.roll for each in self.contests for side in each.sides),
            *(entrant.roll for each in showdowns for entrant in each.entrants),
            *(each.id for each in self.crowds if each.is_test),
        }

    @property
    def offers(self) -> list[Offer]:
        return [lead.scene.offer for lead in self.leads if lead.scene.offer]

    @property
    def waiting_items(self) -> "list[Item]":
        """The requests, Contests, group Tests, Showdowns, actions and offers that wait for an answer."""
        crowds = (each for each in self.crowds if each.awaited)
        clashes = (each for each in self.clashes if each.waits)
        return [*self.requests, *self.contests, *crowds, *clashes, *self.offers]

    @property
    def waiting(self) -> set[int]:
        """The ids of the waiting items, and of Pathways while that goes on."""
        pathways = [self.pathways.id] if self.in_pathways and self.pathways.id else []
        return {*(each.id for each in self.waiting_items), *pathways}

    @property
    def cues(self) -> tuple[Cue, ...]:
        """The posts that the scenes wait for. They have no message of their own, and hold nothing up."""
        every = [cue for scene in self.scenes for cue in scene.cues]
        active = {lead.id for lead in self.active} if every else ()
        return tuple(cue for cue in every if cue.lead in active)

    @property
    def in_pathways(self) -> bool:
        """Whether Pathways has been started, and not everyone has finished it."""
        if not self.pathways.chart:
            return False
        finished = [lead.walk.at.finished for lead in self.leads if lead.walk]
        return not (finished and all(finished))

    def lead(self, ref: str | int) -> Lead:
        """Gets a Lead or Feature by its typed name, or by the id that a button carries."""
        if isinstance(ref, str):
            return names.pick(self.leads, ref, "This campaign has no Lead or Feature")
        return get_by_id(self.leads, ref, "That Lead is no longer in the campaign. /table lists everyone.")

    @property
    def scene(self) -> Scene:
        """The scene that the table's channels share."""
        return self.scenes[0]

    def scene_at(self, venue: Venue) -> Scene:
        """Gets a venue's scene or, if it has none yet, a blank one whose id is 0."""
        return next((each for each in self.scenes if each.venue.key == venue.key), Scene(venue=venue))

    def with_scene(self, scene: Scene) -> "Campaign":
        """Returns the campaign with this scene in place of the one at its venue."""
        scenes = {each.venue.key: each for each in (*self.scenes, scene)}
        return replace(self, scenes=tuple(sorted(scenes.values(), key=lambda each: each.venue.key or 0)))

    @property
    def items(self) -> "list[Item]":
        """All that has an id and a venue: the requests, conflicts, offers and loaded rolls."""
        return [*self.requests, *self.conflicts, *self.offers, *self.rolls]

    @property
    def has_play(self) -> bool:
        """Whether anything has been played in this episode."""
        tag_scenes = any(lead.scene.id or lead.scene.begun for lead in self.leads)
        return tag_scenes or any(scene.played or scene.number > 1 for scene in self.scenes)

    def find_item(self, item: int | None) -> "Item | None":
        return next((each for each in self.items if each.id == item), None)

    def is_aside(self, room: Room | None) -> bool:
        """Whether what was recorded with this room is still kept from the table."""
        if room is None or room.privacy is Privacy.OPEN or room.id in self.ordinary_channels:
            return False
        return (room.id, room.scene) not in self.shared

    def find_standing_room(self, room: Room) -> Room:
        """Finds the aside that this one counts as: itself, unless the start of its scene is undone."""
        return replace(room, scene=dict(self.undone_scenes).get(room.scene, room.scene))

    def list_controllers(self, lead: Lead | None) -> tuple[str, ...]:
        """Lists the members who act for a character: its player, or else the GMs. None is the GM's side."""
        return self.gms if lead is None or lead.player is None else (lead.player,)

    def with_item(self, item: "Listed") -> "Campaign":
        """Returns the campaign with this item added, or in place of the one with its id."""
        part = _LISTED_IN[type(item)]
        changed: dict[str, Any] = {part: put_by_id(getattr(self, part), item)}
        return replace(self, **changed)

    def without(self, *items: "Listed") -> "Campaign":
        campaign = self
        for item in items:
            part = _LISTED_IN[type(item)]
            changed: dict[str, Any] = {part: drop_by_id(getattr(campaign, part), item.id)}
            campaign = replace(campaign, **changed)
        return campaign

    def with_crowd_roll(self, roll: Roll) -> "Campaign":
        """Stores a new or changed roll, and its result in the crowd that it is part of, if any."""
        crowd = by_id(self.crowds, roll.crowd)
        return (self.with_item(crowd.having_rolled(roll)) if crowd else self).with_item(roll)

    def take_id(self) -> tuple["Campaign", int]:
        """Takes the next unused id, and returns it with the campaign whose counter has moved on."""
        return replace(self, next_id=self.next_id + 1), self.next_id


Listed = Request | Contest | Crowd | Clash | Roll
Item = Listed | Offer
_LISTED_IN = {Request: "requests", Contest: "contests", Crowd: "crowds", Clash: "clashes", Roll: "rolls"}


class Identified(Protocol):
    @property
    def id(self) -> int: ...


T = TypeVar("T", bound=Identified)


def by_id(items: tuple[T, ...], wanted: int | None) -> T | None:
    return next((item for item in items if item.id == wanted), None)


def get_by_id(items: tuple[T, ...], wanted: int, why_missing: str) -> T:
    found = by_id(items, wanted)
    if found is None:
        raise Refusal(why_missing)
    return found


def put_by_id(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    """Adds an item, or replaces the one with its id, keeping the items in order of id."""
    return tuple(sorted((*drop_by_id(items, item.id), item), key=lambda each: each.id))


def drop_by_id(items: tuple[T, ...], unwanted: int) -> tuple[T, ...]:
    return tuple(item for item in items if item.id != unwanted)


def diff_by_id(before: tuple[T, ...], after: tuple[T, ...]) -> list[tuple[int, T | None, T | None]]:
    """Lists (id, old, new) for each item that was added, removed or changed."""
    if before is after:
        return []
    old, new = {each.id: each for each in before}, {each.id: each for each in after}
    each = ((at, old.get(at), new.get(at)) for at in sorted(old.keys() | new.keys()))
    return [(at, was, now) for at, was, now in each if was is not now and was != now]
