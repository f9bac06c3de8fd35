"""A folder for each thing that a player does."""
