"""The check-up: what looks wrong in a table, found without a model."""
