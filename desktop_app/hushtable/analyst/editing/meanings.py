"""A definition as the person sees it, and as parts that they can change."""

import calendar
from dataclasses import replace

from msgspec import structs

from hushtable.analyst.attempt import Desk
from hushtable.analyst.editing.editable import Editable, editable
from hushtable.analyst.editing.offers import EntryError
from hushtable.analyst.figures import preview
from hushtable.analyst.knowing.defined import renamed
from hushtable.analyst.knowing.tables import Tables
from hushtable.analyst.taught import Definition
from hushtable.charts.spec import capitalised, spoken
from hushtable.computation.flattening import joined, narrowed
from hushtable.computation.pandas_writing import write_expression
from hushtable.computation.recipe import NoRecipeError, Recipe
from hushtable.computation.terms import Computation
from hushtable.computation.words import UNWORDED, has_words, phrase
from hushtable.computation.years import first_month_in, with_first_month


def understood(desk: Desk, definition: Definition) -> str:
    """What it means, and what that comes to in today's data."""
    name = view_name(definition.table, desk.tables)
    if name is None:
        return f"Its table, {definition.table}, is not open."
    if month := first_month(definition):
        return f"A year that starts on 1 {calendar.month_name[month]}, named after the year in which it ends."
    code = renamed(definition.code, definition.table, name)
    computed = desk.read(desk.tables.setups({name}, ())[0] + code)
    if isinstance(computed, Computation) and definition.per_row and computed.values:
        computed = computed.values[0]
    words = phrase(computed, spoken) if has_words(computed) else UNWORDED.lower()
    shown = {"filter": f"len({name}[{code}])", "figure": f"({code}).head(3).tolist()"}
    outcome = desk.attempt(
        f"answer = {shown[definition.kind] if definition.per_row else code}"
    ).outcome
    if outcome.error:
        return f"{capitalised(words)}. It does not fit the table as it is now."
    if definition.kind == "filter":
        rows = desk.tables.by_name[name].rows
        return f"Rows where {words}: {outcome.value:,} of {rows:,} rows."
    which = "In the first rows" if definition.per_row else "It comes to"
    return f"{capitalised(words)}. {which}: {preview(outcome.value)}."


def first_month(definition: Definition) -> int | None:
    """The month in which a calendar rule's year starts. None for any other definition."""
    return first_month_in(definition.code) if definition.kind == "calendar" else None


def starting_in(definition: Definition, month: int) -> Definition:
    code = with_first_month(definition.code, month)
    sentence = f"Our {definition.word} starts in {calendar.month_name[month]}"
    return structs.replace(definition, code=code, sentence=sentence)


def view_name(table: str, tables: Tables) -> str | None:
    return next((v.name for v in tables.views if any(s.name == table for s in v.sources)), None)


def definition_parts(definition: Definition, tables: Tables) -> Editable | None:
    """A definition as parts that can be changed.

    A meaning that fits no form starts afresh. It may build only on the definitions before it.
    """
    known = tables.taught.definitions
    earlier = known[: known.index(definition)] if definition in known else known
    tables = Tables(tables.sources, structs.replace(tables.taught, definitions=earlier))
    if (name := view_name(definition.table, tables)) is None:
        return None
    code = renamed(definition.code, definition.table, name)
    found = editable(f"{name}[{code}]" if definition.kind == "filter" else code, tables)
    recipe = found.recipe if found and found.recipe.table == name else Recipe(name)
    if definition.kind == "filter" and recipe.filters:
        recipe = replace(recipe, filters=(joined("and", recipe.filters),))
    elif recipe.is_figure and recipe.filters:
        # A definition is one expression, so the figure itself says which rows it is of.
        test = joined("and", recipe.filters)
        try:
            recipe = Recipe(name, figures=(narrowed(recipe.figures[0], test),))
        except NoRecipeError:
            recipe = Recipe(name)
    return Editable.of(recipe, tables)


def redefined(definition: Definition, recipe: Recipe) -> Definition:
    """The definition with a recipe as its meaning, and that in words as its sentence."""
    is_filter = definition.kind == "filter"
    term = joined("and", recipe.filters) if is_filter else (*recipe.figures, *recipe.shown)[-1]
    per_row = is_filter or not recipe.figures
    try:
        code = write_expression(term, recipe.table, per_row)
    except NoRecipeError:
        raise EntryError("A word cannot stand for that. Choose something simpler.") from None
    return structs.replace(
        definition,
        code=renamed(code, recipe.table, definition.table),
        sentence=f"{definition.word}: {phrase(term, spoken)}",
        per_row=per_row,
    )
