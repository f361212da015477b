"""One reply being written: which token it takes next, and what that cost in likelihood."""

import math
import os
import re

import numpy as np

from hushtable_models.engine.constraint import Constraint
from hushtable_models.engine.context import Logits
from hushtable_models.engine.vocabulary import Vocabulary
from hushtable_models.requests import Completion, Fork, Request

TOP_TOKENS = 12
FORKS_PER_TOKEN = 3
# A runner-up that is this much less likely than the token taken is not worth a fork.
FORK_MARGIN = math.log(200)


class Candidate:
    def __init__(self, vocabulary: Vocabulary, request: Request, opening: list[int]) -> None:
        self._vocabulary = vocabulary
        self._stop = re.compile(request.stop.encode()) if request.stop else None
        self._opening_bytes = sum(len(vocabulary.piece(token)) for token in opening)
        self._constraint = Constraint(request.slots, self._opening_bytes)
        self._given = Constraint([s for s in request.slots if s.given], self._opening_bytes)
        self._opening_tokens = len(opening)
        self._limit = len(opening) + request.max_tokens
        self._text = b""
        self._logprob = self._opening_logprob = 0.0
        self._forks: list[Fork] = []
        self._finished = False
        self.tokens: list[int] = []
        self.forced = list(opening)

    @property
    def done(self) -> bool:
        return self._finished or len(self.tokens) >= self._limit

    def take(self, logits: Logits) -> int:
        """Append the next token: a forced one, or else the likeliest that the slots allow."""
        top = float(logits.max())
        total = top + math.log(float(np.exp(logits - top).sum()))
        if self.forced:
            token = self.forced.pop(0)
        else:
            token, *others = self._ranked(logits)
            self._forks += [
                Fork(self._spell(other), self._logprob + float(logits[other]) - total)
                for other in others[:FORKS_PER_TOKEN]
                if logits[token] - logits[other] < FORK_MARGIN
                and not self._vocabulary.ends_reply(other)
            ]
        if not self._given.endings(self._text):
            self._logprob += float(logits[token]) - total
        self._append(token)
        return token

    def completion(self, skip_bytes: int) -> Completion:
        """`skip_bytes` of the prompt's end were written again with the opening."""

        def own(text: str) -> str:
            return text.encode()[skip_bytes:].decode(errors="ignore")

        forks = tuple(Fork(own(fork.text), fork.logprob) for fork in self._forks)
        text = own(self._text.decode(errors="ignore"))
        return Completion(text, self._logprob, self._opening_logprob, self._finished, forks)

    def _append(self, token: int) -> None:
        self.tokens.append(token)
        if self._vocabulary.ends_reply(token):
            self._finished = True
            return
        self._text += self._vocabulary.piece(token)
        if len(self.tokens) <= self._opening_tokens:
            self._opening_logprob = self._logprob
        if len(self.tokens) < self._opening_tokens:
            return
        if self._stop and (match := self._stop.search(self._text)):
            self._text = self._text[: match.end()]
            self._finished = True
        elif not self.forced:
            # The last token is left to the model: it may merge with what follows the slot.
            sure = os.path.commonprefix(self._constraint.endings(self._text)) or b""  # noqa: RUF071 (these are no paths)
            self.forced = self._vocabulary.encode(sure.decode(errors="ignore"))[:-1]

    def _ranked(self, logits: Logits) -> list[int]:
        tokens = set(np.argpartition(logits, -TOP_TOKENS)[-TOP_TOKENS:].tolist())
        endings = self._constraint.endings(self._text)
        for ending in endings:
            tokens.update(self._vocabulary.encode(ending.decode(errors="ignore"))[:1])
        if not (allowed := self._allowed(tokens)):
            allowed = self._allowed(set(range(self._vocabulary.size)))
        return sorted(allowed, key=lambda token: -logits[token])

    def _allowed(self, tokens: set[int]) -> list[int]:
        piece = self._vocabulary.piece
        return [token for token in tokens if self._constraint.allows(self._text + piece(token))]

    def _spell(self, token: int) -> str:
        return (self._text + self._vocabulary.piece(token)).decode(errors="ignore")
