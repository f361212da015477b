"""Spell `rows.query("Age > 30")` as `rows[rows['Age'] > 30]`, so that it reads as any condition does."""

import ast
import re
from collections.abc import Collection
from functools import reduce
from itertools import pairwise

# What stands in quotes is matched first, and so left as it is.
_OWN_SYNTAX = re.compile(r"""('.*?'|".*?")|`(.*?)`|([&|])""")
_COLUMN = "column"


def with_plain_queries(module: ast.Module, columns: Collection[str]) -> ast.Module:
    """A query that names anything but `columns` is left as it is."""

    class Queries(ast.NodeTransformer):
        def visit_Call(self, node: ast.Call) -> ast.AST:
            self.generic_visit(node)
            match node:
                case ast.Call(ast.Attribute(rows, "query"), [ast.Constant(str(query))], []):
                    try:
                        test = ast.parse(_OWN_SYNTAX.sub(_as_python, query), mode="eval").body
                        return ast.Subscript(rows, _Mask(rows, columns).visit(test), ast.Load())
                    except (SyntaxError, LookupError):
                        return node
            return node

    Queries().visit(module)
    return module


def _as_python(part: re.Match[str]) -> str:
    """In a query, & and | bind as loosely as `and` and `or` do."""
    if part[3]:
        return " and " if part[3] == "&" else " or "
    return part[1] or f"{_COLUMN}({part[2]!r})"


class _Mask(ast.NodeTransformer):
    def __init__(self, rows: ast.expr, columns: Collection[str]) -> None:
        self._rows, self._columns = rows, columns

    def _cells(self, name: str) -> ast.expr:
        if name not in self._columns:
            raise LookupError(name)
        return ast.Subscript(self._rows, ast.Constant(name), ast.Load())

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self._cells(node.id)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name(called), [ast.Constant(str(name))]) if called == _COLUMN:
                return self._cells(name)
        return self.generic_visit(node)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        sign = ast.Invert() if isinstance(node.op, ast.Not) else node.op
        return ast.UnaryOp(sign, self.visit(node.operand))

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        sign = ast.BitAnd() if isinstance(node.op, ast.And) else ast.BitOr()
        return joined([self.visit(value) for value in node.values], sign)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        sides = pairwise(map(self.visit, [node.left, *node.comparators]))
        tests = [_test(a, sign, b) for sign, (a, b) in zip(node.ops, sides, strict=True)]
        return joined(tests, ast.BitAnd())


def _test(left: ast.expr, sign: ast.cmpop, right: ast.expr) -> ast.expr:
    """In a query, to equal a list is to be in it."""
    if not (isinstance(sign, ast.In | ast.NotIn) or isinstance(right, ast.List | ast.Tuple)):
        return ast.Compare(left, [sign], [right])
    if not isinstance(right, ast.List | ast.Tuple):
        raise LookupError
    among = ast.Call(ast.Attribute(left, "isin", ast.Load()), [right], [])
    return among if isinstance(sign, ast.In | ast.Eq) else ast.UnaryOp(ast.Invert(), among)


def joined(tests: list[ast.expr], sign: ast.operator) -> ast.expr:
    return reduce(lambda left, right: ast.BinOp(left, sign, right), tests)
