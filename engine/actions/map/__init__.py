"""The map of who matters to whom."""
