"""The controls of the GMs' notes. `topic` is a `NoteTopic.key`."""

from bot.ui.controls import Control


class OpenNotes(Control, verb="notes"):
    """Shows a topic's notes. On the menu of topics, its answer is the one picked."""

    topic: str
    page: int = 0


class WriteNote(Control, verb="writenote"):
    """Opens the form of a new note. On the menu of notes, its answer is the id of the one to change."""

    topic: str


class DeleteNote(Control, verb="deletenote"):
    topic: str
    note: int


class WriteWedge(Control, verb="wedge"):
    """Its answers are two statements, each as `lead.trait`, by their ids."""
