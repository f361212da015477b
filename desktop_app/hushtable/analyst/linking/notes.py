"""What a person has written down about their data, put to use."""

import re
from collections.abc import Iterator, Sequence

from hushtable.analyst.linking.columns import link_columns
from hushtable.analyst.linking.links import Offer, ViewColumn
from hushtable.analyst.linking.words import Word, split, stems

_DEFINITION = re.compile(
    r"(?i)^\W*(?:the |our |an? )?(.{2,40}?)\W*(?:\s(?:is|are|means?|equals?)\s|[=:])\s*(.+?)[.\s]*$"
)
_OPERATORS = {
    "*": r"times|multiplied by|[*×x]",
    "/": r"divided by|over|[/÷]",
    "-": r"minus|less|[-−]",
    "+": r"plus|\+",
}
_OPERATOR = re.compile(rf"(?i)\s+({'|'.join(_OPERATORS.values())})\s+")


def defined_terms(
    notes: Sequence[str], words: Sequence[Word], columns: Sequence[ViewColumn]
) -> Iterator[Offer]:
    """ "Revenue is units times price" gives a column; so does "LT means lead time"."""
    for found in filter(None, map(_DEFINITION.match, notes)):
        for term, meaning in ((found[1], found[2]), (found[2], found[1])):
            wanted = {word.stem for word in split(term) if word.is_content}
            places = frozenset(word.place for word in words if word.stem in wanted)
            if (
                not places
                or len(places) < min(2, len(wanted))
                or any(stems(c.name) == stems(term) for c in columns)
            ):
                continue
            if formula := _formula(meaning, columns):
                yield Offer("column", term.lower(), formula[0], term, formula[1], places)
                break


def _formula(text: str, columns: Sequence[ViewColumn]) -> tuple[str, tuple[str, ...]] | None:
    code, used = [], []
    for place, part in enumerate(_OPERATOR.split(text)):
        if place % 2:
            code.append(
                next(
                    sign
                    for sign, said in _OPERATORS.items()
                    if re.fullmatch(said, part, re.IGNORECASE)
                )
            )
        elif re.fullmatch(r"\d+(\.\d+)?", part):
            code.append(str(float(part)))
        elif len(links := link_columns(split(part), columns)) == 1:
            used.append(links[0].name)
            code.append(f"df[{links[0].name!r}]")
        else:
            return None
    return (" ".join(code), tuple(used)) if used else None


def relevant(notes: Sequence[str], words: Sequence[Word]) -> list[str]:
    said = {word.stem for word in words if word.is_content}
    return [note for note in notes if said & set(stems(note))]
