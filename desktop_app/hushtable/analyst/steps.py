"""What the analyst yields. The window, the command line and the tests all read this one stream."""

import datetime as dt
from dataclasses import dataclass, field
from typing import Literal

from hushtable.analyst.analysis_call import Call
from hushtable.analyst.taught import Definition
from hushtable.charts.spec import Chart
from hushtable.cleaning.step import Proposal
from hushtable.texts.progress import Progress
from hushtable_kernel.wire import ResultTable, Value

Status = Literal["answered", "unsure", "declined", "failed"]
Export = Literal["pdf", "html", "docx", "pptx", "xlsx"]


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
class Citation:
    """A place in a document. `quote` is the sentence of the `passage` that answers."""

    file: str
    page: int
    quote: str
    passage: str
    heading: str = ""

    @property
    def place(self) -> str:
        page = f"{self.file}, page {self.page}"
        return f"{page}, under “{self.heading}”" if self.heading else page


@dataclass(frozen=True)
class Answer:
    """All that is told in reply to one message, and all that is kept of it.

    `figure` is a single value as people write it, and `rows_code` gives the rows behind it.

    `alternatives` are other questions to ask in its place, each with a label. `other_readings`
    are rival results, each in words and as code. `reply` is what the model wrote, which it is
    shown again before a follow-up. `revised` is the code of the answer that this one corrects,
    and `follows` says how its question depends on the one before.
    A request to change a table gives a `proposal`. `basis` stands for the steps that the tables had
    been through, so that an answer is seen to be out of date when those change.
    A request for the report has the kind of file as its `export`.
    An analysis has its `call`, and `details` where its value is less than its whole table.
    It names the `units` of the columns that it made.
    If it `doubts_request`, its doubt is of how the request was read, which no data would settle.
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
    other_readings: tuple[tuple[str, str], ...] = ()
    revised: str | None = None
    follows: Literal["follow-up", "correction"] | None = None
    definition: Definition | None = None
    proposal: Proposal | None = None
    basis: str = ""
    export: Export | None = None
    call: Call | None = None
    details: ResultTable | None = None
    doubts_request: bool = False
    units: tuple[tuple[str, str], ...] = ()
    reply: str | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class FirstAnswer:
    """What the first derivation gave, to be shown while a second checks it.

    The `Answer` that follows may differ. Only that one joins the conversation.
    """

    answer: Answer


# What comes of a question, bit by bit. The `Answer` is always the last.
Update = Thought | Action | Observation | Progress | FirstAnswer | Answer
