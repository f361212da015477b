"""Pick the writer for a kind of file. Only the PDF's is elsewhere, since it needs Qt's fonts."""

from collections.abc import Callable

from hushtable.analyst.steps import Export
from hushtable.reports.document import Document, Draw, Section


def needs_qt(document: Document, export: Export) -> bool:
    """Whether it is a PDF, or has a chart that may have to be drawn as a picture."""
    return export == "pdf" or any(isinstance(b, Section) and b.chart for b in document.blocks)


def file_bytes(
    document: Document,
    export: Export,
    draw: Draw = lambda _: b"",
    check_stop: Callable[[], object] = lambda: None,
) -> bytes:
    """A report as a file of this kind. Each writer's library is loaded only when it is wanted."""
    match export:
        case "html":
            from hushtable.reports.formats.page import write
        case "docx":
            from hushtable.reports.formats.word import write
        case "pptx":
            from hushtable.reports.formats.slides import write
        case "xlsx":
            from hushtable.reports.formats import workbook

            return workbook.write(document, draw, check_stop)
        case "pdf":
            raise ValueError("A PDF is written with Qt.")
    return write(document, draw)
