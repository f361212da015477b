"""What anonymising would make of a table, beside what it is now."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from hushtable.cleaning.step import Step
from hushtable_methods.cells import as_text
from hushtable_methods.texts.anonymising import anonymise

COMPARED_ROWS = 500


@dataclass(frozen=True)
class Trial:
    """A table after anonymising, with samples to compare.

    `examples` has a cell of each column, before and after. `texts` are those that were searched.
    """

    after: pd.DataFrame
    examples: Mapping[str, tuple[str, str]]
    texts: Sequence[tuple[str, str]]
    remarks: Sequence[str]


def trial_of(step: Step, frame: pd.DataFrame) -> Trial:
    """Try an anonymising step on a table. Raises `MisfitError`."""
    after = anonymise(frame, **step.arguments)
    examples, texts = dict[str, tuple[str, str]](), list[tuple[str, str]]()
    for name in frame.columns:
        old = as_text(frame[name].dropna().head(COMPARED_ROWS))
        new = (
            as_text(after[name][old.index]).fillna("")
            if name in after
            else ["(dropped)"] * len(old)
        )
        # A cell that changes says more than one that stays.
        pairs = sorted(dict.fromkeys(zip(old, new, strict=True)), key=lambda p: p[0] == p[1])
        examples[name] = pairs[0] if pairs else ("", "")
        if step.arguments["plan"].get(name) == ("free text", "mask"):
            texts += pairs
    return Trial(after, examples, texts, after.attrs["remarks"])
