"""What is new when steps have been replayed on another file."""

from collections.abc import Iterator, Sequence

from hushtable.cleaning.table import CleanedTable, original_of
from hushtable.sources.source import Table
from hushtable_methods.cells import counting, in_quotes, joined

# A column with more values than this holds no categories, and its new values are no news.
MAX_CATEGORIES = 60


def all_news(tables: Sequence[Table], before: Sequence[Table]) -> str:
    """Say what is new in the tables that have steps and were read anew.

    `before` are the tables that they replace.
    """
    earlier = {table.name: table for table in before}
    read = {original_of(table) for table in before}
    return "\n".join(
        line
        for table in tables
        if isinstance(table, CleanedTable)
        and table.original not in (None, *read)
        and not table.stuck
        for line in _news_of(table, earlier.get(table.name))
    )


def _news_of(table: CleanedTable, earlier: Table | None) -> list[str]:
    was = f" (there were {earlier.profile.rows:,})" if earlier else ""
    lines = [
        f"{table.name}: {counting(len(table.steps), 'step')} replayed, giving {counting(table.profile.rows, 'row')}{was}.",
        *(remark for report in table.reports for remark in report.remarks),
    ]
    # A step that merges spellings has named its own column's.
    told = {step.arguments["column"] for step in table.steps if step.arguments.get("seen")}
    return lines + list(_differences(table, earlier, told) if earlier else ())


def _differences(table: Table, earlier: Table, told: set[str]) -> Iterator[str]:
    for word, one, other in (("New", table, earlier), ("Missing", earlier, table)):
        if only := [c.name for c in one.profile.columns if not other.profile.column(c.name)]:
            yield f"{word} {'column' if len(only) == 1 else 'columns'}: {joined(only)}."
    for column in table.profile.columns:
        old = earlier.profile.column(column.name)
        if not old or column.name in told or {old.type, column.type} != {"text"} or old.unique:
            continue
        if old.distinct <= MAX_CATEGORIES:
            known = set(earlier.values(old.name, MAX_CATEGORIES))
            if new := [v for v in table.values(old.name, 2 * MAX_CATEGORIES) if v not in known]:
                yield f"New in {column.name}: {in_quotes(new)}."
