"""Rolls, Contests, Tests and Showdowns, with the Plot Points and triggers that bear on them."""
