"""Totals and the lines worked out from them, which would count everything twice."""

import re
from dataclasses import dataclass, field

import numpy as np

from hushtable.sources.reading.grid import Flags, Indices
from hushtable.sources.reading.structure.adding_up import STATEMENT_ROWS, Search, Total, weight_of
from hushtable.sources.reading.structure.lines import TOTAL, Figures, Lines
from hushtable.sources.reading.structure.sums import Tally

_MEAN = re.compile(r"(?i)(average|avg\.?|mean|mittelwert|durchschnitt|moyenne|promedio):?")


@dataclass
class Totals:
    """The total rows that were found in a table.

    Those that `lead` stand above their rows. `doubtful` lines are labelled so but do not add up.
    """

    found: dict[int, Total] = field(default_factory=dict)
    lead: dict[int, Total] = field(default_factory=dict)
    doubtful: list[int] = field(default_factory=list)


def find_totals(lines: Lines) -> Totals:
    short = lines.height <= STATEMENT_ROWS
    is_marked = (lines.worded | lines.summing | lines.bold).any()
    if not (short or is_marked) and (lines.filled[[0, -1]] == len(lines.columns)).all():
        return Totals()
    named = _named(lines)
    ends_stand_out = (lines.sparse | lines.bold)[[0, -1]].any() or lines.lone[0]
    if not lines.measures or not (
        named.any() or lines.worded[-1] or (lines.label_columns and (short or ends_stand_out))
    ):
        return Totals()
    search = Search(lines, named)
    totals = Totals(search.boldest({}, upward=False))
    _settle(lines, named, totals)
    stated = {line: total for line, total in totals.found.items() if total.weight is None}
    if stated.keys() <= {lines.height - 1}:
        # Under a total that leads its group, the group's last row looks like a difference.
        lead = search.boldest(stated, upward=True)
        is_ample = len(lead) > 1 or any(total.reach - line > 2 for line, total in lead.items())
        if is_ample and weight_of(lead) > weight_of(totals.found) - weight_of(stated):
            totals.found, totals.lead = stated, lead
    return totals


def _named(lines: Lines) -> Flags:
    worded = lines.worded & ~lines.lone
    named: Flags = lines.summing | (worded & (worded.sum() <= max(1, 2 * lines.height // 3)))
    # AutoSum leaves a last row of figures alone.
    if lines.height > 3 and lines.measures:
        others = [c for n, c in enumerate(lines.columns) if n not in lines.measures]
        named[-1] |= any(c[-2].is_valid for c in others) and not any(c[-1].is_valid for c in others)
    return named


def _settle(lines: Lines, named: Flags, totals: Totals) -> None:
    """Rows with a telling label that the rows just above them do not add up to."""
    found = totals.found
    labelled = named | (lines.worded & lines.lone)
    left = [line for line in np.flatnonzero(labelled).tolist() if line not in found]
    last = range(max(1, lines.height - 3), lines.height)
    means = [line for line in last if _MEAN.fullmatch(lines.label(line)) and line not in found]
    if not left and not means:
        return
    ordinary = ~named & ~lines.lone
    ordinary[[*found, *means]] = False
    plain = np.nan_to_num(lines.figures) * ordinary[:, None]
    running = np.vstack([np.zeros(plain.shape[1]), plain.cumsum(axis=0)])
    tally, bounds = Tally(lines.figures, ordinary), np.flatnonzero(named)
    headings = {
        lines.label(line).casefold()
        for line in np.flatnonzero(lines.lone & ~labelled)[:5000].tolist()
    }
    for line in left:
        group = running[_next(bounds, line, lines.height)] - running[line]
        stated, bare = lines.figures[line], lines.is_bare(line)
        is_record = not lines.stands_apart(line) and (lines.height <= 3 or lines.is_dated(line))
        adds_up = np.nan_to_num(stated).any() and tally.agrees(
            line, running[line], running[-1], group
        )
        closes = bare and left == [line] == [lines.height - 1] and line > 0
        if (
            (adds_up and not is_record)
            or (closes and _could_close(lines, plain))
            or subject_of(lines.label(line)) in headings
        ):
            found[line] = Total(line)
        elif bare and len(left) <= 3:
            totals.doubtful.append(line)
    counts = np.maximum(1, (~np.isnan(lines.figures[ordinary])).sum(axis=0))
    for line in means:
        if np.isclose(lines.figures[line], running[-1] / counts, rtol=0.01).any():
            found[line] = Total(line, weight=3)


def _could_close(lines: Lines, others: Figures) -> bool:
    """Whether the last row is short of cells, has no figure, or has one as large as any other."""
    stated = lines.figures[-1]
    is_short = lines.filled[-1] < np.median(lines.filled)
    return bool(is_short or np.isnan(stated).all() or (stated >= others.max(axis=0)).any())


def _next(bounds: Indices, line: int, end: int) -> int:
    place = np.searchsorted(bounds, line, side="right")
    return int(bounds[place]) if place < len(bounds) else end


def subject_of(label: str) -> str:
    """What a label such as "Total for Rent" is the total of."""
    return re.sub(rf"(?i)^{TOTAL}:? (for |- )?| (- )?{TOTAL}:?$", "", label).casefold()
