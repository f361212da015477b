"""Figures in a report's text. The text holds only references, which are filled in when it is shown.

A reference is `{7:highest}`: a result's key and one of its figures. A label comes with its figure,
and a change with its direction, so the words around them stay true when the data changes.
"""

import math
import re
from collections.abc import Collection, Iterator

from hushtable.reports.grid import Grid
from hushtable.reports.report import Report, Result
from hushtable.reports.tables import grid_for, series_of

MISSING = "[figure not available]"
_REFERENCE = re.compile(r"\{(\d{1,9}):([a-z]+)\}")


def reference(key: int, name: str) -> str:
    return f"{{{key}:{name}}}"


def figures_of(result: Result) -> dict[str, str]:
    """The figures of a result that a text may quote, by name, the chief one first."""
    answer = result.shown
    if answer.status == "failed":
        return {}
    if answer.call:
        finding = {"finding": answer.text.partition("\n")[0]}
        return {"figure": answer.figure, **finding} if answer.figure else finding
    if answer.figure:
        return {"figure": answer.figure}
    grid, series = grid_for(result), series_of(result)
    found = dict(_of_series(series, result.shape.is_cut)) if series else {}
    if grid and not series and result.show != "chart":
        found["rows"] = f"{grid.count:,}"
    return found


def filled(text: str, report: Report, outdated: Collection[int] = ()) -> str:
    """Replace each reference in a text by its figure.

    `outdated` are the keys of results whose figures may be old ones.
    """

    def figure(found: re.Match[str]) -> str:
        result = report.item(int(found[1]))
        if not isinstance(result, Result) or not (shown := figures_of(result).get(found[2])):
            return MISSING
        doubts = (
            ("out of date", result.key in outdated),
            ("best guess", result.shown.doubt),
            ("not fully filtered", result.remarks),
        )
        marks = ", ".join(mark for mark, holds in doubts if holds)
        return f"{shown} ({marks})" if marks else shown

    return _REFERENCE.sub(figure, text)


def names_for_editing(report: Report) -> dict[str, str]:
    """Each reference, by the name that the person sees in its place while writing."""
    names: dict[str, str] = {}
    for result in report.results:
        for figure in figures_of(result):
            name = result.title if figure == "figure" else f"{result.title}: {figure}"
            name += f" ({result.key})" if f"[{name}]" in names else ""
            names[f"[{name}]"] = reference(result.key, figure)
    return names


def for_editing(text: str, report: Report) -> str:
    names = {quoted: name for name, quoted in names_for_editing(report).items()}
    return _REFERENCE.sub(lambda found: names.get(found[0], found[0]), text)


def as_edited(text: str, report: Report) -> str:
    for name, quoted in sorted(names_for_editing(report).items(), key=lambda pair: -len(pair[0])):
        text = text.replace(name, quoted)
    return text


def _of_series(series: Grid, is_cut: bool) -> Iterator[tuple[str, str]]:
    """`series` has labels and one figure for each."""
    label, figure = series.styles
    pairs = [
        (name, value)
        for name, value in zip(*(cells.to_pylist() for cells in series.rows.columns), strict=True)
        if name is not None and value is not None and math.isfinite(value)
    ]
    if label.type == "date" and len(pairs) > 1 and not is_cut:
        (before, was), (last, now) = sorted(pairs)[-2:]
        word = "on" if label.period == "day" else "in"
        yield "latest", f"{figure.text(now)} {word} {label.text(last)}"
        yield "change", f"{difference(was, now, figure.text(abs(now - was)))} {label.text(before)}"
    if series.totals and not is_cut:
        yield "total", figure.text(series.totals[1])
    values = [value for _, value in pairs]
    ends = {"highest": max(values), "lowest": min(values)} if values else {}
    if is_cut and len(set(values)) > 1:
        # Of a ranking that was cut short, only the end that it starts from is known.
        ranked = {"highest": sorted(values, reverse=True), "lowest": sorted(values)}
        ends = {end: ends[end] for end in ends if values == ranked[end]}
    for end, value in ends.items():
        first, *tied = (label.text(name) for name, own in pairs if own == value)
        others = f" and {tied[0] if len(tied) == 1 else f'{len(tied):,} others'}" if tied else ""
        yield end, f"{first}{others} ({figure.text(value)})"


def difference(was: float, now: float, size: str) -> str:
    """Word a change, as in "up 5 (10.0%) on", to go before what it is compared with.

    `size` is the difference as it is written.
    """
    if now == was:
        return "level with"
    share = f" ({abs(now / was - 1):.1%})" if was > 0 and now >= 0 else ""
    return f"{'up' if now > was else 'down'} {size}{share} on"
