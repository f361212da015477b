"""Guess the next tokens from what followed the same tokens in the prompt, or in a draft reply."""

from collections import defaultdict
from collections.abc import Sequence

LONGEST_MATCH = 10
# Of two matches, the one a token longer counts this many times as much.
LENGTH_WEIGHT = 3.0
# The prompt's start counts 1, its end NEAR_WEIGHT, and each draft less than the one before.
NEAR_WEIGHT, DRAFT_WEIGHT, DRAFT_DECAY = 30, 300, 0.7
# A guess that nothing speaks against is still wrong now and then.
BEST_CHANCE = 0.9


class Guesser:
    def __init__(self, prompt: list[int], drafts: Sequence[list[int]] = ()) -> None:
        self._last = prompt[-1]
        self._known = list(prompt)
        self._weights = [1 + NEAR_WEIGHT * (n / len(prompt)) ** 12 for n in range(len(prompt))]
        for rank, draft in enumerate(drafts):
            self._known += [self._last, *draft]
            self._weights += [DRAFT_WEIGHT * DRAFT_DECAY**rank] * (len(draft) + 1)
        self._places: dict[int, list[int]] = defaultdict(list)
        for place, token in enumerate(self._known[:-1]):
            self._places[token].append(place)

    def guess(self, written: list[int], count: int) -> list[tuple[int, float]]:
        """Up to `count` tokens, each with a rough chance that all up to it are right."""
        guesses: list[tuple[int, float]] = []
        reply, chance = [self._last, *written], 1.0
        while len(guesses) < count and (votes := self._votes(reply)):
            token = max(votes, key=votes.__getitem__)
            chance *= BEST_CHANCE * votes[token] / (sum(votes.values()) + 2)
            guesses.append((token, chance))
            reply.append(token)
        return guesses

    def _votes(self, reply: list[int]) -> dict[int, float]:
        matches = [(self._known, n, self._weights[n]) for n in self._places.get(reply[-1], ())]
        matches += [(reply, n, NEAR_WEIGHT) for n, t in enumerate(reply[:-1]) if t == reply[-1]]
        votes: dict[int, float] = defaultdict(float)
        for text, place, weight in matches:
            length, longest = 1, min(LONGEST_MATCH, place, len(reply))
            while length < longest and text[place - length] == reply[-1 - length]:
                length += 1
            votes[text[place + 1]] += LENGTH_WEIGHT ** (length - 1) * weight
        return votes
