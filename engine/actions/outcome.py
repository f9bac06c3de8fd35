from dataclasses import dataclass, replace
from typing import Generic, Self, TypeVar, cast

from engine.campaign.lead import Lead, check_lead, make_ids_distinct
from engine.campaign.requests import Decision
from engine.campaign.settings import Settings
from engine.campaign.state import Campaign, by_id, put_by_id
from engine.core import limits
from engine.core.dice import Face
from engine.core.refusal import Refusal
from engine.core.rooms import Room
from engine.text.sheet_writer import most_bytes, write_sheet

R_co = TypeVar("R_co", covariant=True)
R = TypeVar("R")
_NO_CAMPAIGN = Campaign("")


@dataclass(frozen=True, slots=True)
class Outcome(Generic[R_co]):
    """What an action returns: the new campaign, and a report of what happened.

    `faces` are the dice that were rolled. If `secret` is set, they are not to be shown.
    `decisions` say how any requests ended.
    If `final` is set, the action cannot be undone.
    `leads` are the ids of the Leads whose sheets the report describes, and `items` the ids of the rolls and
    Contests acted on. Together they decide who may be told of it.
    `room` is the aside that the action belongs to, if any, which `record_outcome_room` sets.
    `screened` is set if it undoes or redoes something that only the GMs could read.
    `before` is the campaign as it was, which `settle` sets.
    """

    campaign: Campaign
    report: R_co
    faces: tuple[Face, ...] = ()
    decisions: tuple[Decision, ...] = ()
    secret: bool = False
    final: bool = False
    leads: tuple[int, ...] = ()
    items: tuple[int, ...] = ()
    room: Room | None = None
    screened: bool = False
    before: Campaign = _NO_CAMPAIGN

    def reporting(self, report: R) -> "Outcome[R]":
        return replace(cast("Outcome[R]", self), report=report)

    def about(self, *leads: Lead | None) -> Self:
        """Returns a copy with these Leads added to those whose sheets the report describes."""
        return replace(self, leads=(*self.leads, *(lead.id for lead in leads if lead)))

    def acting_on(self, *items: int | None) -> Self:
        """Returns a copy with these ids added to the rolls and Contests that were acted on."""
        return replace(self, items=(*self.items, *filter(None, items)))


def put_leads(campaign: Campaign, *leads: Lead) -> Campaign:
    """Puts changed sheets into the campaign. Refuses one that breaks a rule or a limit."""
    table = campaign.leads
    for lead in leads:
        had = by_id(table, lead.id)
        if not lead.is_name_only:
            check_sheet(lead, campaign.settings, had)
        table = put_by_id(table, make_ids_distinct(lead, had))
    return replace(campaign, leads=table)


def commit_lead(campaign: Campaign, lead: Lead) -> Outcome[Lead]:
    """Makes the outcome of changing one sheet. Refuses if the sheet is unchanged."""
    if by_id(campaign.leads, lead.id) == lead:
        raise Refusal(f"That would change nothing: {lead.name}'s sheet already says so.")
    return Outcome(put_leads(campaign, lead), lead).about(lead)


def check_sheet(lead: Lead, settings: Settings, had: Lead | None = None) -> None:
    check_lead(lead, settings, had)
    if most_bytes(lead) > limits.SHEET_BYTES:
        size = len(write_sheet(lead, settings).encode())
        limits.check_size(size, limits.SHEET_BYTES, f"{lead.name}'s sheet", "Shorten something on it first.")


def require_room_to_wait(campaign: Campaign) -> None:
    """Refuses if the campaign already has as many open requests and Contests as it may."""
    check_waiting(campaign, "Finish one that /pending lists.", more=1)


def check_waiting(campaign: Campaign, remedy: str = "Use fewer.", *, more: int = 0) -> None:
    waiting = len(campaign.waiting_items) - len(campaign.offers) + more
    limits.check_count(waiting, limits.OPEN_REQUESTS, "open requests and Contests in a campaign", remedy)
