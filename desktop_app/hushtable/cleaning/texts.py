"""The steps over free text, and what must be said of the columns that they make."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from hushtable.cleaning.step import Step
from hushtable.cleaning.table import CleanedTable, appended, steps_of
from hushtable.sources.source import Table
from hushtable_methods.steps import STEPS

LABEL, THEMES, FIND, EXTRACT = "label_rows", "find_themes", "find_rows", "extract_field"
ANONYMISE = "anonymise"
READING = (LABEL, THEMES, FIND, EXTRACT)
OVER_TEXT = (*READING, ANONYMISE)


def column_made_by(step: Step) -> str | None:
    """The column that holds what a model read, if the step makes one."""
    if step.method not in READING:
        return None
    return str(step.arguments.get("name") or STEPS[step.method].parameters["name"].default)


def unread_in(tables: Sequence[Table]) -> list[str]:
    """A sentence for each step that met texts which no model has read, with its table's name."""
    return [
        f"{table.name}: {remark}"
        for table in tables
        if isinstance(table, CleanedTable)
        for step, report in zip(table.done, table.reports, strict=False)
        if column_made_by(step)
        for remark in report.remarks
    ]


def is_anonymised(table: Table) -> bool:
    return any(step.method == ANONYMISE for step in steps_of(table))


def parts_of_anonymised(tables: Sequence[Table]) -> set[str]:
    """The tables that were appended to an anonymised one. They still hold its originals."""
    wholes, hiding = appended(tables), {table.name for table in tables if is_anonymised(table)}

    def is_hidden(part: str) -> bool:
        return part in wholes and (wholes[part] in hiding or is_hidden(wholes[part]))

    return set(filter(is_hidden, wholes))


def rows_asked_for(steps: tuple[Step, ...], rows: pa.Table) -> pa.Table:
    """The rows to show after these steps: all of them, or those that a search found."""
    for step in steps:
        if step.method == FIND and (name := column_made_by(step)) in rows.column_names:
            rows = rows.filter(pc.equal(rows[name], "Yes"))
    return rows
