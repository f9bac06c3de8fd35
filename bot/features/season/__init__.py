"""Episodes, and looking back over the season."""
