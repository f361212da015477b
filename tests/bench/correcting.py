"""How many answers on the `exercises` can be edited, and how many wrong ones two edits put right.

`python -m tests.bench.correcting [FILE]`: FILE has a line for each wrong answer, with the case's
`id` and its `code`. Without one, the set's own `wrong.jsonl` is used.

An edit is one use of one form, on one part. The search tries only those that a person who knows
what they meant would make: taking a part away, or putting in one of the right answer's own.
"""

import contextlib
import json
import sys
import threading
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from hushtable.analyst.editing import offers
from hushtable.analyst.editing.editable import (
    Editable,
    editable,
    standalone,
    without_setup,
    worked_out,
)
from hushtable.analyst.editing.parts import changes, parts_of, without
from hushtable.cli.scoring import is_right
from hushtable.computation import terms
from hushtable.computation.pieces import ARITHMETIC, conditions_of, figure_of, unchained
from hushtable.computation.terms import Constant, Field, Operation
from hushtable.workspace.plain_data import answer_json
from hushtable.workspace.workspace import Workspace
from tests.bench.measuring import report
from tests.support import open_files, outside_data

MAX_EDITS = 2


def lines_of(file):
    lines = map(json.loads, file.read_text().splitlines())
    return {line["id"]: line for line in lines}


def code_of(line):
    return (line["replies"][-1] if "replies" in line else line["code"]) or ""


def parts_in(code, tables):
    return editable(standalone(without_setup(code, tables), tables), tables)


def is_subject(term, columns):
    if isinstance(term, Operation) and term.name in offers.DATE_PARTS.values():
        term = term.parts[0]
    return isinstance(term, Field) and term.name in columns


def is_condition(test, now):
    return all(
        is_subject(each.subject, now.columns)
        and all(
            isinstance(value, Constant)
            or value in offers.values_for(each.subject, now.columns, now.recipe.table).values()
            for value in each.values
        )
        for each in conditions_of(test)[1]
    )


def is_figure(term, now):
    def are_offered(steps, measured):
        offered = [None, *offers.operands_for(now.columns, measured).values()]
        return all(isinstance(term, Constant) or term in offered for _, term in steps)

    figure = figure_of(term)
    first, steps = unchained(figure.of, ARITHMETIC) if figure.of else (None, ())
    return (
        figure.how
        and (first is None or is_subject(first, now.columns))
        and (figure.where is None or is_condition(figure.where, now))
        and are_offered(steps, measured=False)
        and are_offered(figure.steps, measured=True)
    )


def put_in(terms, new):
    """Added, or in the place of each."""
    return [(*terms, new), *((*terms[:n], new, *terms[n + 1 :]) for n in range(len(terms)))]


def edits(now, goal):
    recipe, columns = now.recipe, now.columns
    yield from (without(recipe, part) for part in parts_of(now))
    if goal.table != recipe.table:
        yield now.on_table(goal.table)
    for test in (test for test in goal.filters if is_condition(test, now)):
        yield from (replace(recipe, filters=each) for each in put_in(recipe.filters, test))
    for figure in (figure for figure in goal.figures if is_figure(figure, now)):
        yield from (recipe.with_figure(old, figure) for old in recipe.figures)
        if len(recipe.figures) < len(goal.figures):
            yield replace(recipe, figures=(*recipe.figures, figure))
    for shown in (term for term in goal.shown if is_subject(term, columns)):
        listing = recipe.only_rows if recipe.figures else recipe
        for each in put_in(recipe.shown, shown):
            yield replace(listing, shown=each, distinct=goal.distinct)
    for key in (key for key in goal.per if is_subject(key, columns)):
        groups = recipe if recipe.figures else recipe.only_rows
        yield from (replace(groups, per=each) for each in put_in(recipe.per, key))
    for test in (test for test in goal.having if recipe.per and is_figure(test, now)):
        yield from (replace(recipe, having=each) for each in put_in(recipe.having, test))
    if all(recipe.per or is_subject(order.by, columns) for order in goal.order[:2]):
        order = goal.order[:2]
        result = {"kept": goal.kept, "names_only": goal.names_only, "overall": goal.overall}
        yield replace(recipe, order=order, **result)


def put_right(desk, case, start, goal):
    """The first right answer's parts, by the fewest edits."""
    reached, seen = [start], {start.recipe}
    for _ in range(MAX_EDITS):
        recipes = dict.fromkeys(each.settled() for now in reached for each in edits(now, goal))
        reached = [Editable.of(each, desk.tables) for each in recipes if each not in seen]
        seen |= recipes.keys()
        for now in (now for now in reached if has_parts_of(now.recipe, goal)):
            if is_right(case, answer_json(worked_out(desk, "", now.recipe))):
                return now
    return None


def has_parts_of(recipe, goal):
    """A name, or a yes, may come out right by chance. So it must use the right columns too."""
    ours, theirs = (
        set(terms.columns(*each.filters, *each.figures, *each.per, *each.shown))
        for each in (recipe, goal)
    )
    return theirs <= ours


def main(folder, wrong_file):
    cases, right = lines_of(folder / "cases.jsonl"), lines_of(folder / "right.jsonl")
    wrong = lines_of(wrong_file or folder / "wrong.jsonl")
    kept = mended = 0
    for files, alike in groupby(cases.values(), lambda case: case["files"]):
        with contextlib.closing(Workspace()) as workspace:
            workspace.set_tables(open_files(*(folder / name for name in files)))
            desk = workspace.desk(threading.Event())
            for case in alike:
                name = case["id"]
                goal = name in right and parts_in(code_of(right[name]), desk.tables)
                if goal:
                    kept += is_right(case, answer_json(worked_out(desk, "", goal.recipe)))
                if name not in wrong:
                    continue
                start = parts_in(code_of(wrong[name]), desk.tables)
                end = start and goal and put_right(desk, case, start, goal.recipe)
                mended += bool(end)
                why = "it has no parts" if not start else "no two edits do it"
                print(f"    {name}: {' '.join(changes(start, end)) if end else why}")
    what = "Right answers that have parts, and stay right"
    report(what, kept / len(right), 0.8, f"{kept} of {len(right)}", at_least=True)
    what = f"Wrong answers that {MAX_EDITS} edits put right"
    report(what, mended / len(wrong), 0.5, f"{mended} of {len(wrong)}", at_least=True)


if __name__ == "__main__" and outside_data():
    main(outside_data() / "evals" / "exercises", next(map(Path, sys.argv[1:]), None))
