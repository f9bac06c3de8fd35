"""What autocomplete offers for Signature's commands."""

from bot.features.signature.views import ballots
from bot.interactions.labels import Suggestion
from bot.interactions.suggestions import SuggestionContext, suggest_traits_that
from engine.actions.signature import requests
from engine.core.traits import Kind
from engine.signature.complications import can_turn

signature_traits = suggest_traits_that(lambda trait: trait.kind is Kind.SIGNATURE)


turnable = suggest_traits_that(can_turn)


def opposing_traits(asking: SuggestionContext) -> list[Suggestion]:
    return asking.rated(asking.campaign.lead(asking.filled.get("opponent") or "").of_kind(Kind.SIGNATURE))


def votes(asking: SuggestionContext) -> list[Suggestion]:
    campaign = asking.campaign
    each = (request for request in campaign.requests if requests.needs_vote(campaign, request))
    return asking.matching(
        (f"#{r.id} {ballots.describe_request(campaign.lead(r.lead).name, r)}", str(r.id)) for r in each
    )
