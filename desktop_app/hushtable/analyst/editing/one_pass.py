"""Run a recipe, and in the same pass find what its reading, its ties and its chart would ask.

Each of those would otherwise join and filter the table again. The facts are printed, since a run
has only one value. Whatever does not arrive so is asked in the usual way.
"""

import ast
import contextlib
from dataclasses import replace

import pyarrow as pa

from hushtable.analyst.attempt import Attempt, Code, Desk
from hushtable.analyst.steps import Answer
from hushtable.analyst.telling.answers import plain_answer
from hushtable.analyst.telling.reading import counting_code, read_out
from hushtable.charts.from_result import RANKING_WHOLE
from hushtable.computation import terms
from hushtable.computation.pandas_writing import FIGURES, suffix_for
from hushtable.computation.recipe import Recipe
from hushtable.computation.terms import Field
from hushtable.sources.profile import Column
from hushtable.sources.source import RemoteTable

Facts = dict[str, list[str]]


def run_once(desk: Desk, recipe: Recipe, written: str) -> tuple[Attempt, Facts]:
    code = Code(written)
    computed = desk.read(desk.tables.setups(code.free_names, code.mentions)[0] + written)
    # A database is asked once for each fact in any case, and its queries are shown with the code.
    used = (source for source in desk.sources if source.name in terms.tables(computed))
    if suffix_for(recipe) or any(isinstance(source, RemoteTable) for source in used):
        return desk.attempt(written), {}
    asks = []
    # A recipe's code gives no name a second value, so its rows can be counted at its end.
    if counting := counting_code(desk, computed):
        whole, tally = (counting[name].rpartition("\n")[2] for name in ("whole", "rows"))
        asks.append(f"_tally = {tally}")
        asks.append(f"_facts |= {{'whole': [{whole}], 'rows': [*_tally[:2], *(_tally[2] or [])]}}")
    if ranked := _ranked(recipe):
        asks += [f"_best = {ranked}", "_facts |= {'labels': _best.index, 'figures': _best}"]
    tried = "".join(f"    {line}\n" for line in asks or ["pass"])
    attempt = desk.attempt(
        f"{written}\n_facts = {{}}\ntry:\n{tried}except Exception:\n    pass\n"
        "print({name: [str(item) for item in items] for name, items in _facts.items()})"
    )
    facts: Facts = {}
    with contextlib.suppress(SyntaxError, ValueError):
        facts = ast.literal_eval(attempt.outcome.printed)
    outcome = replace(attempt.outcome, printed="")
    return Attempt(code, attempt.setup, outcome, desk.read(attempt.setup + written)), facts


def told(
    desk: Desk, question: str, recipe: Recipe, attempt: Attempt, facts: Facts, label: Column | None
) -> Answer:
    """Make the answer from a recipe's result and the `facts` that the same pass found.

    `label` is the column that names the groups.
    """
    counts = None
    match facts:
        case {"whole": [total], "rows": [kept, empty, *span]}:
            dates = [None if day == "NaT" else day for day in span] or None
            counts = {"whole": int(total), "rows": [int(kept), float(empty), dates]}
    figures, last = facts.get("figures"), recipe.kept and recipe.kept[1]
    may_tie = not (figures and last) or figures[last - 1 : last] == figures[last : last + 1]
    reading = read_out(desk, attempt.computed, counts)
    return plain_answer(desk, question, attempt, reading, may_tie, _ranking(recipe, facts, label))


def _ranked(recipe: Recipe) -> str | None:
    """Code for the first few of what the recipe takes the best of."""
    match recipe:
        case Recipe(kept=(0, int(count)), order=(order,)) if count < RANKING_WHOLE:
            best = f".{'nlargest' if order.descending else 'nsmallest'}({RANKING_WHOLE})"
            if recipe.figures == (order.by,) and not recipe.having:
                return FIGURES + best
            if not recipe.figures and isinstance(order.by, Field):
                rows = "rows" if recipe.filters else "matched" if recipe.joins else recipe.table
                return f"{rows}[{order.by.name!r}]{best}"
    return None


def _ranking(recipe: Recipe, facts: Facts, label: Column | None) -> pa.Table | None:
    if not ("labels" in facts and len(recipe.per) == 1 and label):
        return None
    with contextlib.suppress(ValueError):
        names = pa.array(facts["labels"])
        if label.type == "number":
            names = names.cast(pa.float64()).cast(pa.int64() if label.whole else pa.float64())
        figures = pa.array(facts["figures"]).cast(pa.float64())
        if label.type in ("text", "number"):
            return pa.table([names, figures], names=[label.name, "figure"])
    return None
