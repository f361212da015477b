"""With a table open too, is the right page of a generated report of 100 pages cited?"""

import contextlib
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from hushtable.cli import models
from hushtable.cli.questions import NEVER, opened
from hushtable.samples import SAMPLE
from hushtable.sources.options import ImportOptions
from tests.bench.measuring import report
from tests.documents.report import FACTS, pages, write_pdf
from tests.support import REFERENCE_MODEL

with contextlib.ExitStack() as stack:
    app = QApplication(["", "-platform", "offscreen"])
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    loaded = stack.enter_context(models.started(str(REFERENCE_MODEL), yes=False))
    files = [SAMPLE, write_pdf(folder / "Annual report.pdf", pages()[0])]
    workspace = stack.enter_context(opened(files, ImportOptions(), loaded))
    right = 0
    for (_, question), page in zip(FACTS, pages()[1], strict=True):
        *_, answer = workspace.answer(question, [], NEVER)
        right += [citation.page for citation in answer.citations[:1]] == [page]
    report(
        "the right page is cited",
        right / len(FACTS),
        0.9,
        f"{right} of {len(FACTS)}",
        at_least=True,
    )
