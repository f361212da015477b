"""Slips that make code fail, and that can mean only one thing.

A small model that is told of one writes the same again. So code that failed is tried once more
without it. Code that runs never comes here, but a sound line beside a slip does, and must keep its result.
"""

import ast
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise

from hushtable.analyst.knowing.view import View
from hushtable.analyst.prompting.examples import EXAMPLE_DATE
from hushtable.computation.queries import joined
from hushtable.sources.profile import Column


def mended(code: str, views: Collection[View]) -> str | None:
    """Give the code without its slips, or None if it has none. `views` are the tables that it names."""
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError):
        return None
    before, columns = ast.unparse(tree), _columns(tree, views)
    _match_names(tree, columns)
    _spell_queries(tree, columns)
    _times_as_text(tree, columns)
    tree.body = [statement for statement in tree.body if not _opens_a_file(statement)]
    tree.body = [*_as_flags(tree, columns), *tree.body]
    tree.body = [line for statement in tree.body for line in _with_columns(statement)]
    tree = _Bracketing().visit(_Idioms().visit(tree))
    _keep_companions(tree, views)
    after = ast.unparse(tree)
    return after if after != before else None


def _columns(tree: ast.AST, views: Collection[View]) -> dict[str, Column]:
    """The tables' own columns, and those of their parents that the code spells."""
    constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant))
    texts = {str(node.value).casefold() for node in constants}
    return {
        name: column
        for view in views
        for name, column in view.columns.items()
        if column in view.own or name.casefold() in texts
    }


def _opens_a_file(statement: ast.stmt) -> bool:
    """For `df = pd.read_csv(...)`: the table is there already, and the file is out of reach."""
    match statement:
        case ast.Assign(value=ast.Call(ast.Attribute(ast.Name("pd"), "read_csv" | "read_excel"))):
            return True
    return False


def _as_flags(tree: ast.AST, columns: Mapping[str, Column]) -> Iterator[ast.stmt]:
    """For the average of a column of Yes and No, which is the share of Yes."""
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(ast.Subscript(rows, ast.Constant(str(name)) as written), "mean"):
                cells = columns[name].common if name in columns else ()
                values = {str(value).lower(): value for value, _ in cells}
                if values.keys() == {"yes", "no"} and (table := _root(rows)):
                    written.value = f"{name} is {values['yes']}"
                    flag = f"{table}[{name!r}] == {values['yes']!r}"
                    yield from ast.parse(f"{table}[{written.value!r}] = {flag}").body


def _match_names(tree: ast.AST, columns: Mapping[str, Column]) -> None:
    """For a name in other letter case, or the examples' date column where there is only one."""
    dates = [name for name, column in columns.items() if column.type == "date"]
    real = {EXAMPLE_DATE.casefold(): dates[0]} if len(dates) == 1 else {}
    real |= {name.casefold(): name for name in columns}
    for node in ast.walk(tree):
        match node:
            case ast.Subscript(slice=ast.Constant(str(name)) as written) if name not in columns:
                written.value = real.get(name.casefold(), name)


def _spell_queries(tree: ast.AST, columns: Mapping[str, Column]) -> None:
    """For a query that is a bare value of one column, or that names columns with spaces in them."""
    spaced = sorted((name for name in columns if not name.isidentifier()), key=len, reverse=True)
    # What stands in quotes is matched first, and so left as it is.
    parts = "|".join([r"""(`.*?`|'.*?'|".*?")""", *map(re.escape, spaced)])
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(attr="query"), [ast.Constant(str(query)) as written]):
                holders = [name for name, each in columns.items() if query in dict(each.common)]
                if len(holders) == 1:
                    written.value = f"`{holders[0]}` == {query!r}"
                else:
                    written.value = re.sub(parts, lambda part: part[1] or f"`{part[0]}`", query)


def _times_as_text(tree: ast.AST, columns: Mapping[str, Column]) -> None:
    """For code that takes times of day to be the texts that the file had."""
    times = {name for name, column in columns.items() if column.type == "time"}
    for node in ast.walk(tree):
        match node:
            case ast.Call(
                ast.Attribute(attr="to_datetime" | "to_timedelta"),
                [ast.Subscript(slice=ast.Constant(name)) as cells, *_],
            ) if name in times:
                node.args[0] = ast.Call(ast.Attribute(cells, "astype"), [ast.Name("str")], [])


def _keep_companions(tree: ast.AST, views: Collection[View]) -> None:
    """For an id and its name, picked after grouping by the id alone has left the name behind."""
    for node in list(ast.walk(tree)):
        match node:
            case ast.Subscript(result, ast.List(items)) if groups := _grouping_before(result):
                key = ast.literal_eval(groups.args[0])
                settled = {name for view in views for name in view.settled_by(key)} - {key}
                names = [each.value for each in items if isinstance(each, ast.Constant)]
                if companions := [name for name in names if name in settled]:
                    groups.args[0] = ast.List([ast.Constant(name) for name in (key, *companions)])
                    node.value = ast.Call(ast.Attribute(result, "reset_index"), [], [])


def _grouping_before(node: ast.expr) -> ast.Call | None:
    """The `groupby` of one column, in a chain of calls that goes on from it."""
    while isinstance(node, ast.Call | ast.Attribute | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
        match node:
            case ast.Call(ast.Attribute(attr="groupby"), [ast.Constant(str())]):
                return node
    return None


def _with_columns(statement: ast.stmt) -> Iterator[ast.stmt]:
    """For arithmetic on names, as in `df['a' * 'b']`: the column is made first."""
    for node in list(ast.walk(statement)):
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.BinOp):
            table = _root(node.value)
            formula = ast.unparse(_spelled_out(node.slice, table or ""))
            if table and formula != ast.unparse(node.slice):
                node.slice = ast.Constant(formula.replace(f"{table}['", "").replace("']", ""))
                yield from ast.parse(f"{table}[{node.slice.value!r}] = {formula}").body
    yield statement


def _root(node: ast.expr) -> str | None:
    match node:
        case ast.Name(name):
            return name
        case ast.Subscript(inner) | ast.Attribute(inner) | ast.Call(inner):
            return _root(inner)
    return None


def _spelled_out(node: ast.expr, table: str) -> ast.expr:
    match node:
        case ast.Constant(str()):
            return ast.Subscript(ast.Name(table), node)
        case ast.BinOp(left, sign, right):
            return ast.BinOp(_spelled_out(left, table), sign, _spelled_out(right, table))
    return node


class _Idioms(ast.NodeTransformer):
    """For what looks like pandas, and is refused by it."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        self.generic_visit(node)
        match node.value:
            # A column was changed in place, which older pandas passed on to its table.
            case ast.Call(
                ast.Attribute(ast.Subscript(ast.Name(), ast.Constant(str())) as cells, method),
                keywords=[*others, ast.keyword("inplace", ast.Constant(True))],
            ) as call if method in ("fillna", "replace", "clip", "ffill", "bfill", "interpolate"):
                call.keywords = others
                return ast.copy_location(ast.Assign([cells], call), node)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        match node.value, node.slice:
            # Every column was summed up, texts too, and only then one chosen.
            case ast.Call(ast.Attribute(groups, measure), [], []), ast.Constant(str()):
                if _is_grouped(groups):
                    return ast.Call(
                        ast.Attribute(ast.Subscript(groups, node.slice), measure), [], []
                    )
            # The label of a row was taken for that of a column.
            case rows, ast.Call(ast.Attribute(attr="idxmax" | "idxmin"), [], []):
                if not isinstance(rows, ast.Attribute):
                    node.value = ast.Attribute(rows, "loc")
            # A run of columns was taken as rows are.
            case ast.Name(), ast.Slice(ast.Constant(str()), ast.Constant(str())):
                node.value = ast.Attribute(node.value, "loc")
                node.slice = ast.Tuple([ast.Slice(), node.slice])
            # Several columns were given one pair of brackets.
            case rows, ast.Tuple(names) if not isinstance(rows, ast.Attribute):
                if all(map(_is_text, names)):
                    node.slice = ast.List(names)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            # One column was chosen, and then grouped by another that had been left behind.
            case ast.Call(
                ast.Attribute(ast.Subscript(rows, ast.Constant(str()) as column), "groupby"),
                [ast.Constant(str())],
            ):
                groups = ast.Call(ast.Attribute(rows, "groupby"), node.args, node.keywords)
                return ast.Subscript(groups, column)
            # A column was counted for each of its own values, so two columns would have its name.
            case ast.Call(ast.Attribute(counts, "reset_index"), [], []) if _counts_its_key(counts):
                node.keywords = [ast.keyword("name", ast.Constant("count"))]
            # Texts were correlated with the rest.
            case ast.Call(ast.Attribute(ast.Name(), "corr"), [], [] | [ast.keyword("method")]):
                node.keywords.append(ast.keyword("numeric_only", ast.Constant(True)))
            # Older scikit-learn took the root when told so, and no number has a method for it.
            case (
                ast.Call(keywords=[ast.keyword("squared", ast.Constant(False))]) as square
            ) | ast.Call(ast.Attribute(square, "sqrt"), [], []):
                node.keywords = []
                return ast.Call(ast.Attribute(ast.Name("np"), "sqrt"), [square], [])
            case ast.Call(ast.Attribute(attr="notin") as method):
                method.attr = "isin"
                return ast.UnaryOp(ast.Invert(), node)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        match node.left:
            # A plain date cannot be compared with a Timestamp or a text.
            case ast.Attribute(ast.Attribute(attr="dt") as dates, "date"):
                node.left = ast.Call(ast.Attribute(dates, "normalize"), [], [])
                to_moment = ast.Attribute(ast.Name("pd"), "to_datetime")
                node.comparators = [ast.Call(to_moment, [each], []) for each in node.comparators]
            # "Not" was meant for the comparison, and went to the column.
            case ast.UnaryOp(ast.Invert(), column) if _is_text(node.comparators[0]):
                return ast.UnaryOp(ast.Invert(), ast.Compare(column, node.ops, node.comparators))
        return node


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _counts_its_key(node: ast.expr) -> bool:
    match node:
        case ast.Call(
            ast.Attribute(ast.Subscript(ast.Call(args=[key]) as groups, column), "count")
        ):
            return _is_grouped(groups) and ast.dump(key) == ast.dump(column)
    return False


def _is_grouped(node: ast.expr) -> bool:
    match node:
        case ast.Call(ast.Attribute(attr="groupby")):
            return True
    return False


class _Bracketing(ast.NodeTransformer):
    """For conditions joined as plain Python joins them: `a == 1 & b == 2`, or by `and`."""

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
        return joined(list(tests), joints[0].op)

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        self.generic_visit(node)
        if not all(isinstance(value, ast.Compare) for value in node.values):
            return node
        return joined(node.values, ast.BitAnd() if isinstance(node.op, ast.And) else ast.BitOr())
