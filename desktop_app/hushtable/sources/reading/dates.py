"""Dates, times and durations in their usual spellings."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from hushtable.sources.options import DateOrder
from hushtable.sources.reading.grid import Texts

Numbers = NDArray[np.float64]

# English, German, French, Spanish, Italian, Portuguese and Dutch, whole or cut short.
_MONTH_NAMES = (
    "january januar janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {
    spelling: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for spelling in (name, name[:3], name[:4])
}
# Two-digit years up to this one are read as 20xx, as Excel does.
CENTURY_PIVOT = 49

_CLOCK = (
    r"(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    "[ \u202f]?(?P<half>[ap][.]?m[.]?)?"
)
_TIME = rf"(?:(?:t|,? +|,? at ){_CLOCK} ?(?P<zone>z|utc|gmt|[-+]\d\d:?\d\d|[-+]\d\d)?)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
_NAME = rf"(?P<name>{'|'.join(sorted(_MONTHS, key=len, reverse=True))})\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|er|\.)?"
_YEAR = r"'?(?P<year>\d{4}|\d\d)"
_SPELLINGS = tuple(
    f"^{_WEEKDAY}{date}{_TIME}$"
    for date in (
        r"(?P<year>\d{4})[-/.年] ?(?P<month>\d{1,2})[-/.月] ?(?P<day>\d{1,2})[日.]?",
        rf"(?P<a>\d{{1,2}})[-/](?P<b>\d{{1,2}})[-/]{_YEAR}",
        r"(?P<a>\d{1,2})\. ?(?P<b>\d{1,2})\. ?(?P<year>\d{4})",
        # Padding tells 01.02.24 from a version number.
        r"(?P<a>\d\d)\.(?P<b>\d\d)\.(?P<year>\d\d)",
        rf"{_DAY}(?:[-/ ]| of | de )?{_NAME}(?:[-/ ]|, | de )?{_YEAR}",
        rf"{_NAME}[-/ ]{_DAY}(?:[-/ ,]|, ){_YEAR}",
        rf"(?P<year>\d{{4}})[-/ ]{_NAME}[-/ ]{_DAY}",
        rf"{_NAME}(?:[-/ ]|, )(?P<year>\d{{4}})",
        rf"{_NAME}-(?P<year>\d\d)",
    )
)
_COMPILED = [re.compile(spelling) for spelling in _SPELLINGS]
_DURATION = r"^(?P<sign>-?)(?P<hour>\d+):(?P<minute>[0-5]\d):(?P<second>[0-5]\d(?:\.\d+)?)$"
_HOURS = r"^(-?\d+:[0-5]\d)$"
_FIELDS = ("year", "month", "day", "a", "b", "hour", "minute", "second", "half", "zone")


def is_date(cell: str) -> bool:
    return len(cell) < 60 and any(spelling.match(cell.lower()) for spelling in _COMPILED)


def is_clock(cell: str) -> bool:
    return bool(
        re.fullmatch(_CLOCK, cell.lower()) or re.match(_DURATION, cell) or re.match(_HOURS, cell)
    )


def iso_dates(cells: Texts) -> Texts | None:
    """The quick way, for a column of nothing but ISO dates."""
    try:
        return cells.cast(pa.timestamp("us"))
    except pa.ArrowInvalid:
        return None


class DateParts:
    """A column taken apart once, so that both orders of day and month can be tried."""

    def __init__(self, cells: Texts) -> None:
        encoded = cells.combine_chunks().dictionary_encode()
        self._indices = encoded.indices
        texts = pc.utf8_lower(encoded.dictionary)
        self._parts = {field: np.full(len(texts), np.nan) for field in _FIELDS}
        left = np.arange(len(texts))
        for spelling in _SPELLINGS:
            found = pc.extract_regex(texts.take(left), spelling)
            matched = found.is_valid().to_numpy(zero_copy_only=False)
            for field, values in _fields(found.drop_null()).items():
                self._parts[field][left[matched]] = values
            left = left[~matched]

    @property
    def order_matters(self) -> bool:
        return bool((np.abs(self._parts["a"] - self._parts["b"]) > 0).any())

    @property
    def has_zones(self) -> bool:
        return bool((self._parts["zone"] > 0).any())

    @property
    def short_years(self) -> bool:
        return bool((self._parts["year"] < 100).any())

    def dates(self, order: DateOrder) -> Texts:
        """The column as dates. Null where a cell is not a date in this order."""
        parts = self._parts
        day, month = (parts["a"], parts["b"]) if order == "day-first" else (parts["b"], parts["a"])
        day, month = np.fmax(day, parts["day"]), np.fmax(month, parts["month"])
        day = np.nan_to_num(day, nan=1)
        year = parts["year"]
        year = year + np.where(year <= CENTURY_PIVOT, 2000, np.where(year < 100, 1900, 0))
        months = np.nan_to_num((year - 1970) * 12 + month - 1).astype(np.int64).astype("M8[M]")
        days = months.astype("M8[D]") + (day - 1).astype(np.int64)
        seconds = _seconds(parts)
        valid = (month >= 1) & (month <= 12) & (days.astype("M8[M]") == months) & (seconds <= 86400)
        stamps = days.astype("M8[us]") + np.round(seconds * 1e6).astype(np.int64)
        return pa.chunked_array([pa.array(stamps, mask=~valid).take(self._indices)])


def parse_times(cells: Texts) -> Texts:
    """Read cells as times of day. Null where a cell is not one."""
    found = pc.extract_regex(pc.utf8_lower(cells).combine_chunks(), f"^{_CLOCK}$")
    seconds = _seconds(parts := _fields(found))
    invalid = np.isnan(parts["hour"]) | (seconds >= 86400) | (parts["minute"] > 59)
    micros = pa.array(np.round(seconds * 1e6).astype(np.int64), mask=invalid)
    return pa.chunked_array([micros.cast(pa.time64("us"))])


def parse_durations(cells: Texts, as_hours: bool = False) -> Texts:
    """Read cells as lengths of time.

    37:30 could be minutes and seconds, so it is read only `as_hours`.
    """
    if as_hours:
        cells = pc.replace_substring_regex(cells, _HOURS, r"\1:00")
    parts = _fields(pc.extract_regex(cells.combine_chunks(), _DURATION))
    micros = np.round(_seconds(parts) * np.where(parts["sign"] > 0, -1e6, 1e6)).astype(np.int64)
    return pa.chunked_array(
        [pa.array(micros, mask=np.isnan(parts["hour"])).cast(pa.duration("us"))]
    )


def _fields(found: pa.StructArray) -> dict[str, Numbers]:
    """Each captured group as numbers: NaN if absent, 1 or 2 for am or pm, 1 for other words."""
    fields = {}
    for field, texts in zip(found.type, found.flatten(), strict=True):
        name, texts = field.name, pc.if_else(pc.equal(texts, ""), None, texts)
        if name == "name":
            index = pc.index_in(texts, pa.array(list(_MONTHS)))
            name, texts = "month", pa.array(list(_MONTHS.values())).take(index)
        elif name == "half":
            texts = pc.if_else(pc.starts_with(texts, "p"), 2, 1)
        elif name in ("zone", "sign"):
            texts = texts.is_valid()
        fields[name] = texts.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return fields


def _seconds(parts: dict[str, Numbers]) -> Numbers:
    hour = np.nan_to_num(parts["hour"])
    if "half" in parts:
        hour = np.where(parts["half"] > 0, hour % 12 + 12 * (parts["half"] - 1), hour)
    return hour * 3600 + np.nan_to_num(parts["minute"]) * 60 + np.nan_to_num(parts["second"])
