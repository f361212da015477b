"""A Python caller's own functions, which code can call and which run in the caller's process."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Tool:
    function: Callable[..., Any]

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def purpose(self) -> str:
        return " ".join((inspect.getdoc(self.function) or "").split())

    @property
    def definition(self) -> str:
        """Its signature and purpose, as the model is shown them."""
        signature = inspect.signature(self.function)
        return f"def {self.name}{signature}:\n    {self.purpose[:400]!r}\n"
