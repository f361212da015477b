"""Parquet and JSON, which name their columns and need no search for the table."""

import datetime as dt
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from hushtable.sources.options import ImportOptions, UnreadableFileError
from hushtable.sources.reading.columns import ColumnTyper
from hushtable.sources.reading.grid import STORED_NUMBER, Texts, tidy
from hushtable.sources.reading.habits import habits_of
from hushtable.sources.reading.limits import check_bytes, check_shape
from hushtable.sources.reading.table import ReadTable, Report, typed_table, unique_names


def parquet_bytes(path: Path) -> int:
    """About the size that a Parquet file would have as a CSV; 0 if it is damaged."""
    import pyarrow.parquet

    try:
        about = pyarrow.parquet.read_metadata(path)
    except (pa.ArrowException, OSError):
        return 0
    return int(about.num_rows * about.num_columns * 8)


def read_parquet(data: bytes, options: ImportOptions, report: Report) -> ReadTable:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        check_shape(about.num_rows, about.num_columns)
        check_bytes(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)))
        table = file.read().slice(0, options.max_rows)
    except (pa.ArrowException, OSError) as error:
        raise UnreadableFileError("is a damaged Parquet file. Export it again.") from error
    return typed_columns(table, options, report)


def typed_columns(
    table: pa.Table, options: ImportOptions, report: Report, retype: bool = False
) -> ReadTable:
    """Make a table of columns that have types already.

    With `retype`, text may turn out to be dates or numbers.
    """
    while any(map(pa.types.is_struct, table.schema.types)):
        table = table.flatten()
    notes: list[str] = []
    names = unique_names(table.column_names, notes)
    cells = {}
    for name, column in zip(names, table.columns, strict=True):
        column = _plain_column(name, column, notes)
        if retype and pa.types.is_large_string(column.type):
            column = tidy(column.cast(pa.string()))
        cells[name] = column.cast(pa.string()) if name in options.types else column
    return _typed(cells, options, report, notes)


def flat_columns(result: pa.Table) -> pa.Table:
    """A query's result, in the types that the kernel takes."""
    columns = [
        cells
        if pa.types.is_integer(cells.type) or cells.type == pa.float64()
        else _plain_column("", cells, [])
        for cells in result.columns
    ]
    return pa.table(columns, names=unique_names(result.column_names, []))


def _plain_column(name: str, column: Texts, notes: list[str]) -> Texts:
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _plain_column(name, column.cast(kind.value_type), notes)
    if pa.types.is_timestamp(kind) and kind.tz:
        notes.append(f"The times in {name} are clock times in {kind.tz}")
        column = pc.local_timestamp(column)
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return column.cast(pa.timestamp("us"), safe=False)
    if pa.types.is_interval(kind):
        spans = (
            span and dt.timedelta(30 * span.months + span.days, 0, span.nanoseconds // 1000)
            for span in column.to_pylist()
        )
        return pa.chunked_array([list(spans)], pa.duration("us"))
    if pa.types.is_time(kind) or pa.types.is_duration(kind):
        return column.cast((pa.time64 if pa.types.is_time(kind) else pa.duration)("us"), safe=False)
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        numbers = column.cast(pa.float64())
        return pc.if_else(pc.is_finite(numbers), numbers, None)
    if pa.types.is_integer(kind):
        # pandas holds whole numbers with gaps as floats, which would round long ids.
        long = (pc.max(pc.abs(column)).as_py() or 0) >= 2**53
        return column.cast(pa.large_string() if long else pa.int64())
    if pa.types.is_boolean(kind):
        return column
    if kind in (pa.string(), pa.large_string(), pa.string_view()):
        return column.cast(pa.large_string())
    return pa.chunked_array(
        [[v if v is None else str(v) for v in column.to_pylist()]], pa.large_string()
    )


def read_json(data: bytes, options: ImportOptions, report: Report) -> list[ReadTable]:
    """Read the tables of a JSON file.

    It may be a list of records, one record a line, a column a key, or an object that holds such
    lists.
    """
    try:
        values = msgspec.json.Decoder().decode_lines(data.removeprefix(b"\xef\xbb\xbf"))
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise UnreadableFileError(f"is not valid JSON ({error}). Export it again.") from error
    tables = []
    for title, records in _lists(values[0] if len(values) == 1 else values).items():
        flat = [_flatten(record) for record in records[: options.max_rows]]
        keys = list({key: None for record in flat for key in record})
        check_shape(len(flat), len(keys))
        notes: list[str] = []
        cells = {
            name: tidy(pa.chunked_array([[_text(record.get(key)) for record in flat]], pa.string()))
            for name, key in zip(unique_names(keys, notes), keys, strict=True)
        }
        if cells:
            tables.append(_typed(cells, options, report, notes))
            tables[-1].sheet = title or None
    return tables


def _lists(value: Any) -> dict[str, list[Any]]:
    if isinstance(value, list):
        if value and all(isinstance(row, list) for row in value):
            return {"": [dict(zip(map(str, value[0]), row, strict=False)) for row in value[1:]]}
        return {"": value}
    if not isinstance(value, dict):
        return {}
    inner = {k: v for k, v in value.items() if v and isinstance(v, list) and isinstance(v[0], dict)}
    if inner:
        return inner
    if value and all(isinstance(v, list) for v in value.values()):
        height = max(map(len, value.values()))
        return {"": [{k: v[i] for k, v in value.items() if i < len(v)} for i in range(height)]}
    if value and all(isinstance(v, dict) for v in value.values()):
        if all(key.isdigit() for v in value.values() for key in v):
            return _lists({name: list(column.values()) for name, column in value.items()})
        return {"": [{"key": key, **record} for key, record in value.items()]}
    return {"": [value]}


def _flatten(record: Any, prefix: str = "") -> dict[str, Any]:
    if not isinstance(record, dict):
        return {prefix.rstrip(".") or "value": record}
    return {
        k: v for key, item in record.items() for k, v in _flatten(item, f"{prefix}{key}.").items()
    }


def _text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    exact = isinstance(value, float) or (type(value) is int and abs(value) < 10**15)
    return (STORED_NUMBER if exact else "") + msgspec.json.encode(value).decode()


def _typed(
    cells: dict[str, Texts], options: ImportOptions, report: Report, notes: list[str]
) -> ReadTable:
    texts = [column for column in cells.values() if pa.types.is_string(column.type)]
    typer = ColumnTyper(options, habits_of(texts, options, None), lambda row: row + 1)
    table = typed_table(cells, typer, report)
    table.notes[:0] = notes
    return table
