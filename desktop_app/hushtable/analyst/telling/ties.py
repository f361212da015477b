"""pandas names the first of several winners and hides the others. Find them all."""

import ast
from dataclasses import replace

from hushtable.analyst.attempt import Attempt, Desk, single
from hushtable.computation.words import listed
from hushtable_kernel.wire import ResultTable

MAX_TIED = 50


def with_ties(desk: Desk, attempt: Attempt) -> tuple[Attempt, str | None]:
    """A lone winner becomes all who tie. A top few stays as asked, with a word on the rest."""
    if desk.calls_a_tool(attempt.written) or not attempt.written.nodes:
        return attempt, None
    widening = _Widening()
    tree = widening.visit(ast.parse(attempt.written.text))
    if widening.changes != 1:
        return attempt, None
    first, wider = single(attempt.value), desk.run(attempt.setup + ast.unparse(tree)).value
    if isinstance(first, ResultTable) and isinstance(wider, ResultTable):
        more = wider.row_count - first.row_count
        return attempt, f"{more:,} more tie for the last place." if more > 0 else None
    if not isinstance(wider, list) or any(isinstance(each, list | dict) for each in wider):
        return attempt, None
    if isinstance(first, list):
        others = [each for each in dict.fromkeys(wider) if each not in first]
        return (
            attempt,
            f"Tied for the last place, and left out: {listed(others)}." if others else None,
        )
    tied = list(dict.fromkeys(wider))
    if len(tied) < 2 or first not in tied:
        return attempt, None
    if len(tied) > MAX_TIED:
        return attempt, f"{len(tied):,} are tied, and this is the first of them."
    return replace(attempt, outcome=replace(attempt.outcome, value=tied)), f"{len(tied)} are tied."


class _Widening(ast.NodeTransformer):
    """Rewrites a copy of the code, in which each way to take the best takes all of the best."""

    changes = 0

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Attribute(figures, "idxmax" | "idxmin" as name), [], []):
                return self._all_at(figures, name[3:])
            case ast.Call(ast.Attribute(_, "nlargest" | "nsmallest")):
                self.changes += 1
                node.keywords.append(ast.keyword("keep", ast.Constant("all")))
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        match node.slice, node.value:
            case ast.Constant(0), (
                (ast.Call(ast.Attribute(_, "mode")) as modes)
                | ast.Attribute(ast.Call(ast.Attribute(_, "mode")) as modes, "iloc" | "values")
            ):
                self.changes += 1
                return modes
            case ast.Constant(0), ast.Attribute(
                ast.Call(ast.Attribute(_, "value_counts"), [], []) as counts, "index"
            ):
                return self._all_at(counts, "max")
        return self.generic_visit(node)

    def _all_at(self, figures: ast.expr, end: str) -> ast.AST:
        self.changes += 1
        # Of a condition, idxmax means the first row that meets it.
        best = f"s.index[s == s.{end}()][: 1 if s.dtype == bool else None].tolist()"
        winners = f"(lambda s: {best})({ast.unparse(figures)})"
        return ast.parse(winners, mode="eval").body
