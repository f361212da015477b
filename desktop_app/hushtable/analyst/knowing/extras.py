"""Columns that a table can be given: those of its parents, and those that its cells imply."""

import calendar
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from hushtable.analyst.knowing.keys import Key, key_to_parent
from hushtable.analyst.knowing.parts import are_alike
from hushtable.analyst.knowing.view import Extra, View
from hushtable.analyst.taught import Link
from hushtable.analyst.words import name_stems, quoted, stems
from hushtable.charts.months_across import months_among
from hushtable.sources.profile import Column
from hushtable.sources.source import RemoteTable, Source

MAX_GENERATIONS = 3
MAX_PARENTS = 8
SAMPLED_PAGES, PAGE_ROWS = 10, 50
LEAST_RUN = 6
# Times that all come before this are those of a stopwatch, and not of a clock.
LONGEST_TIMING = "04:00"
_STEP = re.compile(rf"(?i)\d+|\b({'|'.join(calendar.month_abbr[1:])})[a-z]*\b")
_ENDINGS = frozenset(
    stems("end leaving left exit termination resignation cancelled closed discharge")
)
_NUMBER = r"-?\d+(?:,\d{3})*(?:\.\d+)?"
_WITH_UNIT = re.compile(rf"[~$£€]?\s?{_NUMBER}(?![\d:/.,–-])\s*([^\W\d]*).{{0,24}}", re.DOTALL)
_SEPARATORS = (", ", "; ", ",", ";", "|")


def extras_of(view: View, parents: Sequence[Source], links: Sequence[Link]) -> tuple[Extra, ...]:
    own = (*_implied_columns(view), *_ins_and_outs(view), *_totals_across(view), *_current(view))
    return (*own, *_lent_columns(view, parents, links))


def runs_in(columns: Sequence[Column]) -> list[list[Column]]:
    """The columns in order, each alone, but for long runs such as a column for each week."""
    runs = []
    for _, alike in groupby(columns, key=lambda c: (_STEP.sub("", c.name), c.type)):
        run = list(alike)
        runs += [run] if len(run) >= LEAST_RUN else [[column] for column in run]
    return runs


def _totals_across(view: View) -> Iterator[Extra]:
    """Each row's total over a run of columns, as with months across the top."""
    for first, *rest in runs_in(view.own):
        if not rest or first.type != "number":
            continue
        made = Column(f"{first.name} to {rest[-1].name} total", "number", view.rows, 0, view.rows)
        if all(made.name != own.name for own in view.own):
            cells = f"{view.name}[{[column.name for column in (first, *rest)]!r}]"
            line = f"{view.name}[{made.name!r}] = {cells}.sum(axis=1)\n"
            yield Extra(made, (line,), own_name=first.name, about="number, those added up")


def _lent_columns(view: View, sources: Sequence[Source], links: Sequence[Link]) -> Iterator[Extra]:
    """Each row has at most one row in a parent, so these joins neither add nor drop any."""
    first, taken = view.sources[0], {column.name for column in view.own}
    # A table reached so far, the lines that reach it, and what its columns are called here.
    reached: list[tuple[Source, tuple[str, ...], dict[str, str]]] = [(first, (), {})]
    for child, lines, called in reached:
        if len(lines) >= MAX_GENERATIONS:
            continue
        keys = _keys_to_parents(child, sources, links, [table for table, *_ in reached])
        # A name that two parents have says whose it is in both, or code would take either for it.
        owners = Counter(column.name for parent in keys for column in parent.profile.columns)
        for parent, key in keys.items():
            pointer = called.get(key.pointer, key.pointer)
            names = {
                column.name: f"{column.name} of {parent.name}"
                for column in parent.profile.columns
                if column.name in taken or owners[column.name] > 1
                if key.untidy or not column.name == key.label == pointer
            }
            way = (*lines, _merge(view, parent, key, pointer, names))
            reached.append((parent, way, names))
            # A budget's month belongs to no one payment, and would be taken for the payment's month.
            months = months_among(parent.profile.columns)
            for column in (each for each in parent.profile.columns if each not in months):
                if (name := names.get(column.name, column.name)) not in taken:
                    taken.add(name)
                    yield Extra(replace(column, name=name), way, parent, column.name, pointer)


def _keys_to_parents(
    child: Source, sources: Sequence[Source], links: Sequence[Link], reached: Sequence[Source]
) -> dict[Source, Key]:
    """The tables that it points at, but for those like one that has been `reached`."""
    keys: dict[Source, Key] = {}
    for parent in sources:
        known = [*reached, *keys]
        if len(known) > MAX_PARENTS or any(are_alike(parent, table) for table in known):
            continue
        if key := key_to_parent(child, parent, sources, links):
            keys[parent] = key
    return keys


def _merge(view: View, parent: Source, key: Key, pointer: str, names: dict[str, str]) -> str:
    left, right, label = view.name, parent.name, names.get(key.label, key.label)
    if isinstance(parent, RemoteTable) and not isinstance(view.sources[0], RemoteTable):
        right += ".to_pandas()"
    if names:
        right += f".rename(columns={names!r})"
    if key.untidy:
        tidy = f"{pointer} in any letter case"
        pointers = key.as_matched(f"{left}[{pointer!r}]")
        labels = key.as_matched(f"{parent.name}[{key.label!r}]")
        left += f".assign(**{{{tidy!r}: {pointers}}})"
        right += f".assign(**{{{tidy!r}: {labels}}})"
        pointer = label = tidy
    # pandas would match an empty key with every empty label.
    if (column := parent.profile.column(key.label)) and column.gaps:
        right += f".dropna(subset=[{label!r}])"
    on = f"on={label!r}" if pointer == label else f"left_on={pointer!r}, right_on={label!r}"
    return f"{view.name} = {left}.merge({right}, {on}, how='left')\n"


def _implied_columns(view: View) -> Iterator[Extra]:
    """The hour of a time of day, the seconds of a timing, and the number in cells such as "12 kg"."""
    for column in view.own:
        cells = f"{view.name}[{column.name!r}]"
        if column.type == "duration":
            name, code = "seconds", f"{cells}.dt.total_seconds()"
        elif column.type == "time" and str(column.high) < LONGEST_TIMING:
            name, code = "seconds", f"pd.to_timedelta({cells}.astype(str)).dt.total_seconds()"
        elif column.type == "time":
            name, code = "hour", f"{cells}.map(lambda time: time.hour, na_action='ignore')"
        elif column.type == "text" and not column.is_id and _hold_numbers(column):
            name = "number"
            code = f"{cells}.str.extract(r'({_NUMBER})')[0].str.replace(',', '').astype(float)"
        else:
            continue
        made = Column(
            f"{column.name} {name}", "number", column.filled, column.gaps, column.distinct
        )
        if all(made.name != own.name for own in view.own):
            line = f"{view.name}[{made.name!r}] = {code}\n"
            yield Extra(made, (line,), own_name=column.name, reads_text=column.type == "text")


def _ins_and_outs(view: View) -> Iterator[Extra]:
    """A bank statement has payments below zero, and people speak of them as positive amounts."""
    source = view.sources[0]
    if isinstance(source, RemoteTable) or all(column.type != "date" for column in view.own):
        return
    for column in filter(_has_both_signs, source.profile.columns):
        # From all over the table, since a temperature may be below zero for a whole winter.
        starts = range(0, source.profile.rows, max(PAGE_ROWS, source.profile.rows // SAMPLED_PAGES))
        pages = (source.page(start, PAGE_ROWS)[column.name] for start in starts)
        amounts = [amount for page in pages for amount in page.drop_null().to_pylist()]
        if sum(amount < 0 for amount in amounts) <= len(amounts) / 2:
            continue
        cells = f"{view.name}[{column.name!r}]"
        sides = {
            "out": (f"-{cells}.where({cells} < 0)", "what was paid out or spent, above zero"),
            "in": (f"{cells}.where({cells} > 0)", "what was received"),
        }
        for side, (code, about) in sides.items():
            made = replace(column, name=f"{column.name} {side}", low=0, common=())
            if all(made.name != own.name for own in view.own):
                line = f"{view.name}[{made.name!r}] = {code}\n"
                yield Extra(made, (line,), own_name=column.name, about=f"number, {about}")


def _current(view: View) -> Iterator[Extra]:
    """Whether a row still goes on, as with staff who have no leaving date."""
    ends = [
        column
        for column in view.own
        if column.type == "date" and column.gaps and _ENDINGS.intersection(name_stems(column.name))
    ]
    if len(ends) == 1 and all(column.name.lower() != "current" for column in view.own):
        (end,) = ends
        cells = f"{view.name}[{end.name!r}]"
        line = f"{view.name}['current'] = {cells}.isna() | ({cells} > today)\n"
        about = f"True or False: still here, since {quoted(end.name)} has not come"
        yield Extra(
            Column("current", "boolean", view.rows, 0, 2), (line,), None, end.name, about=about
        )


def _has_both_signs(column: Column) -> bool:
    low, high = column.low, column.high
    return isinstance(low, int | float) and isinstance(high, int | float) and low < 0 < high


def _hold_numbers(column: Column) -> bool:
    """All in one unit, and none with a comma that may be a decimal one."""
    texts = [str(value) for value, _ in column.common]
    found = [match for match in map(_WITH_UNIT.fullmatch, texts) if match]
    units = {match[1].lower().removesuffix("s") for match in found} - {""}
    decimal_comma = any(re.match(r"\D?\d+,\d\d?(?!\d)", text) for text in texts)
    return len(found) > max(2, 0.6 * len(texts)) and len(units) < 2 and not decimal_comma


def list_separator(column: Column) -> str | None:
    """Cells hold lists if their items also turn up in other cells, at other places."""
    for separator in _SEPARATORS if column.type == "text" else ():
        cells = [[item.strip() for item in str(v).split(separator)] for v, _ in column.common]
        firsts, later = {cell[0] for cell in cells}, {item for cell in cells for item in cell[1:]}
        if len({item for item in firsts & later if not item.isdigit()}) > 1:
            return separator
    return None
