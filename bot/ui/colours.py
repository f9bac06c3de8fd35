"""Each Lead's colour, which the map, speeches and the season's page share."""

from collections.abc import Sequence

COLOURS = ("#0b62a4", "#c2410c", "#1a7f4b", "#8e3fa8", "#946a00", "#c21e6b", "#0a7c86", "#5b3a1e")
"""Dark enough to carry white text."""
GREY = "#59636e"


def pick_colour(order: Sequence[int], lead: int | None) -> str:
    """Picks a character's colour from a campaign's `colour_order`. One that was never a Lead is grey."""
    return COLOURS[order.index(lead) % len(COLOURS)] if lead in order else GREY
