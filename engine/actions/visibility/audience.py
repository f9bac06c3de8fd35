"""Who sees what. Every reader is handed a campaign that `seen_by` has filtered, and decides nothing."""

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, TypeVar

from engine.actions.outcome import Outcome
from engine.campaign.lead import Lead
from engine.campaign.rooms import Privacy, Room
from engine.campaign.state import Campaign, EpisodeRecord, by_id, differing
from engine.smallville.contests import Contest
from engine.smallville.rolls import Roll

R = TypeVar("R")
UNNAMED = "Someone unseen"
"""What a hidden Feature is called where it must be spoken of, and no GM has named it."""


def _everywhere(_room: Room) -> bool:
    return True


def _nowhere(_room: Room) -> bool:
    return False


@dataclass(frozen=True, slots=True)
class Viewer:
    """One member, or with no `member` all who can read a channel.

    `sees` says whether they can see a room, or None if its channel is gone. `is_unknown` says that
    Discord does not tell the bot who can.
    """

    member: str | None = None
    sees: Callable[[Room], bool | None] = _everywhere
    manages_server: bool = False
    is_unknown: Callable[[Room], bool] = _nowhere

    def is_gm(self, campaign: Campaign) -> bool:
        return self.member in campaign.gms

    def may_read(self, campaign: Campaign, room: Room | None) -> bool:
        """Whether this viewer may read what was done in a room. Older data has no room, and is public."""
        if room is None or room.id in campaign.ordinary_channels:
            return True
        seen = self.sees(room)
        return (room.privacy is Privacy.OPEN or self.is_gm(campaign)) if seen is None else seen


ANYONE = Viewer()
"""For a message that stays in the room of the thing that it shows."""


def readers_of(room: Room | None) -> Viewer:
    """Those who can read this room, of whom nothing more is known: they see it, and what is open to all."""
    return Viewer(
        sees=lambda other: other.privacy is Privacy.OPEN or (room is not None and other.id == room.id)
    )


def is_open(room: Room | None) -> bool:
    return room is None or room.privacy is Privacy.OPEN


@dataclass(frozen=True, slots=True)
class Onlookers:
    """Who gave a command, who can read the channel that it was given in, and that channel's room.

    `is_hidden`: the channel is hidden from @everyone.
    """

    caller: Viewer = ANYONE
    channel: Viewer = ANYONE
    room: Room | None = None
    is_hidden: bool = False


def seen_by(campaign: Campaign, viewer: Viewer) -> Campaign:
    """Without the Features, the dice and the doings in other rooms that are hidden from the viewer."""
    hidden = set() if viewer.is_gm(campaign) else {lead.id for lead in campaign.leads if lead.hidden}
    unseen = unseen_items(campaign, viewer)
    leads = without_hidden(campaign, viewer).leads if hidden else campaign.leads
    return replace(
        campaign,
        leads=tuple(_sheet_seen(campaign, viewer, lead, unseen) for lead in leads),
        requests=tuple(each for each in campaign.requests if each.id not in unseen),
        contests=tuple(each for each in campaign.contests if each.id not in unseen),
        pathways=replace(campaign.pathways, id=0) if campaign.pathways.id in unseen else campaign.pathways,
        rolls=tuple(_roll_seen(campaign, viewer, roll) for roll in campaign.rolls if roll.id not in unseen),
        season=tuple(_record_seen(campaign, viewer, record, hidden) for record in campaign.season),
    )


def unseen_items(campaign: Campaign, viewer: Viewer) -> set[int]:
    """The ids of the rolls, Contests and other things that are in rooms which the viewer cannot read."""
    return {item for item, room in campaign.rooms if not viewer.may_read(campaign, room)}


def known_names(campaign: Campaign, viewer: Viewer) -> dict[int, str]:
    """By id, the name by which the viewer has met each hidden Feature. One used in the open comes first."""
    met = {at: name for at, name, room in campaign.introduced_in if viewer.may_read(campaign, room)}
    known, hidden = met | dict(campaign.introduced), hidden_in(campaign)
    return {at: name for at, name in known.items() if at in hidden}


def outcome_seen_by(before: Campaign, outcome: Outcome[R], viewer: Viewer) -> tuple[Campaign, Outcome[R]]:
    """The two states of a change, and its report to match."""
    was, now = seen_by(before, viewer), seen_by(outcome.campaign, viewer)
    unseen = {each.id for each in before.contests} - {each.id for each in was.contests}

    def seen(part: Any) -> Any:
        if isinstance(part, Roll):
            return by_id(now.rolls, part.id) or part
        if isinstance(part, tuple) and part and all(isinstance(each, Contest) for each in part):
            return tuple(each for each in part if each.id not in unseen)
        return part

    report = seen(outcome.report)
    if changed := {name: seen(part) for name, part in _parts(report) if seen(part) != part}:
        report = replace(report, **changed)
    return was, replace(outcome, campaign=now, report=report)


def without_hidden(campaign: Campaign, viewer: Viewer | None = None) -> Campaign:
    """A hidden Feature stays, as a name alone, if the viewer has met it; with no viewer, if everyone has."""
    return with_bare_names(campaign, known_names(campaign, viewer or readers_of(None)))


def with_bare_names(campaign: Campaign, known: dict[int, str]) -> Campaign:
    """Drops the hidden Features, except that those in `known` keep that name and the aid that waits."""
    leads = tuple(
        Lead(known[lead.id], lead.id, feature=True, hidden=True, aid=lead.aid) if lead.hidden else lead
        for lead in campaign.leads
        if lead.id in known or not lead.hidden
    )
    return replace(campaign, leads=leads)


def hidden_in(*states: Campaign) -> set[int]:
    return {lead.id for state in states for lead in state.leads if lead.hidden}


def is_behind_the_screen(before: Campaign, outcome: Outcome[object], channel: Viewer = ANYONE) -> bool:
    """Whether a change is about a hidden Feature's sheet, so that its report is not for the channel."""
    after = outcome.campaign
    hidden = hidden_in(before, after)
    if not hidden:
        return False
    unmet = hidden - known_names(after, channel).keys()
    if any(now and now.secret and now.lead in unmet for _, _, now in differing(before.rolls, after.rolls)):
        return True
    if outcome.leads:
        # One that has just been revealed is hidden no longer, and one that was deleted still is.
        return any((by_id(after.leads, at) or before.lead(at)).hidden for at in outcome.leads)
    touched = any(lead in hidden for lead, _, _ in differing(before.leads, after.leads))
    return touched and _in_the_open(before, hidden) == _in_the_open(after, hidden)


def is_of_a_secret_roll(before: Campaign, after: Campaign) -> bool:
    """Whether a change made, undid or redid a roll that is still secret."""
    return any(now and now.secret for _, _, now in differing(before.rolls, after.rolls))


def _in_the_open(campaign: Campaign, hidden: set[int]) -> Campaign:
    leads = tuple(lead for lead in campaign.leads if lead.id not in hidden)
    return replace(campaign, leads=leads, next_id=0, using=(), introduced=(), introduced_in=(), rooms=())


def _parts(report: Any) -> list[tuple[str, Any]]:
    if not is_dataclass(report) or isinstance(report, Lead | Roll | Contest):
        return []
    return [(each.name, getattr(report, each.name)) for each in fields(report)]


def _sheet_seen(campaign: Campaign, viewer: Viewer, lead: Lead, unseen: set[int]) -> Lead:
    """A sheet's present state is public, wherever it changed. The story of the change is not."""
    scene = lead.scene
    if scene.offer and scene.offer.id in unseen:
        scene = replace(scene, offer=None)
    if not viewer.may_read(campaign, scene.room):
        scene = replace(scene, framing="")
    deeds = tuple(
        deed
        for deed in lead.deeds
        if viewer.may_read(campaign, deed.room) and (viewer.is_gm(campaign) or not deed.secret_roll)
    )
    if scene is lead.scene and len(deeds) == len(lead.deeds):
        return lead
    return replace(lead, scene=scene, deeds=deeds)


def _roll_seen(campaign: Campaign, viewer: Viewer, roll: Roll) -> Roll:
    is_theirs = viewer.member is not None and viewer.member == roll.roller and not roll.blind
    if not roll.secret or is_theirs or viewer.is_gm(campaign):
        return roll
    return Roll(
        (), id=roll.id, roller=roll.roller, lead=roll.lead, secret=True, blind=roll.blind, void=roll.void
    )


def _record_seen(
    campaign: Campaign, viewer: Viewer, record: EpisodeRecord, hidden: set[int]
) -> EpisodeRecord:
    """Revealing a Feature does not reveal the sheets that it had while it was hidden."""
    sheets = tuple(
        _sheet_seen(campaign, viewer, sheet, set())
        for sheet in record.sheets
        if viewer.is_gm(campaign) or not (sheet.hidden or sheet.id in hidden)
    )
    return replace(record, sheets=sheets)
