"""A report's file for a Python caller, whose own process is to stay free of Qt."""

import pickle
import subprocess
import sys

from hushtable.analyst.steps import Export
from hushtable.reports.document import Document
from hushtable.reports.formats.writers import file_bytes, needs_qt
from hushtable.workspace.writing import SavingError


def printed(document: Document, export: Export) -> bytes:
    if not needs_qt(document, export):
        return file_bytes(document, export)
    # -P: a file in the caller's folder must not stand in for a module.
    command = [sys.executable, "-P", "-m", "hushtable.ui.report.printing"]
    done = subprocess.run(command, input=pickle.dumps((document, export)), capture_output=True)
    if done.returncode:
        raise SavingError("The report could not be drawn. `hushtable doctor` checks this computer.")
    return done.stdout
