"""Guess the next tokens from what followed the same tokens earlier in the prompt."""

from collections import defaultdict

LONGEST_MATCH = 6
# Of two matches, the one a token longer counts this many times as much.
LENGTH_WEIGHT = 4.0


class Guesser:
    def __init__(self, prompt: list[int]) -> None:
        self._prompt = prompt
        self._places: dict[int, list[int]] = defaultdict(list)
        for place, token in enumerate(prompt[:-1]):
            self._places[token].append(place)

    def guess(self, written: list[int], count: int) -> list[tuple[int, float]]:
        """Up to `count` tokens, each with a rough chance that all up to it are right."""
        text = self._prompt + written
        guesses = []
        chance = 1.0
        for _ in range(count):
            votes = self._votes(text)
            if not votes:
                break
            token = max(votes, key=votes.__getitem__)
            chance *= votes[token] / (sum(votes.values()) + LENGTH_WEIGHT / 2)
            guesses.append((token, chance))
            text.append(token)
        return guesses

    def _votes(self, text: list[int]) -> dict[int, float]:
        last = len(text) - 1
        own = [p for p in range(len(self._prompt) - 1, last) if text[p] == text[last]]
        votes: dict[int, float] = defaultdict(float)
        for place in self._places.get(text[last], []) + own:
            length = 1
            while (
                length < min(LONGEST_MATCH, place) and text[place - length] == text[last - length]
            ):
                length += 1
            # Text near the end is about the matter at hand, so it predicts far better.
            nearness = 1 + 30 * (place / last) ** 12
            votes[text[place + 1]] += LENGTH_WEIGHT ** (length - 1) * nearness
        return votes
