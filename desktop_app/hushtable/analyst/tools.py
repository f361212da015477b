"""A Python caller's own functions, which code can call and which run in the caller's process."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from hushtable.analyst.linking.words import Places, Word, name_words, split, stem


@dataclass(frozen=True)
class Tool:
    function: Callable[..., Any]

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def purpose(self) -> str:
        return " ".join((inspect.getdoc(self.function) or "").split())

    @property
    def definition(self) -> str:
        """As the model is shown it."""
        signature = inspect.signature(self.function)
        return f"def {self.name}{signature}:\n    {self.purpose[:400]!r}\n"

    def named_in(self, words: Sequence[Word]) -> Places:
        """The question's words that speak of it, if they are enough to mean it."""
        name = {word.stem for word in split(" ".join(name_words(self.name))) if word.is_content}
        purpose = {word.stem for word in split(self.purpose) if word.is_content}
        found = {w.place: w.stem for w in words if w.is_content and w.stem in name | purpose}
        said = set(found.values())
        name = name or {stem(part) for part in name_words(self.name)}
        meant = (
            2 * len(name & said) > len(name)
            or (bool(name & said) and len(said) > 1)
            or len(said) > 2
        )
        return frozenset(found) if meant else frozenset()
