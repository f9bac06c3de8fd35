"""Triggers and Special Effects."""
