"""The choices of how a file is read, and the errors of reading and of querying."""

from typing import Literal

from msgspec import Struct

ColumnType = Literal["number", "text", "date", "boolean", "time", "duration"]
DateOrder = Literal["day-first", "month-first"]
DecimalMark = Literal[".", ","]
Role = Literal["header", "data", "heading", "left out"]
# Raised whenever a file that has not changed may give other rows or columns than before.
READER = 2


class Anchor(Struct, frozen=True):
    """A row, known by some of its `cells` (column and text), and how many `earlier` rows have them."""

    row: int
    cells: tuple[tuple[int, str], ...]
    earlier: int = 0


class Area(Struct, frozen=True):
    """A range of a sheet that the person dragged out.

    From the `header` down to the row `after`. With None it runs to the sheet's edge.
    """

    header: Anchor
    left: int
    right: int | None = None
    after: Anchor | None = None


class ImportOptions(Struct, frozen=True):
    """How a file is to be read.

    None means work it out. Rows and columns count from 1; a `header_row` of 0 says there is none.
    The last two are no choices, but say how a table came out: which `part` of its sheet it was,
    from 0, and by which `READER`.
    """

    separator: str | None = None
    encoding: str | None = None
    header_row: int | None = None
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    types: dict[str, ColumnType] = {}
    sheet: str | None = None
    max_rows: int | None = None
    area: Area | None = None
    roles: tuple[tuple[Anchor, Role], ...] = ()
    count_hidden_rows: bool = True
    repeat_labels: bool = True
    name_currencies: bool = False
    part: int = 0
    reader: int = 1


class UnreadableFileError(Exception):
    """A file cannot be read. The message names the cause and the next move."""


class LockedFileError(UnreadableFileError):
    """The right password would open it."""


class QueryError(Exception):
    """A query could not be run.

    A `lasting` one is the source's fault, such as a lost connection, and not the query's.
    """

    def __init__(self, message: str, lasting: bool = False) -> None:
        super().__init__(message)
        self.lasting = lasting
