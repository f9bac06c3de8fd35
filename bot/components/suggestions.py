"""What autocomplete offers for each kind of name: only what is legal.

A new `Suggest` needs nothing more. `offers` tries it on each Lead of a caller who has named none, and
`value_meant` reads its labels back as their values.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from bot.components import labels
from bot.components.labels import Suggestion
from bot.render import advancing as say
from bot.render import ballots
from bot.render.controls import MENU
from engine.actions import access, advance_odds, advancing, contests, drives, requests, stress, tagscenes
from engine.actions.access import Actor, WhichLead
from engine.actions.pools import Stance, as_trait
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.refusal import Refusal
from engine.core.traits import HOLDS_EFFECTS, Kind, Trait
from engine.signature.complications import can_turn
from engine.smallville.drives import room
from engine.text.notation import TROUBLE, completions


@dataclass(frozen=True, slots=True)
class Asking:
    """`filled` holds the command's other options, as far as they have been typed."""

    campaign: Campaign
    actor: Actor
    typed: str
    filled: Mapping[str, Any]

    @property
    def lead(self) -> Lead:
        return access.named_lead(self.campaign, self.actor, self.filled.get("lead") or None)

    def matching(self, each: Iterable[Suggestion]) -> list[Suggestion]:
        """Those that begin with what is typed, then those that hold it."""
        wanted = names.bare(self.typed)
        found = [one for one in each if wanted in names.bare(one[0]) or wanted in names.bare(one[1])]
        return sorted(found, key=lambda one: not names.bare(one[1]).startswith(wanted))

    def named(self, each: Iterable[str]) -> list[Suggestion]:
        return self.matching((name, name) for name in each)

    def rated(self, traits: Iterable[Trait]) -> list[Suggestion]:
        return self.matching((f"{trait.name} {trait.rated}", trait.name) for trait in traits)


Suggest = Callable[[Asking], list[Suggestion]]


def offers(suggest: Suggest, asking: Asking) -> list[Suggestion]:
    """The `lead` option comes last, so until it is filled in the caller may mean any Lead of theirs."""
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


def value_meant(suggest: Suggest, asking: Asking) -> str:
    """What was typed; or, if that is a suggestion's label, the suggestion's value."""
    with suppress(Refusal):
        if value := labels.value_among(offers(suggest, replace(asking, typed="")), asking.typed):
            return value
    return labels.undecorated(asking.campaign, asking.typed)


def smallville(suggest: Suggest) -> Suggest:
    """Offers nothing in a campaign that plays only the other game."""
    return lambda asking: suggest(asking) if asking.campaign.settings.smallville else []


def traits_that(legal: Callable[[Trait], object]) -> Suggest:
    def suggest(asking: Asking) -> list[Suggestion]:
        return asking.rated(
            t for t in asking.lead.traits if legal(t) and asking.campaign.settings.plays(t.kind)
        )

    return suggest


any_trait = traits_that(lambda _: True)
removable = traits_that(lambda trait: trait.kind is not Kind.VALUE)
heritages = traits_that(lambda trait: trait.kind is Kind.HERITAGE)
effect_holders = traits_that(lambda trait: trait.kind in HOLDS_EFFECTS)
signature_traits = traits_that(lambda trait: trait.kind is Kind.SIGNATURE)
turnable = traits_that(can_turn)
rewritable = traits_that(lambda trait: trait.down)


@smallville
def challengeable(asking: Asking) -> list[Suggestion]:
    lead = asking.lead
    return [] if lead.scene.begun else asking.rated(t for t in lead.traits if t.is_drive and not t.shutdown)


@smallville
def leavable(asking: Asking) -> list[Suggestion]:
    return asking.rated(drive for drive in asking.lead.challenged if drives.placings(asking.lead, drive))


@smallville
def raisable(asking: Asking) -> list[Suggestion]:
    left = asking.lead.drive(asking.filled["drive"]) if asking.filled.get("drive") else None
    if left and left.kind is not Kind.VALUE:
        return []
    return asking.rated(value for value in asking.lead.traits if room(value) and value != left)


def split_partners(asking: Asking) -> list[Suggestion]:
    first = asking.filled.get("raise_value") or ""
    return [(label, name) for label, name in raisable(asking) if not names.same(name, first)]


def own_leads(asking: Asking) -> list[Suggestion]:
    campaign = asking.campaign
    return asking.named(
        lead.name for lead in campaign.leads if access.may_act_on(campaign, asking.actor, lead)
    )


def any_lead(asking: Asking) -> list[Suggestion]:
    return asking.named(lead.name for lead in asking.campaign.leads)


def other_leads(asking: Asking) -> list[Suggestion]:
    try:
        ours = asking.lead.id
    except Refusal:
        ours = None
    return asking.named(lead.name for lead in asking.campaign.leads if lead.id != ours)


def opponents(asking: Asking) -> list[Suggestion]:
    nobody = [] if names.find(asking.campaign.leads, TROUBLE) else asking.named([TROUBLE.capitalize()])
    return [*other_leads(asking), *nobody]


@smallville
def company(asking: Asking) -> list[Suggestion]:
    """Completes the last of several names, and keeps the earlier ones."""
    earlier, comma, last = asking.typed.rpartition(",")
    taken, kept = {names.key(name) for name in earlier.split(",")}, f"{earlier}, " if comma else ""
    found = (name for _, name in other_leads(replace(asking, typed=last)) if names.key(name) not in taken)
    free = (kept + name for name in found if _may_share(asking, kept + name))
    return [(text, text) for text in islice(free, MENU)]


def _may_share(asking: Asking, guests: str) -> bool:
    """Tries it and keeps nothing, since the engine alone knows who is free."""
    try:
        tagscenes.frame(asking.campaign, asking.actor, asking.lead.id, asking.filled.get("framing"), guests)
    except Refusal:
        return False
    return True


@smallville
def stress_kinds(asking: Asking) -> list[Suggestion]:
    return asking.named(asking.campaign.settings.stresses)


@smallville
def stress_held(asking: Asking) -> list[Suggestion]:
    if not asking.filled.get("lead"):
        # The lead option comes later in the form, and the Stress relieved is often another's.
        held = {each.name for lead in asking.campaign.leads for each in lead.stress}
        return asking.named(name for name in asking.campaign.settings.stresses if name in held)
    return asking.matching((f"{each.name} {each.die}", each.name) for each in asking.lead.stress)


@smallville
def helpers(asking: Asking) -> list[Suggestion]:
    return asking.named(stress.helpers(asking.campaign, asking.lead))


def opposing_traits(asking: Asking) -> list[Suggestion]:
    return asking.rated(asking.campaign.lead(asking.filled.get("opponent") or "").of_kind(Kind.SIGNATURE))


@smallville
def advances(asking: Asking) -> list[Suggestion]:
    """Each step-up with its odds; or, for a new Trait, the name as typed with its odds."""
    lead, new, name = asking.lead, asking.filled.get("new"), names.tidy(asking.typed)
    found = advance_odds.legal_advances(asking.campaign.settings, lead)
    if not new:
        old = (each for each in found if not each.advance.is_new)
        return asking.matching((f"{say.percent(p.chance)} {say.aim(p.advance)}", p.advance.name) for p in old)
    heritage = lead.heritage(asking.filled["heritage"]).name if asking.filled.get("heritage") else None
    same = (p for p in found if p.advance.is_new and (p.advance.kind, p.advance.heritage) == (new, heritage))
    return [
        (f"{say.percent(p.chance)} {name}: {say.aim(p.advance)}", name)
        for p in same
        if name and not lead.find(name)
    ]


def payers(asking: Asking) -> list[Suggestion]:
    each = advancing.payers(asking.campaign.settings, asking.lead)
    return asking.matching((say.payment(trait), trait.name) for trait in each)


def votes(asking: Asking) -> list[Suggestion]:
    campaign = asking.campaign
    each = (request for request in campaign.requests if requests.needs_vote(campaign, request))
    return asking.matching(
        (f"#{r.id} {ballots.asking(campaign.lead(r.lead).name, r)}", str(r.id)) for r in each
    )


def dice(asking: Asking) -> list[Suggestion]:
    campaign, lead = asking.campaign, asking.lead
    stance = Stance(campaign, lead)
    if opponent := asking.filled.get("opponent"):
        with suppress(Refusal):
            stance = contests.facing(campaign, asking.actor, lead.id, opponent)
    return [(text, text) for text in completions(asking.typed, [as_trait(pick) for pick in stance.choices])]


def opposition(asking: Asking) -> list[Suggestion]:
    number = asking.typed.strip()
    if number.isascii() and number.isdigit():
        return [(number, number)]
    return asking.named([TROUBLE] if asking.campaign.settings.smallville else [])


UNLABELLED = {own_leads, any_lead, other_leads, opponents, company, stress_kinds, helpers, dice, opposition}
"""These show just their values, so a command is spared reading the campaign to look for a label."""
