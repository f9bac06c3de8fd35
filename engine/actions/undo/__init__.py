"""Undoing and redoing a change."""
