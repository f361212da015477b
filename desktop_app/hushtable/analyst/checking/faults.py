"""What an error, or the data, shows to be wrong with code. It goes back to the model as an observation."""

import ast
import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz, process, utils

from hushtable.analyst.actions import Refuse, type_in
from hushtable.analyst.checking.case import Case
from hushtable.analyst.facts.finding import Facts
from hushtable.analyst.facts.values import MAX_INDEXED_VALUES, values_of
from hushtable.analyst.prompting.examples import example_names
from hushtable.analyst.tools import Tool
from hushtable.analyst.words import name_stems, name_words, quoted, split, stems
from hushtable.computation import terms
from hushtable.computation.terms import Computation, Measure
from hushtable_kernel.wire import ResultTable

MAX_ERROR_CHARS = 300
# How alike, of 100, a real value must be for the written one to be a slip of the pen.
SLIP = 85
_NOT_FOUND = re.compile(r"KeyError: \W*(?:Column not found: )?([^'\"\]\n]+)|no attribute '(\w+)'")
# Columns that pandas makes, which code may look for in vain though the data lacks nothing.
_PANDAS_LABELS = {"index", "count", "size", "level_0", "level_1"}

# Errors of pandas that do not say what to do about them.
_ADVICE = {
    "dtype 'str' does not support": "That column is text. For a share, use (df['a'] == 'x').groupby(df['b']).mean().",
    "with dtype str": "That column is text. To count its values, use value_counts().",
    "matplotlib": "To draw, the answer type is chart.",
    "'rand_'": "Put each comparison in brackets.",
    "truth value of a Series": "Use & and |, with each comparison in brackets.",
}


def fault_in(case: Case) -> tuple[str, str] | tuple[None, None]:
    """The first fault: as the model is told it, and as the person is if it stays unmended."""
    # Where the model's words hold no code, they serve the person too.
    checks = {
        _error: None,
        _no_result: None,
        _spoilt_by_gaps: "Empty cells left me with no result.",
        _other_kind_of_cell: "I looked for a text in a column that holds none.",
        _no_such_value: None,
        _sum_of_ids: None,
        _multiplied_rows: None,
        _unaligned: "I mixed conditions on two tables whose rows do not line up.",
        _day_against_moment: "I compared dates in a way that never finds them equal.",
        _place_for_name: "This is the place of a row, and not what is in it.",
        _half_of_a_condition: "I summed up only the last of the conditions.",
        _not_one_number: "I meant to give one number, but stopped a step short.",
    }
    found = ((fault, plain or fault) for check, plain in checks.items() for fault in check(case))
    return next(found, (None, None))


def is_bare(fault: str, case: Case) -> bool:
    """Whether it is only the error, with nothing of ours on what to do."""
    return fault == (case.attempt.outcome.error or "")[:MAX_ERROR_CHARS]


def fault_in_refusal(refuse: Refuse, facts: Facts, tools: Sequence[Tool]) -> str | None:
    """All that the model calls missing may be the name of a column, or a tool may give it."""
    said = {word.stem for word in split(refuse.what) if word.is_content}
    for name in (name for view in facts.views for name in view.columns):
        if refuse.lacks == "data" and said and said == set(name_stems(name)):
            return f"Error: there is the column {quoted(name)}. Work the answer out from it."
    named = " or ".join(f"{tool.name}()" for tool in tools if facts.speaks_of(tool.name))
    return f"Error: code can call {named}. Work the answer out with it." if named else None


def wanted_column(case: Case) -> str | None:
    """The name that code failed on, if no table has a column like it."""
    found = _NOT_FOUND.search(case.attempt.outcome.error or "")
    name = found and found[1]
    if not name or f"[{quoted(name)}]" not in case.code.text or name[0].isdigit():
        return None
    names = [column for view in case.facts.views for column in view.columns]
    is_a_slip = name in example_names() or name in _PANDAS_LABELS or _nearest(name, names)
    return None if is_a_slip else name


def _nearest(text: str, among: list[str]) -> list[str]:
    found = process.extract(
        text, among, scorer=fuzz.WRatio, processor=utils.default_process, score_cutoff=SLIP, limit=3
    )
    return [match for match, *_ in found]


def _error(case: Case) -> Iterator[str]:
    if not (error := case.attempt.outcome.error):
        return
    error, found = error[:MAX_ERROR_CHARS], _NOT_FOUND.search(error)
    name = (found[1] or found[2]) if found else ""
    lent = (e for view in case.views for e in view.extras if e.parent and name not in view.columns)
    if renamed := [quoted(extra.column.name) for extra in lent if extra.own_name == name]:
        yield f"{error}. There is {' and '.join(renamed)}."
    elif holders := [view.name for view in case.facts.views if name in view.columns]:
        yield f"{error}. {quoted(name)} is a column of {' and '.join(holders)}."
    elif name and (near := _nearest(name, list(case.columns))):
        yield f"{error}. There is {', '.join(map(quoted, near))}."
    elif name in example_names():
        yield f"{quoted(name)} is only in the examples. If no column here holds that, reply with missing()."
    elif wanted_column(case):
        yield f"There is no column {quoted(name)}. If no column holds that, reply with missing()."
    elif error.startswith("NameError"):
        yield f"{error}. The tables are {', '.join(view.name for view in case.facts.views)}."
    else:
        yield " ".join([error, *(advice for sign, advice in _ADVICE.items() if sign in error)])


def _no_result(case: Case) -> Iterator[str]:
    if not case.code.nodes[1:]:
        yield "The reply holds no code."
    elif case.attempt.is_typed:
        yield "The result was typed in. Work it out from the tables."


def _spoilt_by_gaps(case: Case) -> Iterator[str]:
    """pandas passes over an empty cell, but one is enough for scipy to give no result."""
    is_empty = case.attempt.value is None or case.empty_results
    gappy = [name for name, column in case.used.items() if column.gaps]
    may_hold_gaps = gappy and "dropna" not in case.code.methods
    if is_empty and may_hold_gaps and "scipy" in case.attempt.code and len(case.views) == 1:
        table = case.views[0].name
        yield f"Empty cells left no result. Begin with {table} = {table}.dropna(subset={gappy!r})"


def _other_kind_of_cell(case: Case) -> Iterator[str]:
    for column, wanted in case.tests("==", "!=", "in"):
        if column.type == "boolean" and any(isinstance(value, str) for value in wanted):
            yield f"{quoted(column.name)} holds True or False, not text."
        numerals = [value for value in wanted if isinstance(value, str) and value.isdecimal()]
        if column.type == "number" and numerals and "astype" not in case.code.methods:
            yield f"{quoted(column.name)} holds numbers, not text. Write {int(numerals[0])}."


def _no_such_value(case: Case) -> Iterator[str]:
    """Code may rightly look for what is not there, so only a slip of a real value is a fault."""
    for column, wanted in case.tests("==", "!=", "in"):
        found_values = [
            f.values[0] for f in case.facts.values if f.whole and f.column.name == column.name
        ]
        holders = [source for source in case.sources if source.profile.column(column.name)]
        if not holders or column.type != "text" or column.distinct > MAX_INDEXED_VALUES:
            continue
        values = [value for source in holders for value in values_of(source, column.name)]
        for text in wanted if all(source.is_whole for source in holders) else ():
            if isinstance(text, str) and text not in values:
                if near := _holding(text, values) or [
                    v for v in found_values if _nearest(text, [v])
                ]:
                    yield f"No {quoted(column.name)} is {quoted(text)}. There is {', '.join(map(quoted, near))}."
                for found in case.facts.values:
                    if text in found.values and found.column.name != column.name:
                        yield f"{quoted(text)} is a value of {quoted(found.column.name)}, not of {quoted(column.name)}."


def _holding(text: str, values: list[str]) -> list[str]:
    """Values that are the text in another spelling, or that have all its words."""
    words = set(stems(text))
    return [value for value in values if words and words <= set(stems(value))][:3]


def _place_for_name(case: Case) -> Iterator[str]:
    match case.attempt.computed, case.attempt.value, type_in(case.plan):
        case Computation(labels_only=True, groups=(), source=None), int(), "name":
            # Told the place, a model types it in, and the code would not hold for next month.
            yield "That is the place of a row, not a name. Write rows.loc[rows[...].idxmax(), ...] with the column of names."


def _half_of_a_condition(case: Case) -> Iterator[str]:
    """In `(a) & (b).any()` only `b` is summed up, which leaves a value for each row."""
    is_one = type_in(case.plan) in ("number", "yes or no")
    if not (is_one and isinstance(case.attempt.value, list | ResultTable)):
        return
    for node in case.code.nodes:
        match node:
            case ast.Assign(value=ast.BinOp(left, ast.BitAnd() | ast.BitOr() as sign, right)):
                match right:
                    case ast.Call(ast.Attribute(last, "any" | "all" | "sum" | "mean" as how), []):
                        whole = ast.unparse(ast.BinOp(left, sign, last))
                        yield f".{how}() takes only the last condition. Write ({whole}).{how}()"


def _not_one_number(case: Case) -> Iterator[str]:
    """The plan was for one number, and the code stops short of it in a way that answers nothing."""
    if type_in(case.plan) != "number":
        return
    value, last_line = case.attempt.value, case.code.text.strip().rpartition("\n")[2]
    per_column = isinstance(value, dict) and len(value) > 1 and value.keys() <= case.columns.keys()
    if per_column and last_line.endswith(".count()"):
        yield "count() counts each column. To count the rows, write .shape[0] in its place."
    for view in case.views:
        for name in (name for name, column in case.used.items() if column.is_measure):
            if view.rows > 1 and case.code.text.strip() == f"answer = {view.name}[{quoted(name)}]":
                yield "That is the whole column. For one number, end with .sum() or .mean()."


def _unaligned(case: Case) -> Iterator[str]:
    """pandas pairs the rows of two tables by their place, and says nothing."""
    rebound = case.code.bound_names
    views = {name: view for name, view in case.tables.by_name.items() if name not in rebound}
    for node in case.code.nodes:
        tables = [views[name] for name in _tables_tested(node) if name in views]
        if len({view.rows for view in tables}) > 1:
            largest = max(tables, key=lambda view: view.rows).name
            yield f"Conditions on two tables do not line up. Take every column from {largest}."


def _tables_tested(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.BinOp(left, ast.BitAnd() | ast.BitOr(), right):
            yield from (*_tables_tested(left), *_tables_tested(right))
        case ast.Compare(left):
            yield from _tables_tested(left)
        case ast.Subscript(ast.Name(table), ast.Constant(str())):
            yield table
        case ast.Subscript(ast.Name(table), ast.Compare() | ast.BinOp() as mask):
            yield from (table, *_tables_tested(mask))


def _day_against_moment(case: Case) -> Iterator[str]:
    """pandas finds a plain date equal to no text and no Timestamp, and says nothing."""
    for node in case.code.nodes:
        match node:
            case ast.Compare(
                ast.Attribute(ast.Attribute(attr="dt"), "date"),
                [ast.Eq() | ast.NotEq()],
                [
                    ast.Constant(str())
                    | ast.Name("today")
                    | ast.Call(ast.Attribute(attr="Timestamp" | "to_datetime"))
                ],
            ) if "today" not in case.code.bound_names:
                yield ".dt.date never equals a text or a Timestamp. Write .dt.normalize() in its place."


def _sum_of_ids(case: Case) -> Iterator[str]:
    for column in case.measured("sum"):
        if column.is_id and name_words(column.name)[-1:] == ["id"]:
            yield f"{quoted(column.name)} identifies things, so its total means nothing."


def _multiplied_rows(case: Case) -> Iterator[str]:
    computed, total = case.attempt.computed, case.reading and case.reading.total
    joined = any(rows.joins for rows in terms.find(Computation, computed))
    adds = any(measure.name == "sum" for measure in terms.find(Measure, computed))
    if joined and adds and total and total > sum(s.profile.rows for s in case.sources):
        yield f"Matching the tables multiplies their rows to {total:,}, so each is added several times."
