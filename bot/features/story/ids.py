"""The controls of speeches. A posted speech is named by its first message's id."""

from bot.ui.controls import Control


class Say(Control, verb="say"):
    """Opens the form for a speech, and takes what was written.

    `lead` is 0 for narration, or for an Extra, whom the form's own menu names.
    """

    lead: int = 0


class Introduce(Control, verb="introduce"):
    """Posts a hidden Feature's first speech here. `speech` is the id of the interaction that brought it."""

    speech: int


class EditSpeech(Control, verb="editspeech"):
    message: int


class DeleteSpeech(Control, verb="deletespeech"):
    message: int


class CutSpeech(Control, verb="cutspeech"):
    """The menu and Confirm button of `/episode cut`. Its answer is `episode.speech`, by their ids."""

    confirmed: bool = False
