"""What the person can say about how a file is read, and what comes of a file that cannot be."""

from typing import Literal

from msgspec import Struct

ColumnType = Literal["number", "text", "date", "boolean", "time", "duration"]
DateOrder = Literal["day-first", "month-first"]
DecimalMark = Literal[".", ","]


class ImportOptions(Struct, frozen=True):
    """None means work it out. `header_row` counts from 1, and 0 says that there is none."""

    separator: str | None = None
    encoding: str | None = None
    header_row: int | None = None
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    types: dict[str, ColumnType] = {}
    sheet: str | None = None
    max_rows: int | None = None


class UnreadableFileError(Exception):
    """Its message names the cause and the next move."""


class QueryError(Exception):
    """A `lasting` one is the source's fault, such as a lost connection, and not the query's."""

    def __init__(self, message: str, lasting: bool = False) -> None:
        super().__init__(message)
        self.lasting = lasting
