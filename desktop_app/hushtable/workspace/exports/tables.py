"""A table as a file or for the clipboard. Text that looks like a formula stays text in each."""

import csv
import datetime as dt
import html
import io
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, TypeVar

import msgspec
import pyarrow as pa

from hushtable.reports.formats import excel
from hushtable.sources.display import is_label, plain_rows, show_cell, stated_cell
from hushtable.sources.profile import Cell
from hushtable.workspace.writing import SavingError, check_stop, replacing

T = TypeVar("T")
BATCH_CELLS = 100_000


def shown_columns(rows: pa.Table, count: int) -> list[list[str]]:
    """The first rows, column by column, as people write them."""
    return [
        [show_cell(value, label=is_label(name)) for value in cells[:count].to_pylist()]
        for name, cells in zip(rows.column_names, rows.columns, strict=True)
    ]


def save_table(rows: pa.Table, path: Path, stop: threading.Event | None = None) -> None:
    """Save a table as .xlsx, .json or CSV, by its file's name. If stopped, it leaves no file."""
    kind, stop = path.suffix.lower(), stop or threading.Event()
    with replacing(path, stop) as file:
        if kind == ".xlsx":
            _write_workbook(rows, file, stop)
        elif kind == ".json":
            _write_json(rows, file, stop)
        else:
            # Excel takes a file for UTF-8 only if it starts with this mark.
            text = io.TextIOWrapper(file, "utf-8-sig", newline="")
            csv.writer(text).writerows(_until(stop, _text_rows(rows)))
            text.detach()


def clipboard_text(rows: pa.Table) -> str:
    text = io.StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(_text_rows(rows))
    return text.getvalue()


def clipboard_html(rows: pa.Table) -> str:
    def cell(value: Cell, tag: str) -> str:
        # Excel reads this style as "keep as text"; mail and slides ignore it.
        style = " style=\"mso-number-format:'\\@'\"" if tag != "figure" else ""
        name = "th" if tag == "th" else "td"
        return f"<{name}{style}>{html.escape('' if value is None else str(value))}</{name}>"

    tags = ["text" if "string" in str(kind) else "figure" for kind in rows.schema.types]
    lines = ["".join(cell(name, "th") for name in rows.column_names)]
    lines += ("".join(map(cell, row, tags)) for row in plain_rows(rows))
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<meta charset="utf-8"><table border="1" cellspacing="0" cellpadding="4">{body}</table>'


def _until(stop: threading.Event, items: Iterable[T]) -> Iterator[T]:
    for item in items:
        check_stop(stop)
        yield item


def _batches(rows: pa.Table) -> Iterator[pa.Table]:
    """As Python objects, all the cells at once would take many times the table's memory."""
    count = max(1, BATCH_CELLS // max(1, rows.num_columns))
    return (rows.slice(start, count) for start in range(0, rows.num_rows, count))


def _write_json(rows: pa.Table, file: IO[bytes], stop: threading.Event) -> None:
    file.write(b'{"columns":%b,"rows":[' % msgspec.json.encode(rows.column_names))
    for place, batch in enumerate(_until(stop, _batches(rows))):
        if place:
            file.write(b",")
        file.write(msgspec.json.encode(plain_rows(batch))[1:-1])
    file.write(b"]}")


def _text_rows(rows: pa.Table) -> Iterator[list[Cell]]:
    yield list(map(inert, rows.column_names))
    for batch in _batches(rows):
        columns = [
            [inert(v) if isinstance(v, str) else _spaced(v) for v in cells.to_pylist()]
            for cells in batch.columns
        ]
        yield from map(list, zip(*columns, strict=True))


def _spaced(value: object) -> Cell:
    """Excel does not know the T between a date and its time."""
    if isinstance(value, dt.timedelta) and value.microseconds:
        fraction = dt.timedelta(microseconds=abs(value).microseconds)
        whole = stated_cell(abs(value) - fraction)
        return f"{'-' if value.days < 0 else ''}{whole}.{fraction.microseconds:06}".rstrip("0")
    cell = stated_cell(value)
    return str(cell).replace("T", " ") if isinstance(value, dt.datetime) else cell


def inert(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _write_workbook(rows: pa.Table, file: IO[bytes], stop: threading.Event) -> None:
    if rows.num_rows > excel.MAX_ROWS:
        raise SavingError(
            f"An Excel sheet holds {excel.MAX_ROWS:,} rows, and this table has {rows.num_rows:,}. Save it as CSV."
        )
    if rows.num_columns > excel.MAX_COLUMNS:
        raise SavingError(
            f"An Excel sheet holds {excel.MAX_COLUMNS:,} columns, and this table has {rows.num_columns:,}. Save it as CSV."
        )
    content = io.BytesIO()
    book = excel.new_workbook(content)
    sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
    day, moment, clock = (
        book.add_format({"num_format": f})
        for f in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "[h]:mm:ss")
    )
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, rows.num_rows, max(0, rows.num_columns - 1))
    for place, (name, cells) in enumerate(zip(rows.column_names, rows.columns, strict=True)):
        sheet.write_string(0, place, name, bold)
        sheet.set_column(place, place, max(18, len(name) + 2))
        for row, value in enumerate(_until(stop, cells.to_pylist()), 1):
            if isinstance(value, str) and len(value) > excel.MAX_CELL_CHARS:
                raise SavingError(
                    f"A cell of {name} is longer than Excel allows. Save the table as CSV."
                )
            look = None
            if isinstance(value, dt.time | dt.timedelta):
                look = clock
            elif excel.is_time(value):
                look = moment if "T" in str(stated_cell(value)) else day
            excel.write_cell(sheet, row, place, value, look)
    # Not on the way out of a stop or an error: closing writes out every cell so far.
    book.close()
    file.write(content.getbuffer())
