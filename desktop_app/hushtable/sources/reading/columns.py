"""Type whole columns. One cell that does not fit keeps its column as text, and a note names it."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from hushtable.sources.options import ColumnType, DateOrder, ImportOptions
from hushtable.sources.profile import SHARE
from hushtable.sources.reading import dates, numbers, spellings
from hushtable.sources.reading.cells import EXCEL_ERRORS, FALSE, GAP, TRUE
from hushtable.sources.reading.grid import (
    NO_TEXT,
    STORED_NUMBER,
    Texts,
    counted,
    listed,
    quoted,
    sample,
)
from hushtable.sources.reading.habits import Habits, likely_type

_COMPACT_DATE = rf"^{STORED_NUMBER}?((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)$"
_DATE_NAME = re.compile("(?i)date|datum|fecha|day")
_HOURS_NAME = re.compile(r"(?i)hours|hrs|worked|overtime|stunden|heures|horas")


# Stands in a note for the column's name, so that one note can serve many columns.
NAME = "\0"


@dataclass
class Typed:
    """A column's values in their type, with notes on how they were read.

    `notes` is keyed by the decision taken: columns that share a key share a note. If its figures
    are not all in one unit, `mixed_units` has each row's.
    """

    values: Texts
    unit: str | None = None
    notes: dict[str, str] = field(default_factory=dict)
    mixed_units: Texts | None = None


@dataclass(frozen=True)
class ColumnTyper:
    """Gives each column of text its type, by the options and the file's habits.

    `row_number` gives the file's own number for a data row, if that is known. `format_units` are
    those that a workbook's formats give each row. Columns that are `summed` have a total, so their
    clock times are hours.
    """

    options: ImportOptions
    habits: Habits
    row_number: Callable[[int], int] | None
    format_units: Mapping[str, Texts] = field(default_factory=dict)
    summed: Collection[str] = ()
    counts_from_1904: bool = False

    def typed(self, name: str, cells: Texts) -> Typed:
        chosen, some = self.options.types.get(name), sample(cells)
        if not chosen and self._holds_lists(name, cells, some):
            example = quoted(next(cell for cell in some if "," in cell))
            return _text(
                cells, lists=f"Kept {NAME} as text: {example} looks like a list of choices"
            )
        wants_dates = chosen == "date" if chosen else spellings.names_dates(name)
        if wants_dates and spellings.are_day_numbers(some):
            dated = spellings.from_day_numbers(cells, self.counts_from_1904)
            typed = self._typed(name, dated, sample(dated))
            if pa.types.is_timestamp(typed.values.type):
                typed.notes["day numbers"] = f"Read Excel’s day numbers in {NAME} as dates"
                return typed
        return self._typed(name, cells, some)

    def _holds_lists(self, name: str, cells: Texts, some: list[str]) -> bool:
        if self.options.decimal == "," or not spellings.could_be_lists(some):
            return False
        has_points = self.habits.decimal == "." and self.habits.decimal_known
        return spellings.are_lists(name, cells, self.habits.decimal == ",", has_points)

    def _typed(self, name: str, cells: Texts, some: list[str]) -> Typed:
        chosen = self.options.types.get(name)
        kind = chosen or likely_type(some)
        compact = bool(some) and all(re.match(_COMPACT_DATE, cell) for cell in some)
        if compact and (kind == "date" or (not chosen and _DATE_NAME.search(name))):
            cells, kind = pc.replace_substring_regex(cells, _COMPACT_DATE, r"\1-\2-\3"), "date"
        if kind == "text":
            return _text(cells)
        if kind == "number" and not chosen and (code := numbers.first_code(cells)):
            return _text(
                cells,
                code=f"Kept {NAME} as text, so that codes like {quoted(code)} stay as written",
            )
        typed = self._convert(name, cells, some, kind)
        if typed.values.null_count == cells.null_count:
            return typed
        failed = pc.and_(cells.is_valid(), typed.values.is_null())
        misfits = pc.and_(failed, pc.invert(pc.match_substring_regex(cells, GAP)))
        if pc.any(misfits).as_py() and (plainer := spellings.all_respelled(cells)) is not None:
            return self._typed(name, plainer, sample(plainer))
        if not chosen and (row := pc.index(misfits, True).as_py()) >= 0:
            where = f"row {self.row_number(row):,}" if self.row_number else "a row"
            cause = f"{where} has {quoted(cells[row].as_py())}"
            return _text(
                cells,
                **{name: f"Kept {NAME} as text: {cause}, which does not fit the other {kind}s"},
            )
        lost = cells.filter(failed)
        markers = listed([quoted(cell) for cell in lost.unique()[:5].to_pylist()])
        if errors := pc.sum(pc.match_substring_regex(lost, f"^{EXCEL_ERRORS}$")).as_py():
            typed.notes[f"errors in {name}"] = (
                f"Read {markers} as empty in {NAME}, so its totals leave out "
                f"{counted(errors, 'cell')} with an Excel error"
            )
        else:
            typed.notes[markers] = f"Read {markers} as empty in {NAME}"
        return typed

    def _convert(self, name: str, cells: Texts, some: list[str], kind: ColumnType) -> Typed:
        if kind == "number":
            return self._with_units(name, cells, some)
        if kind == "date":
            return self._dates(cells)
        if kind == "boolean":
            words = pc.utf8_lower(pc.utf8_ltrim(cells, STORED_NUMBER))
            yes = pc.is_in(words, pa.array([*TRUE, "yes", "y", "1"]))
            no = pc.is_in(words, pa.array([*FALSE, "no", "n", "0"]))
            return Typed(pc.if_else(pc.or_(yes, no), yes, None))
        summed = name in self.summed
        as_hours = kind == "duration" or summed or bool(_HOURS_NAME.search(name))
        times, durations = dates.parse_times(cells), dates.parse_durations(cells, as_hours)
        elapsed = kind == "duration" or (
            name not in self.options.types and (summed or durations.null_count < times.null_count)
        )
        return Typed(durations if elapsed else times)

    def _with_units(self, name: str, cells: Texts, some: list[str]) -> Typed:
        votes = numbers.decimal_votes(some)
        marked = any("." in cell or "," in cell for cell in some)
        if self.options.decimal != "," and (votes["."] or not marked):
            quick = numbers.plain_numbers(cells)
            quick = None if quick is None else numbers.narrowed(quick)
            if quick is not None and (votes["."] or pa.types.is_integer(quick.type)):
                return Typed(quick)
        typed, each = self._numbers(cells, some), numbers.units(cells)
        if name in self.format_units:
            each = pc.coalesce(each, self.format_units[name])
        units = each.drop_null().unique().to_pylist()
        if len(units) > 1:
            typed.mixed_units = each
            typed.notes[listed(units)] = (
                f"Found {listed(units)} mixed in {NAME}; the figures were not converted"
            )
        # One percentage among amounts does not make the others shares.
        elif units and (units != [SHARE] or each.null_count <= typed.values.null_count):
            typed.unit = units[0]
        if typed.unit == "%":
            typed.notes["percent"] = f"Read the percentages in {NAME} as written: 25% is 25"
        return typed

    def _numbers(self, cells: Texts, some: list[str]) -> Typed:
        mark = self.habits.decimal
        values = numbers.parse_numbers(cells, mark)
        notes = {}
        if not self.options.decimal:
            other = numbers.parse_numbers(cells, "," if mark == "." else ".")
            if other.null_count < values.null_count:
                mark, values = "," if mark == "." else ".", other
            elif (
                other.null_count == values.null_count
                and not self.habits.decimal_known
                and (row := pc.index(pc.not_equal(values, other), True).as_py()) >= 0
            ):
                reading = f"{quoted(cells[row].as_py())} in {NAME} as {values[row].as_py():.15g}"
                notes["doubtful mark"] = (
                    f"Read {reading}; change the decimal mark if it means {other[row].as_py():.15g}"
                )
        if mark == "," and not notes and any("," in cell for cell in some):
            notes["commas"] = f"Read the commas in {NAME} as decimal marks"
        values, sides = spellings.with_sides(cells, values)
        if sides:
            notes[sides] = f"Read {sides} in {NAME}"
        return Typed(numbers.narrowed(values), notes=notes)

    def _dates(self, cells: Texts) -> Typed:
        if (quick := dates.iso_dates(cells)) is not None:
            return Typed(quick)
        parts, order = dates.DateParts(cells), self.habits.date_order
        opposite: DateOrder = "month-first" if order == "day-first" else "day-first"
        typed = Typed(parts.dates(order))
        if parts.order_matters and not self.options.date_order:
            other = parts.dates(opposite)
            if other.null_count < typed.values.null_count:
                typed, order = Typed(other), opposite
            elif other.null_count == typed.values.null_count and not self.habits.date_order_known:
                row = max(0, pc.index(pc.not_equal(typed.values, other), True).as_py())
                typed.notes["doubtful order"] = (
                    f"Cannot tell day from month in {NAME}: read {quoted(cells[row].as_py())} {order}. "
                    f"Switch the date order if it is {opposite}"
                )
            if not typed.notes:
                typed.notes[order] = f"Read the dates in {NAME} {order}"
        if parts.short_years:
            typed.notes["century"] = f"Read the two-digit years in {NAME} as 1950 to 2049"
        if parts.has_zones:
            typed.notes["zones"] = (
                f"Kept the clock times in {NAME} as written, without their time zone"
            )
        return typed


def _text(cells: Texts, /, **notes: str) -> Typed:
    typed = Typed(cells, notes=notes)
    if pc.any(pc.starts_with(cells, STORED_NUMBER)).as_py():
        typed.values = pc.utf8_ltrim(cells, STORED_NUMBER)
    if pc.any(pc.starts_with(cells, "#")).as_py():
        errors = pc.match_substring_regex(cells, f"^{EXCEL_ERRORS}$")
        if pc.any(errors).as_py():
            typed.values = pc.if_else(errors, NO_TEXT, typed.values)
            typed.notes["errors"] = f"Read Excel errors such as #N/A as empty in {NAME}"
    # pandas can use this type in place.
    typed.values = typed.values.cast(pa.large_string())
    return typed
