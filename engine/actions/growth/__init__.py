"""Drives, the Growth Pool and Tag Scenes."""
