"""The workspace file: JSON, with tables of results as base64 Arrow. docs/workspace-file.md has it.

People keep these files for years. A field may be added if it has a default; any other change
needs a new `VERSION`, a migration in `decode` and a fixture in the tests.

Each part is read by itself, so that one which cannot be read costs no other.
"""

import datetime as dt
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Raw, Struct

from hushtable.analyst.analysis_call import Call
from hushtable.analyst.steps import Answer, Citation, Export, Status
from hushtable.analyst.taught import Definition, Taught
from hushtable.charts.look import Look
from hushtable.charts.spec import Chart, ChartSpec
from hushtable.cleaning.history import AllSteps
from hushtable.cleaning.step import Proposal, Step
from hushtable.reports.report import Item, Report, chart_result
from hushtable.sources.options import ColumnType, ImportOptions
from hushtable.sources.profile import Column
from hushtable.workspace.report_format import SavedReport, read_item, report_of, saved_report
from hushtable.workspace.writing import SavingError
from hushtable_kernel.wire import ResultTable, checked_table, flat_table, table_bytes

T = TypeVar("T")
# Turns as JSON, by the identity of their answers.
Written = dict[int, tuple[Answer, Raw]]
VERSION = 2
MAX_BYTES = 512 << 20
_NULL = Raw(b"null")
_UNREAD = "The saved answer could not be read."


class SavedSource(Struct, frozen=True):
    """`nearby` is the path from the workspace file's folder, for when the two move together.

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


class _Chart(Struct, frozen=True):
    spec: ChartSpec
    title: str
    data: bytes
    code: str
    selection: str | None
    columns: tuple[Column, ...]
    notes: tuple[str, ...]
    y_label: str | None
    y_unit: str | None
    by: Literal["rules", "model", "person"]
    why: str
    line_unit: str | None = None
    look: Look = msgspec.field(default_factory=Look)
    plain_title: str | None = None


class _Turn(Struct, frozen=True):
    """`table` is the Arrow stream, the full number of rows, and how many columns are labels."""

    question: str
    status: Status
    text: str
    value: Any
    table: Raw
    figure: str | None
    reading: str | None
    warnings: tuple[str, ...]
    doubt: str | None
    alternatives: tuple[tuple[str, str], ...]
    sources: tuple[str, ...]
    code: str | None
    rows_code: str | None
    chart: Raw
    steps: int
    seconds: float
    today: dt.date | None
    citations: tuple[Citation, ...] = ()
    other_readings: tuple[tuple[str, str], ...] = ()
    reply: str | None = None
    revised: str | None = None
    follows: Literal["follow-up", "correction"] | None = None
    definition: Definition | None = None
    proposal: Proposal | None = None
    basis: str = ""
    export: Export | None = None
    call: Call | None = None
    details: Raw = _NULL
    doubts_request: bool = False


class _Heading(Struct, frozen=True):
    format: Literal["hushtable-workspace"]
    version: int


class _Question(Struct, frozen=True):
    """What is worth having of a turn that cannot be read whole."""

    question: str
    code: Any = None


class _File(_Heading, frozen=True):
    sources: Raw = _NULL
    notes: Raw = _NULL
    turns: Raw = _NULL
    taught: Raw = _NULL
    steps: Raw = _NULL
    report: Raw = _NULL


class _FileWithPins(_File, frozen=True):
    """Version 1 had a board of charts in place of a report."""

    pinned: Raw = _NULL


class Saved(Struct, frozen=True):
    """`losses` names each part of a file that could not be read."""

    sources: tuple[SavedSource, ...]
    notes: tuple[str, ...]
    answers: tuple[Answer, ...]
    losses: tuple[str, ...] = ()
    taught: Taught = msgspec.field(default_factory=Taught)
    steps: AllSteps = {}
    report: Report = msgspec.field(default_factory=Report)


def encode(saved: Saved, written: Written | None = None) -> bytes:
    """Given `written` each time, it works only on the turns that are new since the last."""
    written = {} if written is None else written
    now = {id(a): written.get(id(a)) or (a, _raw(_turn(a))) for a in saved.answers}
    written.clear()
    written.update(now)
    turns = [now[id(answer)][1] for answer in saved.answers]
    report = saved_report(saved.report, lambda answer: _raw(_turn(answer)))
    lists = map(_raw, (saved.sources, saved.notes, turns, saved.taught, saved.steps, report))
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
    reader = _Reader()
    sources = reader.each("source", file.sources, _source)
    notes = reader.each("note", file.notes, lambda raw: msgspec.json.decode(raw, type=str))
    answers = reader.answers(file.turns)
    report = reader.report(file.report)
    for chart in reader.each("pinned chart", file.pinned, _chart) if file.pinned != _NULL else ():
        report = report.adding(chart_result(chart))
    taught = reader.taught(file.taught)
    steps = reader.steps(file.steps)
    return Saved(sources, notes, answers, tuple(reader.losses), taught, steps, report)


class _Reader:
    def __init__(self) -> None:
        self.losses: list[str] = []

    def each(self, noun: str, raw: Raw, read: Callable[[Raw], T]) -> tuple[T, ...]:
        parts = (self._part(f"{noun} {n}", item, read) for n, item in self._numbered(noun, raw))
        return tuple(part for part in parts if part is not None)

    def answers(self, raw: Raw) -> tuple[Answer, ...]:
        answers = (self._answer(f"answer {n}", item) for n, item in self._numbered("answer", raw))
        return tuple(filter(None, answers))

    def report(self, raw: Raw) -> Report:
        def item(name: str, part: Raw) -> Item:
            def answer(turn: Raw) -> Answer:
                return self._answer(name, turn) or Answer("", "failed", _UNREAD)

            return read_item(part, answer)

        saved = self._part("the report", raw, msgspec.json.Decoder(SavedReport | None).decode)
        parts = {f"report item {n}": part for n, part in enumerate(saved.items if saved else (), 1)}
        items = (self._part(name, part, partial(item, name)) for name, part in parts.items())
        return report_of(saved or SavedReport(), tuple(filter(None, items)))

    def taught(self, raw: Raw) -> Taught:
        read = msgspec.json.Decoder(Taught | None).decode
        return self._part("what you taught it", raw, read) or Taught()

    def steps(self, raw: Raw) -> AllSteps:
        """One that cannot be read keeps its place, so that those after it do not run without it."""
        lists = self._part(
            "the steps", raw, msgspec.json.Decoder(dict[str, list[Raw]] | None).decode
        )
        return {
            table: tuple(
                self._part(f"step {number} of {table}", item, _step) or Step("unreadable")
                for number, item in enumerate(items, 1)
            )
            for table, items in (lists or {}).items()
            if table.isidentifier()
        }

    def _numbered(self, noun: str, raw: Raw) -> list[tuple[int, Raw]]:
        items = self._part(
            f"the {noun}s", raw, lambda raw: msgspec.json.decode(raw, type=list[Raw])
        )
        return list(enumerate(items or (), 1))

    def _answer(self, name: str, raw: Raw) -> Answer | None:
        turn = self._part(name, raw, lambda raw: msgspec.json.decode(raw, type=_Turn))
        if turn is None:
            return _question_alone(raw)
        fields: dict[str, Any] = msgspec.structs.asdict(turn) | {"chart": None, "details": None}
        del fields["table"]
        if turn.proposal:
            fields["proposal"] = self._part(f"the change of {name}", raw, _proposal)
        if turn.call:
            fields["call"] = self._part(f"the analysis of {name}", raw, _call)
        for noun, field, part, read in (
            ("table", "details", turn.details, _table),
            ("table", "value", turn.table, _table),
            ("chart", "chart", turn.chart, _chart),
        ):
            if part != _NULL:
                fields[field] = self._part(f"the {noun} of {name}", part, read)
                if fields[field] is None:
                    fields["warnings"] += (f"Its saved {noun} could not be read.",)
        return Answer(**fields)

    def _part(self, name: str, raw: Raw, read: Callable[[Raw], T]) -> T | None:
        try:
            return read(raw)
        except MemoryError:
            raise  # That is no fault of the file's.
        except Exception:
            logging.getLogger(__name__).exception("A part of a workspace could not be read")
            self.losses.append(name)
            return None


def _raw(part: object) -> Raw:
    return Raw(msgspec.json.encode(part))


def _source(raw: Raw) -> SavedSource:
    source = msgspec.json.decode(raw, type=SavedSource)
    if not source.name.isidentifier():
        raise ValueError("a table's name is written into code")
    return source


def _step(raw: Raw) -> Step:
    return msgspec.json.decode(raw, type=Step).untrusted()


def _proposal(raw: Raw) -> Proposal:
    saved = msgspec.json.decode(raw, type=_Turn).proposal
    if not (saved and saved.table.isidentifier() and (saved.add or saved.drop)):
        raise ValueError("not a change to a table")
    add, drop = (tuple(step.untrusted() for step in steps) for steps in (saved.add, saved.drop))
    return Proposal(saved.table, add, drop)


def _call(raw: Raw) -> Call:
    saved = msgspec.json.decode(raw, type=_Turn).call
    if not saved:
        raise ValueError("not an analysis")
    return Call(saved.method, saved.table, saved.declared.checked(saved.arguments))


def _raw_table(table: ResultTable) -> Raw:
    return _raw((table_bytes(table.rows), table.row_count, table.labels))


def _turn(answer: Answer) -> _Turn:
    fields: dict[str, Any] = {name: getattr(answer, name, None) for name in _Turn.__struct_fields__}
    fields |= {"chart": _raw(answer.chart and _saved_chart(answer.chart)), "table": _NULL}
    if answer.proposal:
        fields["value"] = None  # It would be a copy of the source.
    elif isinstance(table := answer.value, ResultTable):
        fields |= {"value": None, "table": _raw_table(table)}
    fields["details"] = _raw_table(answer.details) if answer.details else _NULL
    return _Turn(**fields)


def _question_alone(raw: Raw) -> Answer | None:
    try:
        turn = msgspec.json.decode(raw, type=_Question)
    except (ValueError, RecursionError, msgspec.MsgspecError):
        return None
    code = turn.code if isinstance(turn.code, str) else None
    # With a step to its name it is not run again unasked: the checks may have refused that code.
    return Answer(turn.question, "failed", _UNREAD, code=code, steps=1)


def _table(raw: Raw) -> ResultTable:
    return checked_table(*msgspec.json.decode(raw, type=tuple[bytes, int, int]))


def _saved_chart(chart: Chart) -> _Chart:
    # A profile's sample values are cells that the person did not choose to save.
    columns = tuple(
        msgspec.structs.replace(
            c, common=(), spellings=(), **({"low": None, "high": None} if c.type == "text" else {})
        )
        for c in chart.columns.values()
    )
    fields: dict[str, Any] = vars(chart) | {"data": table_bytes(chart.data), "columns": columns}
    return _Chart(**fields)


def _chart(raw: Raw) -> Chart:
    saved = msgspec.json.decode(raw, type=_Chart)
    columns = {column.name: column for column in saved.columns}
    fields = msgspec.structs.asdict(saved)
    fields.update(data=flat_table(saved.data), columns=columns)
    chart = Chart(**fields)
    if not chart.is_sound:
        raise ValueError("the data does not fit the chart")
    return chart
