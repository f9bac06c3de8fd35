"""What autocomplete offers for Drives, Stress and advances."""

from dataclasses import replace
from itertools import islice

from bot.features.growth.views import advancing as say
from bot.interactions.labels import Suggestion
from bot.interactions.suggestions import Asking, other_leads, smallville, traits_that
from bot.ui.menus import MENU
from engine.actions.growth import advance_odds, advancing, drives, tag_scenes
from engine.actions.play import stress
from engine.core import names
from engine.core.refusal import Refusal
from engine.core.traits import Kind
from engine.smallville.drives import room

rewritable = traits_that(lambda trait: trait.down)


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
        tag_scenes.frame(asking.campaign, asking.actor, asking.lead.id, asking.filled.get("framing"), guests)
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
