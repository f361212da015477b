"""Analyses in the window: their menu, their form, and a finding on its card."""
