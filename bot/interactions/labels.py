"""Reading a suggestion's label as its value, because Discord's clients often send the one for the other.

Nothing is remembered between the suggestion and the command, so this holds after a restart too.
"""

import re
from collections.abc import Sequence

from bot.ui.text import cut
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.traits import Kind

Suggestion = tuple[str, str]
"""The label that is shown, and the value that is filled in."""

LONGEST = 100
_DIE = r"(?:2?d[0-9]{1,2}|shutdown)"
_FIGURE = re.compile(r"[0-9]*+d[0-9]++|shutdown|[0-9]++(?:[.,][0-9]++)*+")
_UNMISTAKABLE = re.compile(
    rf"[0-9.]++% (.+): New .*|(?:[0-9.]++% )?+(.+) {_DIE} → {_DIE}"
    r"|#([0-9]++) (?:Contest: |.+'s (?:draw|Compl)).*"
)
_RATED = re.compile(rf"(.+) (?:{_DIE}|([0-9]{{1,3}}))")


def find_value(offers: Sequence[Suggestion], text: str) -> str | None:
    """Finds the value of the suggestion whose label is this text, even if its dice or odds have changed."""
    if any(names.is_same(value, text) for _, value in offers):
        return text
    found = {value for label, value in offers if cut(label, LONGEST) == text}
    found = found or {value for label, value in offers if _differs_only_in_figures(label, text, value)}
    return found.pop() if len(found) == 1 else None


def has_figures(text: str) -> bool:
    return bool(_FIGURE.search(text))


def strip_label(campaign: Campaign, text: str) -> str:
    """Strips the dice and odds from text that looks like a suggestion's label, as in "Genius d8 → d10"."""
    found, rated = _UNMISTAKABLE.fullmatch(text), _RATED.fullmatch(text)
    if not (found or rated) or any(lead.find(text) for lead in campaign.leads):
        return text
    if found:
        return next(filter(None, found.groups()))
    return rated[1] if rated and _is_rated(campaign, rated[1], by_number=bool(rated[2])) else text


def _is_rated(campaign: Campaign, name: str, *, by_number: bool) -> bool:
    traits = filter(None, (lead.find(name) for lead in campaign.leads))
    if by_number:
        return any(trait.kind is Kind.SIGNATURE for trait in traits)
    return any(traits) or name in campaign.settings.stresses


def _differs_only_in_figures(label: str, text: str, value: str) -> bool:
    if value not in label or value not in text:
        return False
    now, then = (
        value.join(_FIGURE.sub("0", side) for side in each.split(value, 1)) for each in (label, text)
    )
    return now == then or (then.endswith("…") and now.startswith(then[:-1]))
