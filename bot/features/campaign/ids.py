"""The controls of setting up, importing and deleting a campaign."""

from bot.ui.controls import Control


class PlayByTheBook(Control, verb="book"):
    """Turns on the book's rules for Plot Points."""


class ConfirmSettings(Control, verb="settings"):
    upload: int


class ImportCampaign(Control, verb="import"):
    upload: int


class DeleteCampaign(Control, verb="delete"):
    """Confirms `/campaign delete`."""


class ForgetMember(Control, verb="forget"):
    everywhere: bool
    erase_leads: bool
