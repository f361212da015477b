"""Write a `Recipe` as pandas, keeping where it can to what a database's table can do too."""

from collections.abc import Sequence
from dataclasses import replace

from hushtable.computation.flattening import recipe_of
from hushtable.computation.pandas_expressions import Expressions, one_or_list, tidy
from hushtable.computation.recipe import COUNT, NoRecipeError, Recipe
from hushtable.computation.terms import (
    Computation,
    Measure,
    Term,
)
from hushtable.computation.words import Naming

TOTAL = "Total"
# What the code calls every group's figures, before some are picked.
FIGURES = "figures"
# Part of the answer's code, so that it stands alone. A total is measured from the rows, like any
# other figure: the total of averages is the average of all.
_WITH_TOTALS = f"""def with_totals(table, corner, beside=None, beneath=None):
    table, last = pd.DataFrame(table), corner
    if beside is not None:
        last = [*beneath.reindex(table.columns), *corner]
        table = table.rename(columns=lambda label: str(label).removesuffix(' 00:00:00'))
        table.insert(table.shape[1], {TOTAL!r}, beside, allow_duplicates=True)
    labels = table.index.to_frame(index=False).astype('object')
    labels.loc[len(labels)] = [{TOTAL!r}] + [''] * (labels.shape[1] - 1)
    table = pd.concat([table, pd.DataFrame([last], columns=table.columns)], ignore_index=True)
    return table.set_axis(pd.MultiIndex.from_frame(labels))"""


def suffix_for(recipe: Recipe) -> str:
    """What the names that the code makes end in: nothing, unless a table has one of them."""
    made = {"rows", "matched", "counted", "table", FIGURES}
    return "_1" if made & {recipe.table, *(other for other, _ in recipe.joins)} else ""


def write_pandas(recipe: Recipe, called: Naming = str) -> str:
    """Write the code of a recipe. `called` gives a column's name for use in a heading."""
    lines: list[str] = []
    value = _Writer(recipe, lines, called, suffix_for(recipe)).value()
    return "\n".join([*lines, tidy(f"answer = {value}")])


def write_rows(recipe: Recipe) -> str:
    """Write code whose last line is the rows that pass a recipe's filters."""
    lines: list[str] = []
    rows = _Writer(recipe, lines, str, suffix_for(recipe)).rows
    return "\n".join([*lines, rows])


def write_expression(term: Term, table: str, per_row: bool) -> str:
    """Write a term as one expression: a value for each row of the table, or one figure."""
    lines: list[str] = []
    writer = _Writer(Recipe(table, figures=() if per_row else (term,)), lines, str)
    code = writer.cells(term) if per_row else writer.value()
    if lines:
        raise NoRecipeError
    return tidy(code)


class _Writer(Expressions):
    def __init__(self, recipe: Recipe, lines: list[str], called: Naming, suffix: str = "") -> None:
        super().__init__(recipe.table, lines, called, suffix)
        self._recipe = recipe
        if recipe.joins:
            merges = "".join(f".merge({other}, {how})" for other, how in recipe.joins)
            self.rows = self._assign("matched", self.rows + merges)
        if recipe.filters:
            tests = " & ".join(map(self.cells, recipe.filters))
            self.rows = self._assign("rows", f"{self.rows}[{tests}]")

    def value(self, as_list: bool = False) -> str:
        recipe = self._recipe
        if recipe.is_figure:
            figures = self._figures(self.rows, ())
            return figures if len(recipe.figures) == 1 else f"{{{figures}}}"
        one = recipe.is_one_place and not (as_list or recipe.overall)
        result = self._groups(one) if recipe.per else self._listing(one)
        if recipe.overall:
            return f"len({result})" if recipe.overall == "count" else f"{result}.{recipe.overall}()"
        return result

    def _nested(self, rows: Computation, as_list: bool = False) -> str:
        recipe = recipe_of(rows)
        if not (as_list or recipe.is_figure or recipe.is_one_place or recipe.overall):
            raise NoRecipeError
        written = len(self._lines)
        suffix = f"{self._suffix}_{written + 2}"
        value = _Writer(recipe, self._lines, self._called, suffix).value(as_list)
        if as_list and recipe.shown:
            value = value.removesuffix(".tolist()")
        if len(self._lines) == written:
            return f"({value})"
        self._lines.append(tidy(f"other{suffix} = {value}"))
        return f"other{suffix}"

    def _figures(self, rows: str, keys: Sequence[str]) -> str:
        """The only one, or the inside of a dict of them all."""
        codes = {self._heading(f): self._figure(f, rows, keys) for f in self._recipe.figures}
        named = ", ".join(f"{heading!r}: {code}" for heading, code in codes.items())
        return named if len(self._recipe.figures) > 1 else next(iter(codes.values()))

    def _groups(self, one: bool) -> str:
        recipe, keys = self._recipe, [self._column(key) for key in self._recipe.per]
        (first, *others), table = recipe.figures, self._figures(self.rows, keys)
        table = f"pd.DataFrame({{{table}}})" if others else table
        if recipe.kept and not (recipe.having or self._suffix):
            table = self._assign(FIGURES, table)
        if recipe.having:
            name = self._assign(FIGURES, table)
            tests = " & ".join(self._figure(test, self.rows, keys) for test in recipe.having)
            table = f"{name}[{tests if others else tests.replace(table, name)}]"
        start, stop = recipe.kept or (0, None)
        for order in recipe.order:
            by = repr(self._heading(order.by)) if others else ""
            if order.by not in recipe.figures:
                table += f".sort_index(ascending={not order.descending})"
            elif one and recipe.names_only and not (start or others):
                return f"{table}.{'idxmax' if order.descending else 'idxmin'}()"
            elif stop and start >= 0:
                table += f".{'nlargest' if order.descending else 'nsmallest'}({stop}, {by})"
                recipe = replace(recipe, kept=recipe.kept if start else None)
            else:
                table += f".sort_values({by}{', ' if by else ''}ascending={not order.descending})"
        table += _cut(recipe)
        if recipe.names_only:
            return f"{table}.index[0]" if one else f"{table}.index.tolist()"
        plain = isinstance(first, Measure) and first != COUNT and first.name != "nunique"
        if recipe.across:
            table += ".unstack()"
        elif not (others or recipe.overall or plain):
            table += f".rename({self._heading(first)!r})"
        return self._with_totals(table, keys) if recipe.totals else table

    def _with_totals(self, table: str, keys: Sequence[str]) -> str:
        figures = self._recipe.figures
        self._lines.insert(0, _WITH_TOTALS)
        table = self._assign("table", table)
        rows = self._assign("counted", f"{self.rows}.dropna(subset={list(keys)!r})")
        totals = [f"[{', '.join(self._figure(figure, rows, ()) for figure in figures)}]"]
        if self._recipe.across:
            totals += (self._figure(figures[0], rows, each) for each in (keys[:-1], keys[-1:]))
        return f"with_totals({table}, {', '.join(totals)})"

    def _listing(self, one: bool) -> str:
        recipe = self._recipe
        names, by = ([self._column(t) for t in ts] for ts in (recipe.shown, [o.by for o in recipe.order]))  # fmt: skip
        table, lone = self.rows, len(names) == 1
        if one and recipe.kept == (0, 1) and len(by) == 1 and lone and not recipe.distinct:
            best = "idxmax" if recipe.order[0].descending else "idxmin"
            return f"{table}.loc[{table}[{by[0]!r}].{best}(), {names[0]!r}]"
        if recipe.distinct:
            table += f"[{names!r}].drop_duplicates()"
        if by:
            ups = one_or_list([not order.descending for order in recipe.order])
            table += f".sort_values({one_or_list(by)}, ascending={ups}, kind='stable')"
        table += _cut(recipe)
        if names and (lone or not recipe.distinct):
            table += f"[{one_or_list(names)}]"
        if lone and not recipe.overall:
            return f"{table}.iloc[0]" if one else f"{table}.tolist()"
        return table


def _cut(recipe: Recipe) -> str:
    match recipe.kept:
        case (0, int(count)):
            return f".head({count})"
        case (start, None) if start < 0:
            return f".tail({-start})"
        case (start, stop):
            return f".iloc[{start}:{'' if stop is None else stop}]"
    return ""
