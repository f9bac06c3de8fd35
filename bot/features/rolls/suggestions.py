"""What autocomplete offers for a roll."""

from contextlib import suppress
from typing import Annotated

from bot.interactions.labels import Suggestion
from bot.interactions.options import NameOption
from bot.interactions.suggestions import SuggestionContext, suggest_traits_that
from engine.actions.play import contests
from engine.actions.play.pools import RollContext, convert_to_trait
from engine.core.refusal import Refusal
from engine.core.traits import RESOURCES
from engine.text.notation import TROUBLE, list_completions

triplable = suggest_traits_that(lambda trait: trait.can_roll and trait.kind not in RESOURCES)


def dice(asking: SuggestionContext) -> list[Suggestion]:
    campaign, lead = asking.campaign, asking.lead
    stance = RollContext(campaign, lead)
    if opponent := asking.filled.get("opponent"):
        with suppress(Refusal):
            stance = contests.prepare_contest_roll(campaign, asking.actor, lead.id, opponent)
    return [
        (text, text)
        for text in list_completions(asking.typed, [convert_to_trait(pick) for pick in stance.choices])
    ]


def opposition(asking: SuggestionContext) -> list[Suggestion]:
    number = asking.typed.strip()
    if number.isascii() and number.isdigit():
        return [(number, number)]
    return asking.named([TROUBLE] if asking.campaign.settings.smallville else [])


Dice = Annotated[str, NameOption(dice, labelled=False)]


Against = Annotated[str, NameOption(opposition, labelled=False)]


Triplable = Annotated[str, NameOption(triplable)]
