"""Who sees what. Every reader is handed a campaign that `seen_by` has filtered, and decides nothing."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, TypeVar

from engine.actions.outcome import Outcome
from engine.campaign.lead import Lead
from engine.campaign.rooms import Privacy, Room
from engine.campaign.state import Campaign, EpisodeRecord, by_id, differing
from engine.smallville.contests import Contest
from engine.smallville.rolls import Roll

R = TypeVar("R")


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
    unseen = {item for item, room in campaign.rooms if not viewer.may_read(campaign, room)}
    leads = without_hidden(campaign).leads if hidden else campaign.leads
    return replace(
        campaign,
        leads=tuple(_sheet_seen(campaign, viewer, lead, unseen) for lead in leads),
        requests=tuple(each for each in campaign.requests if each.id not in unseen),
        contests=tuple(each for each in campaign.contests if each.id not in unseen),
        pathways=replace(campaign.pathways, id=0) if campaign.pathways.id in unseen else campaign.pathways,
        rolls=tuple(_roll_seen(campaign, viewer, roll) for roll in campaign.rolls),
        season=tuple(_record_seen(campaign, viewer, record, hidden) for record in campaign.season),
    )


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


def without_hidden(campaign: Campaign) -> Campaign:
    """A hidden Feature that has rolled in public stays, as a name alone."""
    known = dict(campaign.introduced)
    leads = tuple(
        Lead(known[lead.id], lead.id, feature=True, hidden=True, aid=lead.aid) if lead.hidden else lead
        for lead in campaign.leads
        if lead.id in known or not lead.hidden
    )
    return replace(campaign, leads=leads)


def hidden_in(*states: Campaign) -> set[int]:
    return {lead.id for state in states for lead in state.leads if lead.hidden}


def is_behind_the_screen(before: Campaign, outcome: Outcome[object]) -> bool:
    """Whether a change is about a hidden Feature's sheet, so that its report is for the GMs alone."""
    after, report = outcome.campaign, outcome.report
    hidden = hidden_in(before, after)
    if not hidden:
        return False
    if isinstance(report, Roll) and report.lead in hidden:
        return report.lead not in dict(after.introduced)
    if type(report) is int:
        # Opening a Tag Scene reports the scene's id.
        return any(lead.hidden and lead.scene.id == report for lead in after.leads)
    if leads := list(_leads_in(part for _, part in (("", report), *_parts(report)))):
        return any(lead.hidden and not lead.is_name_only for lead in leads)
    touched = any(lead in hidden for lead, _, _ in differing(before.leads, after.leads))
    return touched and _in_the_open(before, hidden) == _in_the_open(after, hidden)


def is_of_a_secret_roll(before: Campaign, after: Campaign) -> bool:
    """Whether a change made, undid or redid a roll that is still secret."""
    return any(now and now.secret for _, _, now in differing(before.rolls, after.rolls))


def _in_the_open(campaign: Campaign, hidden: set[int]) -> Campaign:
    leads = tuple(lead for lead in campaign.leads if lead.id not in hidden)
    return replace(campaign, leads=leads, next_id=0, using=(), introduced=(), rooms=())


def _parts(report: Any) -> list[tuple[str, Any]]:
    if not is_dataclass(report) or isinstance(report, Lead | Roll | Contest):
        return []
    return [(each.name, getattr(report, each.name)) for each in fields(report)]


def _leads_in(parts: Iterable[object]) -> Iterator[Lead]:
    for part in parts:
        yield from (each for each in (part if isinstance(part, tuple) else [part]) if isinstance(each, Lead))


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
