"""The decode loop: several candidates in one batch, each with its next tokens guessed ahead."""

import threading
from pathlib import Path

from hushtable_models.engine.candidate import Candidate
from hushtable_models.engine.context import BATCH_TOKENS, CANDIDATES, Context, Entry
from hushtable_models.engine.guesses import Guesser
from hushtable_models.engine.prefixes import WORK, Prefixes
from hushtable_models.requests import Completion, Prompt, Request

# llama.cpp's CPU kernels multiply four rows at a time, so batches are filled to a multiple of it.
ROWS = 4
MOST_GUESSES = 7
# What a further row of a batch costs, in single tokens. Guesses must be expected to yield more.
ROW_COST = 0.55


class Engine:
    """Reads and writes in this process."""

    def __init__(
        self, path: Path, state_folder: Path | None = None, cache_type: str = "f16"
    ) -> None:
        self.context = Context(path, cache_type=cache_type)
        self.prefixes = Prefixes(self.context, state_folder)
        self.batches = 0

    def read(self, prompt: Prompt, stop: threading.Event) -> None:
        self.context.stop = stop
        try:
            self.prefixes.read(prompt, self.context.vocabulary.prompt_tokens(prompt)[:-1], spare=0)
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
        spare = sum(len(tokens) + request.max_tokens + MOST_GUESSES + 1 for tokens in own)
        self.prefixes.read(prompt, shared[:-1], spare)
        for sequence in range(1, len(openings)):
            self.context.copy(WORK, sequence)
        candidates = [Candidate(vocabulary, request, tokens) for tokens in own]
        guesser = Guesser(shared, [vocabulary.encode(draft) for draft in request.drafts])
        while live := {s: c for s, c in enumerate(candidates) if not c.done}:
            self._step(live, shared, guesser)
        return [candidate.completion() for candidate in candidates]

    def _step(self, live: dict[int, Candidate], prompt: list[int], guesser: Guesser) -> None:
        """Feed each candidate its newest token and those that may follow; keep what proves right."""
        ahead = {s: c.forced[: BATCH_TOKENS // CANDIDATES - 16] for s, c in live.items()}
        if self.context.can_rewind:
            _add_guesses(ahead, live, guesser)
        entries = [
            Entry(token, len(prompt) + len(candidate.tokens) - 1 + offset, sequence, True)
            for sequence, candidate in live.items()
            for offset, token in enumerate([(candidate.tokens or prompt)[-1], *ahead[sequence]])
        ]
        logits = self.context.decode(entries)
        self.batches += 1
        for sequence, candidate in live.items():
            fed = len(ahead[sequence]) + 1
            mine, logits = logits[:fed], logits[fed:]
            for row, expected in zip(mine, [*ahead[sequence], None], strict=True):
                if candidate.take(row) != expected or candidate.done:
                    break
            if self.context.can_rewind:
                self.context.forget(sequence, len(prompt) + len(candidate.tokens) - 1)


def _add_guesses(ahead: dict[int, list[int]], live: dict[int, Candidate], guesser: Guesser) -> None:
    """Share the batch's spare rows among the likeliest guesses of all candidates."""
    guesses = [
        (chance, sequence, token)
        for sequence, candidate in live.items()
        if len(ahead[sequence]) == len(candidate.forced)
        for token, chance in guesser.guess(candidate.tokens + candidate.forced, MOST_GUESSES)
    ]
    guesses.sort(key=lambda guess: -guess[0])
    count, more = 0, -sum(len(tokens) + 1 for tokens in ahead.values()) % ROWS or ROWS
    while sum(chance for chance, _, _ in guesses[count : count + more]) >= ROW_COST * more:
        count, more = count + more, ROWS
    for _, sequence, token in guesses[:count]:
        ahead[sequence].append(token)
