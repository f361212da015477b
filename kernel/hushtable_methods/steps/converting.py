"""The step that changes a column's type."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal

import pandas as pd

from hushtable_methods.cells import (
    YES_OR_NO,
    Cells,
    MisfitError,
    as_text,
    counting,
    in_quotes,
    kind_of,
    loosely,
    per_value,
    remarked,
    tidy_numbers,
    with_columns,
)
from hushtable_methods.declaring import step
from hushtable_methods.parameters import AnyFigures, Column, Flag, Text

USUAL_MARKS = {"k": 1e3, "bn": 1e9, "cr": -1.0}
_AMOUNT = r"^(?P<before>[^\d]*?)(?P<digits>\.?\d[\d,.' ]*?)\s*(?P<after>[^\d]*)$"
_GROUPED = r"\d*\.?\d+|\d+\.|\d{1,3}([,' ]\d{2,3})*[,' ]\d{3}(\.\d+)?"
_DATE_CODES = {
    "YYYY": "%Y", "YY": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "DD": "%d",
    "D": "%d", "HH:MM:SS": "%H:%M:%S", "HH:MM": "%H:%M",
}  # fmt: skip
_PLAIN_DATES = ("ISO8601", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y", "%Y %m %d")
_EXCEL_DAYS = (10_000, 80_000)


@step(
    "Change type",
    "Values",
    "Change {column} to {to}<, written as {written}><, multiplying {multiply}>",
    examples={
        "Length is text: turn it into numbers, counting each ft as 0.3048": {
            "column": "Length",
            "to": "number",
            "multiply": {"ft": 0.3048},
        },
        "Booking came in as text with symbols in it. It should be numeric; m stands for millions": {
            "column": "Booking",
            "to": "number",
            "multiply": {"m": 1000000},
        },
        "Paid should be a date, day first": {
            "column": "Paid",
            "to": "date",
            "written": "DD.MM.YYYY",
        },
        "Treat Hours as text": {"column": "Hours", "to": "text"},
    },
)
def change_type(
    table: pd.DataFrame,
    column: Column,
    to: Annotated[Literal["number", "date", "text", "yes or no"], "Change to"],
    written: Annotated[Text, "Dates are written as"] = "",
    multiply: Annotated[AnyFigures, "Marks that multiply"] = None,
    decimal_comma: Annotated[Flag, "Decimals follow a comma"] = False,
) -> pd.DataFrame:
    """A cell that cannot be read is emptied, and named. Dates may be written as DD.MM.YY, say."""
    cells, remark = table[column], None
    if to == "text":
        return with_columns(table, {column: as_text(cells)})
    if to == "yes or no":
        changed = per_value(cells, lambda each: loosely(each).map(YES_OR_NO).astype("boolean"))
    elif to == "date":
        is_date = kind_of(cells) == "date"
        changed = cells if is_date else per_value(cells, lambda each: _dates(each, written))
    elif kind_of(cells) in ("number", "boolean"):
        changed = tidy_numbers(cells)
    else:
        marks = USUAL_MARKS | {mark.lower(): by for mark, by in (multiply or {}).items()}
        changed = tidy_numbers(per_value(cells, lambda each: amounts(each, marks, decimal_comma)))
        remark = _on_marks(cells, marks)
    lost = as_text(cells[cells.notna() & changed.isna()])
    if len(lost) and changed.isna().all():
        raise MisfitError(f"No cell of “{column}” reads as {to}: {in_quotes(lost.unique()[:3])}.")
    unread = f"{counting(len(lost), 'cell')} could not be read, and became empty"
    return remarked(
        with_columns(table, {column: changed}),
        remark,
        f"{unread}: {in_quotes(lost.unique())}." if len(lost) else None,
    )


def amounts(cells: Cells, marks: Mapping[str, float], decimal_comma: bool = False) -> Cells:
    """The number in each cell, whatever unit stands by it. Brackets or a minus make it negative."""
    texts = loosely(cells).str.replace("−", "-")
    if decimal_comma:
        texts = texts.str.translate(str.maketrans(",.", ".,"))
    parts = texts.str.extract(_AMOUNT)
    digits = parts["digits"].where(parts["digits"].str.fullmatch(_GROUPED))
    numbers = pd.to_numeric(digits.str.replace(r"[,' ]", "", regex=True)).astype("float64")
    around = parts["before"] + " " + parts["after"]
    for mark, factor in marks.items():
        marked = around.str.contains(rf"(?:^|[^a-z]){re.escape(mark)}(?:$|[^a-z])")
        numbers = numbers.mask(marked, (numbers * factor).round(10))
    minus = parts["before"].str.contains(r"(?:^|[^a-z])-") | parts["after"].eq("-")
    negative = minus | (parts["before"].str.contains(r"\(") & parts["after"].str.contains(r"\)"))
    return numbers.mask(negative, -numbers.abs())


def _on_marks(cells: Cells, marks: Mapping[str, float]) -> str | None:
    distinct = as_text(cells.dropna().drop_duplicates())
    found = distinct[distinct.str.contains(r"\d")].str.findall(r"[^\W\d]+").explode().dropna()
    words = list(found.unique())
    said = [f"“{w}” was read as × {marks[w.lower()]:,.10g}." for w in words if w.lower() in marks]
    if unknown := [word for word in words if word.lower() not in marks]:
        said.append(f"Left out beside the numbers: {in_quotes(unknown)}.")
    return " ".join(said) or None


def _dates(cells: Cells, written: str) -> Cells:
    texts, is_number = as_text(cells).str.strip(), kind_of(cells) == "number"
    if written:
        codes = "|".join(sorted(_DATE_CODES, key=len, reverse=True))
        form = re.sub(codes, lambda code: _DATE_CODES[code[0]], written.upper().replace("%", "%%"))
        # A number has lost its leading zero.
        return _read_dates(texts.str.zfill(len(written)) if is_number else texts, form)
    if is_number and cells.between(*_EXCEL_DAYS).all():
        days = pd.to_datetime(cells.astype("float64"), unit="D", origin="1899-12-30")
        return days.dt.round("s").dt.as_unit("us")
    if is_number and not texts.str.len().eq(8).all():
        raise MisfitError(f"Say how dates such as {texts.iloc[0]} are written: DDMMYY, say.")
    spaced = texts.str.replace(r"[-/., ]+", " ", regex=True)
    dates = _read_dates(texts, _PLAIN_DATES[0])
    for form in _PLAIN_DATES[1:]:
        dates = dates.fillna(_read_dates(spaced, form))
    day_first, month_first = (
        _read_dates(spaced, f"{order} %Y").fillna(_read_dates(spaced, f"{order} %y"))
        for order in ("%d %m", "%m %d")
    )
    if day_first.count() == month_first.count() and not day_first.equals(month_first):
        raise MisfitError("Say how the dates are written: DD/MM/YYYY or MM/DD/YYYY, say.")
    return dates.fillna(max(day_first, month_first, key=lambda each: each.count()))


def _read_dates(texts: Cells, form: str) -> Cells:
    try:
        dates = pd.to_datetime(texts, format=form, errors="coerce")
    except (ValueError, re.error) as error:
        raise MisfitError("Those dates cannot be read in one way. Try DD/MM/YYYY, say.") from error
    return dates.dt.tz_localize(None).dt.as_unit("us")
