"""Messages as plain data: posts, escaped text, and the controls on them."""
