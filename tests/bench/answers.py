"""How long an answer takes to show, in steps of the reference model, and what memory it needs.

The questions are those of `exercises`; --every=N takes each Nth. They are typed as in the window:
the model has read the profile, and all of a question but its last word.
"""

import contextlib
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import psutil

from hushtable.analyst.steps import Answer, FirstAnswer
from hushtable.cleaning.step import Proposal
from hushtable.cli.evaluation import read_cases, run_cases, totals
from hushtable.cli.models import Loaded
from hushtable.cli.questions import NEVER, opened
from hushtable.sources.options import ImportOptions
from hushtable.workspace.workspace import Workspace
from hushtable_models.client import ModelProcess
from tests.bench.measuring import memory_bytes, peak, report, seconds, write_orders
from tests.bench.steps import PRODUCTS, STEPS
from tests.support import REFERENCE, REFERENCE_MODEL, TEST_HOME, outside_data

GB = 10**9


@dataclass
class Wait:
    """Seconds for one question, and for a `step` of the model just after it."""

    reading_ahead: float
    shown: float
    checked: float
    step: float


@contextlib.contextmanager
def timed_questions(process):
    """Gives a list that gains a `Wait` for each question asked meanwhile."""
    waits, ask = [], Workspace.ask

    def typed(workspace, question, stop):
        workspace.prepare(stop, at_leisure=True)
        ahead = seconds(lambda: workspace.read_ahead(question.rpartition(" ")[0], stop))
        started, times = time.perf_counter(), []
        for step in ask(workspace, question, stop):
            if isinstance(step, FirstAnswer | Answer):
                times.append(time.perf_counter() - started)
            yield step
        waits.append(Wait(ahead, times[0], times[-1], 1 / process.measure(stop).writing))

    with mock.patch.object(Workspace, "ask", typed):
        yield waits


def answering(process, every):
    cases = read_cases(outside_data() / "evals" / "exercises" / "cases.jsonl")[::every]
    cases.sort(key=lambda case: str(case.files))
    with timed_questions(process) as waits:
        scores = totals(list(run_cases(cases, Loaded(REFERENCE, process))))
    step = statistics.median(wait.step for wait in waits)
    shown = sorted(wait.shown / step for wait in waits)
    pasted = statistics.median((wait.shown + wait.reading_ahead) / step for wait in waits)
    checked = statistics.median(wait.checked / step for wait in waits)
    detail = f"a step is {step * 1000:.0f} ms; {pasted:.0f} if the question is pasted"
    report("Median until an answer shows, in steps", statistics.median(shown), 45, detail)
    report("95th percentile", shown[int(0.95 * len(shown))], 250, f"of {len(waits)} questions")
    report("Median until it has been checked", checked, 80, "")
    print(f"  {scores}")


def whole_job(process, folder):
    """Open a million rows, put them through ten steps, and ask about the result."""
    orders, products = folder / "orders.csv", folder / "products.csv"
    PRODUCTS.to_csv(products, index=False)
    with opened([orders, products], ImportOptions(), Loaded(REFERENCE, process)) as workspace:
        workspace.apply(Proposal("orders", STEPS), NEVER)
        *_, answer = workspace.ask("What is the total Net for each Region?", NEVER)
        assert answer.value.row_count == 3


def main(every=1):
    with contextlib.closing(ModelProcess(REFERENCE_MODEL, TEST_HOME / "cache")) as process:
        model, size = psutil.Process(process.pid), REFERENCE_MODEL.stat().st_size
        with peak(lambda: model.memory_info().rss) as held:
            if outside_data():
                answering(process, every)
            with tempfile.TemporaryDirectory() as name:
                write_orders(Path(name) / "orders.csv", 1_000_000)
                with peak(lambda: memory_bytes(psutil.Process())) as together:
                    whole_job(process, Path(name))
    detail = f"{max(held) / GB:.2f} GB"
    report("The model process's peak memory, against its file", max(held) / size, 1.6, detail)
    report("All processes, with 1M rows and ten steps, in GB", max(together) / GB, 5, "")


if __name__ == "__main__":
    main(*(int(each.removeprefix("--every=")) for each in sys.argv[1:]))
