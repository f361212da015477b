"""Charts that the model thinks of: its own question, and its own pandas for the data."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hushtable.analyst.attempt import Desk
from hushtable.analyst.prompting import script
from hushtable.analyst.prompting.profile import quoted
from hushtable.charts.data import MAX_BARS
from hushtable.charts.from_result import chart_for
from hushtable.charts.spec import FEW_STEPS, Chart, is_continuous
from hushtable.charts.subjects import adds_up, worth_charting
from hushtable.sources.profile import Column
from hushtable.sources.source import Source
from hushtable_kernel.wire import ResultTable
from hushtable_models.requests import Model, Prompt, Request, Slot

_LEAD = """# The charts that a manager would most want to see.
# Question: Top 10 'Skipper' by total 'Fare'
answer = df.groupby('Skipper')['Fare'].sum().nlargest(10)

# Question: Average 'Hours' for each 'Type'
answer = df.groupby('Type')['Hours'].mean()

"""
ROUNDS = 3


def ideas(model: Model, tables: Prompt, desk: Desk, source: Source) -> Iterator[Chart]:
    """In a lane of their own, so that the conversation's cache stays. One that fails is skipped."""
    columns = worth_charting(source.profile.columns)
    labels = [c for c in columns if c.type in ("text", "boolean") and not c.is_id]
    labels = [c for c in labels if all(len(str(value)) < 60 for value, _ in c.common)]
    measures = [c for c in columns if is_continuous(c)] or [c for c in columns if c.is_measure]
    many = [c for c in labels if c.distinct > FEW_STEPS]
    few = [c for c in labels if c.distinct <= MAX_BARS / 2 and not c.unique]
    prompt = script.extended(tables, _LEAD, lane="ideas")
    # A second chart of the same groups waits until the other columns have had their turn.
    seconds: list[Chart] = []
    for _ in range(ROUNDS):
        totals = [column for column in measures if adds_up(column)]
        wanted = {
            "Top 10 '": many and measures, "Average '": few and measures, "Total '": few and totals,
            "Number of rows for each '": few and not (many and totals),
        }  # fmt: skip
        if not (
            openings := tuple(f"# Question: {start}" for start, fits in wanted.items() if fits)
        ):
            break
        slots = (
            _slot("Top 10 '", many, [" by total '"] * bool(totals) + [" by average '"]),
            _slot("(Total|by total) '", totals, [" for each '", "\n"]),
            _slot("(Average|by average) '", measures, [" for each '", "\n"]),
            _slot("for each '", few, ["\n"]),
            script.column_slot(column.name for column in columns),
        )
        used = set()
        for reply in model.write(
            Request(prompt, openings, 90, r"\nanswer.*\n", tuple(s for s in slots if s.choices)),
            desk.stop,
        ):
            code = f"df = {source.name}\n{reply.text.partition(chr(10))[2].strip()}"
            value = desk.run(code).value
            chart = isinstance(value, ResultTable) and chart_for(
                desk.read(code), value, code, [source], desk.run
            )
            if chart and chart.spec.aggregate and chart.data.num_rows <= MAX_BARS:
                chart = replace(chart, by="model", why=_why(chart))
                if chart.spec.x in used:
                    seconds.append(chart)
                else:
                    used.add(chart.spec.x)
                    yield chart
        if not used:
            break
        many, few = ([c for c in group if c.name not in used] for group in (many, few))
    yield from seconds


def _slot(after: str, columns: Sequence[Column], endings: Sequence[str]) -> Slot:
    return Slot(
        after, tuple(quoted(column.name)[1:] + ending for column in columns for ending in endings)
    )


def _why(chart: Chart) -> str:
    pairs = [
        pair
        for pair in zip(chart.data[0].to_pylist(), chart.data[-1].to_pylist(), strict=True)
        if pair[1] is not None
    ]
    return f"{max(pairs, key=lambda pair: pair[1])[0]} comes out highest." if pairs else ""
