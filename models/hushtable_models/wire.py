"""Messages between the app and the model process: one JSON object a line."""

from msgspec import Struct

from hushtable_models.backend import Backend, Speed
from hushtable_models.requests import Completion, Prompt, Request


class Call(Struct):
    """One thing to do. A call with none stops the one under way."""

    read: Prompt | None = None
    write: Request | None = None
    embed: list[str] | None = None
    measure: bool = False


class Reply(Struct):
    """What the model process sends back for a call.

    The first reply carries the back end. `error` is an exception's class name and message.

    `fault` is for the log: where our own code failed, without the message, which may quote a prompt.
    """

    backend: Backend | None = None
    completions: list[Completion] = []
    vectors: list[list[float]] = []
    speed: Speed | None = None
    error: tuple[str, str] | None = None
    fault: str | None = None
