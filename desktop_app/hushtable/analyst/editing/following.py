"""Any code, one step at a time: what each step leaves, in words where there are any."""

import ast
import time
from collections.abc import Iterator
from dataclasses import dataclass

from hushtable.analyst.attempt import Code, Desk
from hushtable.analyst.editing.editable import without_setup
from hushtable.charts.spec import capitalised, spoken
from hushtable.computation import terms
from hushtable.computation.words import describe, has_words, listed
from hushtable_kernel.wire import ResultTable, Value

MAX_STAGES = 12
SHOWN_ROWS = 4
# Each stage runs the code before it again. Past this time, only the last is still looked at.
MAX_SECONDS = 10
_UNSEEN = {"groupby", "rolling", "resample", "expanding", "ewm", "copy", "reset_index"}


@dataclass(frozen=True)
class Stage:
    """What one step of the code leaves.

    `rows` and `before` are None for a single value. `value` holds only the first rows.
    """

    words: str
    before: int | None
    rows: int | None
    value: Value


@dataclass(frozen=True)
class _Look:
    """`shown` is an expression to look at once the `earlier` lines have run."""

    earlier: str
    shown: ast.expr
    gives: str | None


def stages(desk: Desk, code: str) -> Iterator[Stage]:
    """Run code one step at a time.

    Code that calls a tool has no stages, since a tool may do something each time.
    """
    if desk.calls_a_tool(Code(code)) or not Code(code).nodes:
        return
    own = {ast.unparse(line) for line in ast.parse(without_setup(code, desk.tables)).body}
    looks = list(_looks(ast.parse(code).body, own))
    if len(looks) > MAX_STAGES:
        looks = [look for look in looks if look.gives]
        looks = looks[: MAX_STAGES - 1] + looks[MAX_STAGES - 1 :][-1:]
    counts: dict[str, int | None] = {n: view.rows for n, view in desk.tables.by_name.items()}
    deadline, last = time.monotonic() + MAX_SECONDS, None
    for look in looks:
        if time.monotonic() > deadline and look is not looks[-1]:
            continue
        text = look.earlier + (shown := ast.unparse(look.shown))
        outcome = desk.run(text, max_rows=SHOWN_ROWS)
        if outcome.error or outcome.value is None:
            continue
        value, rows = outcome.value, _count(outcome.value)
        # The longest part of the expression that has been seen is what this step starts from.
        parts = (ast.unparse(n) for n in ast.walk(look.shown) if isinstance(n, ast.expr))
        before = next((counts[part] for part in parts if part in counts), None)
        counts |= {shown: rows, look.gives or shown: rows}
        if value != last:
            few = value[:SHOWN_ROWS] if isinstance(value, list) else value
            yield Stage(_words(desk, text, look), before, rows, few)
        last = value


def _looks(statements: list[ast.stmt], own: set[str]) -> Iterator[_Look]:
    earlier = ""
    for statement in statements:
        line = ast.unparse(statement)
        match statement if line in own else None:
            case ast.Assign([ast.Name(name)], value):
                yield from (_Look(earlier, link, None) for link in _links(value))
                yield _Look(earlier, value, name)
            case ast.Assign([ast.Subscript() as target], value):
                yield from (_Look(earlier, link, None) for link in _links(value))
                yield _Look(f"{earlier}{line}\n", _loaded(target), ast.unparse(target))
            case ast.Expr(value) if statement is statements[-1]:
                yield from (_Look(earlier, link, None) for link in _links(value))
                yield _Look(earlier, value, "answer")
            case ast.For() | ast.While() | ast.If() | ast.AugAssign() | ast.Expr() | ast.Assign():
                # What a loop or an edit in place is for, it had been given before.
                known = {n.id for n in Code(earlier).nodes if isinstance(n, ast.Name)} | {"df"}
                names = (n.id for n in ast.walk(statement) if isinstance(n, ast.Name))
                for name in [name for name in names if name in known - {"pd", "np"}][-1:]:
                    yield _Look(f"{earlier}{line}\n", ast.Name(name), name)
        earlier += f"{line}\n"


def _loaded(target: ast.expr) -> ast.expr:
    return ast.parse(ast.unparse(target), mode="eval").body


def _links(node: ast.expr) -> list[ast.expr]:
    """The calls and selections that a chain of them is built on, innermost first."""
    links: list[ast.expr] = []
    while isinstance(node, ast.Call | ast.Attribute | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
        match node:
            case ast.Call(ast.Attribute(_, name)) if name in _UNSEEN:
                pass
            case ast.Subscript(_, ast.Constant(str())):
                pass
            case ast.Call() | ast.Subscript():
                links.insert(0, node)
    return links


def _count(value: Value) -> int | None:
    if isinstance(value, ResultTable):
        return value.row_count
    return len(value) if isinstance(value, list) else None


def _words(desk: Desk, code: str, look: _Look) -> str:
    computed = desk.read(code)
    if has_words(computed):
        return describe(computed, called=spoken)
    mentions = Code(ast.unparse(look.shown)).mentions
    used = [spoken(name) for name in terms.columns(computed) if name in mentions]
    if used:
        return f"Worked out from {listed(used)}"
    # The name that the code gave it is all that tells one such step from the next.
    if look.gives and look.gives.isidentifier():
        return f"{capitalised(look.gives.replace('_', ' '))}, from the steps before"
    return "Worked out from the steps before"
