"""The controls of **Use…**."""

from bot.ui.controls import Control, ItemId, make_letter_token
from engine.smallville.triggers import Usable


class UseTrigger(Control, verb="use"):
    """Uses a trigger or Special Effect on the roll or Contest turn with id `under`.

    A `lead` of 0 means the tapper's own. The first answer is the trigger's token, and the rest answer it.
    """

    lead: int
    under: ItemId


class SetMeaning(Control, verb="means"):
    """Shows, changes or confirms the meaning in `code` for the trigger or Special Effect with this `token`.

    If `then_use` is set, confirming it goes on to use it on `under`.
    On Edit's menu, whose `step` is "pick", the answer is the token, and `code` is the Trait's id.
    """

    lead: int
    under: ItemId
    then_use: bool
    token: str = ""
    code: str = ""
    step: str = ""


def make_token(usable: Usable) -> str:
    return make_letter_token(usable.key, 8)
