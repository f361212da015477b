"""From a `Computation`, which may build on others, to one flat `Recipe` with the same result."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from hushtable.computation import algebra
from hushtable.computation.recipe import COUNT, NoRecipeError, Recipe
from hushtable.computation.terms import (
    Computation,
    Constant,
    Field,
    Measure,
    Operation,
    Order,
    Term,
    find,
    swapped,
)

OVERALL = ("count", "sum", "mean", "median", "min", "max", "std", "nunique")


def recipe_of(term: Term) -> Recipe:
    match term:
        case Computation(source=Computation() as source):
            recipe = _over_a_result(term, source)
        case Computation(tables=(_, *others)) if len(others) == len(term.joins):
            recipe = _of_rows(term)
        case Computation(values=(only,), filters=(), having=(), order=None, kept=None):
            recipe = _of_figures((only,))
        case Operation("named values", parts):
            recipe = _of_figures(parts[1::2])
        case Operation():
            recipe = _of_figures((term,))
        case _:
            raise NoRecipeError
    if recipe != recipe.settled():
        raise NoRecipeError
    return recipe


def inlined(term: Term) -> Term:
    """Replace each column that the code added by how it was worked out."""
    return swapped(
        term, lambda t: inlined(t.definition) if isinstance(t, Field) and t.definition else None
    )


def joined(word: str, tests: Iterable[Term]) -> Term:
    """Join tests into one with "and" or "or"."""
    first, *rest = tests
    return Operation(word, (first, *rest)) if rest else first


def split(word: str, test: Term) -> list[Term]:
    if isinstance(test, Operation) and test.name == word:
        return [each for part in test.parts for each in split(word, part)]
    return [test]


def only_where(measure: Measure, test: Term) -> Measure:
    match measure:
        case Measure("count", ()):
            return Measure("count if", (test,))
        case Measure("count if", (own,)):
            return Measure("count if", (joined("and", (own, test)),))
        case Measure(name, (first, *rest)) if name not in ("share", "any", "all"):
            return Measure(name, (Operation("only if", (first, test)), *rest))
    raise NoRecipeError


def narrowed(figure: Term, test: Term) -> Term:
    return swapped(figure, lambda m: only_where(m, test) if isinstance(m, Measure) else None)


def _of_rows(rows: Computation) -> Recipe:
    joins = tuple(zip(rows.tables[1:], rows.joins, strict=True))
    tests = (each for f in rows.filters for each in _conditions(inlined(f.test)))
    orders = (rows.order, *rows.order.then) if rows.order else ()
    recipe = Recipe(
        rows.tables[0],
        joins,
        tuple(dict.fromkeys(tests)),
        order=tuple(Order(inlined(order.by), order.descending) for order in orders),
        kept=rows.kept,
    )
    if not rows.measured:
        if rows.groups or rows.labels_only:
            raise NoRecipeError
        return replace(recipe, shown=tuple(map(inlined, rows.values)), distinct=rows.distinct)
    figure = partial(_figure, rows=recipe.only_rows)
    recipe = replace(
        recipe,
        figures=tuple(map(figure, algebra.figures(rows))),
        per=tuple(map(inlined, rows.groups)),
        having=tuple(figure(each.test) for each in rows.having),
        order=() if rows.across else tuple(replace(o, by=figure(o.by)) for o in recipe.order),
        names_only=rows.labels_only,
        across=rows.across,
        totals=rows.totals,
    )
    match recipe:
        case Recipe(per=(group,), having=(Operation("==", (key, _)) as one,)) if key == group:
            # One group's figure is the figure of that group's rows.
            if recipe.kept or not all(isinstance(each, Measure) for each in recipe.figures):
                raise NoRecipeError
            return Recipe(recipe.table, joins, (*recipe.filters, one), recipe.figures)
        case Recipe(per=(), figures=(Measure("count if", (test,)),)):
            return replace(recipe, filters=(*recipe.filters, *_conditions(test)), figures=(COUNT,))
        case Recipe(figures=(only,), order=(order,)) if _rises(only):
            # Ranked first and scaled afterwards.
            if orders[0].by in list(find(Measure, *rows.values)):
                return replace(recipe, order=(replace(order, by=only),))
    return recipe


def _rises(figure: Term) -> bool:
    """Whether it keeps the order of the measure in it."""
    match figure:
        case Operation("*" | "/", (inner, Constant(int(number) | float(number)))):
            return number > 0 and _rises(inner)
        case Operation("percent of total", (inner,)):
            return _rises(inner)
    return isinstance(figure, Measure)


def _conditions(test: Term) -> Iterator[Term]:
    for each in split("and", test):
        if isinstance(each, Operation) and each.name == "complete" and each.parts:
            yield from (Operation("not", (Operation("missing", (p,)),)) for p in each.parts)
        else:
            yield each


def _figure(term: Term, rows: Recipe) -> Term:
    def plainer(part: Term) -> Term | None:
        match part:
            case Measure("any", ()):
                return Operation(">", (COUNT, Constant(0)))
            case Operation("*", (Measure("share", ()), Constant(100))):
                return Operation("percent of total", (COUNT,))
            case Measure("share", ()):
                return Operation("/", (Operation("percent of total", (COUNT,)), Constant(100)))
            case Operation("*", (Operation("/", (own, Computation() as whole)), Constant(100))):
                if recipe_of(whole) == replace(rows, figures=(own,)):
                    return Operation("percent of total", (own,))
        return None

    return swapped(inlined(term), plainer)


def _over_a_result(rows: Computation, source: Computation) -> Recipe:
    if rows.filters or rows.groups or rows.kept or source.source:
        raise NoRecipeError
    match rows.values:
        case (Measure("count if", (Operation(_, (figure, *_)),)),) if source.measured:
            groups = recipe_of(replace(source, labels_only=False))
            if groups.kept:
                raise NoRecipeError
            having = (*groups.having, *groups.figures)
            return replace(groups, figures=(inlined(figure),), having=having, overall="count")
        case (Measure(name, parts),) if name in OVERALL:
            # A recipe's overall count is of rows, whether their cells are filled in or not.
            if (name == "count" and parts) or (name != "count" and source.labels_only):
                raise NoRecipeError
            inner = recipe_of(replace(source, labels_only=False))
            shown = inner.shown if source.measured or not parts else tuple(map(inlined, parts))
            return replace(inner, shown=shown, overall=name)
    raise NoRecipeError


def _of_figures(terms: tuple[Term, ...]) -> Recipe:
    """Figures of one table share what filters they can. Each keeps the rest for itself."""
    recipes = {leaf: recipe_of(leaf) for term in terms for leaf in _leaves(term)}
    plain = {leaf: r for leaf, r in recipes.items() if r.is_figure and len(r.figures) == 1}
    if not plain:
        raise NoRecipeError
    first = next(iter(plain.values()))
    ours = {
        leaf: r for leaf, r in plain.items() if (r.table, r.joins) == (first.table, first.joins)
    }
    shared = tuple(f for f in first.filters if all(f in other.filters for other in ours.values()))

    def own(part: Term) -> Term | None:
        if not isinstance(part, Computation) or part not in ours:
            return None
        tests = [test for test in ours[part].filters if test not in shared]
        figure = ours[part].figures[0]
        return narrowed(figure, joined("and", tests)) if tests else figure

    figures = tuple(swapped(term, own) for term in terms)
    return Recipe(first.table, first.joins, shared, figures)


def _leaves(term: Term) -> Iterator[Computation]:
    if isinstance(term, Computation):
        yield term
    elif isinstance(term, Operation):
        for part in term.parts:
            yield from _leaves(part)
