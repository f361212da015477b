"""The controls that change an answer's parts, build a pivot table, or edit a definition."""
