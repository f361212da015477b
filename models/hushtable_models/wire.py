"""Messages between the app and the model process: one JSON object a line."""

from msgspec import Struct

from hushtable_models.backend import Backend
from hushtable_models.requests import Completion, Prompt, Request


class Call(Struct):
    """Read a prompt or write a request. A call with neither stops the one under way."""

    read: Prompt | None = None
    write: Request | None = None


class Reply(Struct):
    """The first reply carries the back end. `error` is an exception's class name and message."""

    backend: Backend | None = None
    completions: list[Completion] = []
    error: tuple[str, str] | None = None
