"""Local language models: the catalogue, getting one, and running it. Knows no tables."""
