"""The controls of making a Lead or a Feature."""

from bot.ui.controls import Control


class PasteSheet(Control, verb="paste"):
    player: str | None = None
    feature: bool | None = None
    hidden: bool | None = None


class AnswerSheetQuestion(Control, verb="sheetanswer"):
    upload: int
    page: int
    key: int


class TurnSheetQuestions(Control, verb="sheetpage"):
    """Turns a review to this `page` of its questions, and this `part` of its text."""

    upload: int
    page: int
    part: int | None = None


class ConfirmSheet(Control, verb="sheetconfirm"):
    upload: int
    replacing: int


class TakeReadyMade(Control, verb="readymade"):
    """Takes the ready-made Lead called `name` or, if that is None, lists those who are left."""

    name: str | None = None


class NewFeature(Control, verb="newfeature"):
    """Opens the form for a Minor Feature."""
