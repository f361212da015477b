"""One HTML file that needs no other, and no network."""

import base64
from importlib.resources import files

import jinja2

from hushtable.charts.spec import Chart
from hushtable.reports import document as parts
from hushtable.reports.document import Document, Draw

PAGE_ROWS = 1_000


def write(document: Document, draw: Draw) -> bytes:
    def picture(chart: Chart) -> str:
        return base64.b64encode(draw(chart)).decode()

    pages = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    pages.tests["instance"] = isinstance
    template = pages.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))
    page = template.render(document=document, picture=picture, parts=parts, limit=PAGE_ROWS)
    return page.encode()
