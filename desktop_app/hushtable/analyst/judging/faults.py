"""What a check finds."""

from dataclasses import dataclass
from typing import Literal

# Weights are in the units of a log-probability, so that the two can be added to rank candidates.
FATAL, GRAVE, CLEAR, SLIGHT, HINT = 100.0, 6.0, 4.0, 2.0, 1.0

Kind = Literal[
    "error", "no data", "condition left out", "condition not asked for", "no such value",
    "number left out", "number not asked for", "comparison", "column left out",
    "column not asked for", "measure", "direction", "percent", "operation", "form", "subject",
    "items", "groups", "empty", "words left over", "look-alike", "mask", "counted", "level",
    "ranked by", "averaged", "totals", "rate", "figures left out", "listed",
    "repeats", "idle test", "tally", "order", "letter case", "swapped", "ratio",
]  # fmt: skip


@dataclass(frozen=True)
class Fault:
    """`message` is for the person and the model alike; `about` is for a repair."""

    kind: Kind
    weight: float
    message: str
    about: str = ""
