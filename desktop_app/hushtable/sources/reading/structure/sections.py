"""Section headings, and the rows that each stands over."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hushtable.sources.reading.grid import Flags
from hushtable.sources.reading.structure.lines import Lines
from hushtable.sources.reading.structure.totals import Totals, subject_of

MAX_DEPTH = 6


@dataclass
class Section:
    """A heading within a table, and the lines under it.

    It stands over the lines after its own and before `end`. Its heading is in `column`.
    """

    line: int
    name: str
    column: int
    end: int = 0
    depth: int = 0


def find_sections(
    lines: Lines, totals: Totals, headings: Collection[int], data: Collection[int]
) -> list[Section]:
    """The person has said that some lines are `headings`, and some `data`."""
    leading = [line for line in totals.lead if not lines.is_bare(line)]
    leading = leading if len(leading) > 1 else []
    places = sorted(
        {*_headings(lines, totals), *_with_balances(lines, totals), *leading, *headings} - {*data}
    )
    sections = [_section(lines, line) for line in places]
    for section in sections:
        if section.line in totals.lead:
            section.end = totals.lead[section.line].reach + 1
    _close(sections, lines, totals)
    _end_the_rest(sections, lines, totals)
    over: list[Section] = []
    for section in sections:
        over = [each for each in over if each.end > section.line][: MAX_DEPTH - 1]
        section.depth = len(over)
        section.end = min([section.end, *(each.end for each in over)])
        over.append(section)
    return sections


def _section(lines: Lines, line: int) -> Section:
    cells = lines.cells(line)
    name = " ".join(filter(None, cells)) if lines.lone[line] else lines.label(line)
    name = name or "".join(cells)
    return Section(line, name.rstrip(": "), lines.places(line)[0])


def _headings(lines: Lines, totals: Totals) -> list[int]:
    """A row with a name and nothing else may also be a record whose figures are missing."""
    lone = lines.lone & ~lines.worded
    if not lone.any():
        return []
    details = ~lines.lone
    details[list(totals.found)] = False
    if not details.any():
        return []
    lone[np.flatnonzero(details)[-1] :] = False
    places = np.flatnonzero(lone).tolist()
    columns = {line: lines.places(line)[0] for line in places}
    apart = {column for column in set(columns.values()) if _is_apart(lines, column, details)}
    if lone[0] or totals.found:
        if (lines.bold & lone).any():
            return [line for line in places if lines.bold[line] or columns[line] in apart]
        if apart == set(columns.values()):
            return places
    if totals.found:
        return _opening_groups(lines, totals, places)
    return places if lone[0] and _recur(lines, places) else []


def _with_balances(lines: Lines, totals: Totals) -> list[int]:
    """In a ledger, a heading in a column of its own may carry the account's opening balance."""
    if not totals.found or lines.date_column is None or lines.has(lines.date_column)[0]:
        return []
    column = lines.places(0)[0]
    own = lines.has(column)
    if column in lines.measures or (own & lines.has(lines.date_column)).any():
        return []
    places = np.flatnonzero(own & (lines.filled <= 2)).tolist()
    return [line for line in places if line not in totals.found and line < max(totals.found)]


def _is_apart(lines: Lines, column: int, details: Flags) -> bool:
    """Whether the ordinary rows have no words in this column."""
    typed = column == lines.date_column or column in lines.measures[:1]
    return typed or not (lines.has(column) & details).any()


def _opening_groups(lines: Lines, totals: Totals, places: list[int]) -> list[int]:
    reaches = {total.reach for total in totals.found.values()}
    kept: dict[int, None] = {}
    for line in places:
        follows = line == 0 or line - 1 in totals.found or line - 1 in kept or lines.after_gap[line]
        if follows or line + 1 in reaches:
            kept[line] = None
    # With only a grand total, nothing marks where each group starts.
    only, *others = totals.found.values()
    is_difference = only.weight is not None and not only.is_sum
    if not others and lines.lone[0] and (is_difference or _recur(lines, places)):
        return places
    return list(kept) if any(line + 1 in reaches for line in kept) else []


def _recur(lines: Lines, places: list[int]) -> bool:
    """Whether they come as headings do, with nothing else to show for it."""
    if len(places) < 2:
        return False
    names = [lines.label(line) for line in places]
    if all(lines.after_gap[places[1:]]) or all(name.endswith(":") for name in names):
        return True
    start = [lines.words(line)[:1] for line in range(min(lines.height, 40))]
    others = [words[0] for line, words in enumerate(start) if words and not lines.lone[line]]
    if all(map(str.isupper, names)) and not any(map(str.isupper, others)):
        return True
    spread = all(b - a > 1 for a, b in pairwise(places)) and lines.height >= 2.5 * len(places)
    return spread and float(np.median(lines.filled[~lines.lone])) > 2 and start != sorted(start)


def _close(sections: list[Section], lines: Lines, totals: Totals) -> None:
    """A total ends the innermost section that it names, or whose rows it adds up."""
    starting = {section.line: section for section in sections if not section.end}
    unclosed: list[Section] = []
    for line in sorted({*starting, *totals.found}):
        if line in starting:
            unclosed.append(starting[line])
            continue
        total, subject = totals.found[line], subject_of(lines.label(line))
        for place in range(len(unclosed) - 1, max(-1, len(unclosed) - 50), -1):
            section = unclosed[place]
            first = next(n for n in range(section.line, lines.height + 1) if n not in starting)
            # A grand total starts where the first of several sections does, and is not its total.
            holds_rest = place == len(unclosed) - 1 or section.line + 1 in starting
            if section.name.casefold() == subject or (
                total.is_sum and total.reach == first and holds_rest
            ):
                section.end = line
                del unclosed[place:]
                break


def _end_the_rest(sections: list[Section], lines: Lines, totals: Totals) -> None:
    """A section with no total lasts until a heading of its own rank, or a line that takes it in."""
    ranks: dict[int, tuple[int, int]] = {}
    for section in reversed(sections):
        under = ranks.get(section.line + 1)
        ranks[section.line] = (-section.column, under[1] + 1 if under else 0)
    starting = {section.line: section for section in sections}
    running: list[Section] = []
    for line in sorted({*starting, *totals.found}):
        if line in starting:
            ended = [each for each in running if ranks[each.line] <= ranks[line]]
        else:
            reach = totals.found[line].reach
            ended = [each for each in running if reach <= each.line + 1 and not ranks[each.line][1]]
        for section in ended:
            section.end = line
            running.remove(section)
        if line in starting and not starting[line].end:
            running.append(starting[line])
    for section in running:
        section.end = lines.height
