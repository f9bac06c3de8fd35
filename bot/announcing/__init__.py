"""Turning the outcome of a change into its announcement, and into the messages that stay current."""
