"""Code that ran, held against the data and the facts. No check edits it."""
