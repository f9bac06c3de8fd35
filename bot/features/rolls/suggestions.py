"""What autocomplete offers for a roll."""

from contextlib import suppress
from typing import Annotated

from bot.interactions.labels import Suggestion
from bot.interactions.options import Named
from bot.interactions.suggestions import Asking, traits_that
from engine.actions.play import contests
from engine.actions.play.pools import Stance, as_trait
from engine.core.refusal import Refusal
from engine.core.traits import RESOURCES
from engine.text.notation import TROUBLE, completions

triplable = traits_that(lambda trait: trait.can_roll and trait.kind not in RESOURCES)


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


Dice = Annotated[str, Named(dice, labelled=False)]


Against = Annotated[str, Named(opposition, labelled=False)]


Triplable = Annotated[str, Named(triplable)]
