"""How each system confines the kernel. What really holds is found by trying: see `isolation`."""

import importlib
import sys
from pathlib import Path
from typing import Protocol, cast


class Confinement(Protocol):
    """The kernel calls these on itself, in this order."""

    def die_with_app(self, lifeline: int) -> None:
        """End at once when the app does, even inside a loop in C."""

    def limit_resources(self, memory_bytes: int) -> None: ...

    def before_threads(self, scratch: Path) -> None:
        """Confine what must be confined while there is one thread, and nothing is imported."""

    def before_code(self, scratch: Path) -> None:
        """Confine the rest, once the kernel's sockets are bound."""


def for_this_system() -> Confinement:
    name = {"darwin": "macos", "win32": "windows"}.get(sys.platform, "linux")
    return cast(Confinement, importlib.import_module(f"{__name__}.{name}"))


def program_files() -> list[str]:
    """What the kernel must read to import. A frozen app keeps its modules in the executable."""
    frozen = getattr(sys, "frozen", False)
    return [*sys.path, sys.executable if frozen else f"{sys.base_prefix}/lib"]
