"""Hushtable: ask your spreadsheets in plain words. Nothing leaves the computer.

The names here are the whole public API; docs/python.md describes them.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hushtable.api.results import Answer, Chart
    from hushtable.api.session import HushtableError, Session, open, open_workspace

__all__ = ["Answer", "Chart", "HushtableError", "Session", "open", "open_workspace"]


def __getattr__(name: str) -> Any:
    """The app's own processes import this package too, and must not wait for pandas."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "results" if name in ("Answer", "Chart") else "session"
    return getattr(importlib.import_module(f"hushtable.api.{module}"), name)
