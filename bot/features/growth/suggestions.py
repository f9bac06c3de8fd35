"""What autocomplete offers for Drives, Stress and advances."""

from itertools import islice

from bot.features.growth.views import advancing as say
from bot.interactions import suggestions
from bot.interactions.suggestions import Suggestion, SuggestionContext, smallville_only
from bot.ui.questions import MENU
from engine.actions.growth import advancing, drives, tag_scenes
from engine.actions.play import stress
from engine.core import names
from engine.core.refusal import Refusal
from engine.core.traits import Kind
from engine.smallville.drives import count_spare_steps

rewritable = suggestions.suggest_traits_that(lambda trait: trait.down)


@smallville_only
def leavable(asking: SuggestionContext) -> list[Suggestion]:
    return asking.rated(drive for drive in asking.lead.challenged if drives.list_placings(asking.lead, drive))


@smallville_only
def raisable(asking: SuggestionContext) -> list[Suggestion]:
    left = asking.lead.drive(asking.filled["drive"]) if asking.filled.get("drive") else None
    if left and left.kind is not Kind.VALUE:
        return []
    return asking.rated(value for value in asking.lead.traits if count_spare_steps(value) and value != left)


def split_partners(asking: SuggestionContext) -> list[Suggestion]:
    first = asking.filled.get("raise_value") or ""
    return [(label, name) for label, name in raisable(asking) if not names.is_same(name, first)]


@smallville_only
def company(asking: SuggestionContext) -> list[Suggestion]:
    lists = suggestions.continue_list(asking, suggestions.other_leads)
    return list(islice((each for each in lists if _may_share(asking, each[1])), MENU))


def _may_share(asking: SuggestionContext, guests: str) -> bool:
    """Whether these Leads could share the caller's Tag Scene, found by a dry run."""
    try:
        tag_scenes.frame(asking.campaign, asking.actor, asking.lead.id, asking.filled.get("framing"), guests)
    except Refusal:
        return False
    return True


@smallville_only
def stress_kinds(asking: SuggestionContext) -> list[Suggestion]:
    return asking.named(asking.campaign.settings.stresses)


@smallville_only
def stress_held(asking: SuggestionContext) -> list[Suggestion]:
    if not asking.filled.get("lead"):
        # The lead option comes later in the form, and the Stress relieved is often another's.
        held = {each.name for lead in asking.campaign.leads for each in lead.stress}
        return asking.named(name for name in asking.campaign.settings.stresses if name in held)
    return asking.matching((f"{each.name} {each.die}", each.name) for each in asking.lead.stress)


@smallville_only
def helpers(asking: SuggestionContext) -> list[Suggestion]:
    return asking.named(stress.list_helpers(asking.campaign, asking.lead))


@smallville_only
def advances(asking: SuggestionContext) -> list[Suggestion]:
    """Suggests each step-up with its odds; or, for a new Trait, the name as typed with its odds."""
    lead, new, name = asking.lead, asking.filled.get("new"), names.tidy(asking.typed)
    found = advancing.list_legal_advances(asking.campaign.settings, lead)
    if not new:
        old = (each for each in found if not each.advance.is_new)
        return asking.matching((say.label_odds(each), each.advance.name) for each in old)
    heritage = lead.heritage(asking.filled["heritage"]).name if asking.filled.get("heritage") else None
    same = (p for p in found if p.advance.is_new and (p.advance.kind, p.advance.heritage) == (new, heritage))
    return [(say.label_odds(each, f"{name}: "), name) for each in same if name and not lead.find(name)]


def payers(asking: SuggestionContext) -> list[Suggestion]:
    each = advancing.list_payers(asking.campaign.settings, asking.lead)
    return asking.matching((say.describe_payment(trait), trait.name) for trait in each)
