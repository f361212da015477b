"""Find the statements that change a value where it is, after which it is no longer known."""

import ast
from collections.abc import Iterator

# Methods that change a list or a dict where it is.
_EDITS = {"sort", "reverse", "append", "extend", "insert", "remove", "pop", "update", "clear"}


def edits_in_place(node: ast.expr) -> bool:
    """Whether an expression is a call that changes its subject."""
    match node:
        case ast.Call(ast.Attribute(_, method)) if method in _EDITS:
            return True
    return "inplace=True" in ast.unparse(node)


def changed_names(statement: ast.stmt) -> Iterator[str]:
    """The names whose values a statement may change."""
    for node in ast.walk(statement):
        if isinstance(node, ast.FunctionDef):
            yield node.name
        is_edit = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
        if is_edit or isinstance(getattr(node, "ctx", None), ast.Store):
            while isinstance(node, ast.Expr | ast.Call | ast.Attribute | ast.Subscript):
                node = node.func if isinstance(node, ast.Call) else node.value
            if isinstance(node, ast.Name):
                yield node.id
