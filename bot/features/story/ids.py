"""The controls of speeches. A posted speech is named by its first message's id."""

from bot.ui.controls import Control


class Say(Control, verb="say"):
    """Opens the form for a speech, and takes what was written. `lead` is 0 for narration."""

    lead: int = 0


class EditSpeech(Control, verb="editspeech"):
    message: int


class DeleteSpeech(Control, verb="deletespeech"):
    message: int


class CutSpeech(Control, verb="cutspeech"):
    """The menu and Confirm button of `/episode cut`. Its answer is `episode.speech`, by their ids."""

    confirmed: bool = False
