"""Taking back a change, by putting back exactly what it replaced."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any

from engine.actions.campaign.consistency import check_campaign
from engine.actions.outcome import Outcome
from engine.actions.play.after_roll import is_aid_from
from engine.actions.signature.requests import end_requests
from engine.campaign.lead import Lead
from engine.campaign.scene import Deed
from engine.campaign.settings import Settings
from engine.campaign.sketch import Sketch
from engine.campaign.state import Campaign, Episode, Scene, T, by_id, diff_by_id, drop_by_id, put_by_id
from engine.campaign.story import Cue, PassageKind
from engine.campaign.walk import Pathways
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.traits import Trait
from engine.signature.points import Purse
from engine.signature.successes import Clash
from engine.smallville.contests import Contest
from engine.smallville.crowds import Crowd
from engine.smallville.rolls import Roll


@dataclass(frozen=True, slots=True)
class Table:
    """The old values of the campaign-wide fields that a change replaced. An unchanged field is None."""

    name: str | None = None
    settings: Settings | None = None
    episode: Episode | None = None
    gms: tuple[str, ...] | None = None
    away: tuple[str, ...] | None = None
    using: tuple[tuple[str, int], ...] | None = None
    pool_open: bool | None = None
    pool: Purse | None = None
    trouble: tuple[Die, ...] | None = None
    sketch: Sketch | None = None
    pathways: Pathways | None = None

    def replaced(self) -> dict[str, Any]:
        each = ((part.name, getattr(self, part.name)) for part in fields(self))
        return {name: value for name, value in each if value is not None}


@dataclass(frozen=True, slots=True)
class Change:
    """What one action replaced, kept so that it can be undone.

    `leads`, `contests`, `crowds`, `clashes` and `rolls` map ids to old values, or to None if new.
    `scenes` are the scenes that it ended or gave a title, as they were.
    `decided` is set if the action rolled dice or ended a vote.
    `asked` maps the id of each request that it opened to that request's Lead.
    `involved` are the ids of all the Leads that it affected.
    `renamed` maps the id of each Complication request whose Trait it renamed to the Trait's old name.
    """

    actor: str | None
    decided: bool = False
    table: Table = field(default_factory=Table)
    leads: dict[int, Lead | None] = field(default_factory=dict)
    contests: dict[int, Contest | None] = field(default_factory=dict)
    rolls: dict[int, Roll | None] = field(default_factory=dict)
    asked: dict[int, int] = field(default_factory=dict)
    involved: tuple[int, ...] = ()
    renamed: dict[int, str] = field(default_factory=dict)
    scenes: tuple[Scene, ...] = ()
    crowds: dict[int, Crowd | None] = field(default_factory=dict)
    clashes: dict[int, Clash | None] = field(default_factory=dict)


class RefusedChange(Refusal):
    """Refuses an undo or a redo. The bot quotes the changes with these `numbers`, or else the one chosen."""

    def __init__(self, why: str, *numbers: int) -> None:
        super().__init__(why)
        self.numbers = numbers


def compute_change(before: Campaign, outcome: Outcome[object], actor: str | None) -> Change | None:
    """Works out what undoing an action must restore, or None if there is nothing, as after a plain roll."""
    if outcome.final:
        return None
    after = outcome.campaign
    old = {part.name: getattr(before, part.name) for part in fields(Table)}
    table = Table(**{name: value for name, value in old.items() if value != getattr(after, name)})
    if any(each.kind is PassageKind.SUMMARY for each in after.story):
        # A corrected summary changes nothing else, and is still what /undo should take back.
        table = replace(table, episode=before.episode)
    change = Change(
        actor,
        decided=bool(outcome.faces or outcome.decisions),
        table=table,
        leads=_collect_old_values(before.leads, after.leads),
        contests=_collect_old_values(before.contests, after.contests),
        crowds=_collect_old_values(before.crowds, after.crowds),
        clashes=_collect_old_values(before.clashes, after.clashes),
        rolls=_collect_old_values(before.rolls, after.rolls),
        asked={each.id: each.lead for each in after.requests if not by_id(before.requests, each.id)},
        renamed=_find_renamed_traits(before, after),
        scenes=tuple(_list_replaced_scenes(before, after)),
    )
    changed = {*change.contests, *change.crowds, *change.clashes}
    alters_a_roll = any(change.rolls.values())
    if not (table.replaced() or change.scenes or change.leads or change.asked or changed or alters_a_roll):
        return None
    sides = (lead for each in before.conflicts + after.conflicts if each.id in changed for lead in each.leads)
    return replace(change, involved=tuple(sorted({*change.leads, *change.asked.values(), *sides})))


def undo(campaign: Campaign, change: Change) -> Outcome[None]:
    """Puts back what a change replaced. `choose_undo` says which may be undone, and by whom."""
    gone = {lead for lead, was in change.leads.items() if was is None}
    opened = [each for each in campaign.requests if each.id in change.asked or each.lead in gone]
    campaign, decisions = end_requests(campaign, opened, "It was undone.")
    for scene in change.scenes:
        campaign = _join_scenes(campaign, campaign.scene_at(scene.venue), scene)
    if change.table.episode and change.table.episode.id != campaign.episode.id:
        campaign = replace(campaign, scenes=(campaign.scene,))
    campaign = _restore(campaign, change)
    try:
        check_campaign(campaign)
    except Refusal as why:
        raise RefusedChange(f"This clashes with a later change, so undo that one first. {why}") from None
    return Outcome(campaign, None, decisions=decisions)


def mentions(part: Any, member: str, erased: Collection[Lead]) -> bool:
    """Whether any part of a change holds a member's id, or any trace of an `erased` Lead."""
    match part:
        case Roll() if any(part.lead == lead.id for lead in erased):
            return True
        case Roll() | Lead() if any(is_aid_from(lead, face) for face in part.aid for lead in erased):
            return True
        case Deed(opponent=name) | Cue(speaker=name):
            return any(name == lead.name for lead in erased)
        case Trait():
            # A Relationship with an erased Lead is its owner's, and stays.
            return False
        case dict():
            return mentions(list(part.values()), member, erased)
        case tuple() | list():
            return any(mentions(each, member, erased) for each in part)
    if is_dataclass(part):
        return mentions([getattr(part, each.name) for each in fields(part)], member, erased)
    return bool(part == member)


def _join_scenes(campaign: Campaign, was: Scene, now: Scene) -> Campaign:
    """Makes an aside's undone scene part of the one before it, or on a redo parts them again.

    If either has been shared they stay apart, since an undo never changes who reads a scene.
    """
    undone = dict(campaign.undone_scenes)
    if undone.pop(now.id, None) and (room := now.venue.aside) and (room.id, now.id) in campaign.shared:
        raise RefusedChange("I cannot redo that private scene, because its posts have since been shared.")
    if was.id > now.id:
        if not (campaign.is_aside(was.venue.aside) and campaign.is_aside(now.venue.aside)):
            return campaign
        undone[was.id] = now.id
    # Ids only rise, so these began after `now` did.
    undone |= {each: now.id for each, standing in undone.items() if standing == was.id and each > now.id}
    return replace(campaign, undone_scenes=tuple(undone.items()))


def redo(campaign: Campaign, change: Change, reversal: Change) -> Outcome[None]:
    """Redoes a change by undoing its undo, which is `reversal`.

    It refuses if anything that the undo put back has changed since.
    """
    if _restore(campaign, change) != campaign:
        how = "First undo those, or redo any earlier change that was undone too. /history lists them."
        raise RefusedChange(f"A redo would overwrite newer changes. {how}")
    return undo(campaign, reversal)


def _restore(campaign: Campaign, change: Change) -> Campaign:
    for scene in change.scenes:
        # What has been played and rolled stays so.
        now = campaign.scene_at(scene.venue)
        if now.id == scene.id:
            scene = replace(now, number=scene.number, title=scene.title)
        elif now in campaign.scenes:
            scene = replace(scene, latest_rolls=now.latest_rolls, absent=now.absent)
        campaign = campaign.with_scene(scene)
    rolls = dict(change.rolls)
    for roll in campaign.rolls:
        if roll.id in rolls:
            # A roll that the change made stays on record, and one that has been revealed stays so.
            was = rolls[roll.id]
            rolls[roll.id] = replace(was, secret=roll.secret) if was else replace(roll, void=True)
    for request in campaign.requests:
        if request.complication and request.id in change.renamed:
            asked = replace(request.complication, trait=change.renamed[request.id])
            campaign = campaign.with_item(replace(request, complication=asked))
    return replace(
        campaign,
        **change.table.replaced(),
        leads=_put_back(campaign.leads, change.leads),
        contests=_put_back(campaign.contests, change.contests),
        crowds=_put_back(campaign.crowds, change.crowds),
        clashes=_put_back(campaign.clashes, change.clashes),
        rolls=_put_back(campaign.rolls, rolls),
    )


def _list_replaced_scenes(before: Campaign, after: Campaign) -> Iterator[Scene]:
    if before.episode.id != after.episode.id:
        yield from before.scenes
        return
    earlier = {scene.venue.key: scene for scene in before.scenes}
    for scene in after.scenes:
        was = earlier.get(scene.venue.key)
        if was is None or before.is_aside(was.venue.aside) != after.is_aside(scene.venue.aside):
            # A scene that play itself began is no change, or every first roll in a thread would be one.
            was = replace(scene, title="")
        if was.heading != scene.heading:
            yield was


def _find_renamed_traits(before: Campaign, after: Campaign) -> dict[int, str]:
    return {
        at: was.complication.trait
        for at, was, now in diff_by_id(before.requests, after.requests)
        if was and now and was.complication and was.complication != now.complication
    }


def _collect_old_values(before: tuple[T, ...], after: tuple[T, ...]) -> dict[int, T | None]:
    return {at: was for at, was, _ in diff_by_id(before, after)}


def _put_back(items: tuple[T, ...], replaced: dict[int, T | None]) -> tuple[T, ...]:
    for at, was in replaced.items():
        items = drop_by_id(items, at) if was is None else put_by_id(items, was)
    return items
