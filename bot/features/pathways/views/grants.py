"""What a path of Pathways grants, in words."""

from collections import Counter
from collections.abc import Sequence

from bot.ui.text import plain
from engine.actions.pathways.chart import ASSETS, WILD, Grant
from engine.actions.pathways.questions import list_granted_values
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.traits import RESOURCES, Kind

WILD_KEY = "Each is one step up, or a new Trait at d4. Wild steps up a Relationship, Asset or Resource."


def describe_grant(campaign: Campaign, grant: Grant) -> str:
    """Words one grant in full, as in "take a new Ability, or step up any Heritage"."""
    kinds = ["Relationship", "Asset", "Resource"] if grant == WILD else [kind.label for kind in grant.up]
    raised, new = _name_values(campaign, grant), _name_new(grant.new, grant.first)
    if kinds:
        raised.append(f"any {names.join(kinds, 'or')}")
    ways = (("take a", new), ("step up", raised))
    return ", or ".join(f"{verb} {names.join(what, 'or')}" for verb, what in ways if what)


def summarise_grants(campaign: Campaign, grants: Sequence[Grant]) -> str:
    """Words a path's grants briefly, as in "Duty/Power ×2 · new Distinction · Resource · wild"."""
    counts = Counter(_summarise(campaign, grant) for grant in grants)
    return " · ".join(words if count == 1 else f"{words} ×{count}" for words, count in counts.items())


def _summarise(campaign: Campaign, grant: Grant) -> str:
    if grant == WILD:
        return "wild"
    if grant == Grant(up=RESOURCES):
        return "Resource"
    # A Heritage goes without saying wherever a Distinction steps up.
    up = [kind for kind in grant.up if kind is not Kind.HERITAGE or Kind.DISTINCTION not in grant.up]
    raised = (
        f"raise {kind.label}" if kind in ASSETS and kind not in grant.new else kind.label for kind in up
    )
    new = _name_new([kind for kind in grant.new if kind not in up], grant.first)
    return "/".join([*_name_values(campaign, grant), *raised, *new])


def _name_values(campaign: Campaign, grant: Grant) -> list[str]:
    return [plain(value) for value in list_granted_values(campaign, grant)]


def _name_new(new: Sequence[Kind], first: Sequence[Kind]) -> list[str]:
    return [*(f"new {kind.label}" for kind in new), *(f"first {kind.label}" for kind in first)]
