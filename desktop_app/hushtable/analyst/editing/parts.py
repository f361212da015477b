"""A recipe's parts in words, and how two recipes differ."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from hushtable.analyst.editing.editable import Editable
from hushtable.analyst.editing.offers import OVERALL, words_of
from hushtable.analyst.knowing.view import View
from hushtable.computation.recipe import Recipe
from hushtable.computation.terms import Term
from hushtable.computation.words import listed

Kind = Literal["figure", "per", "across", "rows", "having", "result", "table"]
_HEADINGS: dict[Kind, str] = {
    "figure": "Figure", "per": "Per", "across": "Across", "rows": "Rows", "having": "Result",
    "result": "Result", "table": "Table",
}  # fmt: skip


@dataclass(frozen=True)
class Part:
    """One part of a recipe, such as a filter or a figure.

    One without `words` is yet to be added.
    """

    kind: Kind
    words: str = ""
    term: Term | None = None


def parts_of(editable: Editable) -> list[Part]:
    recipe = editable.recipe
    listing = "the different values of " if recipe.distinct else "each "
    down = recipe.per[:-1] if recipe.across else recipe.per
    names = (recipe.table, *(other for other, _ in recipe.joins))
    tables = " with ".join(table_words(editable.tables.by_name[name]) for name in names)
    result = ", ".join(_result_words(recipe))
    return [
        *(Part("figure", words_of(term), term) for term in recipe.figures),
        *(Part("figure", listing + words_of(term), term) for term in recipe.shown),
        *(Part("per", words_of(term), term) for term in down),
        *(Part("across", words_of(term), term) for term in recipe.per[len(down) :]),
        *(Part("rows", words_of(term), term) for term in recipe.filters),
        *(Part("having", f"where {words_of(term)}", term) for term in recipe.having),
        *([Part("result", result)] if result else []),
        Part("table", tables),
    ]


def without(recipe: Recipe, part: Part) -> Recipe:
    def rest(terms: tuple[Term, ...]) -> tuple[Term, ...]:
        return tuple(term for term in terms if term != part.term)

    match part.kind:
        case "figure":
            return replace(recipe, figures=rest(recipe.figures), shown=rest(recipe.shown))
        case "per" | "across":
            return replace(
                recipe, per=rest(recipe.per), across=recipe.across and part.kind == "per"
            )
        case "rows":
            return replace(recipe, filters=rest(recipe.filters))
        case "having":
            return replace(recipe, having=rest(recipe.having))
        case "result":
            return replace(
                recipe, order=(), kept=None, names_only=False, overall=None, totals=False
            )
    return recipe


def table_words(view: View) -> str:
    if view.file_column:
        return f"{len(view.sources)} files stacked"
    return view.name if len(view.sources) > 1 else view.sources[0].name


def changes(before: Editable, after: Editable) -> list[str]:
    """Say how two recipes differ, with a sentence for each kind of part."""
    old, new = parts_of(before), parts_of(after)
    sentences = []
    for kind, heading in _HEADINGS.items():
        gone, come = (
            listed(f"“{p.words}”" for p in ours if p.kind == kind and not _is_among(p, theirs))
            for ours, theirs in ((old, new), (new, old))
        )
        if gone and come:
            sentences.append(f"{heading}: {come} in place of {gone}.")
        elif gone or come:
            sentences.append(f"{heading}: {'added' if come else 'removed'} {gone or come}.")
    return sentences


def _is_among(part: Part, others: list[Part]) -> bool:
    return any((part.kind, part.words) == (other.kind, other.words) for other in others)


def _result_words(recipe: Recipe) -> Iterator[str]:
    ends = " and then ".join(
        ("highest" if order.descending else "lowest")
        + ("" if (order.by,) == recipe.figures else f" {words_of(order.by)}")
        for order in recipe.order
    )
    if ends and not (recipe.kept and recipe.kept[0] == 0):
        yield f"{ends} first"
    match recipe.kept:
        case (0, count) if ends:
            yield f"the {ends}" if count == 1 else f"the {count} {ends}"
        case (0, 1):
            yield "only the first"
        case (0, count):
            yield f"the first {count}"
        case (start, None) if start < 0:
            yield "only the last" if start == -1 else f"the last {-start}"
        case (start, stop) if start >= 0:
            last = f" to {stop or 'the end'}"
            yield f"only number {start + 1}{'' if recipe.is_one_place else last}"
        case (start, _):
            yield f"from number {-start}, counted from the end"
    if recipe.names_only:
        yield "its name" if recipe.is_one_place else "names only"
    yield from (words.lower() for words, name in OVERALL.items() if name == recipe.overall)
    if recipe.totals:
        yield "with totals"
