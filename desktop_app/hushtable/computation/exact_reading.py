"""Read pandas closely enough to write it again: what would be passed over is kept, or refused."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import replace

from hushtable.computation import algebra, terms
from hushtable.computation.calls import Call
from hushtable.computation.flattening import recipe_of
from hushtable.computation.pandas_code import Reader
from hushtable.computation.pandas_methods import PERIODS, apply
from hushtable.computation.pandas_writing import write_pandas
from hushtable.computation.recipe import COUNT, NoRecipeError, Recipe
from hushtable.computation.terms import Computation, Constant, Filter, Opaque, Operation, Term
from hushtable.computation.words import has_words

# The keywords that are understood, or change nothing. Any other makes a call opaque.
_KEYWORDS = {
    "groupby": {"by", "as_index", "sort", "observed"},
    "sort_values": {"by", "ascending", "kind", "ignore_index"},
    "sort_index": {"ascending"},
    "nlargest": {"n", "columns"},
    "nsmallest": {"n", "columns"},
    "head": {"n"},
    "tail": {"n"},
    "value_counts": {"normalize", "ascending"},
    "dropna": {"subset"},
    "reset_index": {"name", "drop"},
    "to_frame": {"name"},
    "unstack": {"fill_value"},
    "startswith": {"na"},
    "endswith": {"na"},
    "sorted": {"reverse"},
}
_ANY_KEYWORD = {"agg", "aggregate", "assign", "merge", "contains"}
_RANKING = {"sort_values", "sort_index", "nlargest", "nsmallest", "idxmax", "idxmin"}
_ALONG_GROUPS = {"diff", "pct_change", "cumsum", "rolling"}
_TYPES = ("int", "float", "str")


def read_recipe(code: str, tables: Mapping[str, Collection[str]]) -> Recipe | None:
    """Read code as a recipe. None unless that does all the code does, but for rounding the result."""
    known = {name for names in tables.values() for name in names}
    try:
        term = _ExactReader(tables, ()).run(ast.parse(code))
        read = {field.name for field in terms.find(terms.Field, term) if not field.definition}
        if not (has_words(term) and read <= known):
            return None
        write_pandas(recipe := recipe_of(term))
    except (NoRecipeError, SyntaxError, ValueError, RecursionError):
        return None
    return recipe


class _ExactReader(Reader):
    """A `Reader` that passes over nothing which could change a result."""

    def _read(self, node: ast.expr) -> Term:
        if isinstance(node, ast.Name) and node.id in _TYPES:
            return Constant(node.id)
        return super()._read(node)

    def _length(self, term: Term) -> Term:
        # Among the different values an empty cell counts too, which for `nunique` it does not.
        if isinstance(term, Computation) and term.distinct and not term.measured:
            return Computation(source=term, values=(COUNT,), measured=True)
        return super()._length(term)

    def _subscript(self, rows: Term, key: ast.expr, indexer: str = "") -> Term:
        picked = super()._subscript(rows, key, indexer)
        if isinstance(rows, Computation) and isinstance(picked, Computation):
            if (rows.kept or rows.across) and picked.having != rows.having:
                return Opaque()
            if rows.across and picked.values != rows.values:
                return Opaque()
        return picked

    def _function(self, call: Call) -> Term:
        if call.method == "merge":
            return super()._function(call)
        if call.method == "sql" or not call.keywords.keys() <= _KEYWORDS.get(call.method, set()):
            return Opaque()
        match call.method, call.arguments:
            case "to_datetime", (Computation() as cells,):
                return algebra.combine("as date", cells)
            case "round", (Computation(measured=False) as cells, *digits):
                return self._method(cells, Call("round", tuple(digits), {}))
            case "sorted", (Computation(labels_only=True, measured=True) as names,):
                return self._method(names, Call("sort_index", (), {})) if not call.keywords else Opaque()  # fmt: skip
        return super()._function(call)

    def _method(self, rows: Computation, call: Call) -> Term:
        method = call.method
        understood = method in _ANY_KEYWORD or call.keywords.keys() <= _KEYWORDS.get(method, set())
        if not understood or (rows.across and method not in ("round", "reset_index", "copy")):
            return Opaque()
        if rows.measured and (
            (rows.kept and method in _RANKING)
            or (method in _ALONG_GROUPS and (rows.order or rows.kept or rows.having))
            or (method == "unstack" and (call.arguments or len(rows.groups) < 2))
        ):
            return Opaque()
        if method == "merge":
            return self._merged(rows, call)
        return (None if rows.measured else _on_cells(rows, call)) or super()._method(rows, call)

    def _merged(self, rows: Computation, call: Call) -> Term:
        """Follow a join, and keep its keywords as they were written."""
        how = {name: call.literal(-1, name) for name in call.keywords}
        match call.arguments:
            case (Computation(tables=(name,), source=None, kept=None, added=()) as other,):
                pass
            case _:
                return Opaque()
        plain = not any(each.measured or each.distinct or each.groups for each in (rows, other))
        inner = how.get("how", "inner") == "inner"
        if not (plain and all(isinstance(value, str) for value in how.values())) or rows.kept:
            return Opaque()
        if not inner and (other.filters or how["how"] != "left"):
            return Opaque()
        # Columns that were left out come back, and must not clash with the other table's.
        shared = {c for table in rows.tables for c in self._tables[table]} & {*self._tables[name]}
        if (rows.values or other.values) and shared - {how.get("on")}:
            return Opaque()
        keywords = ", ".join(f"{keyword}={value!r}" for keyword, value in how.items())
        return replace(
            rows,
            tables=(*rows.tables, name),
            joins=(*rows.joins, keywords),
            filters=(*rows.filters, *other.filters),
            values=(),
        )


def _on_cells(rows: Computation, call: Call) -> Term | None:
    """The methods on cells that a plain reading passes over. None for any other."""

    def without(test: Term) -> Computation:
        return algebra.keep_where(rows, [Filter(Operation("not", (test,)))], "")

    match call.method, call.arguments:
        case "drop_duplicates", () if not rows.values:
            return without(Operation("repeated", ()))
        case "rename", _ if not algebra.is_column(rows):
            return Opaque()
        case _ if not algebra.is_column(rows) or rows.groups:
            return None
        case "dropna", ():
            return without(Operation("missing", rows.values))
        case "value_counts", () if call.literal(-1, "normalize"):
            # The shares are of the cells that are filled in.
            return apply(without(Operation("missing", rows.values)), call)
        case "lower" | "upper" | "strip" | "casefold" as name, ():
            return algebra.combine(name.replace("casefold", "lower"), rows)
        case "strip" | "diff" | "pct_change" | "cumsum" | "shift" | "rolling", _:
            return Opaque()
        case "round", digits:
            return algebra.combine("round", rows, *(digits or [Constant(0)]))
        case "astype", (Constant(kind),):
            return algebra.combine("as type", rows, Constant(kind))
        case "to_period", (Constant(str(period)),) if period not in PERIODS or period in "DY":
            return algebra.combine("period", rows, Constant(period))
        case "contains", (pattern,) if call.keywords.keys() <= {"case", "regex", "na"}:
            case, regex = (call.keywords.get(name, Constant(True)) for name in ("case", "regex"))
            if call.literal(-1, "na"):
                return Opaque()
            return algebra.combine("contains", rows, pattern, case, regex)
        case "contains", _:
            return Opaque()
    return None
