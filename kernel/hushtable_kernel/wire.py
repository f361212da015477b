"""What leaves the kernel, and how it is checked on arrival.

The reply to an `execute_request` carries one JSON string, an `_Envelope`. A value is null, a
boolean, a number, a string, or a list or object of those. A table is an Arrow IPC stream of flat
columns. Nothing is ever unpickled, and the app trusts none of it: code in the kernel can write
any bytes it likes here.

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
MAX_COLUMNS = 2_000
MAX_FETCHED_ROWS = 200_000
MAX_DEPTH = 6
SQL = "sql"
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
    """`extras` holds the values of the expressions that were asked for beside the code.

    `queries` is the app's own record of the SQL that it ran, and never comes from the kernel.
    """

    value: Value = None
    printed: str = ""
    error: str | None = None
    extras: dict[str, Any] = field(default_factory=dict)
    over_limit: bool = False
    queries: tuple[str, ...] = ()


class RemoteShape(msgspec.Struct, frozen=True):
    """A table that stays in its database. If it is `fixed`, `rows` cannot be out of date."""

    kinds: dict[str, str]
    rows: int
    fixed: bool


class Cell(msgspec.Struct, frozen=True):
    """What goes to the kernel with a piece of code."""

    today: dt.date
    max_rows: int = MAX_ROWS
    screened: bool = False
    remote: dict[str, RemoteShape] = {}
    functions: tuple[str, ...] = ()
    fetchable_rows: int = 0


class Call(msgspec.Struct, frozen=True):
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


def encode(outcome: Outcome) -> str:
    value, table = outcome.value, None
    if isinstance(value, ResultTable):
        table, value = _Table(table_bytes(value.rows), value.row_count, value.labels), None
    envelope = _Envelope(
        value, table, outcome.printed, outcome.error, outcome.extras, outcome.over_limit
    )
    encoded = msgspec.json.encode(envelope)
    if len(encoded) > MAX_MESSAGE_BYTES // 2:
        return encode(Outcome(error="The result is too large to show."))
    return encoded.decode()


def encode_call(call: Call) -> str:
    return msgspec.json.encode(call).decode()


def decode_call(untrusted: Any) -> Call:
    """Never raises: a call that breaks the format is one to no function."""
    try:
        return msgspec.json.decode(untrusted, type=Call)
    except (TypeError, ValueError, RecursionError, msgspec.MsgspecError):
        return Call("")


def decode(untrusted: object) -> Outcome:
    """Never raises: a reply that breaks the format is an outcome with an error."""
    try:
        if not isinstance(untrusted, str):
            raise ValueError("not text")
        reply = msgspec.json.decode(untrusted, type=_Envelope)
        _check_depth([reply.value, reply.extras])
        return Outcome(
            _checked_table(reply.table) if reply.table else reply.value,
            reply.printed[:MAX_PRINTED_CHARS],
            reply.error and reply.error[:MAX_PRINTED_CHARS],
            reply.extras,
            reply.over_limit,
        )
    except (ValueError, OSError, RecursionError, msgspec.MsgspecError, pa.ArrowException):
        return Outcome(error="The code's result could not be read.")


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
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, rows.schema) as writer:
        writer.write_table(rows)
    return bytes(sink.getvalue().to_pybytes())


def flat_table(untrusted: bytes) -> pa.Table:
    """Raises ValueError, OSError or ArrowException for anything but a sound table of flat columns."""
    if any(map(_is_compressed, pa.ipc.MessageReader.open_stream(untrusted))):
        raise ValueError("a few compressed bytes can unpack to gigabytes")
    reader = pa.ipc.open_stream(untrusted)
    if len(reader.schema) > MAX_COLUMNS or not all(map(is_flat, reader.schema.types)):
        raise ValueError("not a flat table")
    rows = reader.read_all()
    rows.validate(full=True)
    _check_dates(rows)
    if len(set(rows.column_names)) < rows.num_columns:
        raise ValueError("two columns have one name")
    # Columns of nulls take no bytes, so the size of the message alone bounds nothing.
    if rows.num_rows * max(1, rows.num_columns) > MAX_MESSAGE_BYTES // 8:
        raise ValueError("too many cells")
    return rows


def _check_dates(rows: pa.Table) -> None:
    """Arrow holds dates that Python cannot show."""
    import pyarrow.compute as pc

    for cells in (cells for cells in rows.columns if pa.types.is_temporal(cells.type)):
        try:
            numbers = cells.cast(pa.int64() if cells.type.bit_width == 64 else pa.int32())
            for end in pc.min_max(numbers).values():
                end.cast(cells.type).as_py()
        except (OverflowError, LookupError) as error:
            raise ValueError("a date is out of range") from error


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


def _checked_table(table: _Table) -> ResultTable:
    rows = flat_table(table.arrow)
    labels = min(max(table.labels, 0), len(rows.column_names))
    return ResultTable(rows, max(table.row_count, rows.num_rows), labels)
