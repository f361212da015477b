"""Each kind of report, read back by other code than wrote it."""

import datetime as dt
import io
import zipfile

import docx
import lxml.html
import pptx
import pypdfium2
from lxml import etree
from python_calamine import CalamineWorkbook

from hushtable.reports.document import document_of
from hushtable.reports.formats import page
from hushtable.reports.report import Report, Result


def page_of(answers, report=None):
    report = report or Report()
    for answer in answers:
        report = report.adding(Result(0, answer.question, answer))
    return page.write(document_of(report, dt.date.today()), lambda _: b"").decode()


def sheets_of(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}


def xml_parts(content, start):
    with zipfile.ZipFile(io.BytesIO(content)) as parts:
        names = sorted(n for n in parts.namelist() if n.startswith(start) and n.endswith(".xml"))
        return [etree.fromstring(parts.read(name)) for name in names]


def found(element, path):
    """An XPath such as `ser/val//v`, whatever the namespaces."""
    steps = (step and f"*[local-name()='{step}']" for step in path.split("/"))
    return element.xpath(".//" + "/".join(steps))


def slide_charts(content):
    slides = pptx.Presentation(io.BytesIO(content)).slides
    return [shape.chart for slide in slides for shape in slide.shapes if shape.has_chart]


def text_of(content, export):
    """In reading order, with single spaces."""
    if export == "pdf":
        texts = [each.get_textpage().get_text_range() for each in pypdfium2.PdfDocument(content)]
    elif export == "html":
        texts = lxml.html.fromstring(content).body.itertext()
    elif export == "docx":
        texts = [each.text for each in found(docx.Document(io.BytesIO(content)).element, "t")]
    elif export == "pptx":
        slides = pptx.Presentation(io.BytesIO(content)).slides
        texts = [each.text or "" for slide in slides for each in found(slide.element, "t")]
    else:
        texts = [str(cell) for rows in sheets_of(content).values() for row in rows for cell in row]
    return " ".join(" ".join(texts).split())
