"""Propose how to anonymise a table."""

import datetime as dt
import secrets
from collections.abc import Generator, Iterator, Sequence

import pandas as pd

from hushtable.cleaning.frames import frame_of
from hushtable.cleaning.table import original_of, steps_of
from hushtable.cleaning.texts import ANONYMISE
from hushtable.sources.source import Table
from hushtable.texts.contents import PLAINLY_NAMES, Examiner, are_years, sample_of
from hushtable.texts.progress import Progress
from hushtable.texts.reader import Reader
from hushtable.texts.words import UNDECIDED, name_chances, sorted_words, words_in
from hushtable_methods.cells import Cells, as_text, kind_of
from hushtable_methods.declaring import Arguments
from hushtable_methods.texts.anonymising import MAX_SCRUBBED_TEXTS, ColumnPlan, Content, Treatment

# Codes keep tables joinable by the things that they are joined by. Nobody adds up phone numbers.
USUAL: dict[Content, Treatment] = {
    "name": "code", "email": "code", "identity number": "code", "reference": "code",
    "phone": "drop", "address": "drop", "bank account": "drop", "card number": "drop", "link": "drop",
    "postcode": "coarsen", "birth date": "coarsen", "free text": "mask", "other": "keep",
}  # fmt: skip
# Shorter numbers meet by chance.
MIN_POINTER_CHARS = 4


def planned(
    reader: Reader | None, frame: pd.DataFrame, given: Arguments, tables: Sequence[Table], today: dt.date
) -> Generator[Progress, None, Arguments]:  # fmt: skip
    """The step's arguments, with what `given` has already left as it is."""
    yield Progress("Looking for what identifies people…")
    plan: ColumnPlan = {n: its for n, its in given.get("plan", {}).items() if n in frame.columns}
    texts = [name for name in frame.columns if kind_of(frame[name]) == "text"]
    sampled = words_in(value for name in texts for value in sample_of(frame[name]))
    chances = yield from name_chances(reader, sampled)
    examiner = Examiner(today, chances, reader)
    for name in (name for name in frame.columns if name not in plan):
        content = examiner.content_of(frame[name])
        if USUAL[content] != "code":
            content = next(_coded_elsewhere(frame[name], tables, today), content)
        plan[name] = (content, USUAL[content])
    searched = [frame[name].dropna().unique() for name in texts if plan[name][0] == "free text"]
    prose = [text for column in searched for text in column[:MAX_SCRUBBED_TEXTS]]
    chances |= yield from name_chances(
        reader, (w for w in words_in(prose) if w.lower() not in chances)
    )
    # What the table has as a category, such as a medicine or a town, is no name in a text either.
    kept = {v.lower() for n in texts if plan[n][0] == "other" for v in sample_of(frame[n])}
    chances |= {word: 0 for word in kept if UNDECIDED != chances.get(word, 1) < PLAINLY_NAMES}
    names, ordinary = sorted_words(prose, chances)
    names = sorted({*names, *given.get("names", ())} - set(given.get("ordinary", ())))
    return {
        "plan": {name: plan[name] for name in frame.columns},
        "key": given.get("key") or _key_among(tables),
        "names": names,
        "ordinary": sorted({*ordinary, *given.get("ordinary", ())} - set(names)),
    }


def treatments_for(cells: Cells, content: Content) -> list[Treatment]:
    can_coarsen = kind_of(cells) in ("date", "number") or content in ("postcode", "birth date")
    usual: list[Treatment] = ["keep", "drop", "code", "mask"]
    return [*usual, "coarsen"] if can_coarsen else usual


def kept_columns(arguments: Arguments) -> str:
    """A sentence that names every column kept as it is, so that a person sees what was missed."""
    kept = [name for name, (_, treatment) in arguments["plan"].items() if treatment == "keep"]
    return f"Kept as they are: {', '.join(kept)}." if kept else ""


def with_words(arguments: Arguments, text: str, are_names: bool) -> Arguments:
    """The arguments, with the words of a text taken for names, or else for ordinary words."""
    words = {word.lower() for word in words_in([text])}
    into, out_of = ("names", "ordinary") if are_names else ("ordinary", "names")
    return arguments | {
        into: sorted({*arguments[into], *words}),
        out_of: sorted(set(arguments[out_of]) - words),
    }


def _key_among(tables: Sequence[Table]) -> str:
    """One key serves a whole workspace, so that a person has one code in all its tables."""
    keys = (s.arguments.get("key") for t in tables for s in steps_of(t) if s.method == ANONYMISE)
    return next(filter(None, keys), None) or secrets.token_hex(32)


def _coded_elsewhere(cells: Cells, tables: Sequence[Table], today: dt.date) -> Iterator[Content]:
    """A column that points at another's identifiers holds identifiers too, however it looks."""
    values = sample_of(cells)
    if kind_of(cells) != "number" or min(map(len, values), default=0) < MIN_POINTER_CHARS:
        return
    if are_years(cells):
        return
    for table in filter(None, map(original_of, tables)):
        for column in (c for c in table.profile.columns if c.unique and c.whole):
            theirs = frame_of(table.rows.arrow.select([column.name]))[column.name]
            content = Examiner(today).content_of(theirs)
            if USUAL[content] == "code" and set(values) <= set(as_text(theirs.dropna())):
                yield content
