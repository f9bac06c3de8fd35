"""Group Tests and Showdowns. `/test` and `/contest` open them when they are given several names."""
