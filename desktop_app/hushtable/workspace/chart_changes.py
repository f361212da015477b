"""Charts that the person asks for with a click. No model is asked."""

import datetime as dt
import threading
import time
from dataclasses import replace

from hushtable.analyst.charting import as_reply, chart_answer
from hushtable.analyst.editing.editable import redrawn
from hushtable.analyst.steps import Answer
from hushtable.charts.spec import Chart, ChartError
from hushtable.charts.styling import looking_like
from hushtable.computation.recipe import Recipe
from hushtable.workspace.cautions import with_cautions
from hushtable.workspace.workspace import Workspace


def suggested_answer(workspace: Workspace, chart: Chart, stop: threading.Event) -> Answer:
    """Answer a suggested question by its chart, drawn from the table as that is now."""
    started = time.monotonic()
    answer = answer_for(workspace, chart.title, workspace.redraw(chart, chart.spec, stop), stop)
    return replace(answer, steps=1, seconds=time.monotonic() - started)


def answer_for(
    workspace: Workspace,
    question: str,
    chart: Chart,
    stop: threading.Event,
    today: dt.date | None = None,
) -> Answer:
    desk = workspace.desk(stop)
    desk = replace(desk, today=today or desk.today)
    answer = with_cautions(chart_answer(desk, question, chart), workspace.data)
    return replace(answer, reply=as_reply(desk, chart), today=desk.today)


def of_other_rows(workspace: Workspace, chart: Chart, rows: Recipe, stop: threading.Event) -> Chart:
    answer = redrawn(workspace.desk(stop), "", chart.spec, rows)
    if answer.chart is None:
        raise ChartError(f"{answer.text}.")
    return looking_like(answer.chart, chart)
