"""The Data tab: rows, columns, and how the file was read."""
