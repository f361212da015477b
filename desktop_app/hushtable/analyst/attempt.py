"""One piece of code: made to stand alone, run, and described."""

import ast
import datetime as dt
import re
import threading
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from hushtable.analyst.knowing.defined import renamed
from hushtable.analyst.knowing.tables import Tables
from hushtable.analyst.mending import mended
from hushtable.analyst.tools import Tool
from hushtable.computation.pandas_code import read_pandas
from hushtable.computation.terms import Constant, Term
from hushtable.sources.profile import plain_cell
from hushtable.sources.source import Source
from hushtable_kernel.client import Kernel
from hushtable_kernel.wire import MAX_ROWS, Outcome, ResultTable, Value

# Models take these for granted.
_NAMES_BY_MODULE = {
    "scipy": "stats",
    "scipy.stats": "skew kurtosis zscore pearsonr spearmanr shapiro normaltest kstest ttest_ind"
    " mannwhitneyu f_oneway chi2_contingency linregress",
    "sklearn": "linear_model metrics model_selection preprocessing",
    "sklearn.model_selection": "train_test_split",
    "sklearn.linear_model": "LinearRegression LogisticRegression",
    "sklearn.metrics": "mean_squared_error mean_absolute_error accuracy_score r2_score",
    "sklearn.preprocessing": "MinMaxScaler StandardScaler",
}
IMPORTS = {
    "scipy": "import scipy.stats",
    "math": "import math",
    "statistics": "import statistics",
    **{
        name: f"from {module} import {name}"
        for module, names in _NAMES_BY_MODULE.items()
        for name in names.split()
    },
}


@dataclass(frozen=True)
class Code:
    """What can be seen in code without running it."""

    text: str

    @cached_property
    def nodes(self) -> list[ast.AST]:
        try:
            return list(ast.walk(ast.parse(self.text)))
        except (SyntaxError, ValueError, RecursionError):
            return []

    @cached_property
    def constants(self) -> set[object]:
        return {node.value for node in self.nodes if isinstance(node, ast.Constant)}

    @cached_property
    def methods(self) -> set[str]:
        return {node.attr for node in self.nodes if isinstance(node, ast.Attribute)}

    @cached_property
    def mentions(self) -> set[object]:
        """Whatever may name a column."""
        queries = self.constants if self.methods & {"query", "eval"} else ()
        inside = (a or b for text in queries for a, b in re.findall(r"`(.+?)`|(\w+)", str(text)))
        return {*self.constants, *self.methods, *inside}

    @cached_property
    def bound_names(self) -> set[str]:
        names = (node for node in self.nodes if isinstance(node, ast.Name))
        return {name.id for name in names if isinstance(name.ctx, ast.Store)}

    @cached_property
    def free_names(self) -> set[str]:
        """Those that it reads before it gives them a value."""
        free, known = set[str](), set[str]()
        for statement in self.nodes[0].body if self.nodes else ():  # type: ignore[attr-defined]
            names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
            free |= {name.id for name in names if isinstance(name.ctx, ast.Load)} - known
            known |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
            known |= {n.asname or n.name for n in ast.walk(statement) if isinstance(n, ast.alias)}
        return free


@dataclass(frozen=True)
class Attempt:
    """`written` is the model's or the person's code. `setup` gives it the tables that it names."""

    written: Code
    setup: str
    outcome: Outcome
    computed: Term

    @property
    def code(self) -> str:
        return self.setup + self.written.text

    @property
    def value(self) -> Value:
        return self.outcome.value

    @property
    def is_typed(self) -> bool:
        """Whether its result was written out, and not worked out."""
        return isinstance(self.computed, Constant) and not self.written.methods

    @property
    def is_look(self) -> bool:
        return not self.outcome.error and self.value is None and bool(self.outcome.printed)


@dataclass(frozen=True)
class Desk:
    """Where one question's code is run."""

    kernel: Kernel
    tables: Tables
    today: dt.date
    stop: threading.Event
    tools: Sequence[Tool] = ()

    @property
    def sources(self) -> Sequence[Source]:
        return self.tables.sources

    def run(
        self, code: str, extras: Mapping[str, str] | None = None, max_rows: int = MAX_ROWS
    ) -> Outcome:
        return self.kernel.run(
            code, today=self.today, stop=self.stop, extras=extras, max_rows=max_rows
        )

    def read(self, code: str) -> Term:
        tables = {s.name: [c.name for c in s.profile.columns] for s in self.sources}
        return read_pandas(code, tables, [tool.name for tool in self.tools])

    def as_it_is(self, code: str) -> Attempt:
        return Attempt(Code(code), "", self.run(code), self.read(code))

    def attempt(self, written: str) -> Attempt:
        """Run the model's code, with the joins, stacks and imports that it may take for granted."""
        first = self._with_setup(written)
        if not first.outcome.error or first.outcome.over_limit or self.calls_a_tool(first.written):
            return first
        views = self.tables.used_by(first.written.free_names, first.written.mentions).values()
        whole = mended(written, views)
        ways = filter(None, (whole, self._on_child(Code(whole or written))))
        return next((way for way in map(self._with_setup, ways) if not way.outcome.error), first)

    def _on_child(self, code: Code) -> str | None:
        """For code that asks a parent for columns which only its child, joined to it, has."""
        views = self.tables.views
        named = [view for view in views if view.name in code.free_names]
        wanted = {name for view in views for name in view.columns if name in code.constants}
        if len(named) != 1 or wanted <= named[0].columns.keys():
            return None
        (parent,) = named
        able = [v for v in views if parent.sources[0] in v.parents and wanted <= v.columns.keys()]
        # A child's own children have all its columns too, and would repeat its rows.
        able_tables = {view.sources[0] for view in able}
        nearest = [view for view in able if able_tables.isdisjoint(view.parents)] or able
        return renamed(code.text, parent.name, nearest[0].name) if len(nearest) == 1 else None

    def _with_setup(self, written: str) -> Attempt:
        code = Code(written)
        for joins in self.tables.setups(code.free_names, code.mentions):
            setup = imports_for(code, [source.name for source in self.sources]) + joins
            outcome = self.run(setup + written)
            if not outcome.error or outcome.over_limit or self.calls_a_tool(code):
                break
        # Code that picks one row often leaves its value wrapped in a list.
        if isinstance(outcome.value, ResultTable) or not code.methods & {"tolist", "to_list"}:
            outcome = replace(outcome, value=single(outcome.value))
        return Attempt(code, setup, outcome, self.read(setup + written))

    def calls_a_tool(self, code: Code) -> bool:
        """A tool may do something, so such code is never run just to check it."""
        return any(tool.name in code.free_names for tool in self.tools)


def imports_for(code: Code, tables: Collection[str] = ()) -> str:
    """A table may have a module's name, as one from metrics.csv does."""
    wanted = code.free_names.difference(tables)
    return "".join(f"{line}\n" for name, line in IMPORTS.items() if name in wanted)


def single(value: Value) -> Value:
    """A list of one item, or a table of one cell, is that value."""
    if isinstance(value, ResultTable) and value.row_count == value.rows.num_columns == 1:
        return plain_cell(value.rows[0][0].as_py())
    return value[0] if isinstance(value, list) and len(value) == 1 else value
