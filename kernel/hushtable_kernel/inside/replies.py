"""Outcomes as messages of a bounded size. A large table goes in pieces."""

from dataclasses import replace

import pyarrow as pa

from hushtable_kernel import wire
from hushtable_kernel.wire import Outcome, ResultTable

# In base64 this just fits a reply, so an answer is cut short only where it has to be.
FIRST_PIECE_BYTES = 44 << 20
# Packing a piece copies it several times, beside a result that may nearly fill the memory.
LATER_PIECE_BYTES = 8 << 20


class Replies:
    """Encodes an outcome, and keeps the rest of a large table until the app asks for it."""

    def __init__(self) -> None:
        self._rest: pa.Table | None = None

    def forget(self) -> None:
        self._rest = None

    def first(self, outcome: Outcome) -> str:
        if isinstance(table := outcome.value, ResultTable):
            piece = self._cut(table.rows, FIRST_PIECE_BYTES)
            outcome = replace(outcome, value=replace(table, rows=piece))
        return _bounded(outcome)

    def next(self) -> str:
        if self._rest is None:
            return _bounded(Outcome(error="The result has no more rows."))
        piece = self._cut(self._rest, LATER_PIECE_BYTES)
        return _bounded(Outcome(ResultTable(piece, piece.num_rows)))

    def _cut(self, rows: pa.Table, most_bytes: int) -> pa.Table:
        count = min(rows.num_rows, wire.MAX_CELLS // max(1, rows.num_columns))
        while count > 1 and (size := rows.slice(0, count).nbytes) > most_bytes:
            count = max(1, int(0.95 * count * most_bytes / size))
        self._rest = rows.slice(count) if count < rows.num_rows else None
        return rows.slice(0, count)


def _bounded(outcome: Outcome) -> str:
    reply = wire.encode(outcome)
    if len(reply.encode()) > wire.MAX_MESSAGE_BYTES // 2:
        return wire.encode(Outcome(error="The result is too large to show."))
    return reply
