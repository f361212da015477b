"""Steps that add a column. One that has the name of an existing column takes its place."""

from typing import Annotated, Literal

import numpy as np
import pandas as pd

from hushtable_methods.cells import (
    Cells,
    MisfitError,
    counting,
    per_value,
    remarked,
    tidy_numbers,
    with_columns,
    without_blanks,
)
from hushtable_methods.declaring import step
from hushtable_methods.formulas.evaluating import rows_where, worked_out
from hushtable_methods.parameters import (
    Condition,
    DateColumn,
    Figures,
    Formula,
    Name,
    NumberColumn,
    Value,
)

NewColumn = Annotated[Name, "New column"]
DatePart = Literal[
    "year", "quarter", "month", "month name", "year and month", "week", "day", "weekday name", "hour"
]  # fmt: skip
BACKWARDS = "All those times are below zero: start and end may be the wrong way round."
_UNIT_SECONDS = {"minutes": 60, "hours": 3_600, "days": 86_400, "weeks": 604_800}


@step(
    "From a formula",
    "Add a column",
    "Work out {name} as {formula}",
    examples={
        "Add a Rate column: fare per hour, less 5%": {
            "name": "Rate",
            "formula": "[Fare] / [Hours] * 0.95",
        },
        "Create Deposit: 50 if the crew is 3 and up, else 20": {
            "name": "Deposit",
            "formula": "IF([Crew] >= 3, 50, 20)",
        },
        "Round the fares to whole numbers": {"name": "Fare", "formula": "ROUND([Fare], 0)"},
        "Add the years of custom: how long each skipper has been with us": {
            "name": "Years of custom",
            "formula": "INT((TODAY() - [Booked]) / 365.25)",
        },
        "Flag whether it was at Wick, as Local": {
            "name": "Local",
            "formula": "IF([Harbour] = 'Wick', 'Yes', 'No')",
        },
    },
)
def add_column(table: pd.DataFrame, name: NewColumn, formula: Formula) -> pd.DataFrame:
    """Write it as in Excel, with columns in brackets: ROUND([Price] * [Units] * 1.2, 2)."""
    cells = worked_out(table, formula)
    gaps = int(cells.isna().sum())
    return remarked(
        with_columns(table, {name: cells}),
        f"{name} is empty in {counting(gaps, 'row')}." if gaps else None,
    )


@step("If, then", "Add a column", "Set {name} to {then} where {where}, and else to {otherwise}")
def add_if_then(
    table: pd.DataFrame,
    name: NewColumn,
    where: Annotated[Condition, "If"],
    then: Value,
    otherwise: Value = None,
) -> pd.DataFrame:
    """One value for the rows that meet the condition, and another for the rest."""
    texts = without_blanks(pd.Series([otherwise, then], dtype="str"))
    numbers = pd.to_numeric(texts, errors="coerce")
    values = tidy_numbers(numbers) if numbers.count() == texts.count() else texts
    cells = values.take(rows_where(table, where).to_numpy(int)).set_axis(table.index)
    return with_columns(table, {name: cells})


@step(
    "Bands of a number",
    "Add a column",
    "Band {column} as {name}, starting {bands}",
    examples={
        "Add Trip from the hours: Short is under 4, Half 4 to 7, and Full above": {
            "name": "Trip",
            "column": "Hours",
            "bands": {"Short": 0, "Half": 4, "Full": 8},
        },
        "Bucket fares into Low, and High from 100": {
            "name": "Fare band",
            "column": "Fare",
            "bands": {"Low": 0, "High": 100},
        },
    },
)
def add_bands(
    table: pd.DataFrame,
    name: NewColumn,
    column: NumberColumn,
    bands: Annotated[Figures, "Each band starts at"],
) -> pd.DataFrame:
    """A band runs from its own lowest number up to the next band's."""
    labels, starts = zip(*sorted(bands.items(), key=lambda band: band[1]), strict=True)
    if len(set(starts)) < len(starts):
        raise MisfitError("Two bands start at the same number.")
    numbers = table[column].astype("float64").to_numpy()
    places = np.where(np.isnan(numbers), 0, np.searchsorted(starts, numbers, side="right")) - 1
    cells = pd.Series(pd.array(labels, dtype="str").take(places, allow_fill=True), table.index)
    below = int((numbers < starts[0]).sum())
    return remarked(
        with_columns(table, {name: cells}),
        f"Below the first band, and left empty: {counting(below, 'row')}." if below else None,
    )


@step(
    "Part of a date",
    "Add a column",
    "Add {name}: the {part} of {column}",
    examples={
        "Add the name of the month in which it was booked": {
            "name": "Month",
            "column": "Booked",
            "part": "month name",
        },
        "Extract the year from Day": {"name": "Year", "column": "Day", "part": "year"},
    },
)
def add_date_part(
    table: pd.DataFrame, name: NewColumn, column: DateColumn, part: DatePart
) -> pd.DataFrame:
    """Weeks are numbered as in ISO 8601: they start on Monday."""

    def part_of(dates: Cells) -> Cells:
        match part:
            case "month name":
                return dates.dt.month_name().astype("str")
            case "weekday name":
                return dates.dt.day_name().astype("str")
            case "year and month":
                return dates.dt.strftime("%Y-%m").astype("str")
            case "week":
                return dates.dt.isocalendar()["week"]
        return pd.Series(getattr(dates.dt, part))

    return with_columns(table, {name: per_value(pd.to_datetime(table[column]), part_of)})


@step(
    "Time between dates",
    "Add a column",
    "Add {name}: the {unit} from {start} to {end}",
    examples={
        "Add Wait: how many days between booked and sailing": {
            "name": "Wait",
            "start": "Booked",
            "end": "Day",
            "unit": "days",
        },
    },
)
def add_time_between(
    table: pd.DataFrame,
    name: NewColumn,
    start: Annotated[DateColumn, "From"],
    end: Annotated[DateColumn, "To"],
    unit: Annotated[Literal["days", "weeks", "months", "years", "hours", "minutes"], "In"] = "days",
) -> pd.DataFrame:
    """Months and years are whole ones, as an age is. The other units may have decimals."""
    first, last = pd.to_datetime(table[start]), pd.to_datetime(table[end])
    if unit in _UNIT_SECONDS:
        spans = (last - first).dt.total_seconds() / _UNIT_SECONDS[unit]
    else:
        months = 12 * (last.dt.year - first.dt.year) + last.dt.month - first.dt.month
        days = (last.dt.day - first.dt.day) / 100  # Enough to hold back a month that is not full.
        spans = pd.Series(np.trunc((months + days) / (12 if unit == "years" else 1)), table.index)
    backwards = (spans < 0).any() and not (spans > 0).any()
    changed = with_columns(table, {name: tidy_numbers(spans)})
    return remarked(changed, BACKWARDS if backwards else None)
