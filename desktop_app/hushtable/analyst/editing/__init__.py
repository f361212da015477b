"""Putting an answer right without the model: its parts, what they may become, and its steps."""
