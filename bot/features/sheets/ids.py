"""The controls of making and editing a Lead or a Feature."""

from bot.ui.controls import Control
from bot.ui.post import Button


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
    """Takes the ready-made Lead called `name` or, if that is None, lists those who are left.

    `swapping` is the id of the Lead whose place it takes, if any.
    """

    name: str | None = None
    swapping: int | None = None


class EditSheet(Control, verb="edit"):
    """Shows or changes one `part` of the Trait with the id `trait`, or of the Lead itself if that is 0."""

    lead: int
    trait: int
    part: str


def make_edit_button(campaign: int, lead: int) -> Button:
    return Button("Edit", EditSheet(campaign, lead, 0, "open"))


class NewFeature(Control, verb="newfeature"):
    """Opens the form for a Minor Feature."""


class NewLead(Control, verb="newlead"):
    """Opens the form for a Signature Lead."""
