"""The confined Jupyter kernel, its client and the format between them. Knows no model."""
