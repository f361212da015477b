"""Read a reply: the model's plan, and the action that it chose."""

import ast
import calendar
import re
from dataclasses import dataclass
from typing import Any, Literal, get_args

AnswerType = Literal["number", "name", "date", "yes or no", "list", "table", "named values"]
# How an explanation after the code begins. No statement does, so the grammar ends a reply there.
PROSE = r"\n\n[A-Z][a-z]+(, [a-z]+)? [a-z]"
# What a model calls the number of rows, when it gives that as a chart's y.
COUNT_NAMES = ("count", "Count")


@dataclass(frozen=True)
class Compute:
    code: str


@dataclass(frozen=True)
class Draw:
    """`rows` is code whose value is the rows to draw; `roles` are the fields of a `ChartSpec`."""

    rows: str
    roles: dict[str, Any]


@dataclass(frozen=True)
class Refuse:
    """Either the data or the app `lacks` `what`. `nearest` is a question that can be answered."""

    lacks: Literal["data", "app"]
    what: str
    nearest: str = ""


@dataclass(frozen=True)
class Describe:
    pass


@dataclass(frozen=True)
class SearchDocuments:
    pass


@dataclass(frozen=True)
class Define:
    """A `word` stands for `code`, or else for a year that has this `first_month`."""

    word: str
    code: str = ""
    first_month: int = 0


@dataclass(frozen=True)
class Change:
    """What the change is, the model says when it has been shown the steps that there are."""

    table: str


@dataclass(frozen=True)
class Undo:
    pass


Choice = Compute | Draw | Refuse | Describe | SearchDocuments | Define | Change | Undo


def read_reply(reply: str) -> tuple[str, Choice]:
    """Whatever is not a well-formed call is code, and the kernel says what is wrong with it."""
    plan, code = "", re.sub(f"{PROSE}$", "", reply).strip()
    if code.startswith("#"):
        plan, _, code = code[1:].partition("\n")
    try:
        choice = _call_in(ast.parse(code).body)
    except (SyntaxError, ValueError, RecursionError):
        choice = None
    return plan.strip(), choice or Compute(code)


def type_in(plan: str) -> AnswerType | None:
    return next((t for t in get_args(AnswerType) if plan.startswith(f"Answer type: {t}.")), None)


def _rows(table: ast.expr, where: ast.expr | None) -> str:
    """The code for a chart's rows. A condition that is given as text is a query."""
    match where:
        case None:
            return ast.unparse(table)
        case ast.Constant(str(query)):
            return f"{ast.unparse(table)}.query({query!r})"
    return ast.unparse(ast.Subscript(table, where))


def _call_in(statements: list[ast.stmt]) -> Choice | None:
    match statements:
        case [*before, ast.Expr(ast.Call() as call) | ast.Assign(value=ast.Call() as call)]:
            named = {keyword.arg or "": keyword.value for keyword in call.keywords}
        case _:
            return None
    match ast.unparse(call.func), call.args:
        case "describe", []:
            return Describe()
        case "change", [ast.Name(table)]:
            return Change(table)
        case "undo", []:
            return Undo()
        case "define", [ast.Constant(str(word)), meaning]:
            return Define(word, ast.unparse(meaning))
        case "define", [ast.Constant(str(word))] if "starts" in named:
            month = ast.literal_eval(named["starts"])
            return Define(word, first_month=list(calendar.month_name).index(month))
        case "search_documents", _:
            return SearchDocuments()
        case "missing" | "cannot" as name, [ast.Constant(str(what))]:
            nearest = str(ast.literal_eval(named["nearest"])) if "nearest" in named else ""
            return Refuse("data" if name == "missing" else "app", what, nearest)
        case "chart", [view, ast.Constant(mark)]:
            rows = _rows(view, named.pop("where", None))
            roles = {
                name: ast.literal_eval(value)
                for name, value in named.items()
                if name not in ("sort", "bins")
            }
            # A count needs no column, unless that is what the bars are stacked by.
            if roles.get("aggregate") == "count" and (counted := roles.pop("y", None)):
                roles = {"color": counted, **roles} if roles.get("stacked") else roles
            # A pie has no axes, so its slices may be given as its colours, and their size as x.
            if mark == "pie" and "color" in roles and "y" not in roles and "x" in roles:
                roles |= {"x": roles.pop("color"), "y": roles["x"]}
            return Draw("\n".join([*map(ast.unparse, before), rows]), {"mark": mark, **roles})
    return None
