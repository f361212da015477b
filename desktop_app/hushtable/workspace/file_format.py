"""The workspace file: JSON, with tables of results as base64 Arrow. docs/workspace-file.md has it.

People keep these files for years. A field may be added if it has a default; any other change
needs a new `VERSION`, a migration in `decode` and a fixture in the tests.
"""

import datetime as dt
from pathlib import Path
from typing import Any, Literal

import msgspec
import pyarrow as pa
from msgspec import Struct

from hushtable.analyst.steps import Answer, Citation, Status
from hushtable.charts.spec import Chart, ChartSpec
from hushtable.sources.options import ColumnType, ImportOptions
from hushtable.sources.profile import Column
from hushtable.workspace.writing import SavingError
from hushtable_kernel.wire import ResultTable, flat_table, table_bytes

VERSION = 1
MAX_BYTES = 512 << 20


class SavedSource(Struct, frozen=True):
    """`nearby` is the path from the workspace file's folder, for when the two move together.

    A server's `address` never holds its password.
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
    by: Literal["rules", "model"]
    why: str


class _Turn(Struct, frozen=True):
    """`table` is the Arrow stream, the full number of rows, and how many columns are labels."""

    question: str
    status: Status
    text: str
    value: Any
    table: tuple[bytes, int, int] | None
    figure: str | None
    reading: str | None
    warnings: tuple[str, ...]
    doubt: str | None
    alternatives: tuple[tuple[str, str], ...]
    sources: tuple[str, ...]
    code: str | None
    rows_code: str | None
    chart: _Chart | None
    steps: int
    seconds: float
    today: dt.date | None
    citations: tuple[Citation, ...] = ()


class _Heading(Struct, frozen=True):
    format: Literal["hushtable-workspace"]
    version: int


class _File(_Heading, frozen=True):
    sources: tuple[SavedSource, ...]
    notes: tuple[str, ...]
    turns: tuple[_Turn, ...]
    pinned: tuple[_Chart, ...]


class Saved(Struct, frozen=True):
    sources: tuple[SavedSource, ...]
    notes: tuple[str, ...]
    answers: tuple[Answer, ...]
    pinned: tuple[Chart, ...]


def encode(saved: Saved) -> bytes:
    turns, pinned = tuple(map(_turn, saved.answers)), tuple(map(_saved_chart, saved.pinned))
    data = msgspec.json.encode(
        _File("hushtable-workspace", VERSION, saved.sources, saved.notes, turns, pinned)
    )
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
        file = msgspec.json.decode(data, type=_File)
        if not all(source.name.isidentifier() for source in file.sources):
            raise ValueError("a table's name is written into code")
        return Saved(
            file.sources,
            file.notes,
            tuple(map(_answer, file.turns)),
            tuple(map(_chart, file.pinned)),
        )
    except (ValueError, OSError, RecursionError, msgspec.MsgspecError, pa.ArrowException) as error:
        raise SavingError(
            f"{name} is damaged, or is not a Hushtable workspace. Open another copy."
        ) from error


def _turn(answer: Answer) -> _Turn:
    fields: dict[str, Any] = {name: getattr(answer, name, None) for name in _Turn.__struct_fields__}
    fields["chart"] = answer.chart and _saved_chart(answer.chart)
    if isinstance(table := answer.value, ResultTable):
        fields |= {"value": None, "table": (table_bytes(table.rows), table.row_count, table.labels)}
    return _Turn(**fields)


def _answer(turn: _Turn) -> Answer:
    fields = msgspec.structs.asdict(turn)
    if table := fields.pop("table"):
        fields["value"] = ResultTable(flat_table(table[0]), *table[1:])
    fields["chart"] = turn.chart and _chart(turn.chart)
    return Answer(**fields)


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


def _chart(saved: _Chart) -> Chart:
    columns = {column.name: column for column in saved.columns}
    fields = msgspec.structs.asdict(saved)
    fields.update(data=flat_table(saved.data), columns=columns)
    chart = Chart(**fields)
    if not chart.is_sound:
        raise ValueError("the data does not fit the chart")
    return chart
