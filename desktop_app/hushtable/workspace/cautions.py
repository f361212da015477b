"""What an answer rests on: which steps, and which values that the check-up doubts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hushtable.analyst.attempt import Code
from hushtable.analyst.knowing.keys import key_among
from hushtable.analyst.steps import Answer
from hushtable.analyst.taught import Link
from hushtable.cleaning.checkup import examining
from hushtable.cleaning.checkup.finding import Finding
from hushtable.cleaning.step import Steps
from hushtable.cleaning.table import CleanedTable, labelled_in, mark_of
from hushtable.cleaning.texts import column_made_by
from hushtable.sources.source import Table
from hushtable.workspace.table_names import tables_in

MAX_CAUTIONS = 3
MAX_MATCHED_TABLES = 20
OUTDATED = "Out of date: the table’s steps have changed since."
UNREAD = "The model has not read every text yet, so some rows are missing from this."


def check_up(
    table: Table, tables: Sequence[Table], links: Sequence[Link] = ()
) -> Iterator[Finding]:
    """Find what looks wrong in a table.

    `tables` are those in which its keys may be looked up, and `links` what the person said of
    those.
    """
    if not examining.can_be_checked(table):
        return
    yield from examining.in_table(table)
    for other in [each for each in tables if each is not table][:MAX_MATCHED_TABLES]:
        key = key_among(table, other, tables, links) if examining.can_be_checked(other) else None
        pointer = key and table.profile.column(key.pointer)
        # Two lists of the same things are expected to differ.
        if key and pointer and key.child == table.name and not (key.guess or pointer.unique):
            yield from examining.unmatched(table, key.pointer, other, key.label)


def with_cautions(answer: Answer, tables: Sequence[Table]) -> Answer:
    """The answer with a mark of the steps that it rests on, and warnings of what may spoil it."""
    if not _is_worked_out(answer):
        return answer
    code, used = answer.code or "", [t for t in tables if t.name in answer.sources]
    doubts = [text for table in used for text in _doubts(table, Code(code))][:MAX_CAUTIONS]
    answer = with_cautions_of_steps(answer, tables)
    return replace(answer, warnings=(*answer.warnings, *doubts), basis=_basis(code, tables))


def with_cautions_of_steps(answer: Answer, tables: Sequence[Table]) -> Answer:
    """Add warnings about the steps of the tables that an answer reads.

    One that rests on texts which the model has not read is a best guess.
    """
    code, used = Code(answer.code or ""), [t for t in tables if t.name in answer.sources]
    stuck = (t.trouble for t in used if isinstance(t, CleanedTable) and t.trouble)
    labelled = (text for table in used for text in _model_labelled(table, code))
    unread = [text for table in used for text in _unread(table, code)]
    if unread:
        answer = replace(answer, status="unsure", doubt=answer.doubt or UNREAD)
    return replace(answer, warnings=(*answer.warnings, *stuck, *labelled, *unread))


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


def _unread(table: Table, code: Code, after: Steps = ()) -> Iterator[str]:
    """What its steps say of texts with no label, if the code or a later step uses that column."""
    if not isinstance(table, CleanedTable):
        return
    steps = (*table.done, *after)
    for place, (step, report) in enumerate(zip(steps, table.reports, strict=False), 1):
        name = column_made_by(step) if report.remarks else None
        later = (str(each.arguments) for each in steps[place:])
        if name and (name in code.mentions or any(name in arguments for arguments in later)):
            yield from report.remarks
    for used in table.uses:
        yield from _unread(used, code, steps)


def _doubts(table: Table, code: Code) -> Iterator[str]:
    """The reading has told of gaps, duplicates and letter case already."""
    if not examining.can_be_checked(table):
        return
    for column in table.profile.columns:
        told = {"gaps", "spellings"} if column.spellings else {"gaps"}
        found = examining.in_column(table, column) if column.name in code.mentions else ()
        yield from (f"This may affect it: {f.text}" for f in found if f.fault not in told)
