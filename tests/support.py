"""What tests and benchmarks share."""

import contextlib
import datetime as dt
import os
import sys
import threading
from pathlib import Path
from unittest import mock

import pandas as pd

from hushtable.analyst import kinds
from hushtable.analyst.prompting import chat
from hushtable.sources.frames import table_of
from hushtable.sources.opening import Opener
from hushtable.sources.options import ImportOptions
from hushtable.workspace.workspace import Workspace
from hushtable_models.catalogue import Budget, catalogue
from hushtable_models.errors import CancelledError
from hushtable_models.requests import Completion, Prompt

TEST_HOME = Path(
    os.environ.get("HUSHTABLE_TEST_HOME") or Path(__file__).parents[1] / "build" / "test-home"
)
REFERENCE_MODEL = TEST_HOME / "models" / "smollm3-3b.gguf"
REFERENCE = next(entry for entry in catalogue() if entry.name == REFERENCE_MODEL.stem)
# A scripted reply is certain unless a test says otherwise, so it needs no second derivation.
SCRIPTED = Budget(clear_logprob=-1, least_logprob=-10)
TODAY = dt.date(2025, 4, 10)
SHOP = """Ref,Date,Town,Item,Units,Price
R1,2025-01-05,Leeds,Lamp,2,$20.00
R2,2025-01-19,York,Desk,1,$150.00
R3,2025-02-02,Leeds,Chair,4,$45.00
R4,2025-02-23,Hull,Lamp,1,$22.00
R5,2025-03-03,York,Chair,6,$40.00
R6,2025-03-15,Leeds,Desk,2,$160.00
R7,2025-03-28,Hull,Rug,3,
R8,2025-04-02,York,Lamp,5,$18.00
"""


def outside_data():
    folder = os.environ.get("HUSHTABLE_TEST_DATA")
    return Path(folder).resolve() if folder and Path(folder).is_dir() else None


def open_files(*paths, **options):
    with Opener() as opener:
        tables, problems = opener.open_all(paths, ImportOptions(**options))
    assert not problems
    return tables


@contextlib.contextmanager
def workspace_with(folder, **tables):
    """Each text is saved in the folder as a CSV file of that name, and opened."""
    files = [folder / f"{name}.csv" for name in tables]
    for file, text in zip(files, tables.values(), strict=True):
        file.write_text(text)
    with contextlib.closing(Workspace()) as workspace:
        workspace.set_tables(open_files(*files))
        workspace.today = TODAY
        yield workspace


def opened(workspace, **tables):
    """Each is a dict of columns."""
    workspace.set_tables(table_of(name, pd.DataFrame(rows)) for name, rows in tables.items())


class Scripted:
    """A model that gives these replies in turn, and then the last for ever. None waits for Stop.

    Asked what kind a message is, it looks in `kinds`.
    """

    def __init__(self, *replies, kinds=None):
        self.kinds = kinds or {}
        self.replies, self.requests, self.read_ahead = list(replies), [], []

    @property
    def prompts(self):
        return ["\n".join([each.prompt.about, *each.prompt.turns]) for each in self.requests]

    def read(self, prompt, stop):
        self.read_ahead.append(prompt)

    def embed(self, texts, stop):
        return []

    def write(self, request, stop):
        if request.prompt.lane == "kind":
            message = request.prompt.turns[0].rpartition("Message: ")[2]
            return [Completion(self.kinds.get(message, "question"))]
        self.requests.append(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        if reply is None:
            stop.wait()
            raise CancelledError
        return [reply if isinstance(reply, Completion) else Completion(reply)] * len(
            request.openings
        )


def shorten_prompts(patch):
    """For tests that cannot use the prompts' cache, where the whole would take minutes to read."""
    system = "Answer the question by writing pandas."
    shown = [
        "Table df: 'Harbour' text, 'Fare' number\nQuestion: What are the fares in all?",
        "# Answer type: number. Plan: sum Fare\nanswer = df['Fare'].sum()",
        "Question: Total fares by harbour",
        "# Answer type: table. Plan: sum Fare per Harbour\nanswer = df.groupby('Harbour')['Fare'].sum()",
    ]
    patch(chat, "fixed", lambda several_tables: (system, *shown))
    patch(chat, "second_way", lambda about: Prompt((system, *shown), about))
    patch(kinds, "fixed", lambda: ("question: asks for something",))


def steps_of(workspace, question, *replies):
    """With no replies, the workspace's own model is asked."""
    workspace.model = Scripted(*replies) if replies else workspace.model
    workspace.budget = SCRIPTED if isinstance(workspace.model, Scripted) else REFERENCE.budget
    return list(workspace.ask(question, threading.Event()))


def answer_to(workspace, question, *replies):
    return steps_of(workspace, question, *replies)[-1]


@contextlib.contextmanager
def full_disk():
    """The system refuses a write past the first bytes of any file."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (64, before[1]))
    try:
        # A module that is first imported now would leave a cut-off .pyc for later runs.
        with mock.patch.object(sys, "dont_write_bytecode", True):
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
