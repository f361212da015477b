"""What an answer rests on: which steps, and which values that the check-up doubts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hushtable.analyst.attempt import Code
from hushtable.analyst.knowing.keys import key_among
from hushtable.analyst.steps import Answer
from hushtable.analyst.taught import Link
from hushtable.cleaning.checkup import examining
from hushtable.cleaning.checkup.finding import Finding
from hushtable.cleaning.table import CleanedTable, labelled_in, mark_of
from hushtable.sources.source import Table
from hushtable.workspace.table_names import tables_in

MAX_CAUTIONS = 3
MAX_MATCHED_TABLES = 20
OUTDATED = "Out of date: the table’s steps have changed since."


def check_up(
    table: Table, tables: Sequence[Table], links: Sequence[Link] = ()
) -> Iterator[Finding]:
    """`tables` are those in which its keys may be looked up, and `links` what the person said of those."""
    if not examining.can_be_checked(table):
        return
    yield from examining.in_table(table)
    for other in [each for each in tables if each is not table][:MAX_MATCHED_TABLES]:
        key = key_among(table, other, tables, links) if examining.can_be_checked(other) else None
        pointer = key and table.profile.column(key.pointer)
        # Two lists of the same things are expected to differ.
        if key and pointer and key.child == table.name and not (key.guess or pointer.unique):
            yield from examining.unmatched(table, key.pointer, other, key.label)


def grounded(answer: Answer, tables: Sequence[Table]) -> Answer:
    """With its basis, and a warning for what may spoil it."""
    if not _is_worked_out(answer):
        return answer
    code, used = answer.code or "", [t for t in tables if t.name in answer.sources]
    stuck = (t.trouble for t in used if isinstance(t, CleanedTable) and t.trouble)
    doubts = [text for table in used for text in _doubts(table, Code(code))][:MAX_CAUTIONS]
    labelled = [text for table in used for text in _model_labelled(table, Code(code))]
    warnings = (*answer.warnings, *stuck, *labelled, *doubts)
    return replace(answer, warnings=warnings, basis=_basis(code, tables))


def is_outdated(answer: Answer, tables: Sequence[Table]) -> bool:
    if not (answer.basis or any(isinstance(table, CleanedTable) for table in tables)):
        return False
    return _is_worked_out(answer) and answer.basis != _basis(answer.code or "", tables)


def _is_worked_out(answer: Answer) -> bool:
    return bool(answer.code) and answer.status in ("answered", "unsure") and not answer.definition


def _basis(code: str, tables: Sequence[Table]) -> str:
    return "".join(map(mark_of, tables_in(tables, code)))


def _model_labelled(table: Table, code: Code) -> Iterator[str]:
    for column in table.profile.columns:
        if column.name in labelled_in(table) and column.name in code.mentions:
            yield f"{column.name} is model-labelled, and some of its rows may be wrong."


def _doubts(table: Table, code: Code) -> Iterator[str]:
    """The reading has told of gaps, duplicates and letter case already."""
    for column in table.profile.columns if examining.can_be_checked(table) else ():
        told = {"gaps", "spellings"} if column.spellings else {"gaps"}
        found = examining.in_column(table, column) if column.name in code.mentions else ()
        yield from (f"This may affect it: {f.text}" for f in found if f.fault not in told)
