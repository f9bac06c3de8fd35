"""Taking back a change, by putting back exactly what it replaced."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from engine.actions.access import Actor, LeadRef, is_gm
from engine.actions.consistency import check_campaign
from engine.actions.outcome import Outcome
from engine.actions.requests import ended
from engine.campaign.lead import Lead
from engine.campaign.requests import Request
from engine.campaign.settings import Settings
from engine.campaign.state import Campaign, Episode, Scene, T, by_id, differing, dropped, placed
from engine.core import limits, names
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.signature.points import Purse
from engine.smallville.contests import Contest
from engine.smallville.rolls import Roll


@dataclass(frozen=True, slots=True)
class Table:
    """The campaign's own fields that a change replaced; None for each that it left alone."""

    name: str | None = None
    settings: Settings | None = None
    episode: Episode | None = None
    gms: tuple[str, ...] | None = None
    away: tuple[str, ...] | None = None
    using: tuple[tuple[str, int], ...] | None = None
    pool_open: bool | None = None
    pool: Purse | None = None
    trouble: tuple[Die, ...] | None = None
    scene: Scene | None = None

    def replaced(self) -> dict[str, Any]:
        each = ((part.name, getattr(self, part.name)) for part in fields(self))
        return {name: value for name, value in each if value is not None}


@dataclass(frozen=True, slots=True)
class Change:
    """What one change replaced, by id; None for what it created.

    `asked` maps the requests that it opened to their Leads, and `renamed` the Complications whose Trait
    it renamed to the old name. `decided`: dice or a vote were in it.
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

    @property
    def touched(self) -> set[int | str]:
        return {*self.table.replaced(), *self.involved, *self.contests, *self.rolls}

    @property
    def sweeping(self) -> bool:
        """Every sheet rests on the settings, the episode and whether the pool is open."""
        return not self.table.replaced().keys().isdisjoint(("settings", "episode", "pool_open"))


def change_of(before: Campaign, outcome: Outcome[object], actor: str | None) -> Change | None:
    """None if there is nothing to take back, as with a plain roll or a vote cast."""
    after = outcome.campaign
    parts = (part.name for part in fields(Table))
    table = Table(
        **{name: getattr(before, name) for name in parts if getattr(before, name) != getattr(after, name)}
    )
    leads, contests = _replaced(before.leads, after.leads), _replaced(before.contests, after.contests)
    asked = {each.id: each.lead for each in after.requests if not by_id(before.requests, each.id)}
    if outcome.final or not (table.replaced() or leads or contests or asked or _rolls_changed(before, after)):
        return None
    sides = (lead for each in before.contests + after.contests if each.id in contests for lead in each.leads)
    involved = tuple(sorted({*leads, *asked.values(), *sides}))
    decided = bool(outcome.faces or outcome.decisions)
    rolls = _replaced(before.rolls, after.rolls)
    return Change(actor, decided, table, leads, contests, rolls, asked, involved, _renamed(before, after))


def undo(campaign: Campaign, actor: Actor, ref: LeadRef, changes: Sequence[Change]) -> Outcome[int]:
    """`changes` are the latest, newest first. The report is the position of the one taken back."""
    at = _latest(campaign, ref, changes)
    change = changes[at]
    if not is_gm(campaign, actor):
        if change.actor != actor.id:
            hint = "Name your Lead in the lead option, or ask a GM." if ref is None else "Ask a GM."
            raise Refusal(f"The latest change is not yours, and players undo only their own. {hint}")
        if change.decided:
            raise Refusal("Dice or a vote were in that change, so only a GM can undo it.")
    gone = {lead for lead, was in change.leads.items() if was is None}
    opened = [each for each in campaign.requests if each.id in change.asked or each.lead in gone]
    campaign, decisions = ended(campaign, opened, "It was undone.")
    campaign = _restored(campaign, change)
    try:
        check_campaign(campaign)
    except Refusal as why:
        raise Refusal(f"That cannot be undone by itself. {why} Undo the later changes first.") from None
    return Outcome(campaign, at, decisions=decisions, final=True)


def _latest(campaign: Campaign, ref: LeadRef, changes: Sequence[Change]) -> int:
    live = [(at, change) for at, change in enumerate(changes) if _has_effect(campaign, change)]
    kept = f"The last {limits.UNDO} changes are kept for undo."
    if ref is None:
        if not live:
            raise Refusal(f"There is nothing to undo. {kept}")
        return live[0][0]
    lead = _named(campaign, ref, changes)
    for place, (at, change) in enumerate(live):
        if lead.id in change.involved:
            if any(
                later.sweeping or change.sweeping or later.touched & change.touched
                for _, later in live[:place]
            ):
                raise Refusal(
                    f"A later change touched what {lead.name}'s latest did, so it cannot be undone alone. "
                    "Use /undo with no lead to take back the later ones first."
                )
            return at
    raise Refusal(f"There is nothing to undo for {lead.name}. {kept}")


def _named(campaign: Campaign, ref: str | int, changes: Sequence[Change]) -> Lead:
    """A Lead who is at the table, or else one who was deleted lately."""
    if isinstance(ref, str) and not names.find(campaign.leads, ref):
        former = (was for change in changes for was in change.leads.values() if was)
        if deleted := names.find((was for was in former if not by_id(campaign.leads, was.id)), ref):
            return deleted
    return campaign.lead(ref)


def _has_effect(campaign: Campaign, change: Change) -> bool:
    """Asking is all that some changes did, and once the request has ended nothing is left of it."""
    still_open = any(request.id in change.asked for request in campaign.requests)
    return still_open or bool(change.table.replaced() or change.leads or change.contests or change.rolls)


def _restored(campaign: Campaign, change: Change) -> Campaign:
    # A roll that the change made stays on record.
    made = (roll for roll in campaign.rolls if change.rolls.get(roll.id, roll) is None)
    return replace(
        campaign,
        **change.table.replaced(),
        leads=_put_back(campaign.leads, change.leads),
        requests=tuple(_naming(each, change.renamed.get(each.id)) for each in campaign.requests),
        contests=_put_back(campaign.contests, change.contests),
        rolls=_put_back(campaign.rolls, change.rolls | {roll.id: replace(roll, void=True) for roll in made}),
    )


def _renamed(before: Campaign, after: Campaign) -> dict[int, str]:
    return {
        at: was.complication.trait
        for at, was, now in differing(before.requests, after.requests)
        if was and now and was.complication and was.complication != now.complication
    }


def _naming(request: Request, trait: str | None) -> Request:
    if trait is None or request.complication is None:
        return request
    return replace(request, complication=replace(request.complication, trait=trait))


def _rolls_changed(before: Campaign, after: Campaign) -> bool:
    return any(was is not None for was in _replaced(before.rolls, after.rolls).values())


def _replaced(before: tuple[T, ...], after: tuple[T, ...]) -> dict[int, T | None]:
    return {at: was for at, was, _ in differing(before, after)}


def _put_back(items: tuple[T, ...], replaced: dict[int, T | None]) -> tuple[T, ...]:
    for at, was in replaced.items():
        items = dropped(items, at) if was is None else placed(items, was)
    return items
