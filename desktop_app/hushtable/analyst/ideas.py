"""Charts that the model thinks worth a look."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from hushtable.analyst.actions import Draw, read_reply
from hushtable.analyst.attempt import Desk
from hushtable.analyst.charting import chart_of
from hushtable.analyst.prompting import chat
from hushtable.analyst.prompting.grammar import idea_grammar
from hushtable.analyst.prompting.profile import describe_tables
from hushtable.charts.data import MAX_BARS
from hushtable.charts.months_across import months_among
from hushtable.charts.spec import FEW_STEPS, Chart, ChartError
from hushtable.charts.subjects import adds_up, is_level, is_outcome, usual_aggregate, worth_charting
from hushtable.sources.source import Source
from hushtable_models.requests import Model, Prompt, Request

MAX_IDEAS = 6
PROFILE_CHARS = 2_000
TOP = 10
_FIRST = "Question: Draw the bar chart that a manager would most want to see"
_NEXT = "Question: And another, of other figures"


def ideas(model: Model, desk: Desk, source: Source, about: str | None) -> Iterator[Chart]:
    """Have the model propose bar charts of a table, each by another column.

    One that fails is skipped. `about` is the conversation's profile, which has been read already.
    """
    view = desk.tables.view_of(source)
    labels = {
        column.name: column
        for column in worth_charting(view.own)
        if column.type in ("text", "boolean")
        and not column.is_id
        and all(len(str(value)) < 60 for value, _ in column.common)
    }
    months = months_among(view.own)
    about = about or describe_tables([view], PROFILE_CHARS)
    # In a lane of their own, so that the conversation's cache stays.
    prompt = Prompt(chat.fixed(len(desk.tables.views) > 1), about, (_FIRST,), lane="ideas")
    for _ in range(min(MAX_IDEAS, len(labels))):
        (reply,) = model.write(Request(prompt, grammar=idea_grammar(view, labels)), desk.stop)
        wish = read_reply(reply.text)[1]
        if not (isinstance(wish, Draw) and (x := labels.pop(wish.roles.get("x", ""), None))):
            return
        prompt = chat.continued(prompt, reply.text, _NEXT)
        top = {"top": TOP} if x.distinct > FEW_STEPS else {}
        roles, y = wish.roles | top, view.columns.get(wish.roles.get("y", ""))
        if y in months:
            continue
        # Nobody asked for this figure, so it is the one that the column is kept for.
        if y and (adds_up(y) or is_level(y) or is_outcome(y)):
            roles["aggregate"] = usual_aggregate(y)
        with contextlib.suppress(ChartError):
            chart = chart_of(desk, Draw(wish.rows, roles))
            if chart.data.num_rows <= MAX_BARS and (chart.spec.y or not x.unique):
                yield replace(chart, by="model", why=_why(chart))


def _why(chart: Chart) -> str:
    pairs = [
        pair
        for pair in zip(chart.data[0].to_pylist(), chart.data[-1].to_pylist(), strict=True)
        if pair[1] is not None
    ]
    return f"{max(pairs, key=lambda pair: pair[1])[0]} comes out highest." if pairs else ""
