"""The Report tab, its exports, and next month's files."""
