"""What autocomplete offers for Pathways."""

from bot.features.pathways.views import steps
from bot.interactions.labels import Suggestion
from bot.interactions.suggestions import SuggestionContext
from engine.actions.pathways import stages
from engine.actions.pathways.questions import find_question


def choices(asking: SuggestionContext) -> list[Suggestion]:
    asked = find_question(asking.campaign, stages.get_lead_and_walk(asking.campaign, asking.actor)[0])
    return (
        asking.matching((steps.label_answer(asked, each), each.name) for each in asked.answers)
        if asked
        else []
    )
