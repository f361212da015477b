"""What is out of line: rows, periods, and payments made twice."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd

from hushtable_methods.analyses.doubles import double_payments
from hushtable_methods.analyses.finding import SIGNIFICANT, Drawing, Finding, tabled
from hushtable_methods.analyses.guessing import (
    amount_columns,
    chief_amount,
    figures_in,
    narrowed,
    sample_of,
    scope_of,
)
from hushtable_methods.analyses.oddities import Oddities, kinds_column, odd_periods, odd_rows
from hushtable_methods.analyses.references import reference_columns
from hushtable_methods.analyses.timeline import time_columns, timeline_of, with_periods_down
from hushtable_methods.cells import MisfitError, as_text, counting, joined
from hushtable_methods.declaring import analysis
from hushtable_methods.parameters import Amount, Condition, Label, Period, TimeColumn

MAX_SHOWN_COLUMNS = 10
MAX_OTHER_AMOUNTS = 10
# Another column is tested only if a figure is this many times what nine in ten stay below.
GROSSLY = 5
# A payment made twice is an unusual row too.
_SEARCHES = {"anything": 3, "rows": 2}
_NOUNS = {
    "double payments": "likely double payment",
    "rows": "unusual row",
    "periods": "unusual period",
}


@analysis(
    "What is unusual",
    "Find out",
    "What is unusual< in {amount}>< for its {within}><, among {look_for}>< in {period}>< where {where}>?",
    kind="unusual",
    asks="what is odd, out of line or paid twice",
    examples={
        "Is there anything strange in here?": {"look_for": "anything", "amount": "Fare"},
        "Show me trips whose length is suspicious": {"look_for": "rows", "amount": "Hours"},
        "Were there weeks with abnormal income in Wick?": {
            "look_for": "periods", "amount": "Fare", "where": "[Harbour] = 'Wick'",
        },
        "Did anybody get charged a second time?": {"look_for": "double payments", "amount": "Fare"},
    },
)  # fmt: skip
def find_unusual(
    table: pd.DataFrame,
    look_for: Literal["anything", "rows", "periods", "double payments"] = "anything",
    amount: Amount = "",
    within: Annotated[Label, "Compare rows of the same"] = "",
    date: TimeColumn = "",
    period: Period = "",
    where: Annotated[Condition, "Only rows where"] = "",
) -> Finding:
    """Each comes with its reason. The bar rises with the number of rows, so that a table of
    ordinary figures has nothing to show."""
    table = with_periods_down(narrowed(table, where, period), amount)
    amount = chief_amount(table, amount)
    figures, say = figures_in(table, amount)
    if np.isnan(figures).all():
        raise MisfitError(f"“{amount}” is empty.")
    time = timeline_of(table, date) if date or time_columns(table) else None
    limit, found = SIGNIFICANT / _SEARCHES.get(look_for, 1), dict[str, Oddities]()
    is_series = time and time.is_series
    periods = (
        time
        and look_for != "double payments"
        and (look_for != "rows" or is_series)
        and odd_periods(time, figures, amount, say, limit)
    )
    if look_for != "periods" and not (is_series and periods):
        found["double payments"] = double_payments(table, figures, time, say, limit)
    # In a series, a row is a period, and is judged beside those around it.
    if look_for != "double payments" and not (periods and (is_series or look_for == "periods")):
        within = within or kinds_column(table, figures)
        found["rows"] = odd_rows(table, figures, within, say, limit)
    if periods:
        found["periods"] = periods
    tests = {
        "double payments": "payments that repeat",
        "rows": f"rows far from the usual{f' for their {within}' if within else ''}",
        "periods": "periods far from those around them",
    }
    reading = f"{amount}{scope_of(where, period)}, over {len(table):,} rows. Looked for {joined(tests[kind] for kind in found)}."
    chosen = {"amount": amount, "within": within, "date": time.column if time else ""}
    asked_first = sorted(found, key=lambda kind: kind != look_for)
    found = {kind: found[kind] for kind in asked_first if found[kind].reasons}
    elsewhere = list(_in_other_amounts(table, amount)) if look_for in _SEARCHES else []
    if not found:
        told = (
            "No payment seems to have been made twice."
            if look_for == "double payments"
            else f"Nothing in {amount} is further out of line than chance would explain."
        )
        drawing = periods.drawing if periods else None
        nothing = pd.DataFrame({"Reason": pd.Series(dtype="str")})
        return Finding(
            [" ".join([told, *elsewhere[:1]]), *elsewhere[1:]], nothing, reading, drawing, chosen
        )
    shown = table.iloc[:, :MAX_SHOWN_COLUMNS]
    naming = next(iter(reference_columns(table)), None)
    parts = [_listed(each, shown, amount, chosen["date"]) for each in found.values()]
    listed = pd.concat(parts, ignore_index=True)
    counts = joined(counting(len(each.reasons), _NOUNS[kind]) for kind, each in found.items())
    told_of = [_named(each, table, naming) for each in found.values()]
    examples = [text for texts in told_of for text in texts[: 3 if len(found) == 1 else 1]]
    first = next(iter(found.values()))
    return Finding(
        [f"Found {counts}. {examples[0]}.", *(f"{text}." for text in examples[1:]), *elsewhere],
        listed,
        reading,
        first.drawing or _odd_bars(first, table, naming, amount, say.unit),
        chosen,
        chance=min(
            1.0, SIGNIFICANT / limit * min(float(each.chances.min()) for each in found.values())
        ),
    )


def _in_other_amounts(table: pd.DataFrame, amount: str) -> Iterator[str]:
    """A sentence for each other column with a grossly large figure, since the request may mean any."""
    for name in [each for each in amount_columns(table) if each != amount][:MAX_OTHER_AMOUNTS]:
        if table[name].max() > GROSSLY * sample_of(table[name]).quantile(0.9) > 0:
            figures, say = figures_in(table, name)
            odd = odd_rows(table, figures, "", say, SIGNIFICANT / MAX_OTHER_AMOUNTS)
            if odd.reasons:
                first = _named(odd, table, next(iter(reference_columns(table)), None))[0]
                yield f"The column {name} has {counting(len(odd.reasons), _NOUNS['rows'])}. {first}."


def _listed(odd: Oddities, table: pd.DataFrame, amount: str, date: str) -> pd.DataFrame:
    if odd.places is None:
        own = {date: odd.starts} if table.get(date, odd.starts).dtype.kind == "M" else {}
        return tabled(own, {amount: odd.figures}, {"Reason": odd.reasons})
    return tabled(
        {str(n): cells for n, cells in table.take(odd.places).items()}, {"Reason": odd.reasons}
    )


def _row_names(places: Any, table: pd.DataFrame, naming: str | None) -> list[str]:
    if naming:
        return list(as_text(table[naming].take(places)).fillna("A row").str[:40])
    return [f"Row {number + 1}" for number in table.index[places]]


def _named(odd: Oddities, table: pd.DataFrame, naming: str | None) -> list[str]:
    if odd.places is None:
        return odd.reasons[:3]
    names = _row_names(odd.places[:3], table, naming)
    return [f"{name}: {reason}" for name, reason in zip(names, odd.reasons, strict=False)]


def _odd_bars(
    odd: Oddities, table: pd.DataFrame, naming: str | None, amount: str, unit: str | None
) -> Drawing | None:
    """Beside what is usual. A payment made twice has nothing to stand beside."""
    if np.isnan(odd.usual).all():
        return None
    names = _row_names(odd.places[:8], table, naming)
    bars = tabled(
        {naming or "Row": names * 2},
        {"Bar": np.repeat([amount, "Usual"], len(names))},
        {"Figure": np.append(odd.figures[:8], odd.usual[:8])},
    )
    bars = bars[~bars.iloc[:, :2].duplicated()]
    return Drawing("bar", f"Unusual {amount}, beside what is usual", bars, amount, unit, split=True)
