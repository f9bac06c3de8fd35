"""Rolls, Contests, Stress, Plot Points and triggers."""
