"""Pathways: making the Leads together."""
