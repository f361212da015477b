"""A report made ready to be read: the one thing from which every kind of file is written."""

import datetime as dt
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import pyarrow as pa

from hushtable.charts.arranging import notes_on
from hushtable.charts.spec import Chart
from hushtable.reports.grid import Grid, Style, clean, style_of
from hushtable.reports.quoting import filled
from hushtable.reports.report import Report, Result, Words
from hushtable.reports.tables import grid_for

# Gives a chart as PNG, without its title. Empty if it cannot be drawn.
Draw = Callable[[Chart], bytes]

METHOD = "How this was worked out"
NOT_DRAWN = "The chart could not be drawn here."
PRINTED_ROWS = 100
MAX_FIGURE_CHARS = 24
FIGURES_ACROSS = 4
INK, MUTED, LINE, TINT, ACCENT, WARNING = "1B2430", "5B6675", "DDE2E8", "F1F5F9", "0B6BB0", "8A5A00"


@dataclass(frozen=True)
class Heading:
    """A heading between a report's results."""

    text: str


@dataclass(frozen=True)
class Text:
    """A piece of the report's text, with its figures filled in."""

    paragraphs: tuple[str, ...]


@dataclass(frozen=True)
class Section:
    """One result. `cautions` must catch the eye; `notes` are small print.

    A `figure` that is a number has it as `number`, with the style that it is written in.
    """

    title: str
    figure: str = ""
    number: tuple[float, Style] | None = None
    finding: str = ""
    grid: Grid | None = None
    chart: Chart | None = None
    cautions: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def is_key_figure(self) -> bool:
        return 0 < len(self.figure) <= MAX_FIGURE_CHARS and not (self.chart or self.finding)

    @property
    def caption(self) -> str:
        """The chart's own title, where that says what its axes and the section's title do not."""
        if not (chart := self.chart):
            return ""
        is_plain = chart.title == chart.spec.title and not (self.figure or chart.spec.top)
        is_told = (
            is_plain and chart.spec.has_axes
        ) or chart.title.casefold() == self.title.casefold()
        scope = chart.scope if chart.look.title else ""
        return clean(", ".join(filter(None, ("" if is_told else chart.title, scope))))


@dataclass(frozen=True)
class KeyFigures:
    """Lone figures that follow one another, to be set side by side."""

    figures: tuple[Section, ...]


Block = Heading | Text | KeyFigures | Section


@dataclass(frozen=True)
class Document:
    """A whole report, as the blocks that every format sets out.

    `method` is the closing part, if one is wanted: headings, each with its lines.
    """

    title: str
    subtitle: str
    blocks: tuple[Block, ...]
    method: tuple[tuple[str, tuple[str, ...]], ...] = ()


def document_of(
    report: Report,
    day: dt.date,
    method: Sequence[tuple[str, Sequence[str]]] = (),
    outdated: Mapping[int, str] | None = None,
) -> Document:
    """Make a report ready to be read.

    `outdated` says, by key, why a result's figures may be old ones.
    """
    subtitle = "  ·  ".join([f"{day.day} {day:%B %Y}", *(each.words for each in report.filters)])
    return Document(
        clean(report.title or "Report"),
        clean(subtitle),
        tuple(_blocks(report, outdated or {})),
        tuple((clean(heading), tuple(map(clean, lines))) for heading, lines in method if lines),
    )


def section_of(result: Result, outdated: str = "") -> Section:
    answer, title = result.shown, clean(result.title)
    if answer.status == "failed":
        return Section(title, cautions=(clean(f"This could not be worked out. {answer.text}"),))
    only_chart = result.show == "chart" and result.chart is not None
    grid = None if only_chart else grid_for(result)
    figure = "" if only_chart else answer.figure or ""
    has_words = answer.call or not (grid or figure or only_chart)
    finding = answer.text if has_words else ""
    if answer.citations:
        finding = "\n".join(f"“{each.quote}” ({each.place})" for each in answer.citations)
    guess = [f"Best guess. {answer.doubt or ''}".strip()] if answer.status == "unsure" else []
    return Section(
        title,
        clean(figure),
        _number(result) if figure else None,
        clean(finding),
        grid,
        result.chart,
        tuple(map(clean, filter(None, (outdated, *guess, *result.remarks)))),
        tuple(map(clean, answer.warnings)),
    )


def chart_notes(section: Section) -> list[str]:
    """The notes to print under a chart that Office draws. A picture has these in it."""
    return list(map(clean, notes_on(section.chart))) if section.chart else []


def _number(result: Result) -> tuple[float, Style] | None:
    value = result.shown.value
    if isinstance(value, bool) or not isinstance(value, int | float) or abs(value) >= 1e15:
        return None
    is_plain = abs(value) >= 1000 and result.shown.figure == str(value)
    cells = pa.chunked_array([[value]])
    return value, style_of("", cells, result.shape.units.get(""), is_plain)


def _blocks(report: Report, outdated: Mapping[int, str]) -> Iterator[Block]:
    blocks = (
        _words(item, report, outdated)
        if isinstance(item, Words)
        else section_of(item, outdated.get(item.key, ""))
        for item in report.items
        if isinstance(item, Result) or item.text.strip()
    )
    for are_key, run in groupby(blocks, lambda b: isinstance(b, Section) and b.is_key_figure):
        if not are_key:
            yield from run
            continue
        figures = [block for block in run if isinstance(block, Section)]
        # Five are set as three and two, and not as four and one.
        lines = -(-len(figures) // FIGURES_ACROSS)
        across = -(-len(figures) // lines)
        for start in range(0, len(figures), across):
            yield KeyFigures(tuple(figures[start : start + across]))


def _words(words: Words, report: Report, outdated: Mapping[int, str]) -> Heading | Text:
    text = clean(filled(words.text, report, outdated))
    if words.is_heading:
        return Heading(" ".join(text.split()))
    return Text(tuple(line.strip() for line in text.splitlines() if line.strip()))
