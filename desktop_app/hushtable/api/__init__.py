"""The same workspace from Python. Import its names from `hushtable` itself."""
