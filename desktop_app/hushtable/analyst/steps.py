"""What the analyst yields. The window, the command line and the tests all read this one stream."""

import datetime as dt
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.linking.chart_wishes import ChartWishes
from hushtable.charts.spec import Chart
from hushtable.computation.terms import Opaque, Term
from hushtable.sources.source import Source
from hushtable_kernel.wire import Value

Status = Literal["answered", "unsure", "declined", "failed"]


@dataclass(frozen=True)
class Thought:
    text: str


@dataclass(frozen=True)
class Action:
    code: str


@dataclass(frozen=True)
class Observation:
    text: str
    failed: bool = False


@dataclass(frozen=True)
class Context:
    """What a follow-up builds on. `code` is the model's own part of the answer's code."""

    brief: Brief
    code: str
    computed: Term = field(default_factory=Opaque)
    wishes: ChartWishes | None = None


@dataclass(frozen=True)
class Citation:
    """`quote` is the sentence of the `passage` that answers."""

    file: str
    page: int
    quote: str
    passage: str
    heading: str = ""

    @property
    def place(self) -> str:
        return f"{self.file}, page {self.page}" + f", under “{self.heading}”" * bool(self.heading)


@dataclass(frozen=True)
class Answer:
    """`figure` is a single value as people write it, and `rows_code` gives the rows behind it.

    `alternatives` are other readings of the question, each a label and the question reworded.
    """

    question: str
    status: Status
    text: str
    value: Value = None
    figure: str | None = None
    reading: str | None = None
    warnings: tuple[str, ...] = ()
    doubt: str | None = None
    alternatives: tuple[tuple[str, str], ...] = ()
    sources: tuple[str, ...] = ()
    code: str | None = None
    rows_code: str | None = None
    chart: Chart | None = None
    steps: int = 0
    seconds: float = 0
    today: dt.date | None = None
    citations: tuple[Citation, ...] = ()
    context: Context | None = field(default=None, repr=False, compare=False)

    def release(self, open_tables: Collection[Source]) -> None:
        """Its context would keep a closed table in memory. In place: the window knows it by identity."""
        if self.context and not all(t in open_tables for t in self.context.brief.view.sources):
            object.__setattr__(self, "context", None)


Step = Thought | Action | Observation | Answer
