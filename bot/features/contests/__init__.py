"""Contests, Tests, aid and interference."""
