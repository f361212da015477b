"""The smaller windows."""
