"""The story that is kept: speeches, a line for each event, and the scripts made of them."""
