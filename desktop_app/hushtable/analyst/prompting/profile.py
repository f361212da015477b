"""What the model is told of the tables: metadata within a budget, never rows in bulk."""

from collections.abc import Iterator, Sequence

from hushtable.analyst.knowing.extras import list_separator, runs_in
from hushtable.analyst.knowing.view import View
from hushtable.analyst.words import name_words, quoted
from hushtable.sources.display import plain_rows
from hushtable.sources.profile import Column
from hushtable.sources.source import RemoteTable

MAX_VALUE_CHARS = 32
# A column with no more values than this is a list of categories, and all are shown.
FEW_VALUES = 8
_RANKS = {"rank", "ranking", "position", "pos", "place"}
_TYPES = {"boolean": "True or False", "time": "time of day"}


def describe_tables(views: Sequence[View], budget_chars: int) -> str:
    """Detail is given up until it fits: first values, then types, then the last columns."""
    for detail in (3, 2, 1, 0):
        texts = [_table(view, detail) for view in views]
        if sum(map(len, texts)) <= budget_chars:
            return "".join(texts)
    share = budget_chars // len(views)
    return "".join(
        t if len(t) <= share else t[:share].rpartition(", ")[0] + ", ...\n" for t in texts
    )


def first_rows(views: Sequence[View], count: int, budget_chars: int) -> str:
    lines = [
        f"A row of {view.name}: {[cell[:MAX_VALUE_CHARS] if isinstance(cell, str) else cell for cell in row]!r}\n"
        for view in views
        for row in plain_rows(view.sources[0].page(0, count))
    ]
    fitting = "".join(lines)[:budget_chars].rpartition("\n")[0]
    return fitting and f"{fitting}\n"


def sample(value: object) -> str:
    text = str(value)
    return quoted(f"{text[:MAX_VALUE_CHARS]}…" if len(text) > MAX_VALUE_CHARS else text)


def _table(view: View, detail: int) -> str:
    head = f"Table {view.name}, {view.rows} rows"
    if view.name == "df" and len(view.sources) == 1:
        head += f", from the file {view.sources[0].name}"
    remote = isinstance(view.sources[0], RemoteTable) and not view.sources[0].is_whole
    head += f". {view.remark}".rstrip()
    if remote:
        head += ' It stays in a database: sql("SELECT ...") works too.'
    lines = [head, ("\n" if detail > 1 else ", ").join(_columns(view, detail))]
    for parent in view.parents:
        lent = [extra for extra in view.extras if extra.parent is parent]
        names = ", ".join(_named(view, extra.column, detail) for extra in lent[:20])
        lines.append(f"Already joined from {parent.name}: {names}")
    return "\n".join(lines) + "\n\n"


def _columns(view: View, detail: int) -> Iterator[str]:
    for first, *rest in runs_in(view.own):
        if rest:
            yield _run(view, [first, *rest])
        elif detail > 1:
            yield f"{_named(view, first, detail)} {_about(first, view, detail)}"
        else:
            yield f"{quoted(first.name)} {first.type}" if detail else quoted(first.name)
        for extra in view.extras:
            if not extra.parent and extra.own_name == first.name:
                yield f"{_named(view, extra.column, detail)} {extra.about}"


def _run(view: View, run: Sequence[Column]) -> str:
    """A run such as a column for each week is given by its ends, as code would take a part of it."""
    first, second, last = (quoted(run[place].name) for place in (0, 1, -1))
    cells = f"{view.name}.loc[:, {first}:{last}]"
    return f"{cells} is {len(run)} {run[0].type} columns: {first}, {second} ... {last}"


def _named(view: View, column: Column, detail: int) -> str:
    """As code would name it, where there is room: a small model goes on as the profile did."""
    return f"{view.name}[{quoted(column.name)}]" if detail > 1 else quoted(column.name)


def _is_rank(column: Column) -> bool:
    return column.low == 1 and not _RANKS.isdisjoint(name_words(column.name))


def _about(column: Column, view: View, detail: int) -> str:
    if not column.filled:
        return "all empty"
    points = column.type == "number" and any(each.through == column.name for each in view.extras)
    is_id = column.is_id or (points and not column.is_year)
    if is_id and (column.distinct > FEW_VALUES or column.type != "text"):
        about = _about_id(column, view)
    elif column.type == "text":
        about = _about_text(column, detail)
    elif column.type == "date":
        kind = "date and time" if column.is_timed else "date"
        about = f"{kind}, {str(column.low)[:10]} to {str(column.high)[:10]}"
    elif column.type == "number" and detail > 2:
        about = _about_number(column)
    else:
        about = _TYPES.get(column.type, column.type)
    return f"{about}, some empty" if column.gaps else about


def _about_id(column: Column, view: View) -> str:
    rows = "one row each" if column.unique else f"{column.distinct} different, rows repeat them"
    parts = ["id", rows]
    if column.type == "text" and column.common:
        parts.append(f"like {sample(column.common[0][0])}")
    lent = (extra.column for extra in view.extras if extra.through == column.name)
    if name := next((c.name for c in lent if c.type == "text" and c.unique), None):
        parts.append(f"named in {quoted(name)}")
    return ", ".join(parts)


def _about_text(column: Column, detail: int) -> str:
    values = [sample(value) for value, _ in column.common[:FEW_VALUES]]
    if sorted(values) == ["'F'", "'T'"]:
        return "text: 'T' for yes, 'F' for no"
    kind = "text"
    if column.distinct > (FEW_VALUES if detail > 2 else 2):
        kind += ", one row each" if column.unique else f", {column.distinct} different"
        values = [*values[: detail - 1], "..."]
    if separator := list_separator(column):
        kind += f", lists split by {separator!r}"
    return f"{kind}: {', '.join(values)}"


def _about_number(column: Column) -> str:
    low, high = (
        f"{end:.6g}" if isinstance(end, float) else end for end in (column.low, column.high)
    )
    kind = f"number in {column.unit}" if column.unit else "number"
    ends = f"{low} or {high}" if column.distinct == 2 else f"{low} to {high}"
    return f"{kind}, {ends}, where 1 is the top" if _is_rank(column) else f"{kind}, {ends}"
