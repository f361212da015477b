"""Labels that a report writes once, as a heading or beside a group's first row, put on every row."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hushtable.sources.reading.grid import Indices, Texts, as_text, sample
from hushtable.sources.reading.habits import likely_type
from hushtable.sources.reading.structure.sections import Section

_ASIDE = re.compile(r"(?i)note|comment|remark|flag|mark\b|nick|alias")


def section_columns(sections: Sequence[Section], rows: Indices) -> list[Texts]:
    """A column of section headings for each depth.

    Here the sections count in a grid's rows, as `rows` do.
    """
    if not sections:
        return []
    names = pa.array([section.name for section in sections], pa.string())
    under = np.full((max(section.depth for section in sections) + 1, len(rows)), -1)
    for number, section in enumerate(sections):
        start, end = np.searchsorted(rows, [section.line, section.end])
        under[section.depth, start:end] = number
    return [
        pa.chunked_array([names.take(pa.array(numbers, mask=numbers < 0))])
        for numbers in under
        if (numbers >= 0).any()
    ]


def written_once(names: Sequence[str], columns: Sequence[Texts], has_totals: bool) -> list[int]:
    """The first few columns, if they name each group only on its first row.

    A column with gaps looks much the same. But here no label follows itself, the table starts with
    one, and the column after them is full.
    """
    found: list[int] = []
    outer = None
    for place, (name, column) in enumerate(zip(names, columns, strict=True)):
        if column.null_count == len(column):
            continue
        if column.null_count <= (len(column) // 10 if found else 0):
            return found if has_totals or place + 1 < len(columns) else []
        filled = column.is_valid().to_numpy()
        if not filled[0] or _ASIDE.search(name):
            return []
        if outer is not None and np.array_equal(filled, outer):
            # Figures that belong to the whole group would be added up several times.
            found += [place] if likely_type(sample(column)) != "number" else []
        elif not _names_groups(column, outermost=outer is None, has_totals=has_totals):
            return found if has_totals else []
        elif outer is None or filled[outer].all():
            found.append(place)
            outer = filled
        else:
            return []
    return []


def _names_groups(column: Texts, outermost: bool, has_totals: bool) -> bool:
    labels = column.drop_null()
    if pc.sum(pc.equal(labels[1:], labels[:-1])).as_py() not in (None, 0) and outermost:
        return False
    if likely_type(some := sample(labels)) == "number":
        digits = [as_text(cell) for cell in some]
        if not all(map(str.isdecimal, digits)) or digits != sorted(digits, key=int):
            return False
    if has_totals or not outermost:
        return True
    return len(labels.unique()) == len(labels) > 1 and 3 * column.null_count >= len(column)
