"""Read CSV and other text with separators into a grid of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from hushtable.sources.options import ImportOptions, UnreadableFileError
from hushtable.sources.reading.grid import Grid, Texts, as_bytes, columns_of, tidy
from hushtable.sources.reading.limits import MAX_UNPACKED_BYTES, check_shape

# In order of preference: commas also turn up inside text and numbers, and the others seldom do.
SEPARATORS = "\t;|,"
SAMPLE_LINES = 400
TELLING_BYTES = 500_000
BLOCK_BYTES = 1 << 20
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE)
_LONE_NUMBER = re.compile(r"[-+(]?\D{0,3}[\d.]+(,\d+)*(\.\d+)?\D{0,4}")

csv.field_size_limit(MAX_UNPACKED_BYTES - 1)


def encoding_of(data: bytes, options: ImportOptions) -> str:
    telling = TELLING_BYTES if data.isascii() else len(data)
    encoding = (
        options.encoding
        or chardet.detect(data, prefer_superset=True, max_bytes=telling)["encoding"]
    )
    if encoding is None:
        raise UnreadableFileError("is not a spreadsheet or a text file. Save it as CSV or xlsx.")
    return encoding


def read_delimited(data: bytes, options: ImportOptions) -> Grid:
    encoding = encoding_of(data, options)
    try:
        return _read(data, encoding, options)
    except (UnicodeError, LookupError) as error:
        raise UnreadableFileError(
            f"is not text in the encoding {encoding}. Choose another encoding."
        ) from error


def encoding_notes(data: bytes, encoding: str, options: ImportOptions) -> list[str]:
    if options.encoding or encoding.lower().startswith("utf") or data.isascii():
        return []
    return [f"Read the text as {encoding}; choose another encoding if letters look wrong"]


def _read(data: bytes, encoding: str, options: ImportOptions) -> Grid:
    def lines(skip: int) -> Iterator[str]:
        return islice(io.TextIOWrapper(io.BytesIO(data), encoding, newline=""), skip, None)

    head = list(islice(lines(0), SAMPLE_LINES))
    hint = _EXCEL_HINT.match(head[0]) if head else None
    skip = 1 if hint else 0
    separator = options.separator or (hint[1] if hint else _separator(head))
    grid = Grid([], first_row=1 + skip, separator=separator)
    grid.notes += encoding_notes(data, encoding, options)
    width = _common_width(head[skip:], separator)[0]
    check_shape(0, width)
    regular = None if options.max_rows else _regular_columns(data, encoding, separator, width, skip)
    rows = csv.reader(lines(skip), delimiter=separator, skipinitialspace=separator != " ")
    grid.columns = regular or columns_of(islice(rows, options.max_rows))
    if b'"' in data and _swallows_rows(grid.columns, separator, width):
        by_line = [_split_line(line, separator) for line in islice(lines(skip), options.max_rows)]
        widths = Counter(len(row) for row in by_line if len(row) > 1)
        if widths and not any(
            0 < len(row) < width for row in by_line[_first_full(by_line, width) :]
        ):
            grid.columns = columns_of(by_line)
            grid.notes.append("A quote mark was not closed on its line, so it was kept as text")
        elif _ends_in_quote(lines(skip), separator):
            grid.notes.append(
                "A quote mark is never closed, so the rows after it may be in one cell"
            )
    if b"=" in data:
        grid.columns = [_without_formula_quotes(column) for column in grid.columns]
    return grid


def _common_width(lines: list[str], separator: str) -> tuple[int, float]:
    """The usual number of cells in a row, and the share of rows that have it."""
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")
    widths = Counter(len(row) for row in rows if any(row))
    wide = {width: count for width, count in widths.items() if width > 1}
    if not wide:
        return 1, 0
    width = max(wide, key=lambda w: (wide[w], w))
    return width, (wide[width] + 0.5 * (sum(wide.values()) - wide[width])) / widths.total()


def _separator(lines: list[str]) -> str:
    shares = {separator: _common_width(lines, separator)[1] for separator in SEPARATORS}
    best = max(SEPARATORS, key=lambda s: shares[s] - (0.15 if s == "," else 0))
    filled = [line.strip() for line in lines if line.strip()]
    # A lone column whose cells hold commas: its name has none.
    if (
        best == ","
        and filled
        and "," not in filled[0]
        and all(map(_LONE_NUMBER.fullmatch, filled[1:]))
    ):
        return "\t"
    if shares[best] >= 0.3:
        return best
    width, share = _common_width(filled, " ")
    numbers = sum(bool(_LONE_NUMBER.fullmatch(word)) for word in " ".join(filled[1:]).split())
    if share == 1 and len(filled) > 2 and width > 2 and numbers >= len(filled) - 1:
        return " "
    return "," if shares[","] == 0 or len(filled) < 8 else "\t"


def _regular_columns(
    data: bytes, encoding: str, separator: str, width: int, skip: int
) -> list[Texts] | None:
    """Arrow's parser is ten times as fast as Python's, but takes only rows of one width."""
    if separator == " " or f'{separator} "'.encode() in data[:100_000]:
        return None
    check_shape(_line_breaks(data), width)
    names = [str(index) for index in range(width)]
    # Arrow reads UTF-8 itself, and has Python convert anything else.
    plain = encoding.lower() == "utf-8-sig" or (
        encoding.lower() == "windows-1252" and data.isascii()
    )
    try:
        table = pa.csv.read_csv(
            pa.BufferReader(data),
            pa.csv.ReadOptions(
                column_names=names,
                encoding="utf8" if plain else encoding,
                skip_rows=skip,
                block_size=BLOCK_BYTES,
            ),
            pa.csv.ParseOptions(
                delimiter=separator, newlines_in_values=b'"' in data, ignore_empty_lines=False
            ),
            pa.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except (pa.ArrowInvalid, ValueError):
        return None
    columns = table.columns
    del table
    for index in range(width):
        columns[index] = tidy(columns[index]) if _may_be_padded(columns[index]) else columns[index]
    return list(columns)


def _line_breaks(data: bytes) -> int:
    """NumPy counts them several times as fast as `bytes.count`."""
    letters = np.frombuffer(data, np.uint8)
    blocks = (letters[start : start + BLOCK_BYTES] for start in range(0, len(data), BLOCK_BYTES))
    return sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks)


def _may_be_padded(cells: Texts) -> bool:
    """Whether a cell starts or ends with a space or with a letter outside ASCII."""
    for chunk in cells.chunks:
        text, ends = as_bytes(chunk)
        if ends[-1] and text[: ends[-1]].min() <= ord(" "):
            edges = text.take(np.concatenate([ends[:-1], ends[1:] - 1]).clip(0, ends[-1] - 1))
            if edges.min() <= ord(" "):
                return True
    return False


def _swallows_rows(columns: list[Texts], separator: str, width: int) -> bool:
    """Whether some cell holds a line break and a row's worth of separators."""
    for column in columns:
        broken = column.filter(
            pc.or_(pc.match_substring(column, "\n"), pc.match_substring(column, "\r"))
        )
        if len(broken) and pc.max(pc.count_substring(broken, separator)).as_py() >= max(
            1, width - 1
        ):
            return True
    return False


def _first_full(rows: list[list[str]], width: int) -> int:
    return next((index for index, row in enumerate(rows) if len(row) >= width), 0)


def _split_line(line: str, separator: str) -> list[str]:
    line = line.rstrip("\r\n")
    try:
        return next(csv.reader([line], delimiter=separator, strict=True), [])
    except csv.Error:
        return line.split(separator)


def _ends_in_quote(lines: Iterator[str], separator: str) -> bool:
    try:
        for _ in csv.reader(lines, delimiter=separator, strict=True):
            pass
    except csv.Error:
        return True
    return False


def _without_formula_quotes(cells: Texts) -> Texts:
    """Exports write ="007" so that Excel keeps the zeros."""
    if not pc.any(pc.starts_with(cells, '="')).as_py():
        return cells
    return tidy(pc.replace_substring_regex(cells, '^="([^"]*)"$', r"\1"))
