"""Derive a `Computation` from pandas code by following its syntax tree. Nothing is run."""

import ast
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from hushtable.computation import algebra, pandas_functions, pandas_methods
from hushtable.computation.calls import Call
from hushtable.computation.queries import with_plain_queries
from hushtable.computation.side_effects import changed_names, edits_in_place
from hushtable.computation.terms import (
    Computation,
    Constant,
    Filter,
    Measure,
    Opaque,
    Operation,
    Relative,
    Term,
    columns,
    find,
    is_test,
)

_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Pow: "**", ast.BitAnd: "and", ast.BitOr: "or", ast.And: "and", ast.Or: "or",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.Invert: "not", ast.Not: "not", ast.USub: "negative", ast.In: "in", ast.NotIn: "not in",
}  # fmt: skip
_DATE_PARTS = {"year", "month", "day", "quarter", "hour", "date", "days", "dayofweek"}


def read_pandas(
    code: str, tables: Mapping[str, Collection[str]], tools: Collection[str] = ()
) -> Term:
    """Describe the value of pandas code. `tables` gives each table's column names."""
    known = {name for names in tables.values() for name in names}
    try:
        return Reader(tables, tools).run(with_plain_queries(ast.parse(code), known))
    except (SyntaxError, ValueError, RecursionError):
        return Opaque()


class Reader:
    """Follows code one statement at a time. It passes over rounding, letter case and the like."""

    def __init__(self, tables: Mapping[str, Collection[str]], tools: Collection[str]) -> None:
        self._tables, self._tools = tables, tools
        self._columns = {name for names in tables.values() for name in names}
        self._names: dict[str, Term] = {name: Computation((name,)) for name in tables}
        if len(tables) == 1:
            self._names["df"] = Computation(tuple(tables))
        self._written: dict[str, ast.expr] = {}
        self._earlier = ""

    def run(self, module: ast.Module) -> Term:
        value: Term = Opaque()
        for statement in module.body:
            value = self._statement(statement) or self._names.get("answer", Opaque())
            self._earlier += ast.unparse(statement) + "\n"
        return value

    def _statement(self, statement: ast.stmt) -> Term | None:
        match statement:
            case ast.Import() | ast.ImportFrom():
                return None
            case ast.Expr(node) if not edits_in_place(node):
                return self._read(node)
            case ast.Assign([ast.Name(name)], node):
                self._names[name], self._written[name] = self._read(node), node
                return self._names[name]
            case ast.Assign([ast.Subscript(ast.Name(name), ast.Constant(str(key)))], node):
                match self._names.get(name):
                    case Computation(values=()) as rows:
                        self._names[name] = algebra.add_column(rows, key, self._read(node))
                        return None
                    case Operation("named values", parts):
                        parts = (*parts, Constant(key), self._read(node))
                        self._names[name] = Operation("named values", parts)
                        return None
        # A loop, a branch or an edit in place: whatever it may have changed is no longer known.
        unknown = self._opaque(statement)
        # Within a function, a parameter hides whatever has its name outside.
        own = statement.args.args if isinstance(statement, ast.FunctionDef) else []
        for name in set(changed_names(statement)) - {parameter.arg for parameter in own}:
            self._names[name] = unknown
        return None

    def _read(self, node: ast.expr) -> Term:
        names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
        if "today" in names and names <= {"today", "pd"}:
            return Relative(ast.unparse(node))
        match node:
            case ast.Constant(value):
                return Constant(value)
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))):
                return Constant(-number)
            case ast.Name(name):
                known = self._names.get(name, Opaque())
                if isinstance(known, Computation) and not (
                    known.values or known.groups or known.kept
                ):
                    return replace(known, rows_code=self._earlier + name)
                return known
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                parts = tuple(map(self._read, items))
                values = tuple(part.value for part in parts if isinstance(part, Constant))
                return Constant(values) if len(values) == len(parts) else Operation("list", parts)
            case ast.Dict(keys, items) if all(keys):
                nodes = (n for pair in zip(keys, items, strict=True) for n in pair if n)
                return Operation("named values", tuple(map(self._read, nodes)))
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return algebra.combine(_OPERATORS[type(op)], self._read(left), self._read(right))
            case ast.Compare(left, [test], [right]) if type(test) in _OPERATORS:
                parts = (self._read(left), self._read(right))
                name = _OPERATORS[type(test)]
                return _membership(name, *parts) if "in" in name else algebra.combine(name, *parts)
            case ast.BoolOp(both, items):
                return Operation(_OPERATORS[type(both)], tuple(map(self._read, items)))
            case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
                return algebra.combine(_OPERATORS[type(sign)], self._read(operand))
            case ast.Attribute(owner, name):
                return self._attribute(self._read(owner), name)
            case ast.Subscript(ast.Attribute(owner, "shape"), ast.Constant(axis)):
                return self._length(
                    self._attribute(self._read(owner), "columns" if axis else "values")
                )
            case ast.Subscript(ast.Attribute(owner, "str"), key):
                return _characters(self._read(owner), key) or self._opaque(node)
            case ast.Subscript(ast.Attribute(owner, "iloc" | "iat"), key):
                return self._subscript(self._read(owner), key, "iloc")
            case ast.Subscript(ast.Attribute(owner, "loc" | "at"), key):
                return self._subscript(self._read(owner), key, "loc")
            case ast.Subscript(owner, key):
                return self._subscript(self._read(owner), key)
            case ast.Call(ast.Attribute(ast.Attribute(_, "str"), "count")):
                return self._opaque(node)
            case ast.Call():
                return self._call(node)
        return self._opaque(node)

    def _opaque(self, node: ast.AST) -> Opaque:
        children = ast.iter_child_nodes(node)
        return Opaque(
            tuple(self._read(c) if isinstance(c, ast.expr) else self._opaque(c) for c in children)
        )

    def _attribute(self, owner: Term, name: str) -> Term:
        if name in _DATE_PARTS and (name not in self._columns or getattr(owner, "values", True)):
            return algebra.combine(name, owner)
        if not isinstance(owner, Computation):
            return Opaque((owner,))
        if name in ("dt", "str"):
            return owner
        if name == "values":
            return replace(owner, index="none")
        if name in self._columns or any(added.name == name for added in owner.added):
            return algebra.show(owner, [name])
        match name:
            case "index" if not owner.is_figure:
                return replace(owner, labels_only=True, index="none")
            case "columns":
                return Operation("column names", (owner,))
            case "size" if algebra.is_column(owner) or owner.labels_only:
                return self._length(owner)
            case "empty":
                return Operation("==", (self._length(owner), Constant(0)))
        return Opaque((owner,))

    def _length(self, term: Term) -> Term:
        if not isinstance(term, Computation):
            return Operation("number", (term,))
        if term.groups and not term.measured:
            return algebra.measure(replace(term, groups=(), values=term.groups), "nunique")
        if not (term.distinct or term.measured or term.without_gaps):
            term = replace(term, values=(), labels_only=False)
        return algebra.measure(term, "count")

    def _subscript(self, rows: Term, key: ast.expr, indexer: str = "") -> Term:
        """What square brackets pick. The `indexer` is "loc", "iloc", or "" for bare brackets."""
        if not isinstance(rows, Computation):
            return Opaque(
                (rows, self._opaque(key) if isinstance(key, ast.Slice) else self._read(key))
            )
        match key:
            case ast.Tuple([first, second]) if indexer != "iloc" and not isinstance(
                second, ast.Slice
            ):
                return self._subscript(self._subscript(rows, first, indexer), second)
            case ast.Lambda(ast.arguments(args=[ast.arg(name)]), test) if rows.measured:
                # A test of each group's figure: counts.loc[lambda n: n > 3].
                outer, self._names = self._names, self._names | {name: rows}
                kept = self._subscript(rows, test)
                self._names = outer
                return kept
            case ast.Slice(None, None, None):
                return rows
            case ast.Slice(lower, upper, None) if indexer != "loc" and not rows.across:
                match [self._read(end) if end else Constant(None) for end in (lower, upper)]:
                    case [Constant(int() | None as start), Constant(int() | None as stop)]:
                        return algebra.cut(rows, start or 0, stop)
        match self._read(key):
            case Constant(str() | int() as label):
                return self._pick(rows, label, indexer)
            case Constant(tuple(names)) if all(self._is_heading(rows, name) for name in names):
                return algebra.show(rows, list(names))
            case Computation(labels_only=True, measured=False, groups=()) as best:
                return algebra.rows_numbered(rows, best)
            case Computation(labels_only=False) as mask if algebra.is_column(mask):
                if rows.across or (rows.measured and mask.filters not in ((), rows.filters)):
                    return Opaque((rows, mask))
                return algebra.keep_where(
                    rows, list(self._conditions(key)), self._rows_code(rows, key)
                )
            case other:
                return Opaque((rows, other))

    def _pick(self, rows: Computation, label: str | int, indexer: str) -> Term:
        """What one name or number picks: a column, a group, or the row in that place."""
        if self._is_heading(rows, label):
            return algebra.show(rows, [str(label)])
        if rows.across and not indexer:
            return algebra.group_named(rows, label, along_the_top=True)
        # In `totals[2024]` the number is a group's name, and not its place.
        if rows.measured and rows.index == "groups" and indexer != "iloc":
            return algebra.group_named(rows, label)
        by_place = indexer == "iloc" or rows.index in ("places", "none")
        if isinstance(label, int) and by_place and not rows.across:
            return algebra.cut(rows, label, label + 1 or None)
        return Opaque((rows, Constant(label)))

    def _is_heading(self, rows: Computation, name: object) -> bool:
        """Whether a name in brackets is a column's. After grouping it may be a group's instead."""
        known = {*self._columns, *columns(rows, *rows.added)}
        return isinstance(name, str) and (name in known or not rows.measured)

    def _rows_code(self, rows: Computation, mask: ast.expr) -> str:
        """Code whose value is the rows that the mask keeps, or "" if there is none for the rows."""
        frame = rows.rows_code.rpartition("\n")[2]
        return f"{self._earlier}{frame}.loc[{ast.unparse(mask)}]" if frame else ""

    def _conditions(self, mask: ast.expr) -> Iterator[Filter]:
        if isinstance(mask, ast.BinOp) and isinstance(mask.op, ast.BitAnd):
            yield from self._conditions(mask.left)
            yield from self._conditions(mask.right)
            return
        name = mask.id if isinstance(mask, ast.Name) else None
        code = ast.unparse(self._written.get(name or "", mask))
        yield Filter(algebra.per_row(self._read(mask)), code, name)

    def _call(self, node: ast.Call) -> Term:
        arguments = tuple(map(self._read, node.args))
        keywords = {keyword.arg or "": self._read(keyword.value) for keyword in node.keywords}
        match node.func:
            case ast.Name(name) | ast.Attribute(ast.Name("pd" | "np" | "math"), name):
                return self._function(Call(name, arguments, keywords))
            case ast.Attribute(owner, name):
                subject, call = self._read(owner), Call(name, arguments, keywords)
                if isinstance(subject, Computation):
                    result = self._method(subject, call)
                    if name == "merge" and isinstance(result, Computation):
                        return replace(result, rows_code=self._earlier + ast.unparse(node))
                    return self._counted(result, subject, owner)
                return (
                    subject if name in pandas_methods.UNCHANGING else Opaque((subject, *call.terms))
                )
        return self._opaque(node)

    def _method(self, rows: Computation, call: Call) -> Term:
        return pandas_methods.apply(rows, call)

    def _counted(self, result: Term, mask: Computation, node: ast.expr) -> Term:
        """Adding up a condition counts the rows that meet it, so it is a filter like any other."""
        match result:
            case Computation(
                values=(Measure("count if" | "any" as name, (test,)),), source=None, groups=()
            ):
                code = self._rows_code(mask, node)
                if is_test(test) and not any(find(Computation, test)):
                    rows = algebra.keep_where(
                        replace(mask, values=()), list(self._conditions(node)), code
                    )
                    return algebra.measure(rows, name.removesuffix(" if"))
        return result

    def _function(self, call: Call) -> Term:
        match call.method, call.arguments:
            case "sql", (Constant(str(query)),):
                from hushtable.computation.sql_code import read_sql

                return read_sql(query, self._tables)
            case name, _ if name in self._tools:
                return Operation("tool", (Constant(name), *call.terms))
            case "len", (only,):
                return self._length(only)
            case "merge", (Computation() as rows, *others):
                return self._method(rows, Call("merge", tuple(others), call.keywords))
        return pandas_functions.apply(call)


def _membership(name: str, item: Term, among: Term) -> Term:
    """Python's `in`. Of a pandas column it searches the labels, and not the values."""
    if isinstance(among, Computation) and among.index != "none":
        if not (among.measured and among.index == "groups"):
            return Opaque((item, among))
        among = replace(among, labels_only=True)
    return Operation(name, (item, among))


def _characters(texts: Term, key: ast.expr) -> Term | None:
    """The start or the end of each text, as in `.str[:3]`."""
    match key:
        case ast.Constant(0):
            return algebra.combine("first character", texts)
        case ast.Slice(None | ast.Constant(0), ast.Constant(int(count)), None):
            return algebra.combine("first characters", texts, Constant(count))
        case ast.Slice(ast.UnaryOp(ast.USub(), ast.Constant(int(count))), None, None):
            return algebra.combine("last characters", texts, Constant(count))
    return None
