"""One piece of the model's code: made to stand alone, run, and described."""

import ast
import datetime as dt
import re
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.linking.links import Offer
from hushtable.analyst.tools import Tool
from hushtable.computation.pandas_code import read_pandas
from hushtable.computation.terms import Computation, Measure, Term, columns, constants, find
from hushtable.sources.source import Source
from hushtable_kernel.client import Kernel
from hushtable_kernel.wire import MAX_ROWS, Outcome, Value

# Models take these for granted.
_IMPORTS = {
    "stats": "scipy",
    **dict.fromkeys(("skew", "kurtosis", "pearsonr", "shapiro", "zscore"), "scipy.stats"),
    "train_test_split": "sklearn.model_selection",
    "LinearRegression": "sklearn.linear_model",
    "LogisticRegression": "sklearn.linear_model",
    "mean_squared_error": "sklearn.metrics",
    "mean_absolute_error": "sklearn.metrics",
    "accuracy_score": "sklearn.metrics",
    "r2_score": "sklearn.metrics",
}


@dataclass(frozen=True)
class Attempt:
    """`written` is the model's part of `code`; the rest is the view and the `offers` it used."""

    written: str
    code: str
    offers: tuple[Offer, ...]
    outcome: Outcome
    computed: Term
    logprob: float = 0

    @property
    def value(self) -> Value:
        return self.outcome.value

    @cached_property
    def literals(self) -> list[object]:
        if _queries(self.written):
            ends = (end for rows in find(Computation, self.computed) for end in rows.kept or ())
            return [*columns(self.computed), *constants(self.computed), *ends]
        return [node.value for node in _nodes(self.written) if isinstance(node, ast.Constant)]

    @cached_property
    def measures(self) -> frozenset[str]:
        return frozenset(measure.name for measure in find(Measure, self.computed))

    @property
    def is_look(self) -> bool:
        return not self.outcome.error and self.value is None and bool(self.outcome.printed)


@dataclass(frozen=True)
class Desk:
    """Where one question's code is run."""

    kernel: Kernel
    sources: Sequence[Source]
    today: dt.date
    stop: threading.Event
    tools: Sequence[Tool] = ()

    def run(
        self, code: str, extras: Mapping[str, str] | None = None, max_rows: int = MAX_ROWS
    ) -> Outcome:
        return self.kernel.run(
            code, today=self.today, stop=self.stop, extras=extras, max_rows=max_rows
        )

    def read(self, code: str) -> Term:
        tables = {s.name: [c.name for c in s.profile.columns] for s in self.sources}
        return read_pandas(code, tables, [tool.name for tool in self.tools])

    def attempt(self, brief: Brief, written: str, logprob: float = 0) -> Attempt:
        offers = used_offers(brief.offers, written)
        setup = brief.view.setup * (bool(offers) or not _queries(written))
        code = _imports(written) + setup + "".join(offer.line for offer in offers) + written
        return Attempt(written, code, offers, self.run(code), self.read(code), logprob)


def used_offers(offers: Sequence[Offer], code: str) -> tuple[Offer, ...]:
    names = {node.id for node in _nodes(code) if isinstance(node, ast.Name)}
    texts = {node.value for node in _nodes(code) if isinstance(node, ast.Constant)}
    return tuple(
        offer for offer in offers if offer.name in (texts if offer.kind == "column" else names)
    )


def assigned(code: str) -> set[str]:
    return {n.id for n in _nodes(code) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}


def _queries(code: str) -> bool:
    """Whether it is SQL, which needs no `df`."""
    names = {node.id for node in _nodes(code) if isinstance(node, ast.Name)}
    return "sql" in names and ("df" not in names or "df" in assigned(code))


def _imports(code: str) -> str:
    names = {node.id for node in _nodes(code) if isinstance(node, ast.Name)} - assigned(code)
    wanted = (
        name for name in _IMPORTS if name in names and not re.search(rf"import .*\b{name}\b", code)
    )
    return "".join(f"from {_IMPORTS[name]} import {name}\n" for name in wanted)


def _nodes(code: str) -> Iterable[ast.AST]:
    try:
        return ast.walk(ast.parse(code))
    except (SyntaxError, ValueError, RecursionError):
        return ()
