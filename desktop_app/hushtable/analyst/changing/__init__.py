"""A change to a table, asked for in words: a prompt of its own, in which the model fills in steps."""
