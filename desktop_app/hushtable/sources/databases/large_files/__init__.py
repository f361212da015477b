"""A CSV or Parquet file that is too large to load, as a relation that DuckDB reads in place.

DuckDB's own guesses round 1.6 to 2 and drop leading zeros. So the app's reader finds and types the
table in the file's two ends, and each column gets the conversion that agrees with it. One reading
of every row then checks those, and a cell that does not fit has its column typed again.
"""
