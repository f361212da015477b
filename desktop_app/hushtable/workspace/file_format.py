"""The workspace file: JSON, with tables of results as base64 Arrow. docs/workspace-file.md has it.

People keep these files for years. A field may be added if it has a default; any other change
needs a new `VERSION`, a migration in `decode` and a fixture in the tests.
"""

from functools import partial
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Raw, Struct

from hushtable.analyst.steps import Answer
from hushtable.analyst.taught import Taught
from hushtable.cleaning.history import AllSteps
from hushtable.cleaning.step import Step
from hushtable.reports.report import Item, Report, chart_result
from hushtable.sources.options import ColumnType, ImportOptions
from hushtable.workspace.answer_format import UNREADABLE, read_answer, read_chart, write_answer
from hushtable.workspace.file_parts import NULL, Losses, as_raw
from hushtable.workspace.report_format import SavedReport, read_item, report_of, saved_report
from hushtable.workspace.writing import SavingError

# Turns as JSON, by the identity of their answers.
Written = dict[int, tuple[Answer, Raw]]
VERSION = 2
MAX_BYTES = 512 << 20


class SavedSource(Struct, frozen=True):
    """Where a table came from, and how it was read.

    `nearby` is the path from the workspace file's folder, for when the two move together.
    A server's `address` never holds its password. `columns` and `basis` are the table's after its
    steps, as the answers saw it; if it has any, `file_columns` are those from before them.
    """

    name: str
    columns: dict[str, ColumnType]
    options: ImportOptions
    path: str | None = None
    nearby: str | None = None
    sheet: str | None = None
    stamp: tuple[int, int] | None = None
    pasted: str | None = None
    address: str | None = None
    file_columns: dict[str, ColumnType] = {}
    basis: str = ""

    @property
    def columns_read(self) -> dict[str, ColumnType]:
        return self.file_columns or self.columns


class _Heading(Struct, frozen=True):
    format: Literal["hushtable-workspace"]
    version: int


class _File(_Heading, frozen=True):
    sources: Raw = NULL
    notes: Raw = NULL
    turns: Raw = NULL
    taught: Raw = NULL
    steps: Raw = NULL
    report: Raw = NULL


class _FileWithPins(_File, frozen=True):
    """Version 1 had a board of charts in place of a report."""

    pinned: Raw = NULL


class Saved(Struct, frozen=True):
    """Everything that a workspace file holds. `losses` names each part that could not be read."""

    sources: tuple[SavedSource, ...]
    notes: tuple[str, ...]
    answers: tuple[Answer, ...]
    losses: tuple[str, ...] = ()
    taught: Taught = msgspec.field(default_factory=Taught)
    steps: AllSteps = {}
    report: Report = msgspec.field(default_factory=Report)


def encode(saved: Saved, written: Written | None = None) -> bytes:
    """The file's content. Given the same `written` each time, only new answers are encoded."""
    written = {} if written is None else written
    now = {id(a): written.get(id(a)) or (a, write_answer(a)) for a in saved.answers}
    written.clear()
    written.update(now)
    turns = [now[id(answer)][1] for answer in saved.answers]
    report = saved_report(saved.report, write_answer)
    lists = map(as_raw, (saved.sources, saved.notes, turns, saved.taught, saved.steps, report))
    data = msgspec.json.encode(_File("hushtable-workspace", VERSION, *lists))
    if len(data) > MAX_BYTES:
        raise SavingError(
            f"A workspace may hold {MAX_BYTES >> 20} MB. Delete the largest charts and save again."
        )
    return data


def read(path: Path) -> Saved:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise SavingError(
                f"{path.name} is larger than the {MAX_BYTES >> 20} MB that a workspace may hold."
            )
        return decode(path.read_bytes(), path.name)
    except OSError as error:
        raise SavingError(f"{path.name} could not be read ({error.strerror}).") from error


def decode(data: bytes, name: str) -> Saved:
    try:
        data = data.removeprefix(b"\xef\xbb\xbf")
        if msgspec.json.decode(data, type=_Heading).version > VERSION:
            raise SavingError(f"{name} was saved by a newer Hushtable. Update the app to open it.")
        file = msgspec.json.decode(data, type=_FileWithPins)
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise SavingError(
            f"{name} is damaged, or is not a Hushtable workspace. Open another copy."
        ) from error
    return _saved(file)


def _saved(file: _FileWithPins) -> Saved:
    losses = Losses()
    sources = losses.read_each("source", file.sources, _source)
    notes = losses.read_each("note", file.notes, msgspec.json.Decoder(str).decode)
    turns = [read_answer(name, raw, losses) for name, raw in losses.items("answer", file.turns)]
    report = _report(file.report, losses)
    if file.pinned != NULL:
        for chart in losses.read_each("pinned chart", file.pinned, read_chart):
            report = report.adding(chart_result(chart))
    taught = losses.read(
        "what you taught it", file.taught, msgspec.json.Decoder(Taught | None).decode
    )
    steps = _steps(file.steps, losses)
    answers = tuple(filter(None, turns))
    return Saved(sources, notes, answers, tuple(losses.names), taught or Taught(), steps, report)


def _report(raw: Raw, losses: Losses) -> Report:
    def item(name: str, part: Raw) -> Item:
        def answer(turn: Raw) -> Answer:
            return read_answer(name, turn, losses) or Answer("", "failed", UNREADABLE)

        return read_item(part, answer)

    saved = losses.read("the report", raw, msgspec.json.Decoder(SavedReport | None).decode)
    parts = {f"report item {n}": part for n, part in enumerate(saved.items if saved else (), 1)}
    items = (losses.read(name, part, partial(item, name)) for name, part in parts.items())
    return report_of(saved or SavedReport(), tuple(filter(None, items)))


def _steps(raw: Raw, losses: Losses) -> AllSteps:
    """A step that cannot be read keeps its place, so that those after it do not run without it."""
    lists = losses.read("the steps", raw, msgspec.json.Decoder(dict[str, list[Raw]] | None).decode)
    return {
        table: tuple(
            losses.read(f"step {number} of {table}", item, _step) or Step("unreadable")
            for number, item in enumerate(items, 1)
        )
        for table, items in (lists or {}).items()
        if table.isidentifier()
    }


def _source(raw: Raw) -> SavedSource:
    source = msgspec.json.decode(raw, type=SavedSource)
    if not source.name.isidentifier():
        raise ValueError("a table's name is written into code")
    return source


def _step(raw: Raw) -> Step:
    return msgspec.json.decode(raw, type=Step).untrusted()
