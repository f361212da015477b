"""A report: its items, its figures in words, and the files that it becomes. Knows no Qt."""
