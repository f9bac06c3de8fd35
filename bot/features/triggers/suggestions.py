"""What autocomplete offers for triggers, their choices, and notes."""

from bot.interactions.labels import LONGEST, Suggestion
from bot.interactions.suggestions import SuggestionContext, smallville_only, suggest_traits_that
from engine.actions.play import trigger_words, using
from engine.actions.play.usables import list_usables
from engine.actions.sheets.notes import list_lines
from engine.campaign.state import by_id
from engine.smallville.triggers import Word
from engine.text.trigger_text import strip_die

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
