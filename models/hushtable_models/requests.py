"""The engine's whole interface: a chat goes in, scored replies come out."""

import math
import threading
from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

# A runner-up that is this much less likely than the token taken is not worth a fork.
FORK_MARGIN = math.log(200)


class Prompt(Struct, frozen=True):
    """A chat, most stable part first.

    `fixed` is the system message and then whole exchanges. It must hold no user data: its state is
    kept on disk. `turns` are the person's and the model's messages in turn, ending with the
    person's; `about` opens the first of them. Each `lane` keeps its own cache, so that background
    work does not evict a conversation.
    """

    fixed: tuple[str, ...]
    about: str = ""
    turns: tuple[str, ...] = ("",)
    lane: str = "main"


class Leaning(Struct, frozen=True):
    """Makes up for a model's known bias between two beginnings, which differ in their last token.

    Where a reply would begin as `away_from`, the log-probability of `towards` gains `bonus`.
    """

    away_from: str
    towards: str
    bonus: float


class Request(Struct, frozen=True):
    """Continue each of `openings` greedily, side by side, as far as the Lark `grammar` allows.

    With `max_tokens=0` the openings are only scored. At each token, up to `forks` runners-up are kept.
    """

    prompt: Prompt
    openings: tuple[str, ...] = ("",)
    max_tokens: int = 128
    grammar: str | None = None
    forks: int = 1
    leaning: Leaning | None = None


class Fork(Struct, frozen=True):
    """A way not taken: the text up to and including a runner-up token. Usable as an opening.

    It was `margin` less likely, as a logarithm, than the token taken.
    """

    text: str
    margin: float


class Completion(Struct, frozen=True):
    """A reply that the model wrote.

    `text` includes the opening. `lines` has the log-probability of each of its lines.
    """

    text: str
    lines: tuple[float, ...] = ()
    finished: bool = True
    forks: tuple[Fork, ...] = ()

    @property
    def logprob(self) -> float:
        return sum(self.lines)


class Model(Protocol):
    """What the app needs of a model. Setting `stop` makes a call raise `CancelledError`."""

    def read(self, prompt: Prompt, stop: threading.Event) -> None:
        """Read a prompt ahead of need. Its last message may be the start of a longer one."""

    def write(self, request: Request, stop: threading.Event) -> list[Completion]:
        """One completion for each opening."""

    def embed(self, texts: Sequence[str], stop: threading.Event) -> list[list[float]]:
        """A vector of unit length for each text, or none at all without an embedding model."""
