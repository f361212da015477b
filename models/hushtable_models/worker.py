"""The model process: `python -m hushtable_models.worker MODEL STATE_FOLDER EMBEDDING_MODEL WAY`.

With no arguments it lists the GPUs.
"""

import os
import queue
import signal
import sys
import threading
import traceback
from functools import cache
from pathlib import Path

import msgspec

from hushtable_models.backend import Way
from hushtable_models.engine import devices, speed
from hushtable_models.engine.decoding import Engine
from hushtable_models.engine.embedding import Embedder
from hushtable_models.errors import CancelledError, ModelError
from hushtable_models.wire import Call, Reply

Calls = queue.SimpleQueue[tuple[Call, threading.Event]]

_embedder = cache(Embedder)


def _listen(calls: Calls) -> None:
    """Queue the app's calls, and stop the latest when an empty one comes."""
    stop = threading.Event()
    for line in sys.stdin.buffer:
        call = msgspec.json.decode(line, type=Call)
        if call == Call():
            stop.set()
        else:
            stop = threading.Event()
            calls.put((call, stop))
    os._exit(0)  # The app has gone, perhaps killed: do not outlive it.


def _answer(call: Call, stop: threading.Event, engine: Engine, embedding: Path) -> Reply:
    if call.write:
        return Reply(completions=engine.write(call.write, stop))
    if call.embed:
        return Reply(vectors=_embedder(embedding).embed(call.embed, stop))
    if call.measure:
        return Reply(speed=speed.measure(engine.context, stop))
    if call.read:
        engine.read(call.read, stop)
    return Reply()


def _failure(error: Exception) -> Reply:
    """An exception as a reply.

    A mistake of ours must not end the process: it would be taken for the computer's fault.
    """
    if isinstance(error, ModelError | CancelledError):
        return Reply(error=(type(error).__name__, str(error)))
    frames = traceback.extract_tb(error.__traceback__)
    places = " > ".join(f"{frame.name}:{frame.lineno}" for frame in frames)
    return Reply(
        error=("ModelError", "The model ran into a fault. Help › Copy diagnostics has details."),
        fault=f"{type(error).__name__} in {places}",
    )


def main(arguments: list[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold the prompts.
    # GPU drivers print to standard output, which must carry replies alone.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def send(reply: object) -> None:
        replies.write(msgspec.json.encode(reply) + b"\n")
        replies.flush()

    if not arguments:
        send(devices.gpus())
        return
    model, state_folder, embedding, way = arguments
    calls: Calls = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(calls,), daemon=True).start()
    try:
        devices.load_back_ends(Way(way))
        engine = Engine(Path(model), Path(state_folder))
    except Exception as error:
        send(_failure(error))
        os._exit(1)
    send(Reply(backend=engine.context.backend))
    while True:
        call, stop = calls.get()
        try:
            send(_answer(call, stop, engine, Path(embedding)))
        except Exception as error:
            send(_failure(error))


if __name__ == "__main__":
    main(sys.argv[1:])
