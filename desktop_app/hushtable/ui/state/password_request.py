"""A workbook that is being opened waits while the window asks for its password."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from hushtable.sources.passwords import AskPassword
from hushtable.sources.worker_process import POLL_S, OpeningStoppedError


@dataclass
class PasswordRequest:
    """A question that the thread which opens a file waits on, and a dialog answers."""

    file_name: str
    was_wrong: bool
    _password: str | None = field(default=None, repr=False)
    _settled: threading.Event = field(default_factory=threading.Event)

    def answer(self, password: str | None) -> None:
        self._password = password
        self._settled.set()

    def wait(self, stop: threading.Event) -> str | None:
        while not self._settled.wait(POLL_S):
            if stop.is_set():
                raise OpeningStoppedError
        return self._password


def asking_through(show: Callable[[PasswordRequest], object], stop: threading.Event) -> AskPassword:
    def ask(file_name: str, was_wrong: bool) -> str | None:
        show(request := PasswordRequest(file_name, was_wrong))
        return request.wait(stop)

    return ask
