"""Rows that come with a header and are no data: a survey's codes and ids, units, or a ruled line."""

import re
from dataclasses import dataclass, field

from hushtable.sources.reading.cells import kind_of
from hushtable.sources.reading.grid import Row
from hushtable.sources.reading.numbers import CURRENCY
from hushtable.sources.reading.structure.layout import Shape, filled

_SIMPLE = (
    rf"(?:{CURRENCY})(?: ?(?:['’]?000s?|[km]|mn|bn))?|%|°[cfk]?|deg ?[cf]?|[µμumcdkgn]?(?:g|m|l|s|w|wh|v|a|j|n|pa|hz|mol|b|bar)[23²³]?|"
    r"t|h|hrs?|min|sec|d|y|yrs?|lbs?|oz|ft|in|mi|ha|gal|psi|ppm|ppb|rpm|bpm|mph|kph|mmhg|k?cal|iu|u|pcs|ea|qty|no\.?|"
    r"fte|['’]?000s?|(?:unit|piece|hour|minute|second|day|week|month|year|tonne|litre|thousand|million)s?|count|percent"
)
_UNIT = re.compile(
    rf"(?i)(?:in )?(?:{_SIMPLE})(?:(?: ?/ ?| per )\w{{1,8}})?|[dmyh]+(?:[-/.: ][dmyhs]+)+"
)
_BRACKETED = re.compile(r"[(\[](.{1,15})[)\]]")


@dataclass(frozen=True)
class Header:
    """Where a table's names are among its first rows, and where its data starts."""

    places: list[int]
    start: int
    units: dict[int, str] = field(default_factory=dict)


def with_companions(header: Header, rows: list[Row], shape: Shape) -> Header:
    """Which of several header rows has the names, and what lies between it and the data."""
    if not header.places:
        return header
    last = header.places[-1]
    for place in range(max(1, last), min(last + 3, len(rows))):
        if _holds_ids(rows[place]) and not any(map(_holds_ids, rows[place + 1 : place + 2])):
            wordiest = max(range(max(0, place - 2), place), key=lambda p: _length(rows[p]))
            return Header([wordiest], place + 1)
    if last + 2 < len(rows) and re.fullmatch(r"[-–—=_ ]{2,}", "".join(rows[last + 1])):
        return Header(header.places, last + 2)
    if len(header.places) == 1:
        for upper in (last - 1, last):
            if upper < 0 or upper + 2 >= len(rows) or filled(rows[upper]) < filled(rows[upper + 1]):
                continue
            if units := _units(rows[upper + 1], shape):
                return Header([upper], upper + 2, units)
            if upper < last and _explains(rows[upper], rows[last]):
                return Header([upper], last + 1)
            if upper == last and _explains(rows[last + 1], rows[last]) and _asks(rows[last + 1 :]):
                return Header([last + 1], last + 2)
    elif last + 2 < len(rows) and (units := _units(rows[last + 1], shape)):
        return Header(header.places, last + 2, units)
    return header


def _holds_ids(row: Row) -> bool:
    """Survey tools write a row of JSON, by which they know the columns again."""
    return 2 * sum(cell.startswith('{"') and cell.endswith("}") for cell in row) > filled(row)


def _units(row: Row, shape: Shape) -> dict[int, str]:
    """By column. Empty if the row is not one of units."""
    cells = {n: cell for n, cell in enumerate(row) if kind_of(cell) not in ("empty", "gap")}
    over_figures = {n: cell for n, cell in cells.items() if shape.types[n] == "number"}
    known = [cell for cell in cells.values() if _UNIT.fullmatch(cell) or _BRACKETED.fullmatch(cell)]
    if (
        any(kind_of(cell) != "text" and not _UNIT.fullmatch(cell) for cell in cells.values())
        or any(len(cell) > 20 for cell in cells.values())
        or 2 * len(known) <= len(cells)
        or not set(known) & set(over_figures.values())
    ):
        return {}
    return {n: _BRACKETED.sub(r"\1", cell).removeprefix("in ") for n, cell in over_figures.items()}


def _explains(texts: Row, codes: Row) -> bool:
    """Whether one row has a survey's questions, and the other their codes."""
    pairs = [(text, code) for text, code in zip(texts, codes, strict=True) if code]
    coded = sum(" " not in code and text.count(" ") > 1 for text, code in pairs)
    in_words = all(kind_of(text) == "text" for text, _ in pairs)
    return in_words and 3 * coded >= len(pairs) and _length(texts) > 2 * _length(codes)


def _asks(rows: list[Row]) -> bool:
    questions = [sum(cell.endswith("?") for cell in row) for row in rows[:6]]
    return questions[0] > 1 and not any(questions[1:])


def _length(row: Row) -> int:
    return sum(map(len, row))
