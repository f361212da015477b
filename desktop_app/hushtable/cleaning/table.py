"""A table after its steps."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import msgspec

from hushtable.cleaning.step import APPEND, Steps
from hushtable.sources.source import Document, Table
from hushtable_methods.steps import STEPS


@dataclass(frozen=True)
class StepResult:
    """How many `rows` a step left, and what the person should know of it."""

    rows: int
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class CleanedTable(Table):
    """A table as its steps have left it.

    `original` is the table as it was read, unless its first step makes it from others.

    Each step that ran has a report. If the next could not, `stuck` says why, and the rows are those
    from before it. `uses` are the other tables that the steps took rows from. `labelled` are the
    columns that hold what a model read.
    """

    original: Table | None
    steps: Steps
    reports: tuple[StepResult, ...]
    stuck: str | None
    uses: tuple[Table, ...]
    labelled: frozenset[str] = frozenset()

    @property
    def done(self) -> Steps:
        return self.steps[: len(self.reports)]

    @property
    def waits_for_consent(self) -> bool:
        return bool(self.stuck) and not self.steps[len(self.reports)].agreed

    @property
    def trouble(self) -> str | None:
        if not self.stuck:
            return None
        place = len(self.reports)
        return (
            f"{self.name} stops before step {place + 1} ({self.steps[place].words}). {self.stuck}"
        )

    @cached_property
    def mark(self) -> str:
        """The same whenever the same steps have been done, to it and to the tables that it uses."""
        done = [(step.method, step.arguments) for step in self.done]
        used = list(map(mark_of, self.uses))
        return hashlib.sha256(msgspec.json.encode([done, used], order="sorted")).hexdigest()[:16]

    def is_made_from(self, name: str) -> bool:
        return any(
            table.name == name or (isinstance(table, CleanedTable) and table.is_made_from(name))
            for table in self.uses
        )


def original_of(table: Table) -> Table | None:
    return table.original if isinstance(table, CleanedTable) else table


def steps_of(table: Table) -> Steps:
    return table.steps if isinstance(table, CleanedTable) else ()


def labelled_in(table: Table | None) -> frozenset[str]:
    return table.labelled if isinstance(table, CleanedTable) else frozenset()


def mark_of(table: Table) -> str:
    return table.mark if isinstance(table, CleanedTable) else ""


def asked_about(tables: Sequence[Table]) -> list[Table]:
    """The tables that code sees. Rows that were appended to another table would count twice."""
    parts = appended(tables)
    data = (table for table in tables if not isinstance(table, Document))
    return [table for table in data if table.name not in parts and table.profile.columns]


def appended(tables: Sequence[Table]) -> dict[str, str]:
    """The tables whose rows are now a part of another, each with that other's name."""
    return {
        part: table.name
        for table in tables
        if isinstance(table, CleanedTable)
        for step in table.done
        if step.method == APPEND
        for part in STEPS[APPEND].tables_in(STEPS[APPEND].checked(step.arguments))
    }
