"""Actual figures against a budget of another grain."""

from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd

from hushtable_methods.analyses.finding import (
    Finding,
    all_in,
    waterfall_of,
)
from hushtable_methods.analyses.guessing import (
    PLAN_NAME,
    amount_columns,
    chief_amount,
    narrowed,
    net_amounts,
)
from hushtable_methods.analyses.lines import Lines, lines_of
from hushtable_methods.analyses.periods import Span, span_of
from hushtable_methods.analyses.plans import Plan, plan_in, shared_lines
from hushtable_methods.analyses.saying import day_in_words, saying_for
from hushtable_methods.analyses.timeline import (
    Timeline,
    time_columns,
    timeline_of,
    with_periods_down,
)
from hushtable_methods.analyses.variances import (
    line_name,
    variance_asked,
    variance_table,
    variances_in_words,
)
from hushtable_methods.cells import MisfitError, TooLittleError, counting, joined
from hushtable_methods.declaring import analysis
from hushtable_methods.parameters import (
    Amount,
    Label,
    Labels,
    Other,
    OtherColumn,
    OtherColumns,
    Period,
    TimeColumn,
    Values,
)

BudgetView = Literal[
    "table", "amount over", "amount under", "amount left", "percent used", "lines over", "lines under"
]  # fmt: skip
OF_THE_BUDGETS_YEAR = ("year to date", "this year")
_SPENT = {"table": "costs", "budget": "allowances"}


@analysis(
    "Budget against actual",
    "Finance",
    "Actual against budget< for {only}>< without {without}>< in {period}>< by {by}>",
    kind="budget",
    asks="how actual figures stand against a budget or target",
    examples={
        "Compare our costs with the budget for May": {**_SPENT, "period": "May", "show": "table"},
        "Fuel's overspend, June only": {**_SPENT, "only": ["Fuel"], "period": "June", "show": "amount over"},
        "Is there room to buy more paint this year, and how much?": {
            **_SPENT, "only": ["Paint"], "period": "this year", "show": "amount left",
        },
        "Apart from fuel, how do we stand?": {**_SPENT, "without": ["Fuel"], "show": "table"},
        "Give the variance for Wick's paint": {**_SPENT, "only": ["Wick", "Paint"], "show": "amount over"},
        "Name the harbours that have overspent": {**_SPENT, "by": "Harbour", "show": "lines over"},
        "Which items came in below plan in June?": {**_SPENT, "period": "June", "show": "lines under"},
    },
)  # fmt: skip
def compare_budget(
    table: pd.DataFrame,
    budget: Other,
    only: Annotated[Values, "Only these lines"] = (),
    without: Annotated[Values, "Leave out these lines"] = (),
    period: Period = "",
    by: Annotated[Label, "Add up by"] = "",
    show: BudgetView = "table",
    amount: Annotated[Amount, "Actual amount"] = "",
    date: TimeColumn = "",
    planned: Annotated[OtherColumn, "Budget amount"] = "",
    lines: Annotated[Labels, "Match these columns"] = (),
    budget_lines: Annotated[OtherColumns, "With these of the budget"] = (),
) -> Finding:
    """The budget may have months across the top, a row for each month, or one figure for the year.
    Unless you give a period, it is compared with the year to date."""
    table, budget = with_periods_down(narrowed(table, ""), amount), narrowed(budget, "")
    actuals = (
        name for name in [amount, *amount_columns(table)] if name and not PLAN_NAME.search(name)
    )
    amount = chief_amount(table, next(actuals, amount))
    time = timeline_of(table, date) if date or period or time_columns(table) else None
    plan = plan_in(budget, planned, time)
    is_paired = lines and len(lines) == len(budget_lines)
    pairs = (
        dict(zip(lines, budget_lines, strict=True))
        if is_paired
        else shared_lines(table, budget, lines)
    )
    if not pairs:
        raise MisfitError(
            "No column of the budget has the labels of these rows. Say which to match."
        )
    found, (spent, called) = lines_of(table, budget, pairs), net_amounts(table, amount)
    spent, flipped = _with_the_budgets_signs(spent, found, plan)
    dated = np.ones(len(table), bool) if not time else time.places >= 0
    months = time.ordinals("month") if time else np.zeros(len(table), int)
    # A sheet may have rows for the months to come, with nothing in them yet.
    latest = int(months[dated & (spent != 0)].max(initial=months[dated].min()))
    asked, year = _months_asked(time, period, plan, latest)
    if plan.months.max() < asked.start or plan.months.min() >= asked.stop:
        raise TooLittleError(f"The budget has nothing for {_months_name(asked)}.")
    so_far = range(asked.start, max(min(asked.stop, latest + 1), asked.start + 1))
    to_date = range(year.start, so_far.stop)

    def actual(within: range) -> Any:
        inside = dated & (months >= within.start) & (months < within.stop)
        return np.bincount(found.actual, spent * inside, len(found.labels))

    def allowed(within: range) -> Any:
        inside = (plan.months >= within.start) & (plan.months < within.stop)
        return np.bincount(found.planned[plan.rows], plan.amounts * inside, len(found.labels))

    figures = pd.DataFrame({
        "actual": actual(so_far), "budget": allowed(so_far), "asked": allowed(asked),
        "actual to date": actual(to_date), "budget to date": allowed(to_date), "year": allowed(year),
    })  # fmt: skip
    kept = found.among(only) & figures.any(axis=1)
    for line in without:
        kept &= ~found.among([line])
    by = {theirs: ours for ours, theirs in pairs.items()}.get(by, by)
    if by and by not in found.labels:
        raise TooLittleError(f"The budget is not split by “{by}”.")
    keys = [found.labels[name][kept] for name in ([by] if by else found.labels.columns[:4])]
    figures = figures[kept].groupby(keys).sum().round(6)
    if not len(figures):
        raise MisfitError("Those lines have neither a budget nor actual figures.")
    gaps = figures["actual"] - figures["budget"]
    rising = show == "lines under" or (gaps.sum() < 0 and show != "lines over")
    figures = figures.loc[gaps.sort_values(ascending=rising, kind="stable").index]
    say, when = saying_for(table, amount), f" in {_months_name(so_far)}" if time else ""
    subject, whole = joined(only) or "the total", figures.sum()
    subject += f" without {joined(without)}" if without else ""
    say = say.beside(whole["budget"])
    value, figure, lead = variance_asked(
        show, figures, say, _months_name(asked) if time else "the period"
    )
    bars = [(line_name(key), gap) for key, gap in (figures["actual"] - figures["budget"]).items()]
    largest = sorted(bars, key=lambda bar: -abs(bar[1]))[:7]
    unfinished = time and so_far.stop > latest and not time.is_finished(_months_span(so_far))
    planned_for = range(plan.months.min(), plan.months.max() + 1)
    is_covered = so_far[0] in planned_for and so_far[-1] in planned_for
    shown = variance_table(figures, to_date != so_far, bool(time))
    return Finding(
        [lead, *variances_in_words(subject, when, figures, say)],
        shown,
        f"{called}{f' by {time.column}' if time else ''}{when}, against {plan.column or 'the columns for those months'} in the budget."
        f" Lines are matched on {joined(a if a == b else f'{a} = {b}' for a, b in pairs.items())}.",
        waterfall_of(
            f"From budget to actual{when}", ("Budget", whole["budget"]),
            [bar for bar in bars if bar in largest], ("Actual", whole["actual"]), amount, say.unit,
        ),
        {"amount": amount, "date": time.column if time else "", "planned": plan.column,
         "lines": list(pairs), "budget_lines": list(pairs.values())},
        (
            plan.remark,
            time.remark if time else None,
            f"{counting(flipped, 'line')} had the opposite sign to the budget, and took the budget's." if flipped else None,
            f"The rows end on {day_in_words(time.covered.last_day)}, but that month's whole budget is counted." if time and unfinished else None,
        ),
        value,
        figure,
        None if is_covered else f"The budget is only for {_months_name(planned_for)}, so some of these months have none.",
        units=all_in(say.unit, shown),
    )  # fmt: skip


def _with_the_budgets_signs(spent: Any, found: Lines, plan: Plan) -> tuple[Any, int]:
    """A ledger often has costs, or income, as negative figures where a budget has all positive."""
    count = len(found.labels)
    ours = np.sign(np.bincount(found.actual, spent, count))
    theirs = np.sign(np.bincount(found.planned[plan.rows], plan.amounts, count))
    # A line with no budget goes the way of most.
    flip = np.where(theirs == 0, (ours * theirs).sum() < 0, ours * theirs < 0)
    return np.where(flip[found.actual], -spent, spent), int((flip & (ours != 0)).sum())


def _months_asked(
    time: Timeline | None, period: str, plan: Plan, latest: int
) -> tuple[range, range]:
    """The period's months, and those of the budget's year in which it ends."""
    first, last = int(plan.months.min()), int(plan.months.max())
    text = period.lower()
    span = time.meant(period)[0] if time and text not in ("", *OF_THE_BUDGETS_YEAR) else None
    end = span.last_day.to_period("M").ordinal if span else latest
    start = first + (min(max(end, first), last) - first) // 12 * 12
    year = range(start, min(start + 12, last + 1))
    if span:
        return range(span.start.to_period("M").ordinal, end + 1), year
    if latest < first:
        raise TooLittleError(
            f"The budget is for {_months_name(year)}, and the rows end before that."
        )
    return (range(start, min(latest + 1, year.stop)) if text == "year to date" else year), year


def _months_span(months: range) -> Span:
    return span_of(*(pd.Period(ordinal=each, freq="M") for each in (months[0], months[-1])))


def _months_name(months: range) -> str:
    return _months_span(months).name
