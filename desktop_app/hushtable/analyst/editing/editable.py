"""An answer as parts that can be changed, and the answer that changed parts give."""

import ast
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace

from hushtable.analyst.actions import Draw
from hushtable.analyst.attempt import Code, Desk
from hushtable.analyst.charting import chart_answer, chart_of
from hushtable.analyst.editing.one_pass import run_once, told
from hushtable.analyst.knowing.tables import Tables
from hushtable.analyst.steps import Answer
from hushtable.charts.spec import ChartError, ChartSpec, spoken
from hushtable.computation import terms
from hushtable.computation.exact_reading import read_recipe
from hushtable.computation.pandas_writing import write_pandas, write_rows
from hushtable.computation.recipe import NoRecipeError, Recipe
from hushtable.computation.terms import Field, Term
from hushtable.sources.profile import Column

MAX_ACROSS = 200
MAX_VALUES = 500
_MISFIT = "Those parts do not go together"


@dataclass(frozen=True)
class Editable:
    """An answer's recipe, with the `columns` that its table offers for changing it."""

    recipe: Recipe
    columns: Mapping[str, Column]
    tables: Tables

    @classmethod
    def of(cls, recipe: Recipe, tables: Tables) -> "Editable":
        view = tables.by_name[recipe.table]
        columns = view.columns
        for name, how in recipe.joins:
            other = tables.by_name[name]
            # In a join that the code makes itself, a name that both tables have is lost.
            clashing = {c.name for c in view.own} & {c.name for c in other.own}
            lost = {n for n in clashing if "on=" in how and repr(n) not in how}
            lost |= {e.column.name for e in view.extras if e.parent in other.sources}
            columns = {n: c for n, c in columns.items() if n not in lost}
            columns |= {c.name: c for c in other.own if c.name not in clashing}
        return cls(recipe, columns, tables)

    def on_table(self, name: str) -> Recipe:
        """The recipe on another table, with the parts that it has the columns for."""
        recipe, columns = self.recipe, self.tables.by_name[name].columns

        def fits(term: Term) -> bool:
            return set(terms.columns(term)) <= columns.keys()

        return replace(
            recipe,
            table=name,
            joins=(),
            filters=tuple(filter(fits, recipe.filters)),
            figures=tuple(filter(fits, recipe.figures)),
            per=tuple(filter(fits, recipe.per)),
            shown=tuple(filter(fits, recipe.shown)),
            having=tuple(filter(fits, recipe.having)),
            order=tuple(order for order in recipe.order if fits(order.by)),
        )

    def values_of(self, name: str) -> list[str]:
        """A text column's values, which may take a moment to find."""
        view = self.tables.by_name[self.recipe.table]
        lent = [(e.parent, e.own_name) for e in view.extras if e.parent and e.column.name == name]
        holders = lent or [(source, name) for source in view.sources if source.profile.column(name)]
        found = {value for source, own in holders for value in source.values(own, MAX_VALUES)}
        return sorted(found, key=str.casefold)[:MAX_VALUES]


def editable(code: str, tables: Tables) -> Editable | None:
    """Read an answer's code as parts that can be changed, if it has any. Nothing is run."""
    names = _names_in(code)
    offered = {name: view.columns for name, view in tables.by_name.items() if name in names}
    recipe = read_recipe(without_setup(code, tables), offered)
    if recipe is None:
        return None
    # Only under the name that the model knows does a table have its parents' columns.
    sources = tables.by_name[recipe.table].sources
    name = tables.view_of(sources[0]).name if len(sources) == 1 else recipe.table
    return Editable.of(replace(recipe, table=name), tables)


def without_setup(code: str, tables: Tables) -> str:
    """Take out the lines that stack tables or give them columns. Those come back by themselves."""
    names, code = _names_in(code), f"\n{code}"
    for view in (view for name, view in tables.by_name.items() if name in names):
        for line in filter(None, (view.setup, *(n for each in view.extras for n in each.lines))):
            code = code.replace(f"\n{line}", "\n", 1)
    return code.strip()


def standalone(code: str, tables: Tables) -> str:
    written = Code(code)
    return tables.setups(written.free_names, written.mentions)[0] + code


def worked_out(desk: Desk, question: str, recipe: Recipe) -> Answer:
    """Run a recipe, and give its answer.

    A failure's text is for the person, and holds no Python.
    """
    columns = Editable.of(recipe, desk.tables).columns
    match recipe:
        case Recipe(across=True, per=(*_, Field(name))):
            if (count := columns[name].distinct) > MAX_ACROSS:
                text = f"{spoken(name)} has {count:,} values, and up to {MAX_ACROSS} fit across the top"
                return Answer(question, "failed", text)
    try:
        attempt, facts = run_once(desk, recipe, write_pandas(recipe, spoken))
    except NoRecipeError:
        return Answer(question, "failed", _MISFIT)
    if not attempt.outcome.error:
        label = next((columns.get(key.name) for key in recipe.per if isinstance(key, Field)), None)
        return told(desk, question, recipe, attempt, facts, label)
    if attempt.outcome.over_limit:
        return Answer(question, "failed", attempt.outcome.error)
    if attempt.outcome.error.startswith(("NoSqlError", "TooManyRowsError")):
        return Answer(question, "failed", "That cannot be done on a table as large as this")
    count_code = write_pandas(replace(recipe.only_rows, overall="count"))
    fitting = desk.attempt(count_code).value
    return Answer(question, "failed", "No rows fit those conditions" if fitting == 0 else _MISFIT)


def redrawn(desk: Desk, question: str, spec: ChartSpec, rows: Recipe) -> Answer:
    """The same chart, of other rows."""
    try:
        chart = chart_of(desk, Draw(write_rows(rows), asdict(spec)))
    except ChartError:
        return Answer(question, "failed", "No rows with something to draw fit those conditions")
    return chart_answer(desk, question, chart)


def _names_in(code: str) -> set[str]:
    return {node.id for node in Code(code).nodes if isinstance(node, ast.Name)}
