"""Which change an undo or a redo is about, who may do it, and when to ask first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import NoReturn

from engine.actions.access import Actor, LeadRef, is_gm
from engine.actions.undo.changes import Change, RefusedChange
from engine.actions.visibility.audience import Viewer, drop_hidden_features
from engine.campaign.state import Campaign, by_id
from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.core.rooms import Venue

_KEPT = f"I can only go back {limits.UNDO} changes."
_SAME_MISTAKE = timedelta(minutes=1)


@dataclass(frozen=True, slots=True)
class Footprint:
    """A summary of what a change touched, so that choosing what to undo need load no sheets.

    `touched` holds the ids and the campaign's field names that it changed; none if it only opened requests.
    `involved` are the Leads that it affected, and `asked` the requests that it opened.
    `added` are the ids of the Leads that it created, and `deleted` maps those it deleted to their names.
    `decided` is set if it rolled dice or ended a vote.
    `sweeping` is set if it affects every sheet: a new episode, new settings, or opening or closing the pool.
    `redone` is set if /redo made it. `venue` is where it was made, if that is known.
    """

    touched: tuple[int | str, ...] = ()
    involved: tuple[int, ...] = ()
    asked: tuple[int, ...] = ()
    added: tuple[int, ...] = ()
    deleted: dict[int, str] = field(default_factory=dict)
    decided: bool = False
    sweeping: bool = False
    redone: bool = False
    venue: Venue | None = None

    def overlaps(self, other: "Footprint") -> bool:
        return not {*self.touched, *self.involved}.isdisjoint((*other.touched, *other.involved))


@dataclass(frozen=True, slots=True)
class UndoEntry:
    """The history's entry for an undo."""

    number: int
    actor: str | None
    at: datetime


@dataclass(frozen=True, slots=True)
class UndoableEntry:
    """A history entry whose change can be undone or redone.

    `undone` is the entry that undid it, if any. `unseen` is set if the caller may not read it.
    """

    number: int
    actor: str | None
    footprint: Footprint
    undone: UndoEntry | None = None
    unseen: bool = False


@dataclass(frozen=True, slots=True)
class UndoHistory:
    """The part of the history that /undo and /redo choose from.

    `kept` are the undoable entries, newest first.
    `last_roll` is the number of the latest entry that rolled dice and has not been undone.
    `spoke_after` is the number of the last entry made before the caller's latest speech.
    """

    kept: Sequence[UndoableEntry]
    last_roll: int = 0
    spoke_after: int = 0

    @property
    def seen(self) -> list[UndoableEntry]:
        return [each for each in self.kept if not each.unseen]


@dataclass(eq=False)
class AskFirst(Refusal):
    """Raised when undoing `change`, or redoing it if it is undone, needs confirming. The rest say why.

    `later_roll` is the entry of a roll made since the change.
    `removed` names the Leads that the undo would delete.
    `rival` is another member who has just used /undo.
    `spoke_since` is set if the caller has posted a speech since the change.
    `passed_over` is the change that was asked for, if the caller's own latest is offered in its place.
    `elsewhere` is a change of another scene: this one, or a later one that would stay.
    """

    change: UndoableEntry
    later_roll: int | None = None
    removed: Sequence[str] = ()
    rival: str | None = None
    spoke_since: bool = False
    passed_over: int | None = None
    elsewhere: UndoableEntry | None = None


def compute_footprint(change: Change, after: Campaign) -> Footprint:
    table, present = change.table, {lead.id for lead in after.leads}
    items = (*change.leads, *change.contests, *change.crowds, *change.clashes, *change.rolls)
    # Ending an episode only calls for Tag Scenes. Starting one gives it a new id.
    new_episode = table.episode is not None and table.episode.id != after.episode.id
    return Footprint(
        touched=(*table.replaced(), *items, *(scene.venue.key or "scene" for scene in change.scenes)),
        involved=change.involved,
        asked=tuple(change.asked),
        added=tuple(lead for lead, was in change.leads.items() if was is None),
        deleted={lead: was.name for lead, was in change.leads.items() if was and lead not in present},
        decided=change.decided,
        sweeping=new_episode or table.settings is not None or table.pool_open is not None,
    )


def filter_history(
    campaign: Campaign, past: UndoHistory, caller: Viewer, unreadable: Callable[[list[int]], set[int]]
) -> tuple[Campaign, UndoHistory]:
    """Limits the campaign and the history to what the caller may choose an undo from.

    A GM gets every change. Others get their own, and those that they can read. `unreadable` takes entry
    numbers, and returns those that the caller cannot read.
    """
    if caller.member is None or caller.is_gm(campaign):
        return campaign, past
    unseen = unreadable([each.number for each in past.kept if each.actor != caller.member])
    kept = [replace(each, unseen=each.number in unseen) for each in past.kept]
    return drop_hidden_features(campaign, caller), replace(past, kept=kept)


def choose_undo(
    campaign: Campaign, actor: Actor, past: UndoHistory, ref: LeadRef = None, entry: int | None = None
) -> UndoableEntry:
    """Picks the change to undo: number `entry`, or the latest involving the Lead `ref`, or the latest."""
    if entry is not None:
        chosen = _get_numbered(campaign, past, entry, ref)
    elif in_force := _list_in_force(campaign, past, ref):
        chosen = in_force[0]
    else:
        whose = "" if ref is None else f" for {_identify_lead(campaign, ref, past)[1]}"
        raise Refusal(f"There is nothing to undo{whose}. {_KEPT}")
    if objection := _find_objection(campaign, actor, past, chosen):
        raise objection
    return chosen


def _find_objection(
    campaign: Campaign, actor: Actor, past: UndoHistory, chosen: UndoableEntry
) -> RefusedChange | None:
    """Finds why the actor may not undo a change now, if there is a reason."""
    by_gm, ours = is_gm(campaign, actor), chosen.footprint
    if not by_gm and chosen.actor != actor.id:
        return RefusedChange("Someone else made that change. Ask a GM to undo it.", chosen.number)
    if not by_gm and ours.decided:
        return RefusedChange("That affected a roll or a vote, so only a GM can undo it.", chosen.number)
    for later in past.kept[: past.kept.index(chosen)]:
        theirs = later.footprint
        if _is_in_force(campaign, later) and (ours.sweeping or theirs.sweeping or ours.overlaps(theirs)):
            use = "Use" if by_gm or (later.actor == actor.id and not theirs.decided) else "Ask a GM to use"
            why = f"A later change depends on #{chosen.number}. {use} /undo entry:{later.number} first."
            return RefusedChange(why, chosen.number, later.number)
    return None


def choose_undo_or_ask(
    campaign: Campaign, actor: Actor, past: UndoHistory, ref: LeadRef, entry: int | None, now: datetime
) -> UndoableEntry:
    """Picks the change for /undo, or raises AskFirst if it may not be the one that the caller means.

    A player who names no Lead, or their own, probably means their own latest change, whichever Lead it
    affected. Anyone probably means a change that was made in their own scene.
    """
    in_force = _list_in_force(campaign, past, ref) if entry is None else []
    latest, own = next(iter(in_force), None), _find_own_latest(campaign, actor, past)
    skips_own = entry is None and own not in (None, latest) and _means_their_own(campaign, actor, past, ref)
    if skips_own and own and not _find_objection(campaign, actor, past, own):
        passed_over = latest.number if latest and latest.actor == actor.id else None
        offer_own_latest(campaign, actor, past, now, passed_over)
    if latest and _is_elsewhere(campaign, actor, latest):
        here = next((each for each in in_force if not _is_elsewhere(campaign, actor, each)), None)
        if here is None or _find_objection(campaign, actor, past, here):
            here = choose_undo(campaign, actor, past, ref)
        raise replace(_find_doubts(campaign, actor, past, here, now), elsewhere=latest)
    doubts = _find_doubts(campaign, actor, past, choose_undo(campaign, actor, past, ref, entry), now)
    if skips_own or doubts.later_roll or doubts.removed or doubts.rival or doubts.spoke_since:
        raise doubts
    return doubts.change


def _is_elsewhere(campaign: Campaign, actor: Actor, kept: UndoableEntry) -> bool:
    venue = kept.footprint.venue
    return venue is not None and not venue.shares_scene(actor.venue_in(campaign))


def _means_their_own(campaign: Campaign, actor: Actor, past: UndoHistory, ref: LeadRef) -> bool:
    """Whether the caller is a player who names no Lead but their own."""
    named = None if ref is None else by_id(campaign.leads, _identify_lead(campaign, ref, past)[0])
    return not is_gm(campaign, actor) and (ref is None or (named is not None and named.player == actor.id))


def offer_own_latest(
    campaign: Campaign, actor: Actor, past: UndoHistory, now: datetime, passed_over: int | None = None
) -> NoReturn:
    """Raises AskFirst for the caller's own latest change, or a Refusal if they cannot undo it."""
    own = _find_own_latest(campaign, actor, past)
    if own is None:
        raise Refusal(f"You have nothing to undo. {_KEPT}")
    chosen = choose_undo(campaign, actor, past, entry=own.number)
    doubts = _find_doubts(campaign, actor, past, chosen, now)
    elsewhere = chosen if _is_elsewhere(campaign, actor, chosen) else None
    raise replace(doubts, passed_over=passed_over, elsewhere=elsewhere)


def _find_doubts(
    campaign: Campaign, actor: Actor, past: UndoHistory, chosen: UndoableEntry, now: datetime
) -> AskFirst:
    recent = (each.undone for each in past.seen if each.undone and now - each.undone.at <= _SAME_MISTAKE)
    return AskFirst(
        chosen,
        later_roll=past.last_roll if past.last_roll > chosen.number else None,
        removed=[lead.name for lead in campaign.leads if lead.id in chosen.footprint.added],
        rival=next((each.actor for each in recent if each.actor != actor.id), None),
        spoke_since=chosen.number <= past.spoke_after,
    )


def choose_redo(campaign: Campaign, actor: Actor, past: UndoHistory, entry: int | None) -> UndoableEntry:
    """Picks the change to redo: by default the one undone last, asking first if someone else undid it.

    `entry` may be the history number of a change, or of the undo that took it back.
    """
    undone = [(each.undone, each) for each in past.seen if each.undone]
    if entry is not None:
        undone = [(undoing, each) for undoing, each in undone if entry in (undoing.number, each.number)]
    if not undone:
        raise Refusal(f"There is nothing to redo{f' at #{entry}' if entry else ''}. {_KEPT}")
    undoing, chosen = max(undone, key=lambda pair: pair[0].number)
    other = "To redo something else, find its number in /history and use /redo entry."
    if actor.id != undoing.actor and not is_gm(campaign, actor):
        raise RefusedChange(f"Only a GM, or whoever undid it, can redo that. {other}", chosen.number)
    if not chosen.footprint.touched:
        raise RefusedChange(f"I cannot reopen a request, so just ask again. {other}", chosen.number)
    for later in past.kept:
        # Changes are redone oldest first, so one that was redone comes before this in the story.
        is_new = later.number > undoing.number and not later.footprint.redone
        sweeping = later.footprint.sweeping or chosen.footprint.sweeping
        if is_new and sweeping and _is_in_force(campaign, later):
            why = f"A later change is in the way. A GM can use /undo entry:{later.number} first."
            raise RefusedChange(why, chosen.number, later.number)
    if entry is None and undoing.actor != actor.id:
        raise AskFirst(chosen)
    return chosen


def _is_in_force(campaign: Campaign, kept: UndoableEntry) -> bool:
    """Whether a change still has an effect that could be undone.

    It has none if it is undone already, or if all it did was open requests that have since ended.
    """
    still_open = any(by_id(campaign.requests, request) for request in kept.footprint.asked)
    return not kept.undone and (still_open or bool(kept.footprint.touched))


def _list_in_force(campaign: Campaign, past: UndoHistory, ref: LeadRef = None) -> list[UndoableEntry]:
    """Lists the changes that the caller can see and that still stand, newest first, for one Lead if named."""
    lead = None if ref is None else _identify_lead(campaign, ref, past)[0]
    standing = (each for each in past.seen if _is_in_force(campaign, each))
    return [each for each in standing if lead is None or lead in each.footprint.involved]


def _find_own_latest(campaign: Campaign, actor: Actor, past: UndoHistory) -> UndoableEntry | None:
    return next((each for each in _list_in_force(campaign, past) if each.actor == actor.id), None)


def _get_numbered(campaign: Campaign, past: UndoHistory, entry: int, ref: LeadRef) -> UndoableEntry:
    if ref is not None:
        raise Refusal("Fill in either the lead option or the entry option of /undo, but not both.")
    for each in past.seen:
        if each.undone and each.number == entry:
            hint = " /redo brings it back." if each.footprint.touched else ""
            raise RefusedChange(f"That has been undone already.{hint}", entry)
        if each.undone and each.undone.number == entry:
            why = f"#{entry} was itself an undo. To bring back what it undid, use /redo entry:{each.number}."
            raise RefusedChange(why, each.number)
        if each.number == entry and _is_in_force(campaign, each):
            return each
    why = "Votes, and rolls that changed nothing, cannot be undone."
    raise Refusal(f"There is nothing to undo at #{entry}. Check the number in /history. {why} {_KEPT}")


def _identify_lead(campaign: Campaign, ref: str | int, past: UndoHistory) -> tuple[int, str]:
    """Finds the id and name of a Lead in the campaign, or else of one deleted lately."""
    if isinstance(ref, str) and not names.find(campaign.leads, ref):
        for lead, name in (pair for each in past.seen for pair in each.footprint.deleted.items()):
            if names.is_same(name, ref) and not by_id(campaign.leads, lead):
                return lead, name
    found = campaign.lead(ref)
    return found.id, found.name
