"""What leaves the kernel, and how it is checked on arrival.

The reply to an `execute_request` carries one JSON string, an `_Envelope`. A value is null, a
boolean, a number, a string, or a list or object of those. A table is an Arrow IPC stream of flat
columns. Nothing is ever unpickled, and the app trusts none of it: code in the kernel can write
any bytes it likes here.

A large table goes in pieces. The kernel keeps the rest until its next request, which may ask for the
next piece of it.

While it runs, code may send a `Call` as an `input_request`: a query, or a caller's tool. The app
replies with an envelope.
"""

import datetime as dt
from dataclasses import dataclass, field
from typing import Any

import msgspec
import pyarrow as pa

MAX_MESSAGE_BYTES = 128 << 20
MAX_PRINTED_CHARS = 4_000
MAX_ROWS = 10_000
# The widest source, with room for labels.
MAX_COLUMNS = 16_500
# Columns of nulls take no bytes, so the size of a message alone bounds nothing.
MAX_CELLS = MAX_MESSAGE_BYTES // 8
MAX_FETCHED_ROWS = 200_000
MAX_DEPTH = 6
SQL = "sql"
# JSON has no number for it.
INFINITY = "Infinity"
UNREADABLE = "The code's result could not be read."
OUT_OF_MEMORY = "The code needed more memory than it may use, and was stopped."

Scalar = None | bool | int | float | str


@dataclass(frozen=True)
class ResultTable:
    """The first rows of a table of `row_count` rows. Its first `labels` columns were its index."""

    rows: pa.Table
    row_count: int
    labels: int = 0


Value = Scalar | list[Any] | dict[str, Any] | ResultTable


@dataclass(frozen=True)
class Outcome:
    """What came of running code: its value or its error, and what it printed.

    `extras` holds the values of the expressions that were asked for beside the code. `queries` is
    the app's own record of the SQL that it ran, and never comes from the kernel. `saves_file` says
    that the code meant to leave a file, which nobody will ever get.
    """

    value: Value = None
    printed: str = ""
    error: str | None = None
    extras: dict[str, Any] = field(default_factory=dict)
    over_limit: bool = False
    queries: tuple[str, ...] = ()
    saves_file: bool = False


class RemoteShape(msgspec.Struct, frozen=True):
    """A table that stays in its database. If it is `fixed`, `rows` cannot be out of date."""

    kinds: dict[str, str]
    rows: int
    fixed: bool


class Cell(msgspec.Struct, frozen=True):
    """What goes to the kernel with code. With `next_piece` there is no code to run."""

    today: dt.date
    max_rows: int = MAX_ROWS
    screened: bool = False
    remote: dict[str, RemoteShape] = {}
    functions: tuple[str, ...] = ()
    fetchable_rows: int = 0
    next_piece: bool = False


class Call(msgspec.Struct, frozen=True):
    """A request from the code to the app: a query, or a tool with its arguments."""

    name: str
    arguments: list[Any] = []
    keywords: dict[str, Any] = {}


class _Table(msgspec.Struct):
    arrow: bytes
    row_count: int
    labels: int


class _Envelope(msgspec.Struct):
    value: Any
    table: _Table | None
    printed: str
    error: str | None
    extras: dict[str, Any]
    over_limit: bool
    saves_file: bool = False


def encode(outcome: Outcome) -> str:
    value, table = outcome.value, None
    if isinstance(value, ResultTable):
        table, value = _Table(table_bytes(value.rows), value.row_count, value.labels), None
    envelope = _Envelope(
        value, table, outcome.printed, outcome.error, outcome.extras, outcome.over_limit,
        outcome.saves_file,
    )  # fmt: skip
    return msgspec.json.encode(envelope).decode()


def encode_call(call: Call) -> str:
    return msgspec.json.encode(call).decode()


def decode_call(untrusted: Any) -> Call:
    """Read a call that came from the kernel.

    Never raises: a call that breaks the format is one to no function.
    """
    try:
        return msgspec.json.decode(untrusted, type=Call)
    except (TypeError, ValueError, RecursionError, msgspec.MsgspecError):
        return Call("")


def decode(untrusted: object, max_cells: int = MAX_CELLS) -> Outcome:
    """Read a reply that came from the kernel.

    Never raises: a reply that breaks the format is an outcome with an error.
    """
    try:
        if not isinstance(untrusted, str):
            raise ValueError("not text")
        reply = msgspec.json.decode(untrusted, type=_Envelope)
        _check_depth([reply.value, reply.extras])
        value, table = reply.value, reply.table
        if table:
            value = checked_table(table.arrow, table.row_count, table.labels, max_cells)
        return Outcome(
            value,
            reply.printed[:MAX_PRINTED_CHARS],
            reply.error and reply.error[:MAX_PRINTED_CHARS],
            reply.extras,
            reply.over_limit,
            saves_file=reply.saves_file,
        )
    except (ValueError, OSError, RecursionError, msgspec.MsgspecError, pa.ArrowException):
        return Outcome(error=UNREADABLE)


def _check_depth(value: Any, depth: int = MAX_DEPTH + 1) -> None:
    """Showing a value walks it, so one that nests without end is refused here."""
    if isinstance(value, list | dict):
        if not depth:
            raise ValueError("nested too deeply")
        for item in value.values() if isinstance(value, dict) else value:
            _check_depth(item, depth - 1)


def is_flat(kind: pa.DataType) -> bool:
    tests = ("boolean", "integer", "floating", "string", "large_string", "temporal", "null")
    return any(getattr(pa.types, f"is_{test}")(kind) for test in tests)


def table_bytes(rows: pa.Table) -> bytes:
    return bytes(table_stream(rows))


def table_stream(rows: pa.Table) -> memoryview:
    """The rows as an Arrow stream, left where Arrow wrote it."""
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, rows.schema) as writer:
        writer.write_table(rows)
    return memoryview(sink.getvalue())


def flat_table(untrusted: bytes, max_cells: int = MAX_CELLS) -> pa.Table:
    """Read and check an Arrow stream that cannot be trusted.

    Raises ValueError, OSError or ArrowException for anything but a sound table of flat columns.
    """
    if any(map(_is_compressed, pa.ipc.MessageReader.open_stream(untrusted))):
        raise ValueError("a few compressed bytes can unpack to gigabytes")
    reader = pa.ipc.open_stream(untrusted)
    if len(reader.schema) > MAX_COLUMNS or not all(map(is_flat, reader.schema.types)):
        raise ValueError("not a flat table")
    rows = reader.read_all()
    rows.validate(full=True)
    if not all(map(has_sound_dates, rows.columns)):
        raise ValueError("a date is out of range")
    if len(set(rows.column_names)) < rows.num_columns:
        raise ValueError("two columns have one name")
    if rows.num_rows * max(1, rows.num_columns) > max_cells:
        raise ValueError("too many cells")
    return rows


def has_sound_dates(cells: pa.Array | pa.ChunkedArray) -> bool:
    """Whether Python can show a column's dates. Arrow holds some that it cannot."""
    if not pa.types.is_temporal(cells.type):
        return True
    import pyarrow.compute as pc

    try:
        numbers = cells.cast(pa.int64() if cells.type.bit_width == 64 else pa.int32())
        for end in pc.min_max(numbers).values():
            end.cast(cells.type).as_py()
    except (OverflowError, LookupError, ValueError, pa.ArrowException):
        return False
    return True


def _is_compressed(message: pa.ipc.Message) -> bool:
    """Arrow does not say, so this follows the header's flatbuffer to a batch's `compression`."""
    data = message.metadata.to_pybytes()

    def number(place: int, size: int) -> int:
        return int.from_bytes(data[place : place + size], "little", signed=size == 4)

    def member(table: int, index: int) -> int:
        members, slot = table - number(table, 4), 4 + 2 * index
        return number(members + slot, 2) if slot < number(members, 2) else 0

    header = number(0, 4) + member(number(0, 4), 2)
    return message.type == "record batch" and member(header + number(header, 4), 3) != 0


def checked_table(
    untrusted: bytes, row_count: int, labels: int, max_cells: int = MAX_CELLS
) -> ResultTable:
    """Read and check a result's table. Raises as `flat_table` does."""
    rows = flat_table(untrusted, max_cells)
    return ResultTable(rows, max(row_count, rows.num_rows), min(max(labels, 0), rows.num_columns))
