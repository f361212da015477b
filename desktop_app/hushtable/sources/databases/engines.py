"""What every kind of database offers: its tables, and queries that cannot write."""

from dataclasses import dataclass, field
from typing import Any, Protocol

import pyarrow as pa

from hushtable.sources.wire import ForeignKey, Recoding


@dataclass(frozen=True)
class Relation:
    """One table or view of a database.

    `select` gives the table's columns in the app's own types, which `kinds` names. `place` is SQL
    that sorts its rows into their own order, if they have one. `figures` are what `surveying` would
    ask for first, if a reading of every row has found them already.
    """

    title: str
    select: str
    kinds: dict[str, str]
    keys: tuple[ForeignKey, ...] = ()
    description: str = ""
    units: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    place: str = ""
    figures: tuple[Any, ...] = ()
    recoding: Recoding | None = None


class Engine(Protocol):
    """A read-only connection to a database. It raises `QueryError`, which names the cause."""

    dialect: str

    def relations(self) -> list[Relation]: ...

    def fetch(self, sql: str, max_rows: int, timeout_s: float) -> pa.Table: ...

    def quoted(self, name: str) -> str: ...
