"""The controls of episodes."""

from bot.ui.controls import Control


class ConfirmStart(Control, verb="startagain"):
    """Starts another episode with the title of the one whose id is `after`. The rest are the options."""

    after: int
    force: bool
    clear_stress: bool
    new_season: bool


class PostRecap(Control, verb="postrecap"):
    """Posts to the channel the recap that a GM is reading in private."""
