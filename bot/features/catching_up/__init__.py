"""Catch up: the story that a member has missed."""
