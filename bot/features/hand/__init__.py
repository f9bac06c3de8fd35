"""The hand: a private panel of all that a member can do."""
