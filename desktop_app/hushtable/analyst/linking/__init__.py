"""Tie the words of a question to tables, columns, values and periods."""
