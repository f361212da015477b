"""The form of a query. Every name in it is a real one, and every limit is from the question.

    Table: rentals
    Figure: sum of 'Hours' per 'Skipper'
    Result: names with > 40
    Rows: 'Insured' is 'Yes' and 'Day' in 2022

`coding.py` turns it into pandas.
"""

import calendar
import json
from collections.abc import Collection, Iterable, Iterator

from hushtable.analyst.actions import AnswerType
from hushtable.analyst.facts.finding import Facts, numbers_in
from hushtable.analyst.knowing.view import View
from hushtable.analyst.prompting.grammar import MAX_COLUMNS, MAX_VALUES, NOTHING, one_of
from hushtable.analyst.querying.coding import DATE_PARTS, MEASURES
from hushtable.sources.profile import Column

MAX_CONDITIONS = 4
# Arithmetic may convert a unit by one of these, though the question does not give it.
_FACTORS = (0.5, 2, 7, 12, 60, 100, 365, 1000)
_SIGNS = '(" > " | " >= " | " < " | " <= " | " == " | " != ")'
_DATE = r"/(19|20)[0-9][0-9](-[01][0-9](-[0-3][0-9])?)?/"
# The answer types that a query can give, and the shape of each.
TYPES: dict[AnswerType, str] = {"number": "figure", "name": "one", "list": "many", "table": "many"}
# What may be wanted of a figure for each group, by shape.
_RESULTS = {
    "figure": (
        f'"how many with" {_SIGNS} LIMIT',
        'MEASURE " of those"',
        f'"percent change from " {_DATE} " to " {_DATE}',
    ),
    "one": ('"name of the highest"', '"name of the lowest"'),
    "many": (
        '"table"',
        '"percent of the total"',
        '("top " | "bottom ") COUNT',
        f'"names with" {_SIGNS} LIMIT',
    ),
}


def query_grammar(facts: Facts, wanted: Collection[AnswerType]) -> str:
    """Allow only queries that give one of the `wanted` types, which must be among `TYPES`."""
    shapes = {TYPES[each] for each in wanted}
    said = numbers_in(facts.question)
    rules = {
        "LIMIT": _numbers([*said, 0, 1]),
        "FACTOR": _numbers([*said, 1, *_FACTORS]),
        "COUNT": _numbers([1, *(number for number in said if number >= 1 and number % 1 == 0)]),
        "PERIOD": f"{_DATE} | {one_of(typed for typed, _ in facts.periods)}",
        "MEASURE": _words(MEASURES),
        "RESULT": " | ".join(result for shape in sorted(shapes) for result in _RESULTS[shape]),
    }
    for place, view in enumerate(facts.views):
        rules |= _rules_of(view, facts, shapes, place)
    rules["QUERY"] = " | ".join(f"QUERY_{place}" for place in range(len(facts.views)))
    return "start: QUERY\n" + "".join(f"{name}: {rule}\n" for name, rule in rules.items())


def _rules_of(view: View, facts: Facts, shapes: Collection[str], place: int) -> dict[str, str]:
    columns = list(view.columns.values())[:MAX_COLUMNS]
    name, number, date, amount, test, rows = (
        f"{rule}_{place}" for rule in ("NAME", "NUMBER", "DATE", "AMOUNT", "TEST", "ROWS")
    )
    figures = [
        '"count of rows"',
        f'"count of different " {name}',
        f'MEASURE " of " {amount}',
        f'"percent with " {test}',
    ]
    group = f'({name} | ({_words(DATE_PARTS)}) " of " {date})'
    figure = f"({' | '.join(figures)})"
    end, by = '"at the " ("highest " | "lowest ")', f"({number} | {date})"
    labels = one_of(column.name for column in columns if not column.is_measure)
    ungrouped = {
        "figure": figure,
        "one": f'"values of " {labels} "\\nResult: " {end} "1 " {by}',
        "many": f'"values of " {name} "\\nResult: " ("all" | {end} COUNT " " {by})',
    }
    bodies = [
        f'{figure} " per " {group} "\\nResult: " RESULT',
        *(ungrouped[s] for s in sorted(shapes)),
    ]
    factor = f"({number} | FACTOR)"
    head = json.dumps(f"Table: {view.name}\nFigure: ", ensure_ascii=False)
    return {
        name: one_of(column.name for column in columns),
        number: one_of(c.name for c in columns if c.type == "number" and not c.is_id),
        date: one_of(column.name for column in columns if column.type == "date"),
        amount: f'{number} ((" * " | " / " | " + " | " - ") {factor}){{0,3}}'
        f' | "days from " {date} " to " ({date} | "today")',
        test: " | ".join(
            [
                f'{name} (" is empty" | " is not empty")',
                f"{number} {_SIGNS} (LIMIT | {number})",
                f'{date} (" in " | " before " | " after ") PERIOD',
                f'"month of " {date} " is " {one_of(calendar.month_name[1:])}',
                f'"weekday of " {date} " is " {one_of(calendar.day_name)}',
                *(each for column in columns for each in _tests_of(column, facts)),
            ]
        ),
        rows: f'"all" | {test} (" and " {test}){{0,{MAX_CONDITIONS - 1}}}',
        f"QUERY_{place}": f'{head} ({" | ".join(bodies)}) "\\nRows: " ({rows})',
    }


def _tests_of(column: Column, facts: Facts) -> Iterator[str]:
    """The tests that only this column can be put to, with its own values."""
    name = one_of([column.name])
    found = [each for each in facts.values if each.column.name == column.name]
    values = [value for each in found for value in each.values[:MAX_VALUES]]
    if column.type == "boolean":
        yield f'{name} (" is True" | " is False")'
    elif column.type == "number" and column.is_id:
        yield f"{name} {_SIGNS} LIMIT"
    elif column.type == "text":
        if column.distinct <= MAX_VALUES:
            values += (str(value) for value, _ in column.common)
        if values:
            yield f'{name} (" is " | " is not ") {one_of(values)} (" or " {one_of(values)}){{0,4}}'
        if found:
            yield f'{name} " contains " {one_of(each.as_in_cells for each in found)}'


def _numbers(numbers: Iterable[float]) -> str:
    return _words(sorted({f"{number:.12g}" for number in numbers}))


def _words(choices: Iterable[str]) -> str:
    return " | ".join(map(json.dumps, choices)) or NOTHING
