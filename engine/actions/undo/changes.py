"""Taking back a change, by putting back exactly what it replaced."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from engine.actions.campaign.consistency import check_campaign
from engine.actions.outcome import Outcome
from engine.actions.signature.requests import ended
from engine.campaign.lead import Lead
from engine.campaign.requests import Request
from engine.campaign.settings import Settings
from engine.campaign.sketch import Sketch
from engine.campaign.state import Campaign, Episode, Scene, T, by_id, differing, dropped, placed
from engine.campaign.walk import Pathways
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
    sketch: Sketch | None = None
    pathways: Pathways | None = None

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


def undo(campaign: Campaign, change: Change) -> Outcome[None]:
    """`undo_choice` says which change may be taken back, and by whom."""
    gone = {lead for lead, was in change.leads.items() if was is None}
    opened = [each for each in campaign.requests if each.id in change.asked or each.lead in gone]
    campaign, decisions = ended(campaign, opened, "It was undone.")
    campaign = _restored(campaign, change)
    try:
        check_campaign(campaign)
    except Refusal as why:
        raise Refusal(f"That cannot be put back by itself. {why} Undo the later changes first.") from None
    return Outcome(campaign, None, decisions=decisions)


def redo(campaign: Campaign, change: Change, reversal: Change) -> Outcome[None]:
    """`reversal` is what the undo of `change` replaced. All that the undo put back must still be so."""
    if _restored(campaign, change) != campaign:
        raise Refusal(
            "What that undo put back has changed since, and redoing would overwrite it. "
            "Undo the later changes first, or redo the earlier ones; /history has their numbers."
        )
    return undo(campaign, reversal)


def _restored(campaign: Campaign, change: Change) -> Campaign:
    rolls = dict(change.rolls)
    for roll in campaign.rolls:
        if roll.id in rolls:
            # A roll that the change made stays on record, and one that has been revealed stays so.
            was = rolls[roll.id]
            rolls[roll.id] = replace(was, secret=roll.secret) if was else replace(roll, void=True)
    return replace(
        campaign,
        **change.table.replaced(),
        leads=_put_back(campaign.leads, change.leads),
        requests=tuple(_naming(each, change.renamed.get(each.id)) for each in campaign.requests),
        contests=_put_back(campaign.contests, change.contests),
        rolls=_put_back(campaign.rolls, rolls),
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
