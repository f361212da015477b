"""1,000 scripted questions, with a fault in one of ten. A tiny real model runs beside the script."""

import contextlib
import faulthandler
import gc
import os
import random
import signal
import tempfile
import threading
from pathlib import Path

import psutil

from hushtable.workspace import file_format, saving
from hushtable.workspace.workspace import Workspace
from hushtable.workspace.writing import SavingError, write_file
from hushtable_kernel.client import Limits
from hushtable_models.client import ModelProcess
from hushtable_models.requests import Completion, Prompt, Request
from tests.bench.measuring import memory_bytes, report
from tests.models.tiny import write_tiny_model
from tests.support import SCRIPTED, SHOP, full_disk, open_files

QUESTIONS, SETTLED, HANG_S = 1000, 200, 60
GOOD = {
    "Total units": ("answer = df['Units'].sum()", 24),
    "What is the highest price?": ("answer = df['Price'].max()", 160),
    "Which town has the most units?": (
        "answer = df.groupby('Town')['Units'].sum().idxmax()",
        "York",
    ),
}
BAD_CODE = {
    "loop": "while True: pass",
    "loop in C": "sum(range(10**15))",
    "memory bomb": "np.ones(10**10)",
    "output": "while True: print('x' * 10**7)",
}
FAULTS = [
    *BAD_CODE,
    "kernel killed",
    "model killed",
    "stop",
    "full disk",
    "source deleted",
    "source rewritten",
]


class Model:
    """Calls the real process, so that killing it matters, and then gives the script's reply."""

    def __init__(self, process):
        self.process, self.reply = process, ""

    def embed(self, texts, stop):
        return []

    def write(self, request, stop):
        self.process.write(Request(Prompt(("a",), "b"), max_tokens=2), stop)
        return [Completion(self.reply) for _ in request.openings]


def inject(fault, workspace, file, stop):
    model = workspace.model
    if fault in (*BAD_CODE, "kernel killed", "stop"):
        model.reply = f"{BAD_CODE.get(fault, 'while True: pass')}\n{model.reply}"
    if fault in ("kernel killed", "model killed"):
        pid = workspace.kernel.process.pid if fault == "kernel killed" else model.process.pid
        os.kill(pid, signal.SIGSTOP)
        threading.Timer(0.2, os.kill, (pid, signal.SIGKILL)).start()
    elif fault == "stop":
        threading.Timer(random.random() / 3, stop.set).start()
    elif fault == "full disk":
        saved = file_format.encode(saving.snapshot(workspace, file.parent))
        with contextlib.suppress(SavingError), full_disk():
            write_file(file.with_suffix(".hushtable"), saved)
            raise AssertionError("the disk was not full")
    elif fault == "source deleted":
        file.unlink(missing_ok=True)
    elif fault == "source rewritten":
        file.write_text(SHOP)
        workspace.set_tables(open_files(file))


def usage(workspace):
    workspace.kernel.run("")
    gc.collect()
    everyone = [psutil.Process(), *psutil.Process().children(recursive=True)]
    handles = sum(each.num_fds() + each.num_threads() for each in everyone)
    return {
        "memory": memory_bytes(everyone[0]),
        "handles and threads": handles,
        "processes": len(everyone),
    }


with contextlib.ExitStack() as stack:
    random.seed(9)
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    (file := folder / "shop.csv").write_text(SHOP)
    workspace = stack.enter_context(contextlib.closing(Workspace(Limits(1, 1 << 30))))
    process = stack.enter_context(
        contextlib.closing(ModelProcess(write_tiny_model(folder / "m.gguf"), folder / "cache"))
    )
    workspace.model, workspace.budget = Model(process), SCRIPTED
    workspace.set_tables(open_files(file))
    lost = 0
    for number in range(1, QUESTIONS + 1):
        faulthandler.dump_traceback_later(HANG_S, exit=True)
        question, stop = random.choice(list(GOOD)), threading.Event()
        workspace.model.reply, expected = GOOD[question]
        if fault := number % 10 == 5 and FAULTS[number // 10 % len(FAULTS)]:
            inject(fault, workspace, file, stop)
        *_, answer = workspace.ask(question, stop)
        explained = fault and answer.status == "failed" and answer.text.endswith(".")
        lost += not (answer.value == expected or explained) or len(workspace.answers) != number
        if number == SETTLED:
            early = usage(workspace)
    faulthandler.cancel_dump_traceback_later()
    report("turns lost or wrong", lost, 0, f"of {QUESTIONS}, and none hung")
    for name, late in usage(workspace).items():
        report(
            f"{name}, at the end against question {SETTLED}",
            late / early[name],
            1.05 if name == "memory" else 1,
            f"{late:,}",
        )
