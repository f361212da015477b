"""A derivation in which the model writes no code: it fills in a query, and the program writes pandas."""
