"""The history, undo and redo."""
