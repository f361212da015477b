"""Which tables an analysis could be about, and which of their columns could play each part."""

from collections.abc import Iterable, Sequence
from itertools import permutations

import pandas as pd

from hushtable.analyst.analysing.coding import columns_offered
from hushtable.analyst.knowing.view import View
from hushtable.sources.profile import Column
from hushtable.sources.source import Source
from hushtable_methods.analyses.forecasts import REST_OF_YEAR
from hushtable_methods.analyses.guessing import PLAN_NAME
from hushtable_methods.analyses.period_labels import months_in, split_year_in
from hushtable_methods.analyses.periods import span_of
from hushtable_methods.analyses.sides import A_YEAR_BEFORE
from hushtable_methods.cells import YES_OR_NO
from hushtable_methods.declaring import Analysis
from hushtable_methods.parameters import Parameter

BUDGET, FORECAST, WHY = "compare_budget", "forecast_ahead", "explain_change"
MAX_OUTCOME_VALUES = 50


def columns_for(parameter: Parameter, view: View) -> list[Column]:
    columns = [c for c in columns_offered(view) if c.filled and parameter.takes(c.type)]
    match parameter.role.purpose:
        case "amount":
            return [c for c in columns if _is_figure(c) or is_yes_or_no(c)]
        case "time":
            return [c for c in columns if _is_time(c)]
        case "label":
            return [c for c in columns if _is_label(c)]
        case "member":
            return [c for c in columns if _is_label(c) and c.distinct > 2]
        case "outcome":
            # A date that only some rows have says whether a thing happened.
            few = (
                c
                for c in columns
                if _is_label(c) and c.distinct <= MAX_OUTCOME_VALUES and not c.unique
            )
            some = {c.name for c in few} | {c.name for c in columns if c.type == "date" and c.gaps}
            return [c for c in columns if _is_figure(c) or c.name in some]
    return columns


def periods_of(source: Source, method: str, argument: str) -> list[str]:
    """The periods that a form offers: those that move on with the data, then its latest."""
    if method == FORECAST:
        return [
            *(f"next {each}" for each in ("month", "quarter", "6 months", "year")),
            REST_OF_YEAR,
        ]
    usual = ["last month", "last quarter", "last year", "year to date"]
    usual = [A_YEAR_BEFORE, *usual] if argument == "against" else usual
    dates = next((c for c in source.profile.columns if c.type == "date" and c.low), None)
    if not dates:
        return usual
    for frequency, count in (("M", 18), ("Q", 8), ("Y", 5)):
        latest = pd.period_range(end=str(dates.high)[:10], periods=count, freq=frequency)
        usual += [span_of(p).name for p in latest[::-1] if str(p.end_time) >= str(dates.low)]
    return usual


def is_yes_or_no(column: Column) -> bool:
    return 0 < column.distinct <= 2 and all(str(v).lower() in YES_OR_NO for v, _ in column.common)


def has_plan(source: Source) -> bool:
    figures = [column for column in source.profile.columns if _is_figure(column)]
    return 0 < sum(bool(PLAN_NAME.search(column.name)) for column in figures) < len(figures)


def tables_for(
    method: Analysis, sources: Sequence[Source], views: Iterable[View]
) -> list[tuple[Source, ...]]:
    """Each choice of tables that a method could take, the likeliest first."""
    if method.name == BUDGET:
        return _with_budgets(sources)
    if any(parameter.kind == "table" for parameter in method.parameters.values()):
        return list(permutations(sources, 2))
    able = [view for view in views if view.sources[0] in sources and _can_take(method, view)]
    # What is asked of a ledger and its budget is asked of the ledger.
    able = [view for view in able if not PLAN_NAME.search(view.sources[0].name)] or able
    if method.name == WHY:
        able = [view for view in able if _has_groups(view.columns.values(), view.rows)] or able
    return list(dict.fromkeys((view.sources[0],) for view in sorted(able, key=lambda v: -v.rows)))


def _can_take(method: Analysis, view: View) -> bool:
    """One that may be given a date has no way without: a period, or a plan in its place."""
    dated = any(_is_time(column) for column in view.columns.values()) or _has_months_across(
        view.sources[0]
    )
    needs_time = "date" in method.parameters and "look_for" not in method.parameters
    return dated or not needs_time or ("plan" in method.parameters and has_plan(view.sources[0]))


def _with_budgets(sources: Sequence[Source]) -> list[tuple[Source, ...]]:
    def likeness(source: Source) -> int:
        named = any(PLAN_NAME.search(c.name) for c in source.profile.columns)
        return (
            4 * bool(PLAN_NAME.search(source.name))
            + 2 * (named and not has_plan(source))
            + _has_months_across(source)
        )

    able = [s for s in sources if any(column.is_measure for column in s.profile.columns)]
    own: list[tuple[Source, ...]] = [(each, each) for each in able if has_plan(each)]
    pairs: list[tuple[Source, ...]] = [
        (a, b) for a, b in permutations(able, 2) if likeness(b) > likeness(a)
    ]
    pairs = [p for p in pairs if _has_groups(p[0].profile.columns, p[0].profile.rows)] or pairs
    return sorted(pairs, key=lambda pair: -likeness(pair[1])) + own


def _has_groups(columns: Iterable[Column], rows: int) -> bool:
    """A ledger has accounts to explain things by. A bank statement has a text for each row."""
    return any(_is_label(column) and column.distinct <= rows / 2 for column in columns)


def _has_months_across(source: Source) -> bool:
    return sum(c.type == "number" and bool(months_in(c.name)) for c in source.profile.columns) > 1


def _is_figure(column: Column) -> bool:
    # A budget's one column of amounts is often headed by its year, as in 2024/25.
    return column.is_measure and bool(split_year_in(column.name) or not months_in(column.name))


def _is_label(column: Column) -> bool:
    return (
        column.type in ("text", "boolean") or column.is_id or column.is_year
    ) and column.distinct > 1


def _is_time(column: Column) -> bool:
    periods = (
        column.type == "text" and column.common and all(months_in(str(v)) for v, _ in column.common)
    )
    return (
        column.type == "date"
        or column.is_year
        or bool(periods)
        or column.name.lower() in ("month", "period")
    )
