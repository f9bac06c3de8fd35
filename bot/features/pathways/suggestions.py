"""What autocomplete offers for Pathways."""

from bot.features.pathways.views import steps
from bot.interactions.labels import Suggestion
from bot.interactions.suggestions import Asking
from engine.actions.pathways import stages
from engine.actions.pathways.questions import question


def choices(asking: Asking) -> list[Suggestion]:
    asked = question(asking.campaign, stages.walker(asking.campaign, asking.actor)[0])
    return asking.matching((steps.label(asked, each), each.name) for each in asked.answers) if asked else []
