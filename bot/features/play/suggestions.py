"""What the commands of play suggest: dice, Contests, triggers and notes."""

import re
from contextlib import suppress
from typing import Annotated

from bot.features.play.views.contests import get_side_name
from bot.interactions import suggestions
from bot.interactions.options import NameOption
from bot.interactions.suggestions import LONGEST, Suggestion, SuggestionContext, smallville_only
from engine.actions.play import contests, crowds, trigger_words, using
from engine.actions.play.pools import RollContext, convert_to_trait
from engine.actions.sheets.traits import list_lines
from engine.campaign.state import by_id
from engine.core.refusal import Refusal
from engine.core.traits import RESOURCES
from engine.smallville.triggers import Word
from engine.text.notation import TROUBLE, list_completions
from engine.text.trigger_text import strip_die

_LABEL = re.compile(r" d[0-9]+(?: \([0-9]+\))?: |…")
"""What tells a trigger's label from its name: its words after the die, or a cut."""
triplable = suggestions.suggest_traits_that(lambda trait: trait.can_roll and trait.kind not in RESOURCES)
noted = suggestions.suggest_traits_that(list_lines)


def dice(asking: SuggestionContext) -> list[Suggestion]:
    campaign, lead = asking.campaign, asking.lead
    context = RollContext(campaign, lead)
    if opponent := asking.filled.get("opponent"):
        with suppress(Refusal):
            context = contests.prepare_contest_roll(campaign, asking.actor, lead.id, opponent)
    traits = [convert_to_trait(pick) for pick in context.choices]
    return [(text, text) for text in list_completions(asking.typed, traits)]


def opposition(asking: SuggestionContext) -> list[Suggestion]:
    number = asking.typed.strip()
    if number.isascii() and number.isdigit():
        return [(number, number)]
    return asking.named([TROUBLE] if asking.campaign.settings.smallville else [])


Dice = Annotated[str, NameOption(dice, labelled=False)]


Against = Annotated[str, NameOption(opposition, labelled=False)]


Triplable = Annotated[str, NameOption(triplable)]


def contests_under_way(asking: SuggestionContext) -> list[Suggestion]:
    found = []
    for contest in asking.campaign.contests:
        if contest.under_way and not contest.test:
            sides = " against ".join(get_side_name(asking.campaign, side) for side in contest.sides)
            found.append((f"#{contest.id} Contest: {sides}", str(contest.id)))
    return asking.matching(found)


def opponents(asking: SuggestionContext) -> list[Suggestion]:
    listed = suggestions.continue_list(asking, suggestions.other_leads) if "," in asking.typed else []
    return listed or suggestions.opponents(asking)


def targets(asking: SuggestionContext) -> list[Suggestion]:
    everyone = asking.named([crowds.EVERYONE]) if asking.campaign.cast[1:] else []
    found = suggestions.continue_list(asking, suggestions.any_lead) or suggestions.any_lead(asking)
    return [*found, *everyone]


@smallville_only
def usables(asking: SuggestionContext) -> list[Suggestion]:
    ready = (each for each in trigger_words.list_usables(asking.campaign, asking.lead) if each.ready)
    labels = ((f"{each.name}: {strip_die(each.text)}" if each.unlocks else each.name, each) for each in ready)
    found = asking.matching((label, each.name[:LONGEST].strip()) for label, each in labels)
    return [(_keep_the_end(label, name), name) for label, name in found]


Trigger = Annotated[str, NameOption(usables, is_label=_LABEL.search)]


def _keep_the_end(label: str, name: str) -> str:
    """Shortens a long label by cutting the start of the trigger's text, since its end tells it apart."""
    room = LONGEST - len(name) - len(": …")
    return label if len(label) <= LONGEST or room < 1 else f"{name}: …{label[-room:].partition(' ')[2]}"


@smallville_only
def choices(asking: SuggestionContext) -> list[Suggestion]:
    """Suggests values for `/use choice`: the trigger's kinds of Stress, and the dice it could reroll."""
    campaign, lead = asking.campaign, asking.lead
    usable = using.pick_usable(campaign, lead, asking.filled.get("what") or "")
    under = using.find_latest_roll(campaign, lead, asking.actor.venue_in(campaign))
    roll_id, _ = using.find_use_context(campaign, lead, under)
    roll = by_id(campaign.rolls, roll_id)
    faces = roll.all_faces if roll and usable.does(Word.REROLL) else ()
    dice = map(trigger_words.describe_die, faces)
    return asking.named(dict.fromkeys((*dice, *(kind for each in usable.clauses for kind in each.stresses))))


def notes(asking: SuggestionContext) -> list[Suggestion]:
    trait = asking.lead.trait(asking.filled.get("trait") or "")
    return asking.matching((note, note[:LONGEST].strip()) for note in list_lines(trait))
