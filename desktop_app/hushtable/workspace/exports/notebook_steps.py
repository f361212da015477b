"""A table's steps as code for a notebook, in which `tables` holds every table by its name."""

import textwrap
from collections.abc import Sequence

from hushtable.cleaning.step import ANSWER, Step
from hushtable.cleaning.table import CleanedTable
from hushtable.cleaning.texts import ANONYMISE, is_anonymised, parts_of_anonymised
from hushtable.sources.source import RemoteTable, Table
from hushtable.workspace.writing import SavingError


def shareable(tables: Sequence[Table]) -> list[Table]:
    """The tables that a notebook may hold: none with the originals of an anonymised table.

    Raises `SavingError`.
    """
    for table in (each for each in tables if isinstance(each, CleanedTable)):
        if any(step.method == ANONYMISE for step in table.steps[len(table.done) :]):
            raise SavingError(f"{table.trouble} So it is not anonymised. See to that step first.")
    parts = parts_of_anonymised(tables)
    return [table for table in tables if table.name not in parts]


def replayable(tables: Sequence[Table]) -> list[CleanedTable]:
    """The tables whose steps a notebook can do again, each after the tables that it uses.

    One that starts from an answer, or takes rows from a database or from none of these, goes beside
    it finished. So does one that was anonymised: its originals, and its key, must stay behind.
    """
    ordered: dict[CleanedTable, None] = {}

    def take(table: Table) -> None:
        if not isinstance(table, CleanedTable) or table in ordered or table not in tables:
            return
        for used in table.uses:
            take(used)
        remote = any(isinstance(each, RemoteTable) for each in (table.original, *table.uses))
        withheld = is_anonymised(table) or any(used not in tables for used in table.uses)
        if table.done and not (remote or withheld) and table.done[0].method != ANSWER:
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
