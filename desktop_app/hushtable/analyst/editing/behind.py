"""The rows behind one figure of a result table."""

from dataclasses import replace

from hushtable.analyst.editing.editable import Editable, standalone
from hushtable.analyst.editing.offers import kind_of, typed, words_of
from hushtable.computation.pandas_writing import write_rows
from hushtable.computation.pieces import Condition, figure_of
from hushtable.computation.terms import Constant, Operation
from hushtable.sources.profile import plain_cell
from hushtable_kernel.wire import ResultTable


def first_figure(editable: Editable, table: ResultTable) -> int | None:
    """The place of the first column of figures, if the table's cells can be traced to rows."""
    recipe = editable.recipe
    labels = len(recipe.per) - recipe.across
    width = table.rows.num_columns
    fits = width > labels if recipe.across else width == labels + len(recipe.figures)
    return labels if recipe.per and fits and not recipe.names_only else None


def rows_behind(editable: Editable, table: ResultTable, row: int, column: int) -> tuple[str, str]:
    """The rows behind one cell of a result: in words, and as code."""
    recipe, cells = editable.recipe, table.rows
    down = len(recipe.per) - recipe.across
    # A total has no label, and stands for all the rows that have one.
    is_total = recipe.totals and row == table.row_count - 1
    labels = [None if is_total else plain_cell(cells[n][row].as_py()) for n in range(down)]
    if recipe.across:
        is_total = recipe.totals and column == cells.num_columns - 1
        labels.append(None if is_total else cells.column_names[column])
    tests, said = [], list(recipe.filters)
    for key, label in zip(recipe.per, labels, strict=True):
        if label is None:
            tests.append(Condition(key, "filled").term)
            continue
        kind = kind_of(key, editable.columns)
        if kind in ("time", "duration"):
            key, kind = Operation("as type", (key, Constant("str"))), "text"
        value = typed(label, kind) if isinstance(label, str) and label else Constant(label)
        tests.append(Condition(key, "==", (value,)).term)
        said.append(tests[-1])
    figure = figure_of(recipe.figures[0 if recipe.across else column - down])
    if figure.where and not figure.steps and figure.how != "percent":
        tests.append(figure.where)
        said.append(figure.where)
    code = write_rows(replace(recipe, filters=(*recipe.filters, *tests)))
    words = f"Rows where {' and '.join(map(words_of, said))}." if said else "All the rows."
    return words, standalone(code, editable.tables)
