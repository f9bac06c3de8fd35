"""Suggesting names as an option is typed, and reading back the label that a client may send for one.

A new `Suggest` function needs nothing more: `list_suggestions` tries it on each Lead of a caller who has
named none, and `resolve_label` reads its labels back. Nothing is remembered, so that holds after a restart.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from bot.ui.questions import MENU
from bot.ui.text import cut
from engine.actions import access
from engine.actions.access import Actor, WhichLead
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.refusal import Refusal
from engine.core.traits import HOLDS_EFFECTS, Kind, Trait
from engine.text.notation import TROUBLE

Suggestion = tuple[str, str]
"""The label that is shown, and the value that is filled in."""

LONGEST = 100
_DIE = r"(?:2?d[0-9]{1,2}|shutdown)"
_FIGURE = re.compile(r"[0-9]*+d[0-9]++|shutdown|[0-9]++(?:[.,][0-9]++)*+")
_UNMISTAKABLE = re.compile(
    rf"[0-9.]++% (.+): New .*|(?:[0-9.]++% )?+(.+) {_DIE} → {_DIE}"
    r"|#([0-9]++) (?:Contest: |.+'s (?:draw|Compl)).*"
)
_RATED = re.compile(rf"(.+) (?:{_DIE}|([0-9]{{1,3}}))")


def find_value(offers: Sequence[Suggestion], text: str) -> str | None:
    """Finds the value of the suggestion whose label is this text, even if its dice or odds have changed."""
    if any(names.is_same(value, text) for _, value in offers):
        return text
    found = {value for label, value in offers if cut(label, LONGEST) == text}
    found = found or {value for label, value in offers if _differs_only_in_figures(label, text, value)}
    return found.pop() if len(found) == 1 else None


def has_figures(text: str) -> bool:
    return bool(_FIGURE.search(text))


def strip_label(campaign: Campaign, text: str) -> str:
    """Strips the dice and odds from text that looks like a suggestion's label, as in "Genius d8 → d10"."""
    found, rated = _UNMISTAKABLE.fullmatch(text), _RATED.fullmatch(text)
    if not (found or rated) or any(lead.find(text) for lead in campaign.leads):
        return text
    if found:
        return next(filter(None, found.groups()))
    return rated[1] if rated and _is_rated(campaign, rated[1], by_number=bool(rated[2])) else text


def _is_rated(campaign: Campaign, name: str, *, by_number: bool) -> bool:
    traits = filter(None, (lead.find(name) for lead in campaign.leads))
    if by_number:
        return any(trait.kind is Kind.SIGNATURE for trait in traits)
    return any(traits) or name in campaign.settings.stresses


def _differs_only_in_figures(label: str, text: str, value: str) -> bool:
    if value not in label or value not in text:
        return False
    now, then = (
        value.join(_FIGURE.sub("0", side) for side in each.split(value, 1)) for each in (label, text)
    )
    return now == then or (then.endswith("…") and now.startswith(then[:-1]))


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
        if value := find_value(list_suggestions(suggest, replace(asking, typed="")), asking.typed):
            return value
    return strip_label(asking.campaign, asking.typed)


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


def continue_list(asking: SuggestionContext, suggest: Suggest) -> list[Suggestion]:
    """Completes the name after the last comma, keeping those before it. With no comma, it just suggests."""
    before, comma, last = asking.typed.rpartition(",")
    every = [lead.name for lead in asking.campaign.active]
    listed = {names.match_name(every, each) for each in before.split(",")}
    kept = f"{before}, " if comma else ""
    return [(kept + name,) * 2 for _, name in suggest(replace(asking, typed=last)) if name not in listed]


def opponents(asking: SuggestionContext) -> list[Suggestion]:
    nobody = [] if names.find(asking.campaign.leads, TROUBLE) else asking.named([TROUBLE.capitalize()])
    return [*other_leads(asking), *nobody]
