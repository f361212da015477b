"""Answers and charts as a Python caller gets them, and as a notebook shows them."""

import html
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from hushtable.analyst import steps
from hushtable.charts import spec
from hushtable.sources.display import plain_rows
from hushtable_kernel.wire import ResultTable

SHOWN_ROWS = 20
DRAWN_ROWS = 5_000
_VEGA_LITE = "application/vnd.vegalite.v5+json"
_UNDRAWN = ("box", "combo", "waterfall", "band")
_MARKS = {"scatter": "point", "histogram": "bar", "pie": "bar", "heatmap": "rect"}


@dataclass(frozen=True, eq=False)
class Chart:
    """A chart: what it shows, its data, and the code that gave those.

    `data` is what is drawn, in long form. `y` is None for a count.
    """

    title: str
    mark: str
    x: str
    y: str | None
    aggregate: str | None
    color: str | None
    facet: str | None
    data: pd.DataFrame = field(repr=False)
    code: str = field(repr=False)
    _drawing: dict[str, Any] | None = field(default=None, repr=False)

    def _repr_mimebundle_(self, **_options: Any) -> dict[str, Any]:
        page = f"<b>{html.escape(self.title)}</b>{_table(self.data)}"
        return {"text/html": page} | ({_VEGA_LITE: self._drawing} if self._drawing else {})


@dataclass(frozen=True, eq=False)
class Answer:
    """The answer to one question.

    `status` is "answered", "unsure" (see `doubt`), "declined" or "failed" (see `text`). `value` is
    a plain value, a list, a dict or a DataFrame. `citations` are file, page and quote. `details` is
    an analysis's whole table, where its `value` is less than that.
    """

    question: str
    status: str
    text: str
    value: Any
    reading: str | None
    doubt: str | None
    sources: list[str]
    code: str | None = field(repr=False)
    chart: Chart | None = field(repr=False)
    citations: list[tuple[str, int, str]] = field(repr=False)
    details: pd.DataFrame | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return f"{self.text} (Best guess. {self.doubt})" if self.doubt else self.text

    def _repr_html_(self) -> str:
        # A notebook takes text between dollar signs for a formula, unless told not to.
        parts = [
            '<div class="tex2jax_ignore mathjax_ignore">',
            f"<p><b>{html.escape(str(self))}</b></p>",
        ]
        parts += (_table(t) for t in (self.value, self.details) if isinstance(t, pd.DataFrame))
        if self.reading:
            parts.append(f'<p style="opacity: 0.7">{html.escape(self.reading)}</p>')
        if self.code:
            parts.append(
                f"<details><summary>Code</summary><pre>{html.escape(self.code)}</pre></details>"
            )
        return "".join([*parts, "</div>"])


def public_answer(answer: steps.Answer) -> Answer:
    value, warnings = answer.value, list(answer.warnings)
    if isinstance(value, ResultTable) and value.row_count > value.rows.num_rows:
        warnings.append(f"These are the first {value.rows.num_rows:,} of {value.row_count:,} rows.")
    return Answer(
        answer.question,
        answer.status,
        answer.text,
        value.rows.to_pandas() if isinstance(value, ResultTable) else value,
        " ".join(filter(None, [answer.reading, *warnings])) or None,
        answer.doubt,
        list(answer.sources),
        answer.code,
        public_chart(answer.chart) if answer.chart else None,
        [(each.file, each.page, each.quote) for each in answer.citations],
        answer.details.rows.to_pandas() if answer.details else None,
    )


def public_chart(chart: spec.Chart) -> Chart:
    roles = chart.spec
    return Chart(
        chart.title, roles.mark, roles.x, roles.y, roles.aggregate, roles.color, roles.facet,
        chart.data.to_pandas(), chart.code, _drawing(chart),
    )  # fmt: skip


def _drawing(chart: spec.Chart) -> dict[str, Any] | None:
    """Vega-Lite, which notebooks draw by themselves. Columns go by number: a dot would mean nesting."""
    roles, names = chart.spec, chart.data.column_names
    if roles.mark in _UNDRAWN or chart.data.num_rows > DRAWN_ROWS:
        return None

    def channel(name: str) -> dict[str, Any]:
        own = str(chart.data.schema.field(name).type)
        kind = "temporal" if own.startswith(("timestamp", "date")) else "nominal"
        measured = own.startswith(("int", "double", "float")) and name not in (
            roles.color,
            roles.facet,
        )
        return {
            "field": f"c{names.index(name)}",
            "title": name,
            "type": "quantitative" if measured else kind,
            "sort": None,
        }

    shown = {"x": roles.x, "y": names[-1], "color": roles.color, "facet": roles.facet}
    if roles.mark == "heatmap":
        shown |= {"y": roles.color, "color": names[-1]}
    rows = [{f"c{n}": cell for n, cell in enumerate(row)} for row in plain_rows(chart.data)]
    return {
        "title": chart.title,
        "width": 480,
        "data": {"values": rows},
        "mark": _MARKS.get(roles.mark, roles.mark),
        "encoding": {role: channel(name) for role, name in shown.items() if name},
    }


def _table(rows: pd.DataFrame) -> str:
    return rows.to_html(max_rows=SHOWN_ROWS, index=False, border=0)
