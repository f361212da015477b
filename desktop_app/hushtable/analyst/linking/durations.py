"""A limit on a length of time, put in the unit that the table keeps."""

import re
from collections.abc import Sequence

from hushtable.analyst.linking.links import ViewColumn
from hushtable.analyst.linking.numbers import NUMBER, number_of
from hushtable.analyst.linking.words import name_words

# Hours are not turned into days: a working day is not 24 of them.
_ALIKE = ({"seconds": 1, "minutes": 60, "hours": 3600}, {"days": 1, "weeks": 7})
_SHORT = {"sec": "seconds", "secs": "seconds", "mins": "minutes", "hrs": "hours"}
_LIMIT = re.compile(
    rf"(?i)\b(than|over|under|above|below|at least|at most|within|up to|exceed\w*) "
    rf"(half an?|an?|{NUMBER}) (second|minute|hour|day|week)s?\b(?! (ago|old|and)\b)"
)


def in_kept_units(question: str, columns: Sequence[ViewColumn]) -> str:
    """With a column of minutes, "over half an hour" is "over 30 minutes"."""
    kept = {
        _SHORT.get(part, part)
        for column in columns
        if column.profile.is_measure
        for part in name_words(column.name)
    }

    def converted(limit: re.Match[str]) -> str:
        said = f"{limit[3].lower()}s"
        sizes = next(sizes for sizes in _ALIKE if said in sizes)
        unit = next((unit for unit in (said, *sizes) if unit in kept), None)
        count = number_of(limit[2])
        if unit is None or (unit == said and count is not None):
            return limit[0]
        if count is None:
            count = 0.5 if limit[2].lower().startswith("half") else 1
        return f"{limit[1]} {count * sizes[said] / sizes[unit]:.10g} {unit}"

    return _LIMIT.sub(converted, question)
