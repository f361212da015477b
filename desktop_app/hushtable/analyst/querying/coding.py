"""Turn a query into the reply that the model might have written: a plan, and pandas."""

import ast
import re
from collections.abc import Mapping, Sequence
from itertools import groupby

from hushtable.analyst.actions import AnswerType
from hushtable.analyst.facts.periods import DATES

MEASURES = ("sum", "mean", "median", "max", "min")
DATE_PARTS = {
    "year": "to_period('Y')",
    "quarter": "to_period('Q')",
    "month": "to_period('M')",
    "day": "to_period('D')",
    "weekday": "day_name()",
    "hour": "hour",
}
# A date is a year, a month or a day by how many hyphens it has.
_FREQUENCIES = "YMD"
_DATE_SIGNS = {"in": "==", "before": "<", "after": ">"}
_WORD = re.compile(r"'(?:[^'\\]|\\.)*'|\S+")

Words = Sequence[str]


class QueryError(ValueError):
    """The text is no query, or one that means nothing."""


def reply_for(query: str, periods: Mapping[str, str]) -> str:
    """`periods` has the code for each period that the question names, by its words."""
    parts = dict(line.partition(": ")[::2] for line in query.split("\n"))
    if not {"Table", "Figure", "Rows"} <= parts.keys():
        raise QueryError(query)
    figure, result, rows = (_WORD.findall(parts.get(n, "")) for n in ("Figure", "Result", "Rows"))
    writer = _Writer(parts["Table"], periods)
    writer.keep(rows)
    wanted, code = writer.answer(figure, result)
    steps = [parts["Figure"], parts.get("Result")]
    if rows != ["all"]:
        steps.insert(0, f"rows where {parts['Rows']}")
    plan = f"# Answer type: {wanted}. Plan: {'; '.join(filter(None, steps))}"
    return "\n".join([plan, *writer.lines, f"answer = {code}"])


class _Writer:
    """Gathers the `lines` that come before the answer. `rows` names the rows that count so far."""

    def __init__(self, table: str, periods: Mapping[str, str]) -> None:
        self.lines: list[str] = []
        self._rows, self._periods = table, periods

    def keep(self, conditions: Words) -> None:
        if conditions != ["all"]:
            runs = groupby(conditions, lambda word: word == "and")
            tests = " & ".join(f"({self._test(list(run))})" for joins, run in runs if not joins)
            self.lines.append(f"kept = {self._rows}[{tests}]")
            self._rows = "kept"

    def answer(self, figure: Words, result: Words) -> tuple[AnswerType, str]:
        match figure, result:
            case ["values", "of", name], ["all"]:
                return "list", f"{self._cells(name)}.unique().tolist()"
            case ["values", "of", name], ["at", "the", end, count, by]:
                if count == "1":
                    place = "idxmax" if end == "highest" else "idxmin"
                    return "name", f"{self._rows}.loc[{self._cells(by)}.{place}(), {name}]"
                ranked = "nlargest" if end == "highest" else "nsmallest"
                return "list", f"{self._rows}.{ranked}({count}, {by})[{name}].tolist()"
        if "per" not in figure:
            return "number", self._figure(figure, None)
        middle = figure.index("per")
        per = self._figure(figure[:middle], self._group(figure[middle + 1 :]))
        self.lines.append(f"per = {per}")
        return _of_groups(result)

    def _figure(self, words: Words, group: str | None) -> str:
        rows = f"{self._rows}.groupby({group})" if group else self._rows
        match words:
            case ["count", "of", "rows"]:
                return f"{rows}.size()" if group else f"len({rows})"
            case ["count", "of", "different", name]:
                return f"{rows}[{name}].nunique()"
            case ["percent", "with", *test]:
                return f"{rows}[{self._added('mark', self._test(test))}].mean() * 100"
            case [measure, "of", name]:
                return f"{rows}[{name}].{measure}()"
            case [measure, "of", "days", "from", start, "to", end]:
                days = f"({self._cells(end)} - {self._cells(start)}).dt.days"
                return f"{rows}[{self._added('days', days)}].{measure}()"
            case [measure, "of", *formula]:
                amount = " ".join(map(self._cells, formula))
                return f"{rows}[{self._added('amount', amount)}].{measure}()"
        raise QueryError(words)

    def _group(self, words: Words) -> str:
        match words:
            case [part, "of", name]:
                return f"{self._cells(name)}.dt.{DATE_PARTS[part]}"
        return " ".join(words)

    def _test(self, words: Words) -> str:
        match words:
            case ["month" | "weekday" as part, "of", name, "is", value]:
                named = "month_name" if part == "month" else "day_name"
                return f"{self._cells(name)}.dt.{named}() == {value}"
            case [name, "is", "empty"]:
                return f"{self._cells(name)}.isna()"
            case [name, "is", "not", "empty"]:
                return f"{self._cells(name)}.notna()"
            case [name, "is", value]:
                return f"{self._cells(name)} == {value}"
            case [name, "is", "not", *values]:
                return f"~{self._cells(name)}.isin([{', '.join(values[::2])}])"
            case [name, "is", *values]:
                return f"{self._cells(name)}.isin([{', '.join(values[::2])}])"
            case [name, "contains", text]:
                return f"{self._cells(name)}.str.contains({text}, case=False, regex=False)"
            case [name, "in" | "before" | "after" as relation, period]:
                return self._dated(self._cells(name), relation, period)
            case [_, _, _]:
                return " ".join(map(self._cells, words))
        raise QueryError(words)

    def _dated(self, dates: str, relation: str, period: str) -> str:
        if not period.startswith("'"):
            frequency = _FREQUENCIES[period.count("-")]
            return f"{dates}.dt.to_period({frequency!r}) {_DATE_SIGNS[relation]} {period!r}"
        code = self._periods[ast.literal_eval(period)]
        if DATES not in code:
            return f"{dates}.dt.normalize() {_DATE_SIGNS[relation]} {code}"
        if relation != "in" and " == " not in code:
            raise QueryError(period)
        return code.replace(" == ", f" {_DATE_SIGNS[relation]} ").replace(DATES, dates)

    def _cells(self, word: str) -> str:
        """The code for a column. Any other word stands for itself."""
        return f"{self._rows}[{word}]" if word.startswith("'") else word

    def _added(self, name: str, code: str) -> str:
        self.lines.append(f"{self._rows}[{name!r}] = {code}")
        return repr(name)


def _of_groups(result: Words) -> tuple[AnswerType, str]:
    """What is wanted of `per`, which has a figure for each group."""
    match result:
        case ["table"]:
            return "table", "per"
        case ["name", "of", "the", end]:
            return "name", "per.idxmax()" if end == "highest" else "per.idxmin()"
        case ["top" | "bottom" as end, count]:
            return "table", f"per.{'nlargest' if end == 'top' else 'nsmallest'}({count})"
        case ["names", "with", sign, limit]:
            return "list", f"per[per {sign} {limit}].index.tolist()"
        case ["how", "many", "with", sign, limit]:
            return "number", f"(per {sign} {limit}).sum()"
        case [measure, "of", "those"]:
            return "number", f"per.{measure}()"
        case ["percent", "of", "the", "total"]:
            return "table", "per / per.sum() * 100"
        case ["percent", "change", "from", first, "to", last]:
            return "number", f"(per[{last!r}] / per[{first!r}] - 1) * 100"
    raise QueryError(result)
