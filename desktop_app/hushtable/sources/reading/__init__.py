"""Bytes, to cells, to the table among them, to typed columns. Runs in the source worker."""
