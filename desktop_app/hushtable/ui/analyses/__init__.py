"""Analyses in the window: their menu, their dialog and its form."""
