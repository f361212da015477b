"""The engine with the reference model: against llama-cpp-python's own, and beside another program."""

import contextlib
import subprocess
import sys
import threading
import time
from functools import partial

import llama_cpp
from msgspec.structs import replace

from hushtable.cli.models import Loaded
from hushtable.cli.questions import NEVER, opened
from hushtable.samples import SAMPLE
from hushtable.sources.options import ImportOptions
from hushtable_models import hardware
from hushtable_models.client import ModelProcess
from hushtable_models.engine.decoding import Engine
from hushtable_models.errors import CancelledError
from tests.bench.measuring import median_seconds, report, seconds
from tests.support import REFERENCE, REFERENCE_MODEL, TEST_HOME

QUESTIONS = (
    "What is the average price?",
    "Which region had the highest total sales in 2024?",
    "How many orders had more than 3 units?",
    "List the 3 products with the highest average rating",
    "What percentage of sales came from the North region?",
    "Total units by category",
)


class Recording(ModelProcess):
    requests = ()

    def write(self, request, stop):
        self.requests += (request,)
        return super().write(request, stop)


def requests_for_answers(process):
    """All that the analyst asks of the model to answer the questions."""
    with opened([SAMPLE], ImportOptions(), Loaded(REFERENCE, process)) as workspace:
        for question in QUESTIONS:
            list(workspace.answer(question, [], NEVER))
    return process.requests


def write_all(model, requests):
    return [model.write(request, NEVER)[0] for request in requests]


def beside_a_busy_core(process, requests):
    alone = seconds(partial(write_all, process, requests))
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as other:
        try:
            beside = seconds(partial(write_all, process, requests))
        finally:
            other.kill()
    report("With one core kept busy", beside / alone, 2.2, f"{beside:.0f} s, {alone:.0f} s")


def stopping(process, request):
    """Until the model has answered a call that needs no work, and so is free again."""
    waits = []
    for prompt in (request.prompt, replace(request.prompt, about="A long prompt to read. " * 150)):
        process.read(request.prompt, NEVER)
        stop, started = threading.Event(), time.perf_counter()
        threading.Timer(0.7, stop.set).start()
        with contextlib.suppress(CancelledError):
            process.write(replace(request, prompt=prompt), stop)
        process.read(replace(request.prompt, about="", turns=("",)), NEVER)
        waits.append(time.perf_counter() - started - 0.7)
    report("Stop, while writing or reading, seconds", max(waits), 0.5, "")


def against_create_completion(engine, requests):
    """It writes as many tokens as we do. With its cache, it too reads each long prompt only once."""
    threads = dict.fromkeys(("n_threads", "n_threads_batch"), hardware.threads())
    plain = llama_cpp.Llama(str(REFERENCE_MODEL), n_ctx=4096, verbose=False, **threads)
    plain.set_cache(llama_cpp.LlamaRAMCache(8 * hardware.GIB))
    vocabulary = engine.context.vocabulary
    for prompt in {each.prompt.lane: each.prompt for each in requests}.values():
        start = replace(prompt, turns=("",))
        plain.create_completion(vocabulary.prompt_tokens(start), max_tokens=1)
        engine.read(start, NEVER)
    ours = theirs = 0
    for request in requests:
        started = time.perf_counter()
        (reply,) = engine.write(request, NEVER)
        ours += time.perf_counter() - started
        tokens, count = vocabulary.prompt_tokens(request.prompt), len(vocabulary.encode(reply.text))
        theirs += seconds(partial(plain.create_completion, tokens, max_tokens=count, temperature=0))
    plain.close()
    detail = f"{theirs:.0f} s, {ours:.0f} s, for {len(requests)} replies"
    report("create_completion against ours", theirs / ours, 1.5, detail, at_least=True)


def side_by_side(engine, request):
    """Texts are labelled four at a time in this way."""
    openings = ("1, 2, 3,", "5, 6, 7,", "10, 20, 30,", "2, 4, 6,")
    four = replace(request, openings=openings, grammar="start: /[0-9, ]{200}/", max_tokens=16)
    each = [replace(four, openings=(opening,)) for opening in openings]
    # Reading ahead stops short of the question, which whichever came first would pay for.
    engine.write(replace(four, max_tokens=0), NEVER)
    together, in_turn = median_seconds(
        partial(write_all, engine, [four]), partial(write_all, engine, each), times=1
    )
    report("Four replies side by side, against in turn", together / in_turn, 1, "")


def main():
    with contextlib.closing(Recording(REFERENCE_MODEL, TEST_HOME / "cache")) as process:
        requests = requests_for_answers(process)
        first = next(each for each in requests if each.prompt.lane == "main")
        beside_a_busy_core(process, requests[:6])
        stopping(process, first)
    engine = Engine(REFERENCE_MODEL, TEST_HOME / "cache")
    side_by_side(engine, first)
    against_create_completion(engine, requests)


if __name__ == "__main__":
    main()
