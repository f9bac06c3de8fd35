"""The controls of episodes."""

from bot.ui.controls import Control


class ConfirmStart(Control, verb="startagain"):
    """Confirms starting another episode with the current one's title.

    `after` is the current episode's id. The other fields are the options of `/episode start`.
    """

    after: int
    force: bool
    clear_stress: bool
    new_season: bool


class PostRecap(Control, verb="postrecap"):
    """Posts to the channel the recap that a GM is reading in private."""
