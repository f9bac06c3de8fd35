"""The controls of the map."""

from bot.ui.controls import Control


class PromoteExtra(Control, verb="promote"):
    shape: str


class ShowMapText(Control, verb="maptext"):
    """Shows the map as text. `focus` is the token of the shape that the picture was centred on, if any."""

    focus: str | None = None


class ShowMapPart(Control, verb="mappart"):
    """Asks for a Lead, and draws the map around them."""
