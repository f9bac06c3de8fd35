"""The controls of speeches. A speech is named by its first message's id."""

from bot.ui.controls import Control


class Say(Control, verb="say"):
    """Opens the form for a speech, and takes what was written. `lead` is 0 for narration."""

    lead: int = 0


class EditSpeech(Control, verb="editspeech"):
    message: int


class DeleteSpeech(Control, verb="deletespeech"):
    message: int
