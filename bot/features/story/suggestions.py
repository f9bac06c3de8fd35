"""Suggestions for who speaks, and to whom."""

from dataclasses import replace
from typing import Annotated

from bot.interactions.labels import Suggestion
from bot.interactions.options import NameOption
from bot.interactions.suggestions import SuggestionContext
from engine.actions.story import cues, voices


def _suggest_voices(asking: SuggestionContext) -> list[Suggestion]:
    return asking.named(each.name for each in voices.list_voices(asking.campaign, asking.actor))


def _suggest_listeners(asking: SuggestionContext) -> list[Suggestion]:
    """Completes the last of several names."""
    earlier, comma, last = asking.typed.rpartition(",")
    known = (each.name for each in cues.list_listeners(asking.campaign, asking.actor))
    found = replace(asking, typed=last).named(name for name in known if name not in earlier)
    return [(whole := f"{earlier}, {name}" if comma else name, whole) for name, _ in found]


Voice = Annotated[str, NameOption(_suggest_voices, labelled=False)]
Listeners = Annotated[str, NameOption(_suggest_listeners, labelled=False)]
