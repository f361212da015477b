"""Which tables the code of an answer or a chart reads."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from hushtable.analyst.steps import Answer
from hushtable.sources.source import Table

STACK = re.compile(r"(?m)^(\w+) = pd\.concat\(\{(.*)\}, names=.*\.reset_index\(drop=True\)$")


def mentions(code: str, table: str) -> bool:
    return re.search(rf"(?<![\w'\"]){re.escape(table)}(?![\w'\"])", code) is not None


def tables_in(tables: Sequence[Table], code: str) -> Sequence[Table]:
    return [table for table in tables if mentions(code, table.name)] or tables


def unstacked(code: str, appended: Mapping[str, str]) -> str:
    """Make code that stacks files itself use their table, once a step has appended them all."""

    def whole(line: re.Match[str]) -> str:
        tables = {appended.get(part, part) for part in re.findall(r": (\w+)", line[2])}
        return f"{line[1]} = {tables.pop()}" if len(tables) == 1 else line[0]

    return STACK.sub(whole, code) if appended else code


def with_table_named(name: str, answer: Answer) -> Answer:
    """Make an answer's code say which table its `df` is.

    Code calls a lone table `df`. Once it has company, that code must say which it meant.
    """

    def named(code: str) -> str:
        needs = mentions(code, "df") and not re.search(r"(?m)^df = (?!df\b)", code)
        return f"df = {name}\n{code}" if needs else code

    if not answer.code or (code := named(answer.code)) == answer.code:
        return answer
    if chart := answer.chart:
        selection = chart.selection and named(chart.selection)
        chart = replace(chart, code=named(chart.code), selection=selection)
    rows_code = answer.rows_code and named(answer.rows_code)
    return replace(answer, code=code, rows_code=rows_code, chart=chart)
