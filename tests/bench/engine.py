"""The engine and the analyst with the reference model, against plain llama-cpp-python."""

import contextlib
import os
import statistics
import sys
import threading
import time
from functools import partial

import llama_cpp
import psutil
from msgspec.structs import replace

from hushtable.cli.evaluation import read_cases, run_cases
from hushtable.cli.models import Loaded
from hushtable.cli.questions import NEVER, opened
from hushtable.samples import SAMPLE
from hushtable.sources.options import ImportOptions
from hushtable_models import hardware
from hushtable_models.client import ModelProcess
from hushtable_models.engine.context import Entry
from hushtable_models.engine.decoding import Engine
from hushtable_models.engine.prefixes import WORK
from hushtable_models.errors import CancelledError
from tests.bench.measuring import median_seconds, memory_bytes, report, running, seconds
from tests.support import REFERENCE, REFERENCE_MODEL, TEST_HOME, outside_data

QUESTIONS = (
    "What is the average price?",
    "Which region had the highest total sales in 2024?",
    "How many orders had more than 3 units?",
    "List the 3 products with the highest average rating",
    "What percentage of sales came from the North region?",
    "Total units by category",
)
PLAIN_PROCESS = """
import sys, llama_cpp
threads = int(sys.argv[2])
model = llama_cpp.Llama(sys.argv[1], n_ctx=4096, n_threads=threads, n_threads_batch=threads, verbose=False)
model.create_completion(list(map(int, sys.argv[3:])), max_tokens=80, temperature=0)
"""


class Recording(ModelProcess):
    requests = ()

    def write(self, request, stop):
        self.requests += (request,)
        return super().write(request, stop)


def first_requests(loaded):
    """What the analyst really asks of the model."""
    with opened([SAMPLE], ImportOptions(), loaded) as workspace:
        for question in QUESTIONS:
            loaded.process.requests = ()
            list(workspace.answer(question, [], NEVER))
            yield next(each for each in loaded.process.requests if each.prompt.lane == "main")


def tokens_of(engine, request):
    return engine.context.vocabulary.prompt_tokens(request.prompt)


def writing(engine, requests):
    """With the prompt already read on both sides. Gives the time of a step."""
    threads = dict.fromkeys(("n_threads", "n_threads_batch"), hardware.threads())
    plain = llama_cpp.Llama(str(REFERENCE_MODEL), n_ctx=4096, verbose=False, **threads)
    times, same, steps = [], 0, []
    for request in (replace(each, grammar=None, max_tokens=80) for each in requests):
        tokens = tokens_of(engine, request)

        def theirs(tokens=tokens):
            reply = plain.create_completion(tokens, max_tokens=80, temperature=0)
            return reply["choices"][0]["text"]

        def ours(request=request):
            return engine.write(request, NEVER)[0].text

        same += ours().strip() == theirs().strip()
        times.append(median_seconds(ours, theirs, times=1))
        steps += (seconds(lambda last=tokens[-1:]: plain.eval(last)) for _ in range(10))
    one, theirs = map(sum, zip(*times, strict=True))
    detail = f"{theirs:.1f} s, {one:.1f} s; the same text on {same} of {len(requests)}"
    report("Writing, create_completion against ours", theirs / one, 1.5, detail, at_least=True)
    plain.close()
    return statistics.median(steps)


def batch_costs(engine, request):
    """What this CPU charges for several tokens at once, which bounds what guessing can save."""
    tokens = tokens_of(engine, request)
    engine.prefixes.read(request.prompt, tokens, spare=8)

    def decode(rows):
        engine.context.decode([Entry(tokens[n], len(tokens) + n, WORK, True) for n in range(rows)])
        engine.context.forget(WORK, len(tokens))

    one, four, eight = median_seconds(*(partial(decode, rows) for rows in (1, 4, 8)))
    print(
        f"  A batch of 4 costs {four / one:.1f} single tokens, and one of 8 costs {eight / one:.1f}"
    )


def second_process(tokens):
    ask = running(
        sys.executable, "-m", "hushtable", "ask", SAMPLE, "-q", QUESTIONS[0], "--model", REFERENCE.name,
        env=os.environ | {"HUSHTABLE_HOME": str(TEST_HOME)},
    )  # fmt: skip
    arguments = map(str, (REFERENCE_MODEL, hardware.threads(), *tokens))
    ours, plain = median_seconds(
        ask, running(sys.executable, "-c", PLAIN_PROCESS, *arguments), times=3
    )
    report(
        "A second `ask` process against a plain one",
        ours / plain,
        0.5,
        f"{ours:.1f} s, {plain:.1f} s",
    )


def stopping(process, request):
    """Until the model has answered a call that needs no work, and so is free again."""
    waits = []
    for prompt in (request.prompt, replace(request.prompt, about="A long prompt to read. " * 150)):
        process.read(request.prompt, NEVER)
        stop, started = threading.Event(), time.perf_counter()
        threading.Timer(0.7, stop.set).start()
        with contextlib.suppress(CancelledError):
            process.write(replace(request, prompt=prompt), stop)
        process.read(request.prompt, NEVER)
        waits.append(time.perf_counter() - started - 0.7)
    report("Stop, while writing or reading, seconds", max(waits), 0.5, "")


def answering(loaded, step):
    cases = read_cases(outside_data() / "evals" / "exercises" / "cases.jsonl")
    steps = sorted(result.answer["seconds"] / step for result in run_cases(cases, loaded))
    report(
        "Median answer, in steps", statistics.median(steps), 80, f"a step is {step * 1000:.0f} ms"
    )
    report("95th percentile, in steps", steps[int(0.95 * len(steps))], 300, "")


def memory(loaded):
    sizes = []
    with opened([SAMPLE], ImportOptions(), loaded) as workspace:
        for number in range(200):
            list(workspace.ask(f"How many orders had sales above {number}?", NEVER))
            sizes.append(memory_bytes(psutil.Process()) >> 20)
    report(
        "Memory after 200 questions against 10",
        sizes[-1] / sizes[9],
        1.05,
        f"{sizes[-1]} MB, {sizes[9]} MB",
    )


def main():
    with contextlib.closing(Recording(REFERENCE_MODEL, TEST_HOME / "cache")) as process:
        requests = list(first_requests(Loaded(REFERENCE, process)))
        stopping(process, requests[0])
    engine = Engine(REFERENCE_MODEL, TEST_HOME / "cache")
    step, tokens = writing(engine, requests), tokens_of(engine, requests[0])
    batch_costs(engine, requests[0])
    engine.context.close()
    second_process(tokens)
    with contextlib.closing(ModelProcess(REFERENCE_MODEL, TEST_HOME / "cache")) as process:
        if outside_data():
            answering(Loaded(REFERENCE, process), step)
        memory(Loaded(REFERENCE, process))


if __name__ == "__main__":
    main()
