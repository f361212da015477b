"""The spider set, loaded into PostgreSQL. No table may be fetched whole: SQL does all the work.

--every=N takes every Nth case.
"""

import contextlib
import dataclasses
import sys
from functools import cache

from hushtable.cli import evaluation, models, questions
from hushtable.sources.databases.address import Address
from hushtable_kernel.client import Limits
from tests.databases.servers import Postgres
from tests.support import REFERENCE_MODEL, open_files, outside_data


def in_postgres(cases, server):
    @cache
    def address(files):
        frames = {table.name: table.rows.arrow.to_pandas() for table in open_files(*files)}
        return Address(server.holding(f"set{address.cache_info().currsize}", frames))

    questions.limits_of = lambda _: Limits(fetchable_rows=0)
    return [dataclasses.replace(case, files=(address(case.files),)) for case in cases]


def main(arguments):
    every = next((int(a.removeprefix("--every=")) for a in arguments if "=" in a), 1)
    cases = evaluation.read_cases(outside_data() / "evals" / "spider" / "cases.jsonl")[::every]
    with contextlib.ExitStack() as stack:
        loaded = stack.enter_context(models.started(str(REFERENCE_MODEL), yes=False))
        cases = in_postgres(cases, stack.enter_context(Postgres()))
        print(evaluation.totals(list(evaluation.run_cases(cases, loaded))))


if __name__ == "__main__" and outside_data():
    main(sys.argv[1:])
