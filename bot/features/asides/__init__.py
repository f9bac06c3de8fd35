"""Asides: play that only some can read, and what a GM can do about it."""
