"""The conversation or the board as one page that needs no other file and no network."""

import base64
import datetime as dt
from collections.abc import Sequence
from importlib.resources import files

import jinja2

from hushtable.analyst.steps import Answer
from hushtable.workspace.exports.tables import as_table, shown_columns
from hushtable_kernel.wire import ResultTable

REPORT_ROWS = 100


def report_html(title: str, entries: Sequence[tuple[Answer | None, bytes | None]]) -> str:
    """Each entry is an answer, a chart as PNG, or both. No bytes are a chart that failed."""
    template = jinja2.Environment(autoescape=True).from_string(
        files(__package__).joinpath("report.html").read_text("utf-8")
    )
    sections = [
        {
            "answer": answer,
            "table": answer and _table(answer),
            "picture": picture and base64.b64encode(picture).decode(),
            "lacks_picture": picture == b"",
        }
        for answer, picture in entries
    ]
    return template.render(title=title, day=dt.date.today(), sections=sections)


def _table(answer: Answer) -> dict[str, object] | None:
    if answer.figure or not isinstance(answer.value, ResultTable | list | dict):
        return None
    rows = as_table(answer.value)
    count = answer.value.row_count if isinstance(answer.value, ResultTable) else rows.num_rows
    sides = ["left" if "string" in str(kind) else "right" for kind in rows.schema.types]
    return {
        "names": rows.column_names,
        "sides": sides,
        "rows": list(zip(*shown_columns(rows, REPORT_ROWS), strict=True)),
        "count": count,
    }
