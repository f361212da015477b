"""Which of a file's tables is the one that was saved, and what is different about it now."""

from collections.abc import Collection, Mapping, Sequence

from hushtable.sources.options import ColumnType
from hushtable.sources.source import Table

SHOWN_NOTES = 4


def likeliest(
    tables: Sequence[Table], columns: Collection[str], part: int, had_neighbours: bool = False
) -> list[Table]:
    """The one of a sheet's tables that has most of these columns, if any is near enough.

    Of equals it takes the one in the same place.
    """

    def likeness(table: Table) -> tuple[int, int, bool]:
        names = {column.name for column in table.profile.columns}
        others = len(names.difference(columns))
        return len(names) - others, -others, table.options.part == part

    best = max(tables, key=likeness)
    # A neighbour must not stand in for a table that has gone.
    is_stranger = (had_neighbours or part) and 2 * likeness(best)[0] <= len(columns)
    return [] if is_stranger else [best]


def read_differently(table: Table, columns: Mapping[str, ColumnType]) -> str | None:
    """What to tell of a table that an earlier reader gave these columns. None if it is as it was."""
    now = {column.name: column.type for column in table.profile.columns}
    changes = [
        *(f"“{name}” is no longer a column" for name in columns if name not in now),
        *(f"“{name}” is a new column" for name in now if name not in columns),
        *(
            f"“{name}” was {kind} and is now {now[name]}"
            for name, kind in columns.items()
            if now.get(name, kind) != kind
        ),
    ]
    if not changes and not (table.placement and table.placement.rearranged):
        return None
    said = ". ".join([*changes[:SHOWN_NOTES], *table.notes[:SHOWN_NOTES]])
    return f"{table.name} is read differently than when these answers were saved. {said}."
