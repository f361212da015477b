"""A step as the model writes it: a call with named, literal arguments."""

import ast
from typing import Any

from hushtable.analyst.words import quoted
from hushtable.cleaning.step import Step
from hushtable_methods.declaring import Method
from hushtable_methods.steps import STEPS

OFFERED = [method for method in STEPS.values() if method.examples]


def written(method: Method, arguments: dict[str, Any]) -> str:
    given = (
        f'{name}="{arguments[name]}"'
        if parameter.kind in ("formula", "condition")
        else f"{name}={_literal(arguments[name])}"
        for name, parameter in method.parameters.items()
        if name in arguments
    )
    return f"{method.name}({', '.join(given)})"


def _literal(value: Any) -> str:
    return quoted(value) if isinstance(value, str) else repr(value)


def steps_in(reply: str) -> list[Step] | None:
    """Read a reply as steps. None unless every line is a step's call: then it is pandas."""
    try:
        steps = [_step_in(statement) for statement in ast.parse(reply.strip()).body]
    except (SyntaxError, ValueError, TypeError, RecursionError):
        return None
    return steps or None


def assigning(code: str) -> str:
    """Make code that ends in a table assign that to `df`, as a notebook's reader would expect."""
    try:
        last = ast.parse(code).body[-1]
    except (SyntaxError, ValueError, IndexError, RecursionError):
        return code
    match last:
        case ast.Expr(ast.Call(ast.Attribute(attr=name), keywords=named)) if name in (
            "insert",
            "update",
            "pop",
        ) or any(each.arg == "inplace" for each in named):
            return code
        case ast.Expr(col_offset=0):
            lines = code.splitlines()
            lines[last.lineno - 1] = f"df = {lines[last.lineno - 1]}"
            return "\n".join(lines)
    return code


def _step_in(statement: ast.stmt) -> Step:
    match statement:
        case ast.Expr(ast.Call(ast.Name(name), [], named)) if name in STEPS:
            return Step(name, {each.arg or "": ast.literal_eval(each.value) for each in named})
    raise ValueError("not a call of a method")
