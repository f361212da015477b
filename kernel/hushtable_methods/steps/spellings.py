"""The step that gives each value one spelling."""

import pandas as pd

from hushtable_methods.cells import (
    MisfitError,
    in_quotes,
    joined,
    per_value,
    remarked,
    with_columns,
)
from hushtable_methods.declaring import Arguments, step
from hushtable_methods.likeness import spelling_groups
from hushtable_methods.parameters import SeenValues, Spellings, TextColumn

# A column with more values than this is no list of categories, and new values are no news.
MAX_SEEN_VALUES = 500


def _find_spellings(table: pd.DataFrame, column: str, **given: Arguments) -> Arguments:
    counts = {str(value): int(count) for value, count in table[column].value_counts().items()}
    spellings = given["spellings"] if "spellings" in given else spelling_groups(counts)
    if invented := sorted(set(spellings.values()) - counts.keys()):
        raise MisfitError(f"“{column}” has no {in_quotes(invented, 'or')}. Use Replace for that.")
    return {
        "spellings": spellings,
        "seen": sorted(counts) if len(counts) <= MAX_SEEN_VALUES else [],
    }


@step(
    "Merge spellings",
    "Values",
    "Merge the spellings of {column}",
    examples={
        "Harbour has typos and inconsistent variants, standardise them": {"column": "Harbour"},
    },
    find=_find_spellings,
)
def merge_spellings(
    table: pd.DataFrame,
    column: TextColumn,
    spellings: Spellings = None,
    seen: SeenValues = (),
) -> pd.DataFrame:
    """Values that look like one another take the spelling that you choose among them."""
    usual = spellings or {}
    merged = per_value(table[column], lambda each: each.map(usual).astype("str").fillna(each))
    new = sorted(set(merged.dropna().unique()) - {*seen, *usual.values()}) if seen else []
    # Case and spacing are safe to merge. The others are guesses, which the person should see.
    held = set(table[column].unique())
    guesses = [
        f"“{stray}” becomes “{kept}”"
        for stray, kept in usual.items()
        if stray in held and stray.casefold().split() != kept.casefold().split()
    ]
    return remarked(
        with_columns(table, {column: merged}),
        f"Probably misspelt: {joined(guesses)}." if guesses else None,
        f"New in {column} since this step was made: {in_quotes(new)}." if new else None,
    )
