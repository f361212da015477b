"""Answer with a chart. The model fills in a spec, among the choices that suit the columns."""

import re
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import cast

from hushtable.analyst.attempt import Desk
from hushtable.analyst.judging.declining import CANNOT, facts_without_column
from hushtable.analyst.linking.bounds import find_bounds
from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.linking.chart_wishes import ChartWishes, own_words, read_wishes, wants_chart
from hushtable.analyst.linking.links import ViewColumn
from hushtable.analyst.linking.words import DRAWING
from hushtable.analyst.prompting import examples, script
from hushtable.analyst.prompting.profile import quoted
from hushtable.analyst.prompting.question import kind_of, linked_question
from hushtable.analyst.steps import Action, Answer, Context, Observation, Step
from hushtable.analyst.telling.figures import preview
from hushtable.analyst.telling.reading import read_chart
from hushtable.charts.data import MAX_SERIES, draw
from hushtable.charts.spec import Aggregate, ChartError, ChartSpec, Mark, is_continuous, is_time
from hushtable.charts.subjects import adds_up
from hushtable.computation.words import listed
from hushtable_kernel.wire import MAX_ROWS, ResultTable
from hushtable_models.requests import Model, Prompt, Request, Slot

_OPENS_WITH_FIGURE = re.compile(r"(?i)\W*(total|average|median|sum of) (?!.*\b(instead|y|axis)\b)")


@dataclass(frozen=True)
class ChartRequest:
    brief: Brief
    wishes: ChartWishes


def chart_request(brief: Brief, before: Answer | None) -> ChartRequest | None:
    wishes = read_wishes(brief)
    earlier = _earlier_wishes(brief, before)
    # A new measure with something to split it by is a new chart; anything less changes the last.
    measures = len(wishes.columns) > 1 and any(c.profile.is_measure for c in wishes.columns)
    counts = wishes.aggregate == "count" and brief.names_rows and bool(brief.groups)
    stands_alone = (measures or counts) and not brief.earlier
    adjusts = bool(
        earlier
        and not stands_alone
        and ((before and before.context and before.context.wishes) or wishes.mark or wishes.top)
    )
    # "Total units" names its own figure, and neither a chart nor anything to split it by.
    plain = (
        wishes.aggregate and wishes.columns and not (brief.earlier or brief.groups or wishes.mark)
    )
    if not wants_chart(
        brief, wishes, adjusts and not (plain and _OPENS_WITH_FIGURE.match(brief.question))
    ):
        return None
    if earlier and not stands_alone:
        if re.search(r"\binstead\b|^(what|how) about\b", own_words(brief)):
            swapped = {is_continuous(column.profile) for column in wishes.columns}
            earlier = replace(
                earlier,
                columns=tuple(
                    c for c in earlier.columns if is_continuous(c.profile) not in swapped
                ),
            )
        wishes = wishes.over(earlier)
    elif earlier and not earlier.columns:
        wishes = wishes.over(earlier)
    return ChartRequest(brief, wishes)


def _earlier_wishes(brief: Brief, before: Answer | None) -> ChartWishes | None:
    if before and before.chart:
        spec, said = (
            before.chart.spec,
            (before.context and before.context.wishes) or ChartWishes(()),
        )
        columns = tuple(filter(None, map(brief.view.column, spec.fields)))
        aggregate = spec.aggregate if spec.y else None
        return replace(said, columns=columns, aggregate=aggregate, period=spec.period, top=spec.top)
    return before.context.wishes if before and before.context else None


def answer_with_chart(
    model: Model, tables: Prompt, desk: Desk, request: ChartRequest
) -> Generator[Step, None, Answer]:
    brief, wishes = request.brief, request.wishes
    context = Context(brief, "", wishes=wishes)
    absent = [w.text for w in facts_without_column(brief) if w.stem not in ("color", "colour")]
    if absent and len(wishes.columns) < 2:
        text = f"{CANNOT}: it has no column for “{absent[0]}”."
        return Answer(brief.question, "declined", text, context=context)
    if not wishes.columns:
        names = listed((column.name for column in brief.view.columns), "or")
        return Answer(
            brief.question,
            "declined",
            f"Which columns shall I draw? There are {names}.",
            context=context,
        )
    spec = _spec(model, tables, desk, request)
    columns = {column.name: column.profile for column in (*brief.view.columns, *wishes.columns)}
    try:
        chart = draw(spec, _selection(brief, spec), columns, desk.run)
    except ChartError as error:
        return Answer(brief.question, "failed", str(error), context=context)
    if said := [offer.said for offer in brief.conditions]:
        chart = replace(chart, title=f"{chart.title} ({', '.join(said)})")
    value = ResultTable(chart.data.slice(0, MAX_ROWS), chart.data.num_rows)
    yield Action(chart.code)
    yield Observation(preview(value))
    reading = read_chart(desk, chart)
    doubt = _doubt(request, spec, absent)
    return Answer(
        brief.question, "unsure" if doubt else "answered", f"{chart.title}.", value, None, reading.text, reading.warnings,
        doubt, sources=tuple(table.name for table in brief.view.tables), code=chart.code,
        rows_code=chart.selection, chart=chart, steps=1,
        context=replace(context, computed=desk.read(chart.selection or "")),
    )  # fmt: skip


def _doubt(request: ChartRequest, spec: ChartSpec, absent: Sequence[str]) -> str | None:
    if unused := [c.name for c in request.wishes.columns if c.name not in spec.fields]:
        return f"{listed(unused)} did not fit in the chart."
    brief = request.brief
    for start, end in (bounds.span for bounds in find_bounds(brief.question)):
        if any(start <= number.span[0] < end for number in brief.asked.numbers):
            return f"“{brief.question[start:end]}” was not taken into account."
    return f"I found no column for “{absent[0]}”." if absent else None


def _selection(brief: Brief, spec: ChartSpec) -> str:
    """Conditions on one column are alternatives; those on different columns must all hold."""
    alike: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for offer in brief.conditions:
        alike.setdefault((offer.kind, offer.columns), []).append(offer.name)
    tests = [names[0] if len(names) == 1 else f"({' | '.join(names)})" for names in alike.values()]
    lines = "".join(
        offer.line for offer in brief.offers if offer.kind != "column" or offer.name in spec.fields
    )
    return brief.view.setup + lines + (f"df[{' & '.join(tests)}]" if tests else "df")


def _spec(model: Model, tables: Prompt, desk: Desk, request: ChartRequest) -> ChartSpec:
    brief, wishes = request.brief, request.wishes
    marks = _suitable_marks(wishes)
    across, up = _axes(marks[0], wishes)
    if (
        not up
        and marks[0] != "histogram"
        and wishes.aggregate != "count"
        and (wishes.aggregate or any(word.stem not in DRAWING for word in brief.unlinked))
    ):
        # Words that were tied to no column may still name the figure, and the model may see which.
        up = [
            column
            for column in brief.view.columns
            if column.profile.is_measure and column not in wishes.columns
        ]
    counts = not any(column in wishes.columns for column in up) and (
        wishes.aggregate in (None, "count") or not up
    )
    choices = {
        "mark": [quoted(mark) for mark in marks],
        "x": [quoted(column.name) for column in across],
        "y": [quoted(column.name) for column in up] + ["None"] * counts,
    }
    question = linked_question(brief)
    kinds = {column.name: kind_of(column.profile) for column in wishes.columns}
    example = examples.nearest(question, kinds, "chart")[0]
    prompt = script.extended(
        tables, f"# Question: {example.question}\n{example.code}\n\n# Question: {question}\n"
    )
    roles = list(choices)
    slots = tuple(
        Slot(rf"[( ]{role}=", tuple(f"{choice}, {following}=" for choice in choices[role]))
        for role, following in zip(roles, [*roles[1:], "aggregate"], strict=True)
    )
    (reply,) = model.write(
        Request(prompt, ("chart(mark=",), 120, r"aggregate=('\w+'|None)", slots), desk.stop
    )

    def chosen(role: str, options: Sequence[ViewColumn]) -> ViewColumn | None:
        return next(
            (column for column in options if f" {role}={quoted(column.name)}," in reply.text), None
        )

    x = chosen("x", across) or across[0]
    others = [column for column in up if column != x]
    y = chosen("y", others) or (None if counts else next(iter(others), None))
    mark = next((mark for mark in marks if f"mark={quoted(mark)}" in reply.text), marks[0])
    return _completed(mark, x, y, reply.text.rpartition("=")[2].strip("'"), wishes)


def _suitable_marks(wishes: ChartWishes) -> list[Mark]:
    profiles = [column.profile for column in wishes.columns]
    figures = [column for column in profiles if is_continuous(column)]
    lone_number = profiles[0].is_measure and (
        len(profiles) == 1
        or (wishes.aggregate == "count" and len(figures) == 1 and figures[0] == profiles[0])
    )
    match wishes.mark:
        case "bar" if lone_number and figures:
            return ["histogram"]
        # A number with few values, such as a rating, is better shown with a bar for each.
        case "histogram" if not figures or (
            len(profiles) > 1 and wishes.aggregate in ("sum", "mean")
        ):
            return ["bar"]
        case "scatter" if len(profiles) < 2 or not any(column.is_measure for column in profiles):
            pass
        case mark if mark:
            return [mark]
    if any(map(is_time, profiles)):
        return ["line"]
    if len(figures) > 1:
        return ["scatter"]
    if lone_number:
        return ["histogram"] if figures else ["bar", "histogram"]
    return ["bar"] if wishes.aggregate or not figures else ["bar", "box"]


def _axes(mark: Mark, wishes: ChartWishes) -> tuple[list[ViewColumn], list[ViewColumn]]:
    """The columns that may go across, and those that may go up."""
    columns = list(wishes.columns)
    numbers = [column for column in columns if column.profile.is_measure]
    figures = [column for column in numbers if is_continuous(column.profile)]
    times = [column for column in columns if is_time(column.profile)]
    if mark == "histogram":
        return figures or numbers, []
    if mark == "scatter":
        up = figures if len(figures) > 1 else numbers
        across = up if len(up) > 1 else times or [column for column in columns if column not in up]
    else:
        counted = wishes.aggregate == "count" and not figures
        up = [] if len(columns) == 1 or counted else figures or numbers[:1]
        across = times or [column for column in columns if column not in up] or columns
        # Of several categories, the one with too many values for colours goes across.
        across = [column for column in across if column.profile.distinct > MAX_SERIES] or across
    across = [column for column in columns if column.name == wishes.x and up != [column]] or across
    return across, [column for column in up if across != [column]]


def _completed(
    mark: Mark, x: ViewColumn, y: ViewColumn | None, written: str, wishes: ChartWishes
) -> ChartSpec:
    splits = [
        c
        for c in wishes.columns
        if c not in (x, y) and (not is_continuous(c.profile) or c.profile.distinct <= MAX_SERIES)
    ]
    names = [c.name for c in splits if c.profile.type != "date" and not c.profile.unique]
    color, facet = [*names, None, None][:2]
    if (wishes.panels or mark in ("pie", "box")) and mark != "heatmap":
        color, facet = (None, color) if mark in ("pie", "box") else (facet, color)
    aggregate: Aggregate | None = "count"
    if y and (
        mark in ("scatter", "box")
        or (x.profile.unique and mark == "line" and not (wishes.period or wishes.aggregate))
    ):
        aggregate = None
    elif y and wishes.aggregate not in (None, "count"):
        aggregate = wishes.aggregate
    elif y:
        guess = cast(Aggregate, written) if written in ("mean", "median", "max", "min") else "mean"
        aggregate = "sum" if adds_up(y.profile) or mark == "pie" else guess
    stacked = aggregate in ("sum", "count") if wishes.stacked is None else wishes.stacked
    period = wishes.period if x.profile.type == "date" else None
    top = wishes.top if aggregate and mark != "histogram" else None
    return ChartSpec(
        mark, x.name, y.name if y else None, aggregate, color, facet, period, top,
        bool(wishes.trend), stacked,
    )  # fmt: skip
