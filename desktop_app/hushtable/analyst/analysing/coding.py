"""Write an analysis's call as code that stands alone, and read such code back."""

import ast
import re
from collections.abc import Sequence

from hushtable.analyst.analysis_call import Call, call_from
from hushtable.analyst.knowing.parts import family_name
from hushtable.analyst.knowing.tables import Tables
from hushtable.analyst.knowing.view import View
from hushtable.sources.profile import Column
from hushtable.sources.source import RemoteTable
from hushtable_kernel.wire import MAX_FETCHED_ROWS
from hushtable_methods.cells import MisfitError

IMPORT = "from hushtable_methods.analyses import "
MAX_LENT_LABELS = 8
MAX_LENT_VALUES = 500
_VALUE = "\nfinding.value"


def views_for(names: Sequence[str], tables: Tables) -> dict[str, View]:
    """The view to use for each table that a call names.

    Two files of one stack are taken apart, since they are to be set against each other.
    """
    views = {}
    for name in names:
        holding = (view for view in tables.views if any(s.name == name for s in view.sources))
        if not (view := next(holding, None)):
            raise MisfitError(f"The table {name} is not open.")
        views[name] = view
    are_parts = len(set(views.values())) < len(views)
    return {name: tables.by_name[name] for name in views} if are_parts else views


def columns_offered(view: View) -> list[Column]:
    """The columns of a view that an analysis may take.

    They are its own, those that it implies, and its parents' labels. A parent's figures would be
    added up twice, and a count of another table's rows would be taken for an amount.
    """
    extras = (extra for extra in view.extras if not extra.counts_rows)
    return [*view.own, *(e.column for e in extras if not e.parent or e.column.type == "text")]


def code_for(call: Call, tables: Tables) -> str:
    """Write the code that runs a call.

    Raises `MisfitError` for a table or a column that is not there.
    """
    views = views_for(call.tables, tables)
    _check(call, list(views.values()))
    first, texts = views[call.table], {*call.columns}
    texts |= {name for name in first.columns if f"[{name}]" in call.arguments.get("where", "")}
    if call.declared.ranges:
        lent = (e.column for e in first.extras if e.parent and e.column.type == "text")
        labels = [column.name for column in lent if column.distinct <= MAX_LENT_VALUES]
        texts.update(labels[:MAX_LENT_LABELS])
    setup = tables.setups([view.name for view in views.values()], texts)[0]
    has_figures = call.arguments.keys() & {"amount", "outcome"} and not call.declared.ranges
    about = (_about(view, texts if has_figures else None) for view in dict.fromkeys(views.values()))
    written = call.with_tables({name: view.name for name, view in views.items()}).written
    return f"{IMPORT}{call.method}\n{setup}{''.join(about)}finding = {written}{_VALUE}"


def call_in(code: str, tables: Tables) -> Call | None:
    """The call in code that `code_for` wrote, though the person may have changed its arguments."""
    if IMPORT not in code or not code.rstrip().endswith(_VALUE):
        return None
    try:
        *_, last, _ = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError):
        return None
    if not (call := isinstance(last, ast.Assign) and call_from(last.value)):
        return None
    names = {name: view.sources[0].name for name, view in tables.by_name.items()}
    names |= dict(re.findall(r"(?m)^(df) = (\w+)$", code))
    return call.with_tables({name: names.get(name, name) for name in call.tables})


def ending_in(code: str, part: str) -> str:
    """Change an analysis's code so that its value is another part of the finding."""
    return f"{code.rstrip().removesuffix(_VALUE)}\nfinding.{part}"


def _about(view: View, columns: set[str] | None) -> str:
    """What a DataFrame does not know of itself."""
    name = family_name(view.sources) if len(view.sources) > 1 else view.sources[0].name
    units = {c.name: c.unit for c in view.own if c.unit and (columns is None or c.name in columns)}
    with_units = f", 'units': {units!r}" if units else ""
    return f"{view.name}.attrs = {{'name': {name!r}, 'today': today{with_units}}}\n"


def _check(call: Call, views: Sequence[View]) -> None:
    for source in (source for view in views for source in view.sources):
        if isinstance(source, RemoteTable) and source.profile.rows > MAX_FETCHED_ROWS:
            raise MisfitError(
                f"An analysis can take {MAX_FETCHED_ROWS:,} rows from a database or a large file, and {source.name} has more."
            )
    if lacking := [n for n in call.columns if all(n not in view.columns for view in views)]:
        raise MisfitError(f"There is no column “{lacking[0]}”.")
