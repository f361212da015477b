"""One reply being written: which token it takes next, and what that cost in likelihood."""

import math

import numpy as np
from llguidance import LLMatcher

from hushtable_models.engine.context import Logits
from hushtable_models.engine.vocabulary import Vocabulary
from hushtable_models.errors import ModelError
from hushtable_models.requests import FORK_MARGIN, Completion, Fork, Request

# A reply is given up once its last so many tokens only repeat a run of at most so many.
LOOP_TOKENS, LONGEST_RUN = 60, 12
_NO_FORM = "The model could not be held to the form of a reply. Close some tables and ask again."


class Candidate:
    """One reply, as far as it is written.

    `forced` are the tokens that must come next: the opening's, or all that the grammar leaves.
    """

    def __init__(self, vocabulary: Vocabulary, request: Request, opening: list[int]) -> None:
        self._vocabulary = vocabulary
        self._grammar = None
        if request.grammar:
            self._grammar = LLMatcher(vocabulary.for_grammars, request.grammar, log_level=0)
            if not self._grammar.consume_tokens(opening):
                raise ModelError(_NO_FORM)
        self._opening_tokens = len(opening)
        self._limit = len(opening) + request.max_tokens
        self._runners_up = request.forks
        self._leaning = request.leaning
        self._text = b""
        self._lines = [0.0]
        self._forks: list[Fork] = []
        self._finished = False
        self.tokens: list[int] = []
        self.forced = list(opening)
        self._look_ahead()

    @property
    def done(self) -> bool:
        return self._finished or len(self.tokens) >= self._limit or self._is_in_a_loop

    def take(self, logits: Logits) -> None:
        """Append the next token: a forced one, or else the likeliest that the grammar allows."""
        is_own = not self.forced
        token = self._likeliest(logits) if is_own else self.forced.pop(0)
        # What the grammar forces is not the model's doing. An opening may be there to be scored.
        if is_own or len(self.tokens) < self._opening_tokens:
            top = float(logits.max())
            self._lines[-1] += float(logits[token]) - top - math.log(np.exp(logits - top).sum())
        self.tokens.append(token)
        if self._vocabulary.ends_reply(token):
            self._finished = True
            return
        self._text += (piece := self._vocabulary.piece(token))
        self._lines += [0.0] * piece.count(b"\n")
        if self._grammar:
            if is_own:
                self._grammar.consume_token(token)
                self._look_ahead()
            self._finished = self._grammar.is_stopped() and not self.forced

    def completion(self) -> Completion:
        text = self._text.decode(errors="ignore")
        return Completion(text, tuple(self._lines), self._finished, tuple(self._forks))

    @property
    def _is_in_a_loop(self) -> bool:
        """Greedy decoding never leaves a loop, and would use up the whole budget."""
        last = self.tokens[self._opening_tokens :][-LOOP_TOKENS:]
        runs = range(1, LONGEST_RUN + 1)
        return len(last) == LOOP_TOKENS and any(last[run:] == last[:-run] for run in runs)

    def _look_ahead(self) -> None:
        """Add to `forced` the tokens that the grammar leaves no choice about."""
        if self._grammar and (ahead := self._grammar.compute_ff_tokens()):
            self._grammar.consume_tokens(ahead)
            self.forced += ahead

    def _leaned(self, logits: Logits) -> Logits:
        text = self._text + self._vocabulary.piece(int(logits.argmax()))
        if not self._leaning or text != self._leaning.away_from.encode():
            return logits
        leaned = logits.copy()
        leaned[self._vocabulary.encode(self._leaning.towards)[-1]] += self._leaning.bonus
        return leaned

    def _likeliest(self, logits: Logits) -> int:
        if self._grammar:
            allowed = np.frombuffer(self._grammar.compute_logit_bias(), np.uint8)
            if self._grammar.is_error():
                raise ModelError(_NO_FORM)
            logits = np.where(allowed[: len(logits)], logits, -np.inf)
        logits = self._leaned(logits)
        places = range(-1 - self._runners_up, 0)
        *others, token = np.argpartition(logits, places)[places].tolist()
        for other in reversed(others):
            margin = float(logits[token] - logits[other])
            if margin < FORK_MARGIN and not self._vocabulary.ends_reply(other):
                text = self._text + self._vocabulary.piece(other)
                self._forks.append(Fork(text.decode(errors="ignore"), margin))
        return int(token)
