"""What autocomplete offers for a Contest."""

from bot.features.contests.views import get_side_name
from bot.interactions.labels import Suggestion
from bot.interactions.suggestions import SuggestionContext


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
