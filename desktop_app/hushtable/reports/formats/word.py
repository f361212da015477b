"""A Word document, in styles of its own so that it can be restyled and has an outline."""

import datetime as dt
import io
from collections.abc import Iterable, Sequence

import docx
from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm, Emu, Pt, RGBColor
from docx.table import Table, _Cell, _Row

from hushtable.reports import document as parts
from hushtable.reports.document import PRINTED_ROWS, Document, Draw, Section
from hushtable.reports.grid import Grid

PAGE_CHARS, ROOMY_CHARS = 102, 85
KEPT_WHOLE_ROWS = 16
WIDTH = Cm(17)
# Size, colour, bold, and the points before and after.
_STYLES = {
    "Normal": (10.5, parts.INK, False, 0, 6),
    "Title": (26, parts.INK, True, 0, 4),
    "Subtitle": (10.5, parts.MUTED, False, 0, 14),
    "Heading 1": (16, parts.ACCENT, True, 22, 4),
    "Heading 2": (12, parts.INK, True, 16, 4),
    "List Bullet": (9.5, parts.INK, False, 0, 2),
    "Figure": (18, parts.INK, True, 0, 6),
    "Key figure": (16, parts.ACCENT, True, 8, 0),
    "Key figure title": (9.5, parts.INK, False, 0, 8),
    "Caution": (9.5, parts.WARNING, False, 0, 4),
    "Note": (8.5, parts.MUTED, False, 3, 3),
    "Cell": (9, parts.INK, False, 2, 2),
    "Cell heading": (9, parts.INK, True, 2, 2),
    "Small cell": (7.5, parts.INK, False, 2, 2),
    "Small cell heading": (7.5, parts.INK, True, 2, 2),
    "Footer": (8.5, parts.MUTED, False, 0, 0),
}


def write(document: Document, draw: Draw) -> bytes:
    file = _blank(document.title)
    file.add_paragraph(document.title, "Title")
    file.add_paragraph(document.subtitle, "Subtitle")
    for block in document.blocks:
        match block:
            case parts.Heading(text):
                file.add_paragraph(text, "Heading 1")
            case parts.Text(paragraphs):
                _add_all(file, paragraphs, "Normal")
            case parts.KeyFigures(figures):
                _add_key_figures(file, figures)
            case Section():
                _add_section(file, block, draw)
    if document.method:
        file.add_paragraph(parts.METHOD, "Heading 1").paragraph_format.page_break_before = True
    for heading, lines in document.method:
        file.add_paragraph(heading, "Heading 2")
        _add_all(file, lines, "List Bullet")
    file.save(content := io.BytesIO())
    return content.getvalue()


def _blank(title: str) -> WordFile:
    file = docx.Document()
    about = file.core_properties
    about.title, about.author, about.comments = title[:255], "", ""
    about.created = about.modified = dt.datetime.now(dt.UTC)
    page = file.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2)
    for name, (size, colour, bold, before, after) in _STYLES.items():
        known = name in file.styles
        style = file.styles[name] if known else file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        # The template's own fonts, spacing and rule would win over what is set here.
        for own in style.element.xpath("w:rPr | w:pPr/w:pBdr"):
            own.getparent().remove(own)
        font, layout = style.font, style.paragraph_format
        font.name, font.size, font.bold = "Calibri", Pt(size), bold
        font.color.rgb = RGBColor.from_string(colour)
        layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), 1.05
    foot = page.footer.paragraphs[0]
    foot.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    foot.add_run(f"{title[:80]}  ·  ")
    foot._p.append(parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"/>'))
    return file


def _add_all(place: WordFile | _Cell, lines: Iterable[str], style: str, lead: bool = False) -> None:
    """Lines that `lead` stay on the page of what follows them."""
    for line in filter(None, lines):
        place.add_paragraph(line, style).paragraph_format.keep_with_next = lead or None


def _add_key_figures(file: WordFile, figures: Sequence[Section]) -> None:
    table = _table(file, [1] * len(figures), WIDTH, f"<w:insideV {_line('FFFFFF', 48)}/>")
    for cell, key in zip(_whole_row(table).cells, figures, strict=True):
        _tint(cell)
        cell.paragraphs[0].text, cell.paragraphs[0].style = key.figure, "Key figure"
        cell.add_paragraph(key.title, "Key figure title")
        _add_all(cell, key.cautions, "Caution")
        _add_all(cell, key.notes, "Note")
    # Or a second row of them would join this table.
    file.add_paragraph(style="Footer")


def _add_section(file: WordFile, section: Section, draw: Draw) -> None:
    file.add_paragraph(section.title, "Heading 2")
    has_more = bool(section.chart or section.grid)
    _add_all(file, section.cautions, "Caution", has_more)
    _add_all(file, [section.figure], "Figure", has_more)
    _add_all(file, section.finding.splitlines(), "Normal", has_more)
    if section.chart and (picture := draw(section.chart)):
        _add_all(file, [section.caption], "Note", lead=True)
        shape = file.add_picture(io.BytesIO(picture), WIDTH)
        shape._inline.docPr.set("descr", section.caption or section.title)
    elif section.chart:
        file.add_paragraph(parts.NOT_DRAWN, "Caution")
    if grid := section.grid:
        for place, part in enumerate(grid.side_by_side(PRINTED_ROWS, PAGE_CHARS)):
            _add_all(file, ["Further columns"] if place else [], "Note", lead=True)
            _add_grid(file, part)
        _add_all(file, [grid.extent(PRINTED_ROWS)], "Note")
    _add_all(file, section.notes, "Note")


def _add_grid(file: WordFile, grid: Grid) -> None:
    widths = [width + 3 for width in grid.widths(PRINTED_ROWS)]
    whole = Emu(int(WIDTH * min(1, max(0.6, 1.3 * sum(widths) / PAGE_CHARS))))
    rules = f"<w:bottom {_line(parts.LINE, 4)}/><w:insideH {_line(parts.LINE, 4)}/>"
    table = _table(file, widths, whole, rules)
    lines = [grid.headings, *grid.lines(PRINTED_ROWS)]
    strong_lines = {0, len(lines) - 1} if grid.totals else {0}
    name = "Cell" if sum(widths) <= ROOMY_CHARS else "Small cell"
    plain, strong = (file.styles[each].style_id for each in (name, f"{name} heading"))
    for number, line in enumerate(lines):
        row = _whole_row(table)
        if number == 0:
            row._tr.get_or_add_trPr().append(parse_xml(f"<w:tblHeader {nsdecls('w')}/>"))
        for cell, text, style in zip(row.cells, line, grid.styles, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph.add_run(text)
            # By its id: finding a style by name takes longer than all the rest.
            paragraph._p.style = strong if number in strong_lines else plain
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if style.is_figure else None
            stays = number < len(lines) - 1 and (len(lines) <= KEPT_WHOLE_ROWS or number < 3)
            paragraph.paragraph_format.keep_with_next = stays or None
            if number == 0:
                _tint(cell)


def _table(file: WordFile, shares: Sequence[int], width: int, rules: str) -> Table:
    table: Table = file.add_table(0, len(shares))
    table.autofit = False
    for column, share in zip(table.columns, shares, strict=True):
        column.width = Emu(width * share // sum(shares))
    borders = parse_xml(f"<w:tblBorders {nsdecls('w')}>{rules}</w:tblBorders>")
    table._tbl.tblPr.xpath("w:tblLayout")[0].addprevious(borders)
    return table


def _whole_row(table: Table) -> _Row:
    """One that is not split over two pages."""
    row: _Row = table.add_row()  # type: ignore[no-untyped-call]
    row._tr.get_or_add_trPr().append(parse_xml(f"<w:cantSplit {nsdecls('w')}/>"))
    return row


def _line(colour: str, eighths: int) -> str:
    return f'w:val="single" w:sz="{eighths}" w:color="{colour}"'


def _tint(cell: _Cell) -> None:
    shade = f'<w:shd {nsdecls("w")} w:val="clear" w:color="auto" w:fill="{parts.TINT}"/>'
    cell._tc.get_or_add_tcPr().append(parse_xml(shade))
