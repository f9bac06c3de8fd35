"""Changing a campaign's settings, and the sheets with them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.actions.access import Actor, require_gm
from engine.actions.outcome import Outcome, put_leads
from engine.actions.sheets.traits import CLEAR, propagate_renames
from engine.campaign.lead import Lead, fit_values
from engine.campaign.settings import Settings, check_settings
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.refusal import Refusal
from engine.core.traits import Kind
from engine.signature.points import Currency, exchange_points


class WouldDelete(Refusal):
    """Raised when new settings would delete something from sheets. `losses` has a line for each."""

    def __init__(self, settings: Settings, losses: list[str]) -> None:
        super().__init__(f"{'. '.join(losses)}. Confirm that first.")
        self.settings, self.losses = settings, losses


def read_names(typed: str) -> tuple[str, ...]:
    return tuple(names.clean_name(part) for part in re.split(r"[,;，、]", typed) if part.strip())


def change(campaign: Campaign, actor: Actor, new: Settings) -> Outcome[None]:
    require_gm(campaign, actor, "use /campaign settings")
    old = campaign.settings
    check_settings(new)
    if new == old:
        raise Refusal("Those are already the house rules. To see them all, use /campaign settings by itself.")
    _require_nothing_stranded(campaign, new)
    values, stresses = match_renames(old.values, new.values), match_renames(old.stresses, new.stresses)
    after = replace(campaign, settings=new)
    for lead in campaign.leads:
        kinds = old.currencies(lead.side), new.currencies(lead.side)
        lead = replace(lead, purse=exchange_points(lead.purse, *kinds, grant=new.wild_points))
        lead = _replace_stresses(_replace_values(lead, new, values), new.stresses, stresses)
        after = propagate_renames(put_leads(after, lead), lead, {was: now for now, was in values.items()})
    named = {was: now for now, was in stresses.items()}
    contests = tuple(replace(each, stress=named.get(each.stress, "")) for each in after.contests)
    return Outcome(replace(after, contests=contests), None)


def change_keeping_all(campaign: Campaign, actor: Actor, new: Settings) -> Outcome[None]:
    """Changes the settings, but raises WouldDelete if that would delete anything from a sheet."""
    outcome = change(campaign, actor, new)
    if losses := [*_describe_lost_names(campaign, new), *_describe_lost_points(campaign, outcome.campaign)]:
        raise WouldDelete(new, losses)
    return outcome


def _describe_lost_names(campaign: Campaign, new: Settings) -> Iterator[str]:
    old = campaign.settings
    for setting, was, now in (("Value", old.values, new.values), ("Stress", old.stresses, new.stresses)):
        if was != now and len(now) == 1 and names.is_same(now[0], CLEAR):
            yield f"You will have a {setting} called “{now[0]}”, since you need at least one"
    values, stresses = match_renames(old.values, new.values), match_renames(old.stresses, new.stresses)
    if campaign.leads and (gone := [name for name in old.values if name not in values.values()]):
        yield f"Every sheet will lose its die and statement for {names.join(gone)}"
    for name in old.stresses:
        stressed = [lead.name for lead in campaign.leads if lead.stress_of(name)]
        if stressed and name not in stresses.values():
            yield f"{_name_or_count(stressed)} will lose their {name} Stress"


def _describe_lost_points(before: Campaign, after: Campaign) -> Iterator[str]:
    """Says whose points a change of settings deletes. Points that only change kind do not count."""
    pairs = zip(before.leads, after.leads, strict=True)
    poorer = [(was, now) for was, now in pairs if _count_points(now) < _count_points(was)]
    for currency in Currency:
        if losers := [was.name for was, now in poorer if now.purse[currency] < was.purse[currency]]:
            yield f"{_name_or_count(losers)} will lose their {currency.label}"


def _count_points(lead: Lead) -> int:
    return lead.purse.wild + lead.purse.heart


def _name_or_count(leads: list[str]) -> str:
    return names.join(leads) if len(leads) <= 5 else f"{len(leads)} sheets"


def match_renames(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """Works out the renames between two lists of names, as a map from each new name to its old one.

    A name in both lists maps to itself. The added names are paired, in order, with the removed ones.
    """
    stays = {now: was for now in new for was in old if names.is_same(now, was)}
    came = (now for now in new if now not in stays)
    went = (was for was in old if was not in stays.values())
    return stays | dict(zip(came, went, strict=False))


def _replace_values(lead: Lead, new: Settings, was: dict[str, str]) -> Lead:
    others = tuple(trait for trait in lead.traits if trait.kind is not Kind.VALUE)
    for name in new.values:
        if taken := names.find(others, name):
            remedy = "Rename that Trait with /trait edit, or pick another name for the Value."
            raise Refusal(f"{lead.name} has {taken.name} under {taken.kind.section} already. {remedy}")
    held = {value.name: value for value in lead.of_kind(Kind.VALUE)}
    kept = {name: held[old] for name, old in was.items() if old in held}
    lead = lead.pinning_deeds(*(value for name, value in kept.items() if value.name != name))
    renamed = (replace(value, name=name) for name, value in kept.items())
    return fit_values(replace(lead, traits=(*renamed, *others)), new)


def _replace_stresses(lead: Lead, stresses: Sequence[str], was: dict[str, str]) -> Lead:
    had = ((name, lead.stress_of(was[name])) for name in stresses if name in was)
    return replace(lead, stress=tuple(replace(stress, name=name) for name, stress in had if stress))


def _require_nothing_stranded(campaign: Campaign, new: Settings) -> None:
    """Refuses new settings under which an open Wild Pool, request, Contest or offer could not be finished."""
    if campaign.pool_open and new.heart_points is not campaign.settings.heart_points:
        raise Refusal("Heart Points cannot change while the Wild Pool is open. Use /wildpool close first.")
    if campaign.pool_open and not new.signature:
        raise Refusal("You cannot switch games while the Wild Pool is open. Use /wildpool close first.")
    contested = campaign.offers or campaign.contests or any(each.awaited for each in campaign.crowds)
    asked = campaign.requests or any(each.waits for each in campaign.clashes)
    if (asked and not new.signature) or (contested and not new.smallville):
        raise Refusal("Before you change games, finish what is still waiting. /pending lists it.")
