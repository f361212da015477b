"""Outcomes as messages of a bounded size. A large table goes in pieces."""

from dataclasses import replace

import pyarrow as pa

from hushtable_kernel import wire
from hushtable_kernel.wire import Outcome, ResultTable

# The app holds Python's lock while it parses a message, so a larger one would stall the window.
PIECE_BYTES = 2 << 20


class Replies:
    """Encodes an outcome, and keeps the rest of a large table until the app asks for it."""

    def __init__(self) -> None:
        self._rest: pa.Table | None = None

    def forget(self) -> None:
        self._rest = None

    def first(self, outcome: Outcome) -> str:
        if isinstance(table := outcome.value, ResultTable):
            outcome = replace(outcome, value=replace(table, rows=self._cut(table.rows)))
        return _bounded(outcome)

    def next(self) -> str:
        if self._rest is None:
            return _bounded(Outcome(error="The result has no more rows."))
        piece = self._cut(self._rest)
        return _bounded(Outcome(ResultTable(piece, piece.num_rows)))

    def _cut(self, rows: pa.Table) -> pa.Table:
        count = min(rows.num_rows, wire.MAX_CELLS // max(1, rows.num_columns))
        while count > 1 and (size := rows.slice(0, count).nbytes) > PIECE_BYTES:
            count = max(1, int(0.95 * count * PIECE_BYTES / size))
        self._rest = rows.slice(count) if count < rows.num_rows else None
        return rows.slice(0, count)


def _bounded(outcome: Outcome) -> str:
    reply = wire.encode(outcome)
    if len(reply.encode()) > wire.MAX_MESSAGE_BYTES // 2:
        return wire.encode(Outcome(error="The result is too large to show."))
    return reply
