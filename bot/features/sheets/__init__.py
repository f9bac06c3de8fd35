"""Leads, their Traits and their sheets."""
