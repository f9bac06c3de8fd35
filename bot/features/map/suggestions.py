"""What autocomplete offers for the map."""

from bot.interactions.labels import Suggestion
from bot.interactions.suggestions import SuggestionContext
from engine.actions.access import may_act_on
from engine.actions.map import mapping
from engine.campaign.sketch import Shape, ShapeKind


def shapes(asking: SuggestionContext) -> list[Suggestion]:
    return asking.named(shape.name for shape in mapping.view_map(asking.campaign).nameable)


def sources(asking: SuggestionContext) -> list[Suggestion]:
    each = mapping.view_map(asking.campaign).nameable
    return asking.named(s.name for s in each if s.kind is not ShapeKind.LEAD or _may_change(asking, s))


def erasable(asking: SuggestionContext) -> list[Suggestion]:
    drawn = mapping.view_map(asking.campaign)
    fixed = [arrow for arrow in drawn.arrows if arrow.trait and not _may_change(asking, arrow.source)]
    held, stuck = {arrow.target for arrow in fixed}, set(fixed)
    loose = (shape.name for shape in drawn.shapes if shape.lead is None and shape not in held)
    return asking.named([*loose, *(arrow.name for arrow in drawn.arrows if arrow not in stuck)])


def promotable(asking: SuggestionContext) -> list[Suggestion]:
    drawn = mapping.view_map(asking.campaign)
    each = dict.fromkeys([*drawn.shared_extras, *filter(mapping.can_promote, drawn.shapes)])
    return asking.named(shape.name for shape in each)


def _may_change(asking: SuggestionContext, shape: Shape) -> bool:
    return shape.lead is None or may_act_on(asking.campaign, asking.actor, asking.campaign.lead(shape.lead))
