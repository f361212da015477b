"""The model process: `python -m hushtable_models.worker MODEL STATE_FOLDER`."""

import os
import queue
import signal
import sys
import threading
from pathlib import Path

import msgspec

from hushtable_models.engine.decoding import Engine
from hushtable_models.errors import CancelledError, ModelError
from hushtable_models.wire import Call, Reply

Calls = queue.SimpleQueue[tuple[Call, threading.Event]]


def _listen(calls: Calls) -> None:
    stop = threading.Event()
    for line in sys.stdin.buffer:
        call = msgspec.json.decode(line, type=Call)
        if call.read or call.write:
            stop = threading.Event()
            calls.put((call, stop))
        else:
            stop.set()
    os._exit(0)  # The app has gone, perhaps killed: do not outlive it.


def main(model: str, state_folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold the prompts.
    # GPU drivers print to standard output, which must carry replies alone.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def send(reply: Reply) -> None:
        replies.write(msgspec.json.encode(reply) + b"\n")
        replies.flush()

    calls: Calls = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(calls,), daemon=True).start()
    try:
        engine = Engine(Path(model), Path(state_folder))
    except ModelError as error:
        send(Reply(error=(type(error).__name__, str(error))))
        os._exit(1)
    send(Reply(backend=engine.context.backend))
    while True:
        call, stop = calls.get()
        try:
            if call.read:
                engine.read(call.read, stop)
            send(Reply(completions=engine.write(call.write, stop) if call.write else []))
        except (ModelError, CancelledError) as error:
            send(Reply(error=(type(error).__name__, str(error))))


if __name__ == "__main__":
    main(*sys.argv[1:])
