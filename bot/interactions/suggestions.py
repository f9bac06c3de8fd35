"""Autocomplete, which offers only what is legal, and the suggestions that several features share.

A new `Suggest` function needs nothing more: `list_suggestions` tries it on each Lead of a caller who has
named none, and `resolve_label` reads its labels back as their values.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from bot.interactions import labels
from bot.interactions.labels import Suggestion
from bot.ui.menus import MENU
from engine.actions import access
from engine.actions.access import Actor, WhichLead
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.refusal import Refusal
from engine.core.traits import HOLDS_EFFECTS, Kind, Trait
from engine.text.notation import TROUBLE


@dataclass(frozen=True, slots=True)
class SuggestionContext:
    """An autocomplete request: who is typing, and what. `filled` holds the command's other options."""

    campaign: Campaign
    actor: Actor
    typed: str
    filled: Mapping[str, Any]

    @property
    def lead(self) -> Lead:
        return access.get_lead_to_view(self.campaign, self.actor, self.filled.get("lead") or None)

    @property
    def leads(self) -> Sequence[Lead]:
        """The characters to suggest. Retired ones are included only once something has been typed."""
        return self.campaign.leads if self.typed else self.campaign.active

    def matching(self, each: Iterable[Suggestion]) -> list[Suggestion]:
        """Keeps the suggestions that hold what is typed, with those that begin with it first."""
        if not (wanted := names.simplify(self.typed)):
            return list(each)
        found = [one for one in each if wanted in names.simplify(one[0]) or wanted in names.simplify(one[1])]
        return sorted(found, key=lambda one: not names.simplify(one[1]).startswith(wanted))

    def named(self, each: Iterable[str]) -> list[Suggestion]:
        return self.matching((name, name) for name in each)

    def rated(self, traits: Iterable[Trait]) -> list[Suggestion]:
        return self.matching((f"{trait.name} {trait.rated}", trait.name) for trait in traits)


Suggest = Callable[[SuggestionContext], list[Suggestion]]


def list_suggestions(suggest: Suggest, asking: SuggestionContext) -> list[Suggestion]:
    """Lists suggestions. Until the `lead` option is filled in, it tries each of the caller's Leads."""
    with suppress(WhichLead):
        found = suggest(asking)
        if found or asking.filled.get("lead") or not asking.typed:
            return found
    campaign, actor = asking.campaign, asking.actor
    theirs = [lead for lead in campaign.leads if access.may_act_on(campaign, actor, lead)]
    label_of: dict[str, str] = {}
    for lead in sorted(theirs, key=lambda lead: lead.player != actor.id)[:MENU]:
        with suppress(Refusal):
            for label, value in suggest(replace(asking, filled={**asking.filled, "lead": lead.name})):
                # Dice and odds are shown only if they hold for every Lead who has that name.
                label_of[value] = label if label_of.get(value, label) == label else value
    return [(label, value) for value, label in label_of.items()]


def resolve_label(suggest: Suggest, asking: SuggestionContext) -> str:
    """Returns the value of the suggestion whose label was typed, or else the text itself."""
    with suppress(Refusal):
        if value := labels.find_value(list_suggestions(suggest, replace(asking, typed="")), asking.typed):
            return value
    return labels.strip_label(asking.campaign, asking.typed)


def smallville_only(suggest: Suggest) -> Suggest:
    """Wraps a `Suggest` so that it offers nothing in a campaign that plays only Signature."""
    return lambda asking: suggest(asking) if asking.campaign.settings.smallville else []


def suggest_traits_that(legal: Callable[[Trait], object]) -> Suggest:
    def suggest(asking: SuggestionContext) -> list[Suggestion]:
        return asking.rated(
            t for t in asking.lead.traits if legal(t) and asking.campaign.settings.plays(t.kind)
        )

    return suggest


any_trait = suggest_traits_that(lambda _: True)
removable = suggest_traits_that(lambda trait: trait.kind is not Kind.VALUE)
heritages = suggest_traits_that(lambda trait: trait.kind is Kind.HERITAGE)
effect_holders = suggest_traits_that(lambda trait: trait.kind in HOLDS_EFFECTS)


@smallville_only
def challengeable(asking: SuggestionContext) -> list[Suggestion]:
    lead = asking.lead
    return [] if lead.scene.begun else asking.rated(t for t in lead.traits if t.is_drive and not t.shutdown)


def own_leads(asking: SuggestionContext) -> list[Suggestion]:
    campaign = asking.campaign
    return asking.named(lead.name for lead in asking.leads if access.may_act_on(campaign, asking.actor, lead))


def any_lead(asking: SuggestionContext) -> list[Suggestion]:
    return asking.named(lead.name for lead in asking.leads)


def other_leads(asking: SuggestionContext) -> list[Suggestion]:
    try:
        ours = asking.lead.id
    except Refusal:
        ours = None
    return asking.named(lead.name for lead in asking.leads if lead.id != ours)


def opponents(asking: SuggestionContext) -> list[Suggestion]:
    nobody = [] if names.find(asking.campaign.leads, TROUBLE) else asking.named([TROUBLE.capitalize()])
    return [*other_leads(asking), *nobody]
