"""What the commands of play suggest: dice, Contests, triggers and notes."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from bot.features.play.views.contests import get_side_name
from bot.interactions import suggestions
from bot.interactions.options import NameOption
from bot.interactions.suggestions import (
    LONGEST,
    Suggestion,
    SuggestionContext,
    smallville_only,
    suggest_traits_that,
)
from engine.actions.play import contests, crowds, trigger_words, using
from engine.actions.play.pools import RollContext, convert_to_trait
from engine.actions.play.usables import list_usables
from engine.actions.sheets.notes import list_lines
from engine.campaign.state import by_id
from engine.core import names
from engine.core.refusal import Refusal
from engine.core.traits import RESOURCES
from engine.smallville.triggers import Word
from engine.text.notation import TROUBLE, list_completions
from engine.text.trigger_text import strip_die

triplable = suggest_traits_that(lambda trait: trait.can_roll and trait.kind not in RESOURCES)


def dice(asking: SuggestionContext) -> list[Suggestion]:
    campaign, lead = asking.campaign, asking.lead
    context = RollContext(campaign, lead)
    if opponent := asking.filled.get("opponent"):
        with suppress(Refusal):
            context = contests.prepare_contest_roll(campaign, asking.actor, lead.id, opponent)
    return [
        (text, text)
        for text in list_completions(asking.typed, [convert_to_trait(pick) for pick in context.choices])
    ]


def opposition(asking: SuggestionContext) -> list[Suggestion]:
    number = asking.typed.strip()
    if number.isascii() and number.isdigit():
        return [(number, number)]
    return asking.named([TROUBLE] if asking.campaign.settings.smallville else [])


Dice = Annotated[str, NameOption(dice, labelled=False)]


Against = Annotated[str, NameOption(opposition, labelled=False)]


Triplable = Annotated[str, NameOption(triplable)]


# What autocomplete offers for a Contest.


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


# What autocomplete offers for triggers, their choices, and notes.

noted = suggest_traits_that(list_lines)


@smallville_only
def usables(asking: SuggestionContext) -> list[Suggestion]:
    each = (one for one in list_usables(asking.campaign, asking.lead) if one.ready)
    found = asking.matching(
        (f"{one.name}: {strip_die(one.text)}" if one.unlocks else one.name, one.name[:LONGEST].strip())
        for one in each
    )
    return [(_keep_the_end(label, name), name) for label, name in found]


def _keep_the_end(label: str, name: str) -> str:
    """Shortens a long label by cutting the start of the trigger's text, since its end tells it apart."""
    room = LONGEST - len(name) - len(": …")
    return label if len(label) <= LONGEST or room < 1 else f"{name}: …{label[-room:].partition(' ')[2]}"


@smallville_only
def choices(asking: SuggestionContext) -> list[Suggestion]:
    """Suggests values for `/use choice`: the trigger's kinds of Stress, and the dice it could reroll."""
    campaign, lead = asking.campaign, asking.lead
    usable = using.pick_usable(campaign, lead, asking.filled.get("what") or "")
    roll = by_id(
        campaign.rolls,
        using.find_use_context(
            campaign, lead, using.find_latest_roll(campaign, lead, asking.actor.venue_in(campaign))
        ).roll,
    )
    faces = roll.all_faces if roll and usable.does(Word.REROLL) else ()
    dice = map(trigger_words.describe_die, faces)
    return asking.named(dict.fromkeys((*dice, *(kind for each in usable.clauses for kind in each.stresses))))


def notes(asking: SuggestionContext) -> list[Suggestion]:
    trait = asking.lead.trait(asking.filled.get("trait") or "")
    return asking.matching((note, note[:LONGEST].strip()) for note in list_lines(trait))
