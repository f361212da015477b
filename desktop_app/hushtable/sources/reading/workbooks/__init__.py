"""Workbooks, and what their cells' formats and formulas say."""
