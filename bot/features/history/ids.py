"""The controls of the history, and of undo."""

from bot.ui.controls import Control


class TurnHistory(Control, verb="history"):
    lead: int
    start: int
    older: bool


class HistoryFile(Control, verb="historyfile"):
    lead: int


class ConfirmUndo(Control, verb="undo"):
    entry: int


class ConfirmRedo(Control, verb="redo"):
    entry: int
