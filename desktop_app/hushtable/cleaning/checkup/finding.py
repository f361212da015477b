"""One thing that looks wrong, with its rows and its fix."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from hushtable.cleaning.step import Step
from hushtable_methods.declaring import Arguments

Fault = Literal[
    "duplicates", "repeated keys", "spellings", "placeholders", "impossible", "extreme",
    "numbers as text", "gaps", "no match",
]  # fmt: skip


@dataclass(frozen=True, eq=False)
class Finding:
    """One thing that looks wrong in a table, and the step that would mend it.

    `rows` are places in the table. `remedy` says, on a button, what the `method` would do.
    """

    fault: Fault
    column: str | None
    text: str
    rows: NDArray[np.int32]
    remedy: str
    method: str
    arguments: Arguments

    @property
    def fix(self) -> Step:
        return Step(self.method, self.arguments)


def places_of(chosen: Any) -> NDArray[np.int32]:
    return np.flatnonzero(chosen.to_numpy(bool, na_value=False)).astype(np.int32)
