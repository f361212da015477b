"""One line on standard error that says how the set-up's steps, which may overlap, are going."""

from __future__ import annotations

import collections
import contextlib
import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence

# A terminal's line is written over; a log gets a new one each time.
TERMINAL_EVERY_S, LOG_EVERY_S = 0.5, 15
FAILURE_LINES = 60

# Gives a step's news from a line of its output, or None if the line has none.
Reader = Callable[[str], "str | None"]

_news: dict[int, str] = {}


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def run(command: Sequence[str], first: str, read: Reader, **variables: str) -> None:
    """Show the command's progress until it ends, and its last output if it fails."""
    began, shown_at = time.monotonic(), time.monotonic()
    with _followed(command, first, read, variables) as (process, output):
        while not _has_ended(process):
            if sys.stderr.isatty() or time.monotonic() - shown_at >= LOG_EVERY_S:
                shown_at = time.monotonic()
                minutes, seconds = divmod(int(shown_at - began), 60)
                _show(f"  {minutes}:{seconds:02}  " + "; ".join(filter(None, [*_news.values()])))
    if sys.stderr.isatty():
        _show("")
    if process.returncode:
        say("".join(output))
        raise subprocess.CalledProcessError(process.returncode, command)


@contextlib.contextmanager
def alongside(command: Sequence[str], read: Reader, **variables: str) -> Iterator[None]:
    """Run a command for no longer than the block lasts, and add its news to `run`'s."""
    with _followed(command, "", read, variables):
        yield


@contextlib.contextmanager
def _followed(
    command: Sequence[str], first: str, read: Reader, variables: dict[str, str]
) -> Iterator[tuple[subprocess.Popen[str], collections.deque[str]]]:
    process = subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        text=True, errors="replace", env={**os.environ, **variables},
    )  # fmt: skip
    output: collections.deque[str] = collections.deque(maxlen=FAILURE_LINES)
    _news[process.pid] = first

    def follow() -> None:
        assert process.stdout
        with process.stdout:
            for line in process.stdout:
                output.append(line)
                _news[process.pid] = read(line) or _news[process.pid]
        del _news[process.pid]

    follower = threading.Thread(target=follow, daemon=True)
    follower.start()
    try:
        yield process, output
    finally:
        process.terminate()
        process.wait()
        follower.join(timeout=5)  # A child of the command may still hold the pipe.


def _has_ended(process: subprocess.Popen[str]) -> bool:
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(TERMINAL_EVERY_S)
    return process.returncode is not None


def _show(text: str) -> None:
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        print(f"\r{text:<{width}.{width}}\r", end="", file=sys.stderr, flush=True)
    else:
        say(text)
