"""The Jupyter kernel itself. It has no IPython shell, so no history, magics or startup files."""

from typing import Any, ClassVar

import pandas as pd
from ipykernel.kernelbase import Kernel

from hushtable_kernel import wire
from hushtable_kernel.inside.cells import run_cell


class TableKernel(Kernel):
    implementation = "hushtable"
    implementation_version = "1"
    language_info = {"name": "python", "mimetype": "text/x-python"}  # noqa: RUF012
    banner = ""
    tables: ClassVar[dict[str, pd.DataFrame]] = {}

    async def do_execute(  # type: ignore[override]
        self,
        code: str,
        silent: bool,
        store_history: bool,
        user_expressions: dict[str, str],
        allow_stdin: bool,
        *,
        cell_meta: dict[str, Any],
    ) -> dict[str, Any]:
        outcome = run_cell(
            code, self.tables, cell_meta["today"], cell_meta["max_rows"], user_expressions
        )
        reply = wire.encode(outcome)
        if len(reply) > wire.MAX_MESSAGE_BYTES // 2:
            reply = wire.encode(wire.Outcome(error="The result is too large to show."))
        return {"status": "ok", "execution_count": 0, "outcome": reply}
