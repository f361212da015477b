"""What the model is told of the tables: metadata within a budget, never rows in bulk."""

import calendar
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from hushtable.analyst.knowing.extras import list_separator
from hushtable.analyst.knowing.view import View
from hushtable.analyst.words import name_words, quoted
from hushtable.sources.display import plain_rows
from hushtable.sources.profile import Column
from hushtable.sources.source import RemoteTable

MAX_VALUE_CHARS = 32
# A column with no more values than this is a list of categories, and all are shown.
FEW_VALUES = 8
_STEP = re.compile(rf"(?i)\d+|\b({'|'.join(calendar.month_abbr[1:])})[a-z]*\b")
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
    return quoted(text[:MAX_VALUE_CHARS] + "…" * (len(text) > MAX_VALUE_CHARS))


def _table(view: View, detail: int) -> str:
    head = f"Table {view.name}, {view.rows} rows"
    if view.name == "df" and len(view.sources) == 1:
        head += f", from the file {view.sources[0].name}"
    remote = isinstance(view.sources[0], RemoteTable) and not view.sources[0].is_whole
    head += (
        f". {view.remark}".rstrip()
        + ' It stays in a database: sql("SELECT ...") works too.' * remote
    )
    lines = [head, ("\n" if detail > 1 else ", ").join(_columns(view, detail))]
    for parent in view.parents:
        lent = [extra for extra in view.extras if extra.parent is parent]
        names = ", ".join(_named(view, extra.column, detail) for extra in lent[:20])
        lines.append(f"Already joined from {parent.name}: {names}")
    return "\n".join(lines) + "\n\n"


def _columns(view: View, detail: int) -> Iterator[str]:
    """A run such as a column for each week is given by its two ends."""
    for _, alike in groupby(view.own, key=lambda c: (_STEP.sub("", c.name), c.type)):
        run = list(alike)
        if len(run) > 5:
            first, second, last = (quoted(run[place].name) for place in (0, 1, -1))
            yield f"{first}, {second} ... {last}: {len(run)} {run[0].type} columns"
            continue
        for column in run:
            about = _about(column, view, detail) if detail > 1 else column.type * detail
            yield f"{_named(view, column, detail)} {about}".rstrip()
            for extra in view.extras:
                if not extra.parent and extra.own_name == column.name:
                    yield f"{_named(view, extra.column, detail)} {extra.about}"


def _named(view: View, column: Column, detail: int) -> str:
    """As code would name it, where there is room: a small model goes on as the profile did."""
    return f"{view.name}[{quoted(column.name)}]" if detail > 1 else quoted(column.name)


def _is_rank(column: Column) -> bool:
    return column.low == 1 and not _RANKS.isdisjoint(name_words(column.name))


def _about(column: Column, view: View, detail: int) -> str:
    gaps = ", some empty" * bool(column.gaps)
    points = column.type == "number" and any(each.through == column.name for each in view.extras)
    is_id = column.is_id or (points and not column.is_year)
    if is_id and (column.distinct > FEW_VALUES or column.type != "text"):
        rows = "one row each" if column.unique else f"{column.distinct} different, rows repeat them"
        like = (
            f", like {sample(column.common[0][0])}"
            if column.type == "text" and column.common
            else ""
        )
        lent = (extra.column for extra in view.extras if extra.through == column.name)
        name = next(
            (f", named in {quoted(c.name)}" for c in lent if c.type == "text" and c.unique), ""
        )
        return f"id, {rows}{like}{name}{gaps}"
    match column.type:
        case "text":
            few = column.distinct <= (FEW_VALUES if detail > 2 else 2)
            shown = [sample(v) for v, _ in column.common[: FEW_VALUES if few else detail - 1]]
            kind = (
                "text"
                if few
                else "text, one row each"
                if column.unique
                else f"text, {column.distinct} different"
            )
            if separator := list_separator(column):
                kind += f", lists split by {separator!r}"
            return f"{kind}: {', '.join(shown + ['...'] * (not few))}{gaps}"
        case "date":
            return f"date{' and time' * column.is_timed}, {str(column.low)[:10]} to {str(column.high)[:10]}{gaps}"
        case "number" if detail > 2 and column.filled:
            ends = (
                f"{end:.6g}" if isinstance(end, float) else end for end in (column.low, column.high)
            )
            word = " or " if column.distinct == 2 else " to "
            unit = f" in {column.unit}" if column.unit else ""
            rank = ", where 1 is the top" if _is_rank(column) else ""
            return f"number{unit}, {word.join(map(str, ends))}{rank}{gaps}"
    return _TYPES.get(column.type, column.type) + gaps
