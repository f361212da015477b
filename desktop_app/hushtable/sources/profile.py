"""What is known of a table without looking at its rows again."""

import datetime as dt
import math
import re

from msgspec import Struct

from hushtable.sources.options import ColumnType

Cell = None | bool | int | float | str
# The unit of a workbook's percent cells, which hold 0.25 and show 25%.
SHARE = "shares of 1"

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|no|nr|num|number|code|key|ref|zip|postcode|phone|sku|index)\W*$|^id[\W_]|#)"
    r"|[a-z](Id|ID|No|Number|Code|Key)$"
)
_AMOUNT_NAME = re.compile(r"(?i)[^su]s\W*$|cost|price|amount|total|value|qty|quantity|score|weight")
_KEY_NAME = re.compile(r"(?i:(^|[\W_])(id|code|key|zip|postcode|phone)\W*$)|[a-z](Id|ID|Code)$")


class Column(Struct, frozen=True):
    """What is known of one column: its type, its counts and its usual values.

    `common` holds the most frequent values with their counts; `spellings` the groups of values that
    differ only in letter case or spacing. Dates are ISO text. Figures in several currencies have no
    `unit`, but `mixed_units`.
    """

    name: str
    type: ColumnType
    filled: int
    gaps: int
    distinct: int
    unit: str | None = None
    low: Cell = None
    high: Cell = None
    whole: bool = False
    common: tuple[tuple[Cell, int], ...] = ()
    spellings: tuple[tuple[str, ...], ...] = ()
    mixed_units: tuple[str, ...] = ()

    @property
    def unique(self) -> bool:
        return self.distinct == self.filled > 1

    @property
    def is_year(self) -> bool:
        if not (self.whole and isinstance(self.low, int) and isinstance(self.high, int)):
            return False
        named = re.search(r"(?i)year|yr|season", self.name) is not None
        return (named and self.low >= 1000 and self.high <= 2200) or self.name.lower() == "year"

    @property
    def is_id(self) -> bool:
        """Whether it labels its row or a row elsewhere, and so makes no sense to add up."""
        if self.type == "text":
            return _ID_NAME.search(self.name) is not None
        if not (self.whole and isinstance(self.low, int) and isinstance(self.high, int)):
            return False
        counts_up = self.unique and self.filled > 20 and self.high - self.low + 1 == self.filled
        counts_up = counts_up and not _AMOUNT_NAME.search(self.name)
        named = _ID_NAME.search(self.name) and (self.unique or _KEY_NAME.search(self.name))
        return counts_up or bool(named)

    @property
    def is_timed(self) -> bool:
        """Whether its dates have times of day."""
        return self.type == "date" and any("T" in str(value) for value, _ in self.common)

    @property
    def is_measure(self) -> bool:
        return self.type == "number" and self.distinct > 1 and not (self.is_id or self.is_year)


class Profile(Struct, frozen=True):
    """A table's number of rows, and what is known of each column."""

    rows: int
    columns: tuple[Column, ...]

    def column(self, name: str | None) -> Column | None:
        return next((column for column in self.columns if column.name == name), None)


def type_of(arrow_type: object) -> ColumnType:
    """The app's own type for an Arrow type.

    Goes by the type's name, so that reading a profile does not load Arrow.
    """
    kinds: dict[ColumnType, tuple[str, ...]] = {
        "number": ("int", "uint", "double", "float", "halffloat"),
        "date": ("timestamp", "date"),
        "boolean": ("bool",),
        "time": ("time",),
        "duration": ("duration",),
    }
    return next(
        (kind for kind, starts in kinds.items() if str(arrow_type).startswith(starts)), "text"
    )


def plain_cell(value: object) -> Cell:
    """A cell as JSON holds it: dates in ISO form, without a midnight time."""
    if isinstance(value, dt.date | dt.time):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, dt.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' if value.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value if value is None or isinstance(value, bool | int | float | str) else str(value)
