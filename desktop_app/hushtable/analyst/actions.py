"""Read a reply: the model's plan, and the action that it chose."""

import ast
from dataclasses import dataclass
from typing import Any, Literal, get_args

AnswerType = Literal["number", "name", "date", "yes or no", "list", "table", "named values"]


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


Choice = Compute | Draw | Refuse | Describe | SearchDocuments


def read_reply(reply: str) -> tuple[str, Choice]:
    """Whatever is not a well-formed call is code, and the kernel says what is wrong with it."""
    plan, code = "", reply.strip()
    if code.startswith("#"):
        plan, _, code = code[1:].partition("\n")
    try:
        choice = _call_in(ast.parse(code).body)
    except (SyntaxError, ValueError, RecursionError):
        choice = None
    return plan.strip(), choice or Compute(code)


def type_in(plan: str) -> AnswerType | None:
    return next((t for t in get_args(AnswerType) if plan.startswith(f"Answer type: {t}.")), None)


def _call_in(statements: list[ast.stmt]) -> Choice | None:
    match statements:
        case [*before, ast.Expr(ast.Call() as call) | ast.Assign(value=ast.Call() as call)]:
            named = {keyword.arg or "": keyword.value for keyword in call.keywords}
        case _:
            return None
    match ast.unparse(call.func), call.args:
        case "describe", []:
            return Describe()
        case "search_documents", _:
            return SearchDocuments()
        case "missing" | "cannot" as name, [ast.Constant(str(what))]:
            nearest = str(ast.literal_eval(named["nearest"])) if "nearest" in named else ""
            return Refuse("data" if name == "missing" else "app", what, nearest)
        case "chart", [table, ast.Constant(mark)]:
            where = named.pop("where", None)
            rows = ast.unparse(ast.Subscript(table, where) if where else table)
            roles = {name: ast.literal_eval(value) for name, value in named.items()}
            # A pie has no axes, so its slices may be given as its colours, and their size as x.
            if mark == "pie" and "color" in roles and "y" not in roles and "x" in roles:
                roles |= {"x": roles.pop("color"), "y": roles["x"]}
            return Draw("\n".join([*map(ast.unparse, before), rows]), {"mark": mark, **roles})
    return None
