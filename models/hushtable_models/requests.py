"""The engine's whole interface: a prompt and openings go in, scored completions come out."""

import threading
from typing import Protocol

from msgspec import Struct


class Prompt(Struct, frozen=True):
    """A chat whose reply has already been begun.

    `system`, `user` and `fixed` must hold no user data: their state is kept on disk.
    `sections` continue the reply, most stable first, and stay in memory. Each `lane` keeps its
    own cache, so that background work does not evict a conversation.
    """

    system: str
    user: str
    fixed: str
    sections: tuple[str, ...] = ()
    lane: str = "main"


class Slot(Struct, frozen=True):
    """After text that matches the pattern `after`, one of `choices` must follow.

    What fills a `given` slot is the caller's doing, and costs the reply no likelihood.
    """

    after: str
    choices: tuple[str, ...]
    given: bool = False


class Request(Struct, frozen=True):
    """Continue each of `openings` greedily, side by side, until the pattern `stop` matches.

    With `max_tokens=0` the openings are only scored. `drafts` are likely replies, likeliest first:
    tokens are guessed from them, which changes how fast the reply comes and not what it is.
    """

    prompt: Prompt
    openings: tuple[str, ...] = ("",)
    max_tokens: int = 128
    stop: str | None = None
    slots: tuple[Slot, ...] = ()
    drafts: tuple[str, ...] = ()


class Fork(Struct, frozen=True):
    """A way not taken: the text up to and including a runner-up token. Usable as an opening."""

    text: str
    logprob: float


class Completion(Struct, frozen=True):
    """`text` includes the opening; `logprob` covers all of it."""

    text: str
    logprob: float = 0.0
    opening_logprob: float = 0.0
    finished: bool = True
    forks: tuple[Fork, ...] = ()


class Model(Protocol):
    """Setting `stop` makes the call raise `CancelledError`."""

    def read(self, prompt: Prompt, stop: threading.Event) -> None:
        """Read a prompt ahead of need."""

    def write(self, request: Request, stop: threading.Event) -> list[Completion]:
        """One completion for each opening."""
