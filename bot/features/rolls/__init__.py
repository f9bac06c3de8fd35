"""Rolling dice, the pool builder, Plot Points and Trouble."""
