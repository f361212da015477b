"""Slots: places in the reply where only one of a few strings may follow.

The test is on bytes, not tokens, so it holds wherever a vocabulary happens to cut the text.
"""

import re
from collections.abc import Iterator, Sequence

from hushtable_models.requests import Slot


class Constraint:
    def __init__(self, slots: Sequence[Slot], start: int = 0) -> None:
        """Slots that open before byte `start` belong to the opening, which is taken as given."""
        self._slots = [
            (re.compile(slot.after.encode()), [choice.encode() for choice in slot.choices])
            for slot in slots
        ]
        self._start = start

    def allows(self, text: bytes) -> bool:
        return all(self._endings(text))

    def endings(self, text: bytes) -> list[bytes]:
        """The ways to fill the slot that `text` ends in; none if it ends outside a slot."""
        return next((rest for rest in self._endings(text) if all(rest)), [])

    def _endings(self, text: bytes) -> Iterator[list[bytes]]:
        for after, choices in self._slots:
            for match in after.finditer(text):
                if match.end() >= self._start:
                    typed = text[match.end() :]
                    yield [
                        choice[len(typed) :]
                        for choice in choices
                        if choice.startswith(typed) or typed.startswith(choice)
                    ]
