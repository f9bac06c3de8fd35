"""The control of Catch up."""

from bot.ui.controls import Control


class CatchUp(Control, verb="catchup"):
    """Shows whoever taps it the next page of what they have missed."""
