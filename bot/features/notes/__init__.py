"""The GMs' private notes."""
