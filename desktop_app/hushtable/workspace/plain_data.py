"""Answers, charts and tables as the JSON that the command line promises."""

from typing import Any

import pyarrow as pa

from hushtable.analyst.steps import Answer
from hushtable.charts.spec import Chart
from hushtable.sources.display import plain_rows
from hushtable_kernel.wire import ResultTable, Value

Json = dict[str, Any]


def answer_json(answer: Answer) -> Json:
    return {
        "question": answer.question,
        "status": answer.status,
        "value": value_json(answer.value),
        "text": answer.text,
        "reading": answer.reading and " ".join([answer.reading, *answer.warnings]),
        "doubt": answer.doubt,
        "sources": list(answer.sources),
        "code": answer.code,
        "citations": [
            {"file": each.file, "page": each.page, "quote": each.quote} for each in answer.citations
        ],
        "chart": answer.chart and chart_json(answer.chart),
        "steps": answer.steps,
        "seconds": round(answer.seconds, 3),
    }


def value_json(value: Value) -> Any:
    if isinstance(value, ResultTable):
        return {"type": "table", **data_json(value.rows), "row_count": value.row_count}
    return value


def chart_json(chart: Chart) -> Json:
    roles = ("mark", "x", "y", "aggregate", "color", "facet")
    return {
        "title": chart.title,
        **{role: getattr(chart.spec, role) for role in roles},
        "data": data_json(chart.data),
    }


def data_json(rows: pa.Table) -> Json:
    return {"columns": rows.column_names, "rows": plain_rows(rows)}
