"""What the parser of an xlsx sheet does not tell: styles, errors, formulas and hidden rows.

Parsing the sheet a second time would double the wait. So its bytes are searched for the few cells
that have any of these, and a plain sheet costs little more than unpacking it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from hushtable.sources.reading.grid import column_number
from hushtable.sources.reading.limits import MAX_COLUMNS
from hushtable.sources.reading.workbooks.parts import Parts
from hushtable.sources.reading.workbooks.sheet import Place

_CHUNK_BYTES = 4 << 20
# Bold type and formulas help to find a report's totals, and no report is larger than this.
REPORT_BYTES = 16 << 20
_CELL = re.compile(rb'<(?:\w+:)?c\s(?:[^>]*?\s)?r="([A-Z]{1,3})(\d{1,9})"[^>]*>')
_ERROR = re.compile(rb' t="e"')
_RESULT = rb"(?:<(?:\w+:)?v(?: [^>]*)?>([^<]*)|(<(?:\w+:)?is>))?"
_CONTENT = re.compile(
    rb"\s*(?:<(?:\w+:)?f\b[^>]*?(?:/>|>([^<]*)</[^>]*>))?\s*%b" % _RESULT,
)
_HIDDEN = re.compile(rb' hidden="(?:1|true)"')
_ROW = re.compile(rb'<(?:\w+:)?row\s(?:[^>]*?\s)?r="(\d{1,9})"')
_COLUMNS = re.compile(rb'<(?:\w+:)?col\s(?=[^>]*min="(\d{1,9})")(?=[^>]*max="(\d{1,9})")')
_PREFIX = re.compile(rb"<(\w+:)?worksheet\b")


@dataclass
class Scan:
    """What a pass over one sheet's XML found.

    Formulas are `unsaved` if they have no result, and among the `zeros` if it is 0.
    """

    styled: dict[int, list[Place]] = field(default_factory=lambda: defaultdict(list))
    errors: dict[Place, str] = field(default_factory=dict)
    formulas: dict[Place, str] = field(default_factory=dict)
    unsaved: list[Place] = field(default_factory=list)
    zeros: list[Place] = field(default_factory=list)
    has_results: bool = False
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)


def scan(parts: Parts, sheet: str) -> Scan:
    found, part = Scan(), parts.sheets[sheet]
    is_small = parts.archive.getinfo(part).file_size <= REPORT_BYTES
    styles = {*parts.formats, *(parts.bold if is_small else ())}
    styled = re.compile(rb' s="(%b)"' % b"|".join(b"%d" % style for style in sorted(styles)))
    formula = None
    for chunk in _chunks(parts, part):
        if formula is None:
            prefix = _PREFIX.search(chunk)
            formula = re.compile(rb"<%bf[ >/]" % ((prefix and prefix[1]) or b""))
        for hit, cell in _cells(chunk, styled) if styles else ():
            found.styled[int(hit[1])].append(_place(cell))
        for _, cell in _cells(chunk, _ERROR):
            if (content := _CONTENT.match(chunk, cell.end())) and content[2]:
                found.errors[_place(cell)] = content[2].decode(errors="replace")
        for _, cell in _cells(chunk, formula):
            _note_formula(found, chunk, cell, keep_text=is_small)
        _note_hidden(found, chunk)
    return found


def _note_formula(found: Scan, chunk: bytes, cell: re.Match[bytes], keep_text: bool) -> None:
    content = _CONTENT.match(chunk, cell.end())
    assert content, "every part of the pattern is optional"
    text, result, inline = content.groups()
    if text and (keep_text or b"ERR" in text):
        found.formulas[_place(cell)] = text.decode(errors="replace")
    if result in (b"0", b"0.0"):
        found.zeros.append(_place(cell))
    elif result or inline:
        found.has_results = True
    elif b' t="str"' not in cell[0]:  # Text may be empty.
        found.unsaved.append(_place(cell))


def _note_hidden(found: Scan, chunk: bytes) -> None:
    for hit in _HIDDEN.finditer(chunk):
        start = chunk.rfind(b"<", 0, hit.start())
        if row := _ROW.match(chunk, start):
            found.hidden_rows.add(int(row[1]))
        elif columns := _COLUMNS.match(chunk, start):
            last = min(int(columns[2]), MAX_COLUMNS)
            found.hidden_columns.update(range(int(columns[1]), last + 1))


def _chunks(parts: Parts, part: str) -> Iterator[bytes]:
    """Each ends with a row."""
    rest = b""
    with parts.archive.open(part) as file:
        while more := file.read(_CHUNK_BYTES + len(rest)):
            chunk, end, rest = (rest + more).rpartition(b"row>")
            if end:
                yield chunk + end
    yield rest


def _cells(
    chunk: bytes, sought: re.Pattern[bytes]
) -> Iterator[tuple[re.Match[bytes], re.Match[bytes]]]:
    """Each hit that is in a cell's opening tag or just after it, with that tag."""
    for hit in sought.finditer(chunk):
        if cell := _CELL.match(chunk, chunk.rfind(b"<", 0, hit.start())):
            yield hit, cell


def _place(cell: re.Match[bytes]) -> Place:
    return int(cell[2]), column_number(cell[1].decode())
