"""Where the table is in a large CSV, as the app's reader finds it in the file's two ends."""

import codecs
import csv
import io
import os
from dataclasses import dataclass
from pathlib import Path

import msgspec

from hushtable.sources.databases.duck import text_literal, unglobbed
from hushtable.sources.databases.recoding import RECODED
from hushtable.sources.options import ImportOptions, QueryError
from hushtable.sources.reading.delimited import encoding_notes, encoding_of, read_delimited
from hushtable.sources.reading.grid import Texts
from hushtable.sources.reading.limits import START_BYTES
from hushtable.sources.reading.structure.extent import extent_of
from hushtable.sources.reading.structure.regions import Region
from hushtable.sources.reading.table import unique_names
from hushtable.sources.wire import Recoding

END_BYTES = 64 << 10
MAX_CELL_LINES = 100
Row = tuple[str, ...]


@dataclass(frozen=True)
class Layout:
    """Where the table lies in a large CSV, and how the file is written.

    `cells` are the data at both ends. Rows that are `left_out` hold none, wherever they stand.
    `skipped` counts the rows above the data.
    """

    file: Path
    encoding: str
    separator: str
    skipped: int
    cells: dict[str, Texts]
    unnamed: list[str]
    last_row: Row
    left_out: tuple[Row, ...]
    padding: str
    notes: list[str]

    @property
    def recoding(self) -> Recoding | None:
        if self.encoding.startswith("utf-8"):
            return None
        return Recoding(self.encoding, self.separator, self.skipped, len(self.cells), self.left_out)

    def reading(self, plain: dict[int, str]) -> str:
        """The SQL that reads the file.

        Columns go by their place. The `plain` ones are parsed by the reader, which is quicker.
        """
        types = {f"c{n}": plain.get(n, "VARCHAR") for n in range(len(self.cells))}
        return RECODED if self.recoding else (
            f"read_csv({text_literal(unglobbed(str(self.file)))}, auto_detect = false, header = false, "
            f"skip = {self.skipped}, delim = {text_literal(self.separator)}, quote = '\"', escape = '\"', "
            f"hive_partitioning = false, columns = {types}{self.padding})"
        )  # fmt: skip

    @property
    def is_left_out(self) -> str:
        tests = (
            " AND ".join(
                f"c{n} = {text_literal(row[n])}" if any(row[n : n + 1]) else f"c{n} IS NULL"
                for n in range(len(self.cells))
            )
            for row in self.left_out
        )
        return f"(({') OR ('.join(tests)})) IS TRUE"


def layout_of(file: Path, options: ImportOptions) -> Layout:
    if options.area or options.roles:
        raise QueryError("In a file this large, no range or row can be chosen. Open it afresh.")
    text, encoding, notes = _ends(file, options)
    grid = read_delimited(text.encode(), msgspec.structs.replace(options, encoding="utf-8"))
    extent, separator = extent_of(Region(grid), options), grid.separator or ","
    records = list(map(tuple, csv.reader(io.StringIO(text, newline=""), delimiter=separator)))
    if not extent or not len(extent.body) or grid.notes or separator == " ":
        raise QueryError("A file this large must hold one plain table, with its quotes closed.")
    rows, body = records[grid.first_row - 1 :], extent.body.tolist()
    # Exports that were joined repeat their headings.
    left_out = dict.fromkeys([(), *(rows[n] for n in extent.header[-1:])])
    for place in sorted({*range(body[0], len(rows))} - {*body}):
        if place < body[-1] and any(map(str.strip, rows[place])) and rows[place] not in left_out:
            raise QueryError("A file this large must hold one plain table, without subtotals.")
        left_out[rows[place]] = None
    skipped = body[0] + grid.first_row - 1
    padding = ""
    if any(0 < len(row) < len(grid.columns) for row in records[skipped:]):
        # DuckDB cannot share out such a file if its cells hold line breaks.
        padding = f", null_padding = true, parallel = {text.count(chr(10)) <= len(records)}"
    notes += extent.header_notes
    names = _apart(unique_names(extent.names, []))
    return Layout(
        file, encoding, separator, skipped,
        {name: cells.take(body) for name, cells in zip(names, grid.columns, strict=True)},
        [name for name, own in zip(names, extent.names, strict=True) if not own],
        rows[body[-1]], tuple(left_out), padding, notes,
    )  # fmt: skip


def _apart(names: list[str]) -> list[str]:
    """DuckDB takes names that differ only in letter case for one."""
    lower = [name.lower() for name in names]
    unique = unique_names(lower, [])
    return [name + new[len(low) :] for name, low, new in zip(names, lower, unique, strict=True)]


def _ends(file: Path, options: ImportOptions) -> tuple[str, str, list[str]]:
    """The first and last rows as one text, the file's encoding, and any note on that."""
    with file.open("rb") as opened:
        start = opened.read(START_BYTES)
        # UTF-16 and UTF-32 can be taken up only at a whole letter.
        opened.seek(max(len(start), (opened.seek(0, os.SEEK_END) - END_BYTES) // 4 * 4))
        end = opened.read()
    lines = start.rpartition(b"\n")[0] + b"\n" + end.partition(b"\n")[2]
    encoding = encoding_of(lines, options)
    try:
        decoder = codecs.getincrementaldecoder(encoding)("replace")
    except LookupError as error:
        raise QueryError(f"There is no encoding {encoding}. Choose another.") from error
    first, last = decoder.decode(start).removeprefix("\ufeff"), decoder.decode(end)
    if len(end) < END_BYTES:
        text = first + last
    else:
        text = _whole_rows(first) + _whole_rows(last[::-1])[:-1][::-1]
    plain = not options.encoding and lines.isascii() and b"\0" not in lines
    name = "utf-8" if plain else codecs.lookup(encoding).name
    return text, name, encoding_notes(lines, encoding, options)


def _whole_rows(text: str) -> str:
    """Up to the last line break that is outside quotes."""
    cut = last = text.rfind("\n")
    for _ in range(MAX_CELL_LINES):
        if cut < 0 or text.count('"', 0, cut) % 2 == 0:
            return text[: cut + 1] or text[: last + 1]
        cut = text.rfind("\n", 0, cut)
    return text[: last + 1]
