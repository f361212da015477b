"""Workbooks' passwords. They are held in memory until the app ends, and never stored."""

import os
from collections.abc import Callable
from pathlib import Path

VARIABLE = "HUSHTABLE_WORKBOOK_PASSWORD"
# Given a file's name and whether a password was just refused, gives the next to try, or None.
AskPassword = Callable[[str, bool], str | None]

_accepted: dict[Path, str] = {}


def known(file: Path) -> str | None:
    return _accepted.get(file.absolute()) or os.environ.get(VARIABLE)


def remember(file: Path, password: str) -> None:
    _accepted[file.absolute()] = password


def forget_all() -> None:
    _accepted.clear()
