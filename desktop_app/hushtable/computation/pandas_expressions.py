"""Terms as pandas: a value for each row, or a figure for each group."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial

from hushtable.computation.recipe import NoRecipeError
from hushtable.computation.terms import (
    COMPARISONS,
    Computation,
    Constant,
    Field,
    Measure,
    Operation,
    Relative,
    Term,
)
from hushtable.computation.words import Naming, phrase

_SIGNS = {sign: sign for sign in (*COMPARISONS, "+", "-", "*", "/", "//", "%", "**")}
_SIGNS |= {"and": "&", "or": "|"}
_OF_EITHER = {"not": "(~{})", "negative": "(-{})", "abs": "abs({})", "sqrt": "np.sqrt({})"}
_OF_GROUPS = _OF_EITHER | {
    "change": "{}.diff()", "relative change": "{}.pct_change()", "running total": "{}.cumsum()",
    "moving average": "{}.rolling({}).mean()", "between": "{}.between({}, {})",
}  # fmt: skip
_OF_CELLS = _OF_EITHER | {
    "in": "{}.isin({})", "between": "{}.between({}, {})", "missing": "{}.isna()",
    "contains": "{}.str.contains({}, case={}, regex={}, na=False)",
    "starts with": "{}.str.startswith({})", "ends with": "{}.str.endswith({})",
    "length": "{}.str.len()", "lower": "{}.str.lower()", "upper": "{}.str.upper()",
    "strip": "{}.str.strip()", "filled": "{}.fillna({})", "only if": "{}.where({})",
    "round": "{}.round({})", "as type": "{}.astype({})", "as date": "pd.to_datetime({})",
    "log": "np.log({})", "log10": "np.log10({})", "date": "{}.dt.normalize()",
    "week": "{}.dt.to_period('W')", "calendar month": "{}.dt.to_period('M')",
    "calendar quarter": "{}.dt.to_period('Q')", "period": "{}.dt.to_period({})",
    "weekday": "{}.dt.day_name()", "month name": "{}.dt.month_name()",
    "seconds": "{}.dt.total_seconds()",
    **{n: f"{{}}.dt.{n}" for n in ("year", "month", "day", "quarter", "hour", "days", "dayofweek")},
}  # fmt: skip
_WITH_ONE_MORE = {"between": "{}.between({}, {}, {})", "only if": "{}.where({}, {})"}
_METHODS = {"count if": "sum", "share": "mean"}


def tidy(code: str) -> str:
    """Drop the needless brackets that were put round everything for safety."""
    return ast.unparse(ast.parse(code))


def one_or_list(items: Sequence[object]) -> str:
    return repr(items[0] if len(items) == 1 else list(items))


class Expressions(ABC):
    """Writes terms as pandas expressions, and adds to `lines` what must come before them.

    `rows` is what the code calls its rows. The names that it makes end in `suffix`.
    """

    def __init__(self, rows: str, lines: list[str], called: Naming, suffix: str) -> None:
        self.rows, self._lines, self._called, self._suffix = rows, lines, called, suffix
        self._added: dict[Term, str] = {}

    @abstractmethod
    def _nested(self, rows: Computation, as_list: bool = False) -> str:
        """The value of a computation that stands within this one."""

    def cells(self, term: Term) -> str:
        match term:
            case Field(name):
                return f"{self.rows}[{name!r}]"
            case Operation("repeated", ()):
                return f"{self.rows}.duplicated()"
            case Operation("not", (Operation("missing", (part,)),)):
                return f"{self.cells(part)}.notna()"
            case Operation("in", (part, Computation() as among)):
                return f"{self.cells(part)}.isin({self._nested(among, as_list=True)})"
        return self._expression(term, self.cells, _OF_CELLS)

    def _expression(self, term: Term, write: Callable[[Term], str], forms: dict[str, str]) -> str:
        match term:
            case Constant(value):
                return f"({list(value) if isinstance(value, tuple) else value!r})"
            case Relative(code):
                return f"({code})"
            case Computation():
                return self._nested(term)
            case Operation("-", parts) if any(
                isinstance(getattr(p, "value", 0), str) for p in parts
            ):
                days = (f"pd.Timestamp({write(p)})" if isinstance(p, Constant) else write(p) for p in parts)  # fmt: skip
                return f"({' - '.join(days)})"
            case Operation(name, parts) if name in _SIGNS:
                return f"({f' {_SIGNS[name]} '.join(map(write, parts))})"
            case Operation(name, parts) if name in forms:
                for form in (forms[name], _WITH_ONE_MORE.get(name, "")):
                    if form.count("{}") == len(parts):
                        return form.format(*map(write, parts))
        raise NoRecipeError

    def _assign(self, name: str, code: str) -> str:
        self._lines.append(tidy(f"{name}{self._suffix} = {code}"))
        return name + self._suffix

    def _heading(self, term: Term) -> str:
        return phrase(term, self._called)

    def _column(self, term: Term) -> str:
        """Its name, once the rows have it."""
        if isinstance(term, Field):
            return term.name
        if term not in self._added:
            name = self._heading(term)
            while name in self._added.values():
                name += " "
            self._lines.append(tidy(f"{self.rows}[{name!r}] = {self.cells(term)}"))
            self._added[term] = name
        return self._added[term]

    def _figure(self, term: Term, rows: str, keys: Sequence[str]) -> str:
        groups = f"{rows}.groupby({one_or_list(keys)})" if keys else rows
        match term:
            case Measure("count", ()):
                return f"{groups}.size()" if keys else f"len({rows})"
            case Measure("corr", (first, second)) if not keys:
                return f"{self.cells(first)}.corr({self.cells(second)})"
            case Measure("quantile", (part, Constant(float(share)))):
                return f"{groups}[{self._column(part)!r}].quantile({share})"
            case Measure(name, (part,)) if " " not in (method := _METHODS.get(name, name)):
                if groups == self.rows:
                    return f"{self.cells(part)}.{method}()"
                return f"{groups}[{self._column(part)!r}].{method}()"
            case Operation("percent of total", (part,)):
                own, whole = (self._figure(part, rows, each) for each in (keys, ()))
                return f"({own} / {whole} * 100)"
        write = partial(self._figure, rows=rows, keys=keys)
        if not keys and isinstance(term, Operation) and term.name == "not":
            return f"(not {write(term.parts[0])})"
        return self._expression(term, write, _OF_GROUPS if keys else _OF_EITHER)
