"""Formulas as in Excel, with columns in brackets: IF([Hours] > 8, [Fare] * 0.9, [Fare]).

A formula is data. It is never run as Python, so a workspace may replay it unasked.
"""
