"""An answer's part of the workspace file, with its table and its chart."""

import datetime as dt
from typing import Any, Literal

import msgspec
from msgspec import Raw, Struct

from hushtable.analyst.analysis_call import Call
from hushtable.analyst.steps import Answer, Citation, Export, Status
from hushtable.analyst.taught import Definition
from hushtable.charts.look import Look
from hushtable.charts.spec import Chart, ChartSpec
from hushtable.cleaning.step import Proposal
from hushtable.sources.profile import Column
from hushtable.workspace.file_parts import NULL, Losses, as_raw
from hushtable_kernel.wire import ResultTable, checked_table, flat_table, table_stream

UNREADABLE = "The saved answer could not be read."


class _Chart(Struct, frozen=True):
    """A saved chart. `data` is an Arrow stream."""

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
    """A saved answer. `table` is the Arrow stream, the full number of rows, and how many columns are labels."""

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
    details: Raw = NULL
    doubts_request: bool = False
    units: tuple[tuple[str, str], ...] = ()


class _Question(Struct, frozen=True):
    """What is worth having of a turn that cannot be read whole."""

    question: str
    code: Any = None


def write_answer(answer: Answer) -> Raw:
    fields: dict[str, Any] = {name: getattr(answer, name, None) for name in _Turn.__struct_fields__}
    fields |= {"chart": as_raw(answer.chart and _saved_chart(answer.chart)), "table": NULL}
    if answer.proposal:
        fields["value"] = None  # It would be a copy of the source.
    elif isinstance(table := answer.value, ResultTable):
        fields |= {"value": None, "table": _raw_table(table)}
    fields["details"] = _raw_table(answer.details) if answer.details else NULL
    return as_raw(_Turn(**fields))


def read_answer(name: str, raw: Raw, losses: Losses) -> Answer | None:
    """As much of a saved answer as can be read. `name` is what `losses` are to call it."""
    turn = losses.read(name, raw, lambda raw: msgspec.json.decode(raw, type=_Turn))
    if turn is None:
        return _question_alone(raw)
    fields: dict[str, Any] = msgspec.structs.asdict(turn) | {"chart": None, "details": None}
    del fields["table"]
    if turn.proposal:
        fields["proposal"] = losses.read(f"the change of {name}", raw, _proposal)
    if turn.call:
        fields["call"] = losses.read(f"the analysis of {name}", raw, _call)
    for noun, field, part, read in (
        ("table", "details", turn.details, _table),
        ("table", "value", turn.table, _table),
        ("chart", "chart", turn.chart, read_chart),
    ):
        if part != NULL:
            fields[field] = losses.read(f"the {noun} of {name}", part, read)
            if fields[field] is None:
                fields["warnings"] += (f"Its saved {noun} could not be read.",)
    return Answer(**fields)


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
    return as_raw((table_stream(table.rows), table.row_count, table.labels))


def _question_alone(raw: Raw) -> Answer | None:
    try:
        turn = msgspec.json.decode(raw, type=_Question)
    except (ValueError, RecursionError, msgspec.MsgspecError):
        return None
    code = turn.code if isinstance(turn.code, str) else None
    # With a step to its name it is not run again unasked: the checks may have refused that code.
    return Answer(turn.question, "failed", UNREADABLE, code=code, steps=1)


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
    fields: dict[str, Any] = vars(chart) | {"data": table_stream(chart.data), "columns": columns}
    return _Chart(**fields)


def read_chart(raw: Raw) -> Chart:
    saved = msgspec.json.decode(raw, type=_Chart)
    columns = {column.name: column for column in saved.columns}
    fields = msgspec.structs.asdict(saved)
    fields.update(data=flat_table(saved.data), columns=columns)
    chart = Chart(**fields)
    if not chart.is_sound:
        raise ValueError("the data does not fit the chart")
    return chart
