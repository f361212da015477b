"""Whether the rows that code counted are the things that were meant: each once, and all of them."""

from collections.abc import Iterator
from itertools import permutations

from hushtable.analyst.actions import type_in
from hushtable.analyst.checking.case import Case
from hushtable.analyst.knowing.keys import thing_of
from hushtable.analyst.knowing.parts import are_alike, are_copies
from hushtable.analyst.telling.reading import Reading
from hushtable.analyst.words import name_stems, stems
from hushtable.computation import terms
from hushtable.computation.terms import Computation, Field, Measure
from hushtable.computation.words import listed


def files_left_out(case: Case) -> Iterator[str]:
    """No open file is left out of a total unsaid, and none is counted twice unsaid."""
    used = case.sources
    left = [
        source
        for source in case.tables.sources
        if source not in used
        and any(are_alike(source, each) for each in used)
        and all(source.profile.column(name) for name in case.used)
    ]
    said = set(stems(case.said))
    theirs = {part for source in left for part in name_stems(source.name)}
    if left and not any(said & set(name_stems(source.name)) - theirs for source in used):
        yield f"I left out {listed(source.name for source in left)}, with the same columns."
    for view in case.views:
        for name in case.used if view.file_column else ():
            kinds = {c.type for s in view.sources if (c := s.profile.column(name)) and c.filled}
            if len(kinds) > 1:
                yield f"{name} was read as {listed(sorted(kinds))} in different files."
        both = view.file_column and view.file_column not in case.used and len(view.sources) == 2
        if both and are_copies(*view.sources):
            yield f"I counted both {listed(s.name for s in view.sources)}, though they have most rows in common."


def _tells_things_apart(case: Case) -> bool:
    return any(m.name == "nunique" for m in terms.find(Measure, case.attempt.computed)) or any(
        case.used[name].is_id for name in case.grouped if name in case.used
    )


def counted_cells(case: Case) -> Iterator[str]:
    """A column's filled cells were counted, which says nothing of what is in them."""
    for column in () if _tells_things_apart(case) else case.measured("count"):
        if column.type == "boolean" or (column.is_id and not column.unique and not case.grouped):
            yield f"I counted every row that has any {column.name}."
        tested = terms.columns(*(each.test for each in terms.filters(case.attempt.computed)))
        if (
            column.is_measure
            and case.facts.share_of(column.name) == 1
            and column.name not in tested
        ):
            yield f"I counted rows, and did not add up {column.name}."


def rows_for_things(case: Case) -> Iterator[str]:
    """Rows were counted, though one of the things that the question names takes several.

    It goes by a word's ending, so the model is never told of it as a slip.
    """
    measures = terms.find(Measure, case.attempt.computed)
    counts_rows = any(each.name == "share" or each == Measure("count") for each in measures)
    if not counts_rows or _tells_things_apart(case):
        return
    plurals = {word.stem for word in case.facts.words if word.plain.endswith("s")}
    for view in case.views:
        named = [c for c in view.own if c.is_id and thing_of(c) and thing_of(c) <= plurals]
        of_rows = set(name_stems(view.sources[0].name)) <= plurals or any(c.unique for c in named)
        for column in named if not of_rows else ():
            if column.name not in case.used:
                yield f"I counted rows, but one {column.name} may have several."


def counted_in_their_own_list(case: Case) -> Iterator[str]:
    """Things were ranked by their rows in the table that lists each once, so all of them tie."""
    match case.attempt.computed:
        case Computation(
            tables=(table,), groups=(Field(name, None),), having=(), order=order
        ) if order and isinstance(order.by, Measure) and order.by.name == "count":  # fmt: skip
            if name in case.used and case.used[name].unique:
                for view in case.facts.views:
                    if table in (parent.name for parent in view.parents):
                        yield f"Each {name} is in {table} only once. How often it comes up is in {view.name}."


def limit_beyond_every_row(case: Case) -> Iterator[str]:
    """No row comes up to a limit, which may have been meant for a total."""
    if not (case.reading and case.reading.kept == 0 and type_in(case.plan) in ("list", "table")):
        return
    for column, limits in case.tests(">", ">="):
        match limits, column.high:
            case [int() | float() as limit], int() | float() as high if limit > high:
                yield f"No single row has {column.name} of {limit:,}, though the sum for a group may."


def first_of_several(case: Case) -> Iterator[str]:
    """One figure was taken from the first of several rows, which were in no order."""
    match case.attempt.computed, case.reading:
        case Computation(
            filters=(_, *_), values=(Field(name, None),), measured=False, order=None, kept=(0, 1)
        ), Reading(kept=int(rows)) if rows > 1:  # fmt: skip
            # A parent's column may rightly be the same in all of them.
            if any(c.name == name and c.is_measure for view in case.views for c in view.own):
                yield f"{rows:,} rows fit, and this is only the first one's {name}."


def repeated_parents(case: Case) -> Iterator[str]:
    """All the columns are of one table, whose rows a join has repeated."""
    measures = {measure.name for measure in terms.find(Measure, case.attempt.computed)}
    for one, other in permutations(case.sources, 2):
        own = case.used and all(one.profile.column(name) for name in case.used)
        named = case.facts.share_of(one.name) > case.facts.share_of(other.name)
        repeated = one.profile.rows <= other.profile.rows and named
        if (
            own
            and repeated
            and measures & {"mean", "count", "median"}
            and not are_alike(one, other)
        ):
            yield f"Each row of {one.name} counts once for each of its rows in {other.name}."
