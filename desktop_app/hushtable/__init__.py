"""Hushtable: ask your spreadsheets in plain words. Nothing leaves the computer."""
