"""`hushtable eval --replies`: code from a file stands in for the model."""

import threading
from collections.abc import Sequence

import msgspec

from hushtable_models.requests import Completion, Prompt, Request


class Replies(msgspec.Struct, frozen=True):
    """The recorded replies to one case, one for each turn. The last serves for any more."""

    id: str | int
    replies: tuple[str, ...]


class Recorded:
    """A `Model` that gives its `reply` to every request, a retry too."""

    def __init__(self, reply: str) -> None:
        self._reply = reply

    def read(self, prompt: Prompt, stop: threading.Event) -> None:
        """It has nothing to read ahead."""

    def write(self, request: Request, stop: threading.Event) -> list[Completion]:
        return [Completion(self._reply) for _ in request.openings]

    def embed(self, texts: Sequence[str], stop: threading.Event) -> list[list[float]]:
        return []
