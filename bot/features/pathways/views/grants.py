"""What a path of Pathways grants, in words."""

from collections import Counter
from collections.abc import Sequence

from bot.ui.text import plain
from engine.actions.pathways.chart import ASSETS, WILD, Grant
from engine.actions.pathways.questions import values_granted
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.traits import RESOURCES, Kind

WILD_KEY = "Each is one step up, or a new Trait at d4. Wild steps up a Relationship, Asset or Resource."


def in_full(campaign: Campaign, grant: Grant) -> str:
    """As in "take a new Ability, or step up any Heritage"."""
    kinds = ["Relationship", "Asset", "Resource"] if grant == WILD else [kind.label for kind in grant.up]
    raised, new = _values(campaign, grant), _new(grant.new, grant.first)
    if kinds:
        raised.append(f"any {names.listed(kinds, 'or')}")
    ways = (("take a", new), ("step up", raised))
    return ", or ".join(f"{verb} {names.listed(what, 'or')}" for verb, what in ways if what)


def in_brief(campaign: Campaign, grants: Sequence[Grant]) -> str:
    """As in "Duty/Power ×2 · new Distinction · Resource · wild"."""
    counts = Counter(_brief(campaign, grant) for grant in grants)
    return " · ".join(words if count == 1 else f"{words} ×{count}" for words, count in counts.items())


def _brief(campaign: Campaign, grant: Grant) -> str:
    if grant == WILD:
        return "wild"
    if grant == Grant(up=RESOURCES):
        return "Resource"
    # A Heritage goes without saying wherever a Distinction steps up.
    up = [kind for kind in grant.up if kind is not Kind.HERITAGE or Kind.DISTINCTION not in grant.up]
    raised = (
        f"raise {kind.label}" if kind in ASSETS and kind not in grant.new else kind.label for kind in up
    )
    new = _new([kind for kind in grant.new if kind not in up], grant.first)
    return "/".join([*_values(campaign, grant), *raised, *new])


def _values(campaign: Campaign, grant: Grant) -> list[str]:
    return [plain(value) for value in values_granted(campaign, grant)]


def _new(new: Sequence[Kind], first: Sequence[Kind]) -> list[str]:
    return [*(f"new {kind.label}" for kind in new), *(f"first {kind.label}" for kind in first)]
