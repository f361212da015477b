"""Workbooks' passwords. They are held in memory until the app ends, and never stored."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from hushtable.sources.worker_process import POLL_S, OpeningStoppedError

VARIABLE = "HUSHTABLE_WORKBOOK_PASSWORD"
# Given a file's name and whether a password was just refused, gives the next to try, or None.
AskPassword = Callable[[str, bool], str | None]

_accepted: dict[Path, str] = {}


def known(file: Path) -> str | None:
    return _accepted.get(file.absolute()) or os.environ.get(VARIABLE)


def remember(file: Path, password: str) -> None:
    _accepted[file.absolute()] = password


def forget_all() -> None:
    _accepted.clear()


@dataclass
class PasswordRequest:
    """Asked on the thread that opens a file, and answered on another."""

    file_name: str
    was_wrong: bool
    _password: str | None = field(default=None, repr=False)
    settled: threading.Event = field(default_factory=threading.Event)

    def answer(self, password: str | None) -> None:
        self._password = password
        self.settled.set()

    def wait(self, stop: threading.Event) -> str | None:
        while not self.settled.wait(POLL_S):
            if stop.is_set():
                raise OpeningStoppedError
        return self._password


def asking_through(show: Callable[[PasswordRequest], object], stop: threading.Event) -> AskPassword:
    def ask(file_name: str, was_wrong: bool) -> str | None:
        show(request := PasswordRequest(file_name, was_wrong))
        return request.wait(stop)

    return ask
