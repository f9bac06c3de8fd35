"""What autocomplete offers for a Contest."""

from dataclasses import replace

from bot.features.contests.views import get_side_name
from bot.interactions import suggestions
from bot.interactions.labels import Suggestion
from bot.interactions.suggestions import SuggestionContext
from engine.actions.play import crowds
from engine.core import names


def contests_under_way(asking: SuggestionContext) -> list[Suggestion]:
    campaign = asking.campaign
    return asking.matching(
        (
            f"#{each.id} Contest: {' against '.join(get_side_name(campaign, side) for side in each.sides)}",
            str(each.id),
        )
        for each in campaign.contests
        if each.under_way and not each.test
    )


def opponents(asking: SuggestionContext) -> list[Suggestion]:
    return _continue_list(asking, suggestions.other_leads) or suggestions.opponents(asking)


def targets(asking: SuggestionContext) -> list[Suggestion]:
    everyone = asking.named([crowds.EVERYONE]) if asking.campaign.cast[1:] else []
    return _continue_list(asking, suggestions.any_lead) or [*suggestions.any_lead(asking), *everyone]


def _continue_list(asking: SuggestionContext, suggest: suggestions.Suggest) -> list[Suggestion]:
    """Completes the name after the last comma, keeping those before it. With no comma, gives nothing."""
    before, comma, last = asking.typed.rpartition(",")
    every = [lead.name for lead in asking.campaign.active]
    listed = {names.match_name(every, each) for each in before.split(",")}
    found = suggest(replace(asking, typed=last)) if comma else []
    return [(f"{before}, {name}",) * 2 for _, name in found if name not in listed]
