"""The controls of the map."""

from bot.ui.controls import Control


class PromoteExtra(Control, verb="promote"):
    shape: str
