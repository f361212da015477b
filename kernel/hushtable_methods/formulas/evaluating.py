"""Work a formula out for every row of a table."""

import ast
import operator
from functools import reduce
from typing import Any

import pandas as pd

from hushtable_methods.cells import Cells, MisfitError, kind_of, no_column, tidy_numbers
from hushtable_methods.formulas.functions import FUNCTIONS, concatenated
from hushtable_methods.formulas.operands import (
    Operator,
    calculated,
    compared,
    numeric,
    passing,
    spread,
)
from hushtable_methods.formulas.parsing import parsed

_ARITHMETIC: dict[type, Operator] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.Div: operator.truediv, ast.Pow: operator.pow,
}  # fmt: skip
_ORDERS: dict[type, Operator] = {
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le,
    ast.Gt: operator.gt, ast.GtE: operator.ge,
}  # fmt: skip


def worked_out(table: pd.DataFrame, formula: str) -> Cells:
    cells = _column_from(table, parsed(formula))
    return tidy_numbers(cells) if kind_of(cells) == "number" else cells


def rows_where(table: pd.DataFrame, condition: str) -> Cells:
    return passing(_column_from(table, parsed(condition)))


def _column_from(table: pd.DataFrame, node: ast.expr) -> Cells:
    """Only a table's own column keeps its name, which errors then give."""
    cells = spread(_value_from(table, node), table.index)
    is_own = isinstance(node, ast.Call) and ast.unparse(node.func) == "column"
    return cells if is_own else cells.rename(None)


def _value_from(table: pd.DataFrame, node: ast.expr) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.Call(ast.Name("column"), [ast.Constant(str(name))]):
            return _named_column(table, name)
        case ast.Call(ast.Name("TODAY"), []):
            return table.attrs.get("today") or pd.Timestamp.today().normalize()
        case ast.Call(ast.Name(name), given, []):
            return _called(name, [_column_from(table, each) for each in given])
        case ast.UnaryOp(ast.Not(), operand):
            return ~passing(_column_from(table, operand))
        case ast.UnaryOp(ast.USub(), ast.Constant(float(number))):
            return -number
        case ast.UnaryOp(ast.USub(), operand):
            return -numeric(_column_from(table, operand))
        case ast.BoolOp(word, tests):
            both = operator.and_ if isinstance(word, ast.And) else operator.or_
            return reduce(both, (passing(_column_from(table, test)) for test in tests))
        case ast.BinOp(left, ast.BitAnd(), right):
            return concatenated(_column_from(table, left), _column_from(table, right))
        case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
            sides = _column_from(table, left), _column_from(table, right)
            return calculated(_ARITHMETIC[type(sign)], *sides)
        case ast.Compare(left, signs, rights):
            pairs = zip([left, *rights], signs, rights, strict=False)
            return reduce(operator.and_, (_tested(table, *pair) for pair in pairs))
    raise MisfitError("The formula lacks a sign or a comma between two of its parts.")


def _tested(table: pd.DataFrame, left: ast.expr, sign: ast.cmpop, right: ast.expr) -> Cells:
    cells = _column_from(table, left)
    if type(sign) in _ORDERS:
        return compared(_ORDERS[type(sign)], cells, _value_from(table, right))
    items = right.elts if isinstance(right, ast.Tuple) else [right]
    tests = (compared(operator.eq, cells, _value_from(table, item)) for item in items)
    among: Cells = reduce(operator.or_, tests, pd.Series(False, table.index))
    return ~among if isinstance(sign, ast.NotIn) else among


def _named_column(table: pd.DataFrame, name: str) -> Cells:
    names = {str(each).casefold(): each for each in table.columns}
    if name in table.columns or name.casefold() in names:
        return table[name if name in table.columns else names[name.casefold()]]
    raise no_column(table, name)


def _called(name: str, given: list[Cells]) -> Cells:
    if name not in FUNCTIONS:
        raise MisfitError(f"There is no function {name}. There are {', '.join(sorted(FUNCTIONS))}.")
    try:
        return FUNCTIONS[name](*given)
    except (TypeError, ValueError, IndexError) as error:
        raise MisfitError(f"{name} was not given the parts that it needs.") from error
