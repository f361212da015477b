"""PDF, Markdown and plain text, as a table of passages, each with its page."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from hushtable.sources.options import ImportOptions, UnreadableFileError
from hushtable.sources.reading.delimited import encoding_of
from hushtable.sources.reading.grid import counted, listed
from hushtable.sources.reading.table import ReadTable, Report

MAX_PAGES = 5_000
MAX_TEXT_CHARS = 20_000_000
PASSAGE_CHARS = 700
_LATE_PDF = re.compile(rb"(?s).{1,1024}?%PDF-\d\.\d.{0,1000}?\d \d+ obj")
_SENTENCE_END = re.compile(r"(?<=[a-z\d)%”\"][.!?])\s+(?=[A-Z“\"(])")
_ITEM = re.compile(r"\s*([-*•|#]|\d+[.)]\s|[\w ]{1,40}(:|\s[-–—=])\s)")


def is_pdf(start: bytes) -> bool:
    """Whether a file that starts with these bytes is a PDF.

    Readers allow a kilobyte of anything before the mark, and mail and web servers leave some.
    """
    return start.startswith(b"%PDF-") or _LATE_PDF.match(start) is not None


def is_document(path: Path, data: bytes) -> bool:
    """Whether a file is prose to search, and not a table.

    A .txt may be a table. It is prose if its lines are sentences and not rows of cells.
    """
    if is_pdf(data) or path.suffix.lower() in (".md", ".markdown"):
        return True
    lines = [line for line in data[:20_000].replace(b"\0", b"").splitlines() if line.strip()]
    if path.suffix.lower() != ".txt" or not lines:
        return False
    for separator in b"\t;|,":
        counts = [line.count(separator) for line in lines]
        rows = [count for count in counts if count >= counts[len(counts) // 2] > 0]
        spaced = separator == ord(",") and data.count(b", ", 0, 20_000) > 0.8 * sum(counts)
        headed = len(lines[0].split()) <= 3 * (counts[0] + 1) and counts[0] == counts[-1]
        if len(rows) > max(1, 0.8 * len(lines)) and (headed or not spaced):
            return False
    words = [word for line in lines for word in line.split()]
    return sum(word.strip(b".,:").islower() for word in words) > max(
        0.4 * len(words), 2 * len(lines)
    )


def read_document(data: bytes, options: ImportOptions, report: Report) -> ReadTable:
    pdf = is_pdf(data)
    pages = (
        list(_pdf_pages(data[data.find(b"%PDF-") :], report)) if pdf else _text_pages(data, options)
    )
    found = [(number, text) for number, page in enumerate(pages, 1) for text in _passages(page)]
    if not found:
        raise UnreadableFileError(
            "has no text: it looks like a scan. Run text recognition (OCR) on it first."
            if pdf
            else "is empty. Check that it was saved with its text."
        )
    numbers, texts = zip(*found, strict=True)
    blank = [str(number) for number, page in enumerate(pages, 1) if not page.strip()]
    note = (
        f"Found no text on {counted(len(blank), 'page')} ({listed(blank)}), perhaps scanned"
        if blank
        else ""
    )
    rows = pa.table({"Page": numbers, "Passage": pa.array(texts, pa.large_string())})
    return ReadTable(rows, notes=[note] if blank else [], is_document=True)


def _pdf_pages(data: bytes, report: Report) -> Iterator[str]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(data) as document:
            if len(document) > MAX_PAGES:
                raise UnreadableFileError(f"has more than {MAX_PAGES:,} pages. Split it.")
            for number, page in enumerate(document):
                report(number / len(document))
                # PDFium marks a word that was broken at the end of a line.
                yield re.sub("[\ufffe\x02]", "", page.get_textpage().get_text_range())
    except pypdfium2.PdfiumError as error:
        raise UnreadableFileError(
            "has a password. Save a copy without one and drop it here."
            if "password" in str(error).lower()
            else "is a damaged PDF. Get it again."
        ) from error


def _text_pages(data: bytes, options: ImportOptions) -> list[str]:
    if len(data) > MAX_TEXT_CHARS:
        raise UnreadableFileError(f"has more than {MAX_TEXT_CHARS >> 20} MB of text. Split it.")
    return data.decode(encoding_of(data, options), "replace").rstrip("\f\n").split("\f")


def _passages(page: str) -> Iterator[str]:
    """A sentence, heading or item a line. A heading opens a passage."""
    passage = ""
    for sentence in _sentences(page):
        heads = sentence.startswith("#")
        if passage and (heads or len(passage) + len(sentence) > PASSAGE_CHARS):
            yield passage.rstrip()
            passage = ""
        passage += sentence.lstrip("# ") + "\n"
    if passage.strip():
        yield passage.rstrip()


def _sentences(page: str) -> Iterator[str]:
    lines = [" ".join(line.split()) for line in page.splitlines()]
    full = 0.7 * min(max(map(len, lines), default=0), 100)
    paragraph: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        paragraph.append(line)
        wrapped = following[:1].islower() or len(line) >= full
        # A sentence that runs on to "2049. Then" has not come to an item of a list.
        runs_on = len(line) >= full and line[-1:].isalnum() and not _ITEM.match(paragraph[0])
        item = _ITEM.match(following) and not (runs_on and following[0].isalnum())
        if not (line and following and wrapped) or item or line[0] == "#":
            for sentence in _SENTENCE_END.split(" ".join(paragraph).strip()):
                yield from textwrap.wrap(sentence, PASSAGE_CHARS)
            paragraph = []
