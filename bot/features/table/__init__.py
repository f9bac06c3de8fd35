"""The board, what is pending, reminders and help."""
