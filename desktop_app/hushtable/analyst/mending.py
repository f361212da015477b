"""Slips that make code fail, and that can mean only one thing.

A small model that is told of one writes the same again. So code that failed is tried once more
without it. Code that runs never comes here.
"""

import ast
from functools import reduce
from itertools import pairwise


def with_brackets(code: str) -> str | None:
    """For conditions joined as plain Python joins them: `a == 1 & b == 2`, or by `and`."""
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError):
        return None
    before = ast.unparse(tree)
    after = ast.unparse(_Bracketing().visit(tree))
    return after if after != before else None


class _Bracketing(ast.NodeTransformer):
    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        *inner, last = node.comparators
        joints = [each for each in inner if isinstance(each, ast.BinOp)]
        signs = {type(joint.op) for joint in joints}
        if len(joints) < len(inner) or signs not in ({ast.BitAnd}, {ast.BitOr}):
            return node
        sides = [node.left, *(side for joint in joints for side in (joint.left, joint.right)), last]
        pairs = list(pairwise(sides))[::2]
        tests = [ast.Compare(a, [op], [b]) for op, (a, b) in zip(node.ops, pairs, strict=True)]
        return _joined(list(tests), joints[0].op)

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        self.generic_visit(node)
        if not all(isinstance(value, ast.Compare) for value in node.values):
            return node
        return _joined(node.values, ast.BitAnd() if isinstance(node.op, ast.And) else ast.BitOr())


def _joined(tests: list[ast.expr], sign: ast.operator) -> ast.expr:
    return reduce(lambda left, right: ast.BinOp(left, sign, right), tests)
