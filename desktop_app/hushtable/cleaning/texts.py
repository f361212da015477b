"""The steps over free text, and what must be said of the columns that they make."""

import pyarrow as pa
import pyarrow.compute as pc

from hushtable.cleaning.step import Step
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


def rows_asked_for(steps: tuple[Step, ...], rows: pa.Table) -> pa.Table:
    """Of a table after these steps. A search marks every row, but it is after those that it found."""
    for step in steps:
        if step.method == FIND and (name := column_made_by(step)) in rows.column_names:
            rows = rows.filter(pc.equal(rows[name], "Yes"))
    return rows
