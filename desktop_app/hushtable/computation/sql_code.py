"""Derive a `Computation` from a SELECT by following its syntax tree. Nothing is run."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from hushtable.computation import algebra
from hushtable.computation.terms import (
    Computation,
    Constant,
    Field,
    Filter,
    Measure,
    Opaque,
    Operation,
    Order,
    Term,
    find,
)

_OPERATIONS: dict[type[exp.Expr], str] = {
    exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/", exp.Mod: "%", exp.Pow: "**",
    exp.And: "and", exp.Or: "or", exp.EQ: "==", exp.NEQ: "!=", exp.LT: "<", exp.LTE: "<=",
    exp.GT: ">", exp.GTE: ">=", exp.Not: "not", exp.Neg: "negative", exp.Abs: "abs",
    exp.Sqrt: "sqrt", exp.Length: "length", exp.Coalesce: "filled",
}  # fmt: skip
_MEASURES: dict[type[exp.Expr], str] = {
    exp.Sum: "sum", exp.Avg: "mean", exp.Min: "min", exp.Max: "max", exp.Median: "median",
    exp.Count: "count", exp.Stddev: "std", exp.StddevSamp: "std", exp.Variance: "var", exp.Corr: "corr",
}  # fmt: skip
_DATE_PARTS = {"year", "quarter", "month", "week", "day", "hour"}
_PERIODS = {
    "day": "date", "week": "week", "month": "calendar month", "quarter": "calendar quarter",
    "year": "year",
}  # fmt: skip
_CLAUSES = {
    "expressions", "from_", "joins", "where", "group", "having", "distinct", "order", "limit",
    "offset",
}  # fmt: skip
_UNCHANGING = (
    exp.Paren,
    exp.Alias,
    exp.Subquery,
    exp.Cast,
    exp.Round,
    exp.Lower,
    exp.Upper,
    exp.Trim,
)


def read_sql(query: str, tables: Mapping[str, Collection[str]]) -> Term:
    """Describe the result of a query. `tables` gives each table's column names."""
    try:
        return _Reader(tables).read(sqlglot.parse_one(query, read="postgres"))
    except (SqlglotError, ValueError, RecursionError):
        return Opaque()


class _Reader:
    def __init__(self, tables: Mapping[str, Collection[str]]) -> None:
        self._tables = {name.lower(): name for name in tables}
        self._columns = {name.lower(): name for names in tables.values() for name in names}

    def read(self, node: exp.Expr) -> Term:
        match node:
            case exp.Select():
                return self._select(node)
            case exp.Table() if name := self._tables.get(node.name.lower()):
                return Computation((name,))
            case exp.Column():
                return Field(self._columns.get(node.name.lower(), node.name))
            case exp.Literal() | exp.Boolean() | exp.Neg(this=exp.Literal()):
                value = node.to_py()
                return Constant(value if isinstance(value, str | int) else float(value))
            case _ if isinstance(node, _UNCHANGING):
                return self.read(node.this)
            case exp.Count(this=exp.Distinct() as different):
                return Measure("nunique", tuple(map(self.read, different.expressions)))
            case exp.Count(this=exp.Star() | exp.Literal()):
                return Measure("count")
            case _ if type(node) in _MEASURES:
                return Measure(_MEASURES[type(node)], self._parts(node))
            case exp.Coalesce() if len(node.expressions) != 1:
                return Opaque(self._parts(node))
            case _ if type(node) in _OPERATIONS:
                return Operation(_OPERATIONS[type(node)], self._parts(node))
        test = self._test(node) or self._date_part(node) or Opaque(self._parts(node))
        return Operation("not", (test,)) if node.args.get("negate") else test

    def _parts(self, node: exp.Expr) -> tuple[Term, ...]:
        return tuple(map(self.read, node.iter_expressions()))

    def _test(self, node: exp.Expr) -> Term | None:
        match node:
            case exp.Is(expression=exp.Null()):
                return Operation("missing", (self.read(node.this),))
            case exp.Between() if not node.args.get("symmetric"):
                return Operation("between", self._parts(node))
            case exp.In():
                cell, *among = self._parts(node)
                values = tuple(each.value for each in among if isinstance(each, Constant))
                if len(values) == len(among):
                    return Operation("in", (cell, Constant(values)))
                return Operation("in", (cell, *among)) if len(among) == 1 else None
            case exp.Like() | exp.ILike() if node.expression.is_string:
                pattern: str = node.expression.name
                names = {
                    (1, 1): "contains",
                    (0, 1): "starts with",
                    (1, 0): "ends with",
                    (0, 0): "==",
                }
                name = names[pattern.startswith("%"), pattern.endswith("%")]
                if not {"%", "_"} & set(text := pattern.strip("%")):
                    return Operation(name, (self.read(node.this), Constant(text)))
        return None

    def _date_part(self, node: exp.Expr) -> Term | None:
        if isinstance(node, exp.Extract):
            unit = node.name.lower()
            return Operation(unit, (self.read(node.expression),)) if unit in _DATE_PARTS else None
        if isinstance(node, exp.TimestampTrunc):
            unit = node.text("unit").lower()
            return Operation(_PERIODS[unit], (self.read(node.this),)) if unit in _PERIODS else None
        return None

    def _select(self, select: exp.Select) -> Term:
        start = select.args.get("from_")
        joins = select.args.get("joins") or []
        parts = [self.read(each.this) for each in (start, *joins) if each]
        tables = [part for part in parts if isinstance(part, Computation)]
        nested = not all(table.is_whole for table in tables)
        if not parts or tables != parts or (nested and joins) or not _is_plain(select):
            return Opaque((*parts, *map(self.read, select.find_all(exp.Table, exp.Column))))
        rows = algebra.on_result(tables[0]) if nested else Computation(
            tuple(name for table in tables for name in table.tables),
            tuple(map(self._join_keys, joins)),
        )  # fmt: skip
        shown = {each.alias_or_name.lower(): self.read(each) for each in select.expressions}
        values = () if select.is_star else tuple(map(self.read, select.expressions))

        def key(node: exp.Expr) -> Term:
            """GROUP BY and ORDER BY may name what is selected, or count it."""
            if node.is_int and 0 < int(node.name) <= len(values):
                return values[int(node.name) - 1]
            return (
                shown.get(node.name.lower()) or self.read(node)
                if isinstance(node, exp.Column)
                else self.read(node)
            )

        grouping, ordering = select.args.get("group"), select.args.get("order")
        groups = tuple(map(key, grouping.expressions)) if grouping else ()
        figures = tuple(value for value in values if value not in groups)
        first = ordering.expressions[0] if ordering else None
        return replace(
            rows,
            filters=tuple(self._conditions(select.args.get("where"))),
            groups=groups,
            values=figures if groups else values,
            measured=bool(groups) or any(find(Measure, *values)),
            having=tuple(self._conditions(select.args.get("having"))),
            distinct=bool(select.args.get("distinct")),
            order=first and Order(key(first.this), bool(first.args.get("desc"))),
            kept=_kept(select),
            labels_only=bool(groups) and not figures,
            rows_code="" if nested else _rows_code(select),
        )

    def _join_keys(self, join: exp.Join) -> str:
        keys = join.args.get("using") or [test.this for test in _all_of(join.args.get("on"))]
        names = (self._columns.get(key.name.lower(), key.name) for key in keys)
        return " and ".join(names) or ("their shared columns" if join.method else "nothing")

    def _conditions(self, clause: exp.Expr | None) -> Iterator[Filter]:
        for test in _all_of(clause and clause.this):
            yield Filter(self.read(test), test.sql("postgres"))


def _all_of(condition: exp.Expr | None) -> list[exp.Expr]:
    """The tests that are joined by AND."""
    if condition is None:
        return []
    condition = condition.unnest()
    return list(condition.flatten()) if isinstance(condition, exp.And) else [condition]


def _is_plain(select: exp.Select) -> bool:
    """Whether a `Computation` can hold every clause of the query."""
    clauses = {name: clause for name, clause in select.args.items() if clause}
    matches = (test for join in clauses.get("joins", ()) for test in _all_of(join.args.get("on")))
    return (
        clauses.keys() <= _CLAUSES
        and not isinstance(clauses.get("limit"), exp.Fetch)
        and not ("distinct" in clauses and clauses["distinct"].args.get("on"))
        and not select.find(exp.TableSample, exp.Rollup, exp.Cube, exp.GroupingSets)
        and all(map(_matches_columns, matches))
    )


def _matches_columns(test: exp.Expr) -> bool:
    return isinstance(test, exp.EQ) and all(
        isinstance(side, exp.Column) for side in (test.left, test.right)
    )


def _kept(select: exp.Select) -> tuple[int, int | None] | None:
    """The range of places that LIMIT and OFFSET keep."""
    limit, offset = (
        int(clause.expression.name)
        if (clause := select.args.get(name)) and clause.expression
        else None
        for name in ("limit", "offset")
    )
    if limit is None:
        return (offset, None) if offset else None
    return (offset or 0, (offset or 0) + limit)


def _rows_code(select: exp.Select) -> str:
    """Code for the rows that pass the filters, which stay in the database until they are shown."""
    rows = exp.select("*")
    for clause in ("from_", "joins", "where"):
        rows.set(clause, select.copy().args.get(clause))
    return f"rows_of({rows.sql('postgres')!r})"
