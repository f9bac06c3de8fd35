"""The controls of `/help`."""

from bot.ui.controls import Control


class HelpTopic(Control, verb="help"):
    """The menu of topics."""
