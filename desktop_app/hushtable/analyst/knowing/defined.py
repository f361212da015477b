"""The person's definitions, as columns that a table is given when code names them."""

import ast
from collections.abc import Iterator, Sequence

from hushtable.analyst.knowing.view import Extra, View
from hushtable.analyst.taught import Definition
from hushtable.sources.profile import Column


def with_defined(
    view: View, extras: Sequence[Extra], definitions: Sequence[Definition]
) -> tuple[Extra, ...]:
    """A view's extra columns, with one more for each definition that applies to it.

    A parent's definitions come first, since it must have their columns before it is joined.
    """
    usable = [definition for definition in definitions if definition.per_row]
    found = [*_from_parents(extras, usable), *extras]
    for definition in usable:
        if any(source.name == definition.table for source in view.sources):
            texts = _texts_in(definition.code)
            needed = (line for each in found if each.column.name in texts for line in each.lines)
            lines = (*needed, _assignment(definition, view.name))
            found.append(Extra(_column(definition, view.rows), lines))
    return tuple(found)


def renamed(code: str, table: str, name: str) -> str:
    """The code, with `name` wherever it named the `table`."""
    tree = ast.parse(code)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id == table:
            node.id = name
    return ast.unparse(tree)


def _from_parents(extras: Sequence[Extra], definitions: Sequence[Definition]) -> Iterator[Extra]:
    """The columns that a view gets from definitions on the tables that it points at."""
    for place, definition in enumerate(definitions):
        lent = next((e for e in extras if e.parent and e.parent.name == definition.table), None)
        if lent and lent.parent:
            column = _column(definition, lent.parent.profile.rows)
            # It may build on earlier ones.
            own = (each for each in definitions[: place + 1] if each.table == definition.table)
            needed = [definition]
            for each in reversed(list(own)[:-1]):
                if any(each.word in _texts_in(later.code) for later in needed):
                    needed.insert(0, each)
            lines = [*(_assignment(each, each.table) for each in needed), *lent.lines]
            if definition.kind == "filter":
                # A row with no match in the parent gets a gap, by which pandas cannot filter.
                joined = lent.lines[-1].partition(" = ")[0]
                lines.append(f"{joined}[{column.name!r}] = {joined}[{column.name!r}].eq(True)\n")
            yield Extra(column, tuple(lines))


def _assignment(definition: Definition, name: str) -> str:
    return f"{name}[{definition.word!r}] = {renamed(definition.code, definition.table, name)}\n"


def _column(definition: Definition, rows: int) -> Column:
    if definition.kind == "filter":
        return Column(definition.word, "boolean", rows, 0, 2)
    return Column(definition.word, "number", rows, 0, max(rows - 1, 0))


def _texts_in(code: str) -> set[object]:
    return {node.value for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant)}
