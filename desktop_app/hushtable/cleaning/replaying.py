"""From the tables as they were read, and their steps, to the tables that questions see."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

import pyarrow as pa

from hushtable.cleaning.coding import StepContext
from hushtable.cleaning.frames import rows_of, shared
from hushtable.cleaning.running import Run, circular
from hushtable.cleaning.step import Steps
from hushtable.cleaning.table import CleanedTable, StepResult, original_of
from hushtable.sources.profile import Profile, type_of
from hushtable.sources.reading.profiling import profile
from hushtable.sources.source import Table
from hushtable_methods.cells import MisfitError


def replayed(
    tables: Sequence[Table], steps: Mapping[str, Steps], context: StepContext
) -> tuple[Table, ...]:
    """Every table after its steps.

    `tables` may have been through steps before, and work that still holds is not done again. A
    table whose first step makes it needs no original. Other steps with no table are passed over.
    """
    made = [name for name, its in steps.items() if its and its[0].starts_table]
    replay = _Replay(tables, steps, context)
    names = dict.fromkeys([*(table.name for table in tables), *made])
    return tuple(filter(None, map(replay.table, names)))


def replayed_table(
    name: str, tables: Sequence[Table], steps: Mapping[str, Steps], context: StepContext
) -> Table | None:
    """One table after its steps, without replaying the tables that are made from it."""
    return _Replay(tables, steps, context).table(name)


class _Replay:
    def __init__(
        self, tables: Sequence[Table], steps: Mapping[str, Steps], context: StepContext
    ) -> None:
        self._given = {table.name: table for table in tables}
        self._steps, self._context = steps, context
        self._finished: dict[str, Table | None] = {}
        self._begun: set[str] = set()

    def table(self, name: str) -> Table | None:
        if name not in self._finished:
            if name in self._begun:
                raise circular(name)
            self._begun.add(name)
            self._finished[name] = self._worked_out(name)
        return self._finished[name]

    def _worked_out(self, name: str) -> Table | None:
        given, steps = self._given.get(name), self._steps.get(name, ())
        original = given and original_of(given)
        if not steps or not (original or steps[0].starts_table):
            return original
        start, reports, uses = original, list[StepResult](), list[Table]()
        if isinstance(given, CleanedTable) and self._still_holds(given, steps):
            if given.steps == steps:
                return given
            start, reports, uses = given, list(given.reports), list(given.uses)
        run, stuck = None, None
        try:
            run = Run(name, start, self.table, self._context)
            for step in steps[len(reports) :]:
                reports.append(run.do(step))
        except MisfitError as error:
            stuck = str(error)
        uses += run.uses.values() if run else ()
        return CleanedTable(
            **_with_rows(name, original, run),
            original=original,
            steps=steps,
            reports=tuple(reports),
            stuck=stuck,
            uses=tuple(dict.fromkeys(uses)),
            labelled=frozenset(run.labelled if run else ()),
        )

    def _still_holds(self, table: CleanedTable, steps: Steps) -> bool:
        if table.stuck or steps[: len(table.steps)] != table.steps:
            return False
        try:
            return all(self.table(used.name) is used for used in table.uses)
        except MisfitError:
            return False


def _with_rows(name: str, original: Table | None, run: Run | None) -> dict[str, Any]:
    """A `Table`'s fields. Without a run it has no rows: its first ones would pass for them all."""
    kept = {each.name: getattr(original, each.name) for each in fields(Table)} if original else {}
    rows = shared(rows_of(run.frame) if run else pa.table({}))
    summary = Profile(0, ())
    if run:
        del run.frame  # Only the shared copy is needed from here on.
        pa.default_memory_pool().release_unused()
        numbers = {f.name for f in rows.arrow.schema if type_of(f.type) == "number"}
        read = {name: column for name, column in run.units.items() if name in numbers}
        units = {name: column.unit for name, column in read.items() if column.unit}
        summary = profile(rows.arrow, units, {n: c.mixed_units for n, c in read.items()})
    keys = tuple(key for key in kept.get("keys", ()) if summary.column(key.column))
    return kept | {"name": name, "profile": summary, "rows": rows, "keys": keys}
