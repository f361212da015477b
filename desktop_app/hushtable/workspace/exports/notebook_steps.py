"""A table's steps as code for a notebook, in which `tables` holds every table by its name."""

import textwrap
from collections.abc import Sequence

from hushtable.cleaning.step import ANSWER, Step
from hushtable.cleaning.table import CleanedTable
from hushtable.cleaning.texts import ANONYMISE
from hushtable.sources.source import RemoteTable, Table


def replayable(tables: Sequence[Table]) -> list[CleanedTable]:
    """Those whose steps a notebook can do again, each after the tables that it uses.

    One that starts from an answer, or takes rows from a database, goes beside it finished. So
    does one that was anonymised: its originals, and the key to its codes, must stay behind.
    """
    ordered: dict[CleanedTable, None] = {}

    def take(table: Table) -> None:
        if not isinstance(table, CleanedTable) or table in ordered:
            return
        for used in table.uses:
            take(used)
        remote = any(isinstance(each, RemoteTable) for each in (table.original, *table.uses))
        anonymised = any(step.method == ANONYMISE for step in table.steps)
        if table.done and not (remote or anonymised) and table.done[0].method != ANSWER:
            ordered[table] = None

    for table in tables:
        take(table)
    return list(ordered)


def steps_code(table: CleanedTable) -> str:
    start = f"tables[{table.name!r}]" if table.original else "pd.DataFrame()"
    end = f"tables[{table.name!r}] = df.reset_index(drop=True)"
    return "\n".join([f"df = {start}", *map(_step_code, table.done), end])


def _step_code(step: Step) -> str:
    if not (method := step.declared):
        others = step.arguments["others"]
        body = textwrap.indent(f"{step.arguments['code']}\nreturn df", "    ")
        given = "".join(f", tables[{name!r}].copy()" for name in others)
        names = ", ".join(["df", *others])
        return f"\ndef changed({names}):\n{body}\n\ndf = changed(df.reset_index(drop=True){given})"
    arguments = ["df"]
    for name, value in method.checked(step.arguments).items():
        parameter, written = method.parameters[name], repr(value)
        if parameter.kind == "table":
            each = f"{{name: tables[name] for name in {written}}}"
            written = each if parameter.many else f"tables[{written}]"
        arguments.append(f"{name}={written}")
    return f"df = {method.name}({', '.join(arguments)})"
