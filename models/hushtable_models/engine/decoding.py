"""The decode loop: it writes a few replies side by side, and forced tokens share one batch.

Tokens are not guessed ahead. On a CPU each further row of a batch costs most of a step, so even
right guesses save next to nothing.
"""

import threading
from pathlib import Path

from hushtable_models.engine.candidate import Candidate
from hushtable_models.engine.context import BATCH_TOKENS, CANDIDATES, Context, Entry
from hushtable_models.engine.prefixes import WORK, Prefixes
from hushtable_models.requests import Completion, Prompt, Request

# What is left of a batch's share for each candidate, after its newest token.
MOST_FORCED = BATCH_TOKENS // CANDIDATES - 1


class Engine:
    """Reads and writes in this process."""

    def __init__(
        self, path: Path, state_folder: Path | None = None, cache_type: str = "f16"
    ) -> None:
        self.context = Context(path, cache_type=cache_type)
        self.prefixes = Prefixes(self.context, state_folder)
        self.batches = 0

    def read(self, prompt: Prompt, stop: threading.Event) -> None:
        """Only as far as its last message goes, since that may yet grow."""
        self.context.stop = stop
        tokens = self.context.vocabulary.prompt_tokens(prompt, sections=2)
        try:
            self.prefixes.read(prompt, tokens[:-1], spare=0)
        finally:
            self.context.forget(WORK)

    def write(self, request: Request, stop: threading.Event) -> list[Completion]:
        self.context.stop = stop
        completions = []
        for first in range(0, len(request.openings), CANDIDATES):
            try:
                completions += self._write(request, request.openings[first : first + CANDIDATES])
            finally:
                for sequence in range(CANDIDATES):
                    self.context.forget(sequence)
        return completions

    def _write(self, request: Request, openings: tuple[str, ...]) -> list[Completion]:
        vocabulary, prompt = self.context.vocabulary, request.prompt
        shared, own = vocabulary.prompt_tokens(prompt), list(map(vocabulary.encode, openings))
        spare = sum(len(tokens) + request.max_tokens + 1 for tokens in own)
        self.prefixes.read(prompt, shared[:-1], spare)
        for sequence in range(1, len(openings)):
            self.context.copy(WORK, sequence)
        candidates = [Candidate(vocabulary, request, tokens) for tokens in own]
        while live := {s: c for s, c in enumerate(candidates) if not c.done}:
            self._step(live, shared)
        return [candidate.completion() for candidate in candidates]

    def _step(self, live: dict[int, Candidate], prompt: list[int]) -> None:
        """Feed each candidate its newest token and those that must follow, and let it choose one."""
        rows = [
            (candidate, Entry(token, position, sequence, True))
            for sequence, candidate in live.items()
            for position, token in enumerate(
                [(candidate.tokens or prompt)[-1], *candidate.forced[:MOST_FORCED]],
                len(prompt) + len(candidate.tokens) - 1,
            )
        ]
        logits = self.context.decode([entry for _, entry in rows])
        self.batches += 1
        for (candidate, _), row in zip(rows, logits, strict=True):
            if not candidate.done:
                candidate.take(row)
