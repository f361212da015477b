"""What steps would do to a table: in a sentence, and as some of its rows with the change marked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from hushtable.cleaning.coding import StepContext
from hushtable.cleaning.frames import rows_of
from hushtable.cleaning.running import Run, renamed
from hushtable.cleaning.step import Step, Steps
from hushtable.sources.source import Table
from hushtable_methods.cells import Cells, counting, joined, kind_of

SHOWN_ROWS = 200
NO_CHANGE = "Changes nothing in this table."


@dataclass(frozen=True)
class Sample:
    """A few of the rows that a change touches, to show before it is applied.

    Some `rows` of the `count` that the change touches, each with its number. They are all
    `removed`, or else have cells that `were` something else, by place and column.
    """

    rows: pa.Table
    numbers: Sequence[int]
    count: int
    removed: bool = False
    were: Mapping[tuple[int, str], Any] = field(default_factory=dict)
    new_columns: Sequence[str] = ()
    lost_columns: Sequence[str] = ()
    units: Mapping[str, str | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Preview:
    """What some steps would do to a table.

    `steps` are those that were given, with what their methods found in the data.
    """

    steps: Steps
    sentence: str
    remarks: tuple[str, ...]
    sample: Sample

    @property
    def was_in_vain(self) -> bool:
        """Whether it changes nothing because what it looks for is not there."""
        return self.sentence == NO_CHANGE and bool(self.remarks)


def preview(
    name: str,
    start: Table | None,
    steps: Sequence[Step],
    tables: Sequence[Table],
    context: StepContext,
) -> Preview:
    """Try steps on the table `start`, and say what they would do.

    Raises `MisfitError`. A table that its first step makes has no `start`.
    """
    run = Run(name, start, {table.name: table for table in tables}.get, context)
    before, completed, remarks, sentences = run.frame, list[Step](), list[str](), list[str]()
    for place, step in enumerate(steps, 1):
        completed.append(step := run.completed(step))
        remarks += run.do(step).remarks
        reshapes = step.declared.reshapes if step.declared else not _has_index_of(before, run.frame)
        if reshapes or step.starts_table:
            run.frame = run.frame.reset_index(drop=True)
            if not step.starts_table or place == len(steps):
                sentences.append(_reshaped(before, run.frame, None if start else name))
            before, sample = run.frame, _sample(run.frame, np.arange(len(run.frame)))
        elif place == len(steps):
            sentence, sample = _compared(before, run.frame)
            sentences.append(sentence)
    sample = replace(sample, units={name: column.unit for name, column in run.units.items()})
    return Preview(tuple(completed), " ".join(sentences), tuple(remarks), sample)


def frame_before(
    name: str,
    start: Table | None,
    lead: Sequence[Step],
    tables: Sequence[Table],
    context: StepContext,
) -> pd.DataFrame:
    """The rows that a step would be given, if it came after those that `lead`."""
    run = Run(name, start, {table.name: table for table in tables}.get, context)
    for step in lead:
        run.do(run.completed(step))
    return run.frame


def _has_index_of(before: pd.DataFrame, after: pd.DataFrame) -> bool:
    return after.index.is_unique and bool(after.index.isin(before.index).all())


def _reshaped(before: pd.DataFrame, after: pd.DataFrame, new_name: str | None) -> str:
    if not new_name and after.equals(before):
        return NO_CHANGE
    old, new = (
        f"{counting(len(frame), 'row')} of {counting(frame.shape[1], 'column')}"
        for frame in (before, after)
    )
    return f"Makes the new table {new_name}: {new}." if new_name else f"Turns {old} into {new}."


def _compared(before: pd.DataFrame, after: pd.DataFrame) -> tuple[str, Sample]:
    """Rows are known by their index, which in `before` is their place."""
    names = renamed(before, after)
    new = [name for name in after.columns if name not in before and name not in names.values()]
    lost = [name for name in before.columns if name not in after and name not in names]
    common = [name for name in after.columns if name in before]
    gone = before.index.difference(after.index).to_numpy()
    kept = before if after.index.equals(before.index) else before.loc[after.index]
    differing = {name: _differs(kept[name], after[name]) for name in common}
    changed = {name: cells for name, cells in differing.items() if cells.any()}
    cells = sum(int(each.sum()) for each in changed.values())
    parts = {
        f"removes {len(gone):,} of {counting(len(before), 'row')}": len(gone),
        f"changes {counting(cells, 'cell')} in {joined(changed)}": cells,
        f"adds {_columns(new)}": new,
        f"removes {_columns(lost)}": lost,
        f"renames {_columns(list(names))}": names,
        "puts the rows in another order": not after.index.is_monotonic_increasing,
        "puts the columns in another order": common != [n for n in before.columns if n in after],
    }
    said = joined(words for words, holds in parts.items() if holds)
    sentence = f"{said[:1].upper()}{said[1:]}." if said else NO_CHANGE
    if len(gone):
        return sentence, replace(_sample(before, gone), removed=True)
    touched = np.flatnonzero(np.any([*changed.values()], 0)) if changed else np.arange(len(after))
    sample = _sample(after if new or changed or not lost else before, touched)
    shown = touched[:SHOWN_ROWS]
    old = rows_of(kept[list(changed)].take(shown))
    were = {
        (int(place), name): old[name][place].as_py()
        for name, differs in changed.items()
        for place in np.flatnonzero(differs[shown])
    }
    return sentence, replace(
        sample, were=were, new_columns=[*new, *names.values()], lost_columns=lost
    )


def _differs(old: Cells, new: Cells) -> Any:
    if kind_of(old) != kind_of(new):
        return (old.notna() | new.notna()).to_numpy()
    same = (old == new).astype("boolean").fillna(False) | (old.isna() & new.isna())
    return ~same.to_numpy(bool)


def _columns(names: Sequence[str]) -> str:
    return f"the {'column' if len(names) == 1 else 'columns'} {joined(names)}"


def _sample(frame: pd.DataFrame, places: Any) -> Sample:
    shown = frame.take(places[:SHOWN_ROWS])
    return Sample(rows_of(shown), [int(number) + 1 for number in shown.index], len(places))
