"""When the data cannot answer, and what is missing from it."""

import re

from hushtable.analyst.attempt import Desk
from hushtable.analyst.judging.checks import Judged
from hushtable.analyst.judging.faults import GRAVE
from hushtable.analyst.judging.shape import is_mask, shown_columns
from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.linking.words import (
    FACTS,
    MONEY_IN,
    MONEY_OUT,
    SYNONYMS,
    Word,
    name_words,
    stem,
    stems,
)
from hushtable.computation.words import listed
from hushtable.sources.source import RemoteTable

LIKELY = -2.5
CANNOT = "I can’t answer that from this data"
_ABOUT_THE_TABLE = re.compile(
    r"(?i)\b(rows?|columns?|records?|entries|table|data\w*|file|sheet|cells?|fields?|lines|duplicat\w+|missing|how many|number of|count|list|show)\b"
)
_SMALL_TALK = re.compile(
    r"(?i)^\W*(hi|hello|hey|thanks?|thank you|good (morning|afternoon|evening)|bye|how are you|who are you|ok(ay)?)\b[\w ,]{0,16}\W*$"
)


def beside_the_point(brief: Brief) -> str | None:
    """Known before any code is written: nothing in the question touches the tables."""
    touches = brief.links or brief.offers or brief.earlier or brief.view.places
    if (not (touches or brief.names_rows) and _SMALL_TALK.match(brief.question)) or not brief.words:
        return "I only answer questions about your data. Ask about one of its columns."
    return None


def out_of_range(desk: Desk, brief: Brief) -> str | None:
    """A period that the table does not reach has no total, which is not a total of nought.

    Things may still be counted after the last date: perhaps none has happened since.
    """
    periods = [
        offer for offer in brief.offers if offer.kind == "period" and len(offer.columns) == 1
    ]
    column = brief.view.column(periods[0].columns[0]) if periods else None
    # A server's rows may have moved on since it was connected.
    live = any(isinstance(table, RemoteTable) and table.address for table in brief.view.tables)
    if (
        not column
        or column.profile.type != "date"
        or column.profile.gaps
        or brief.asked.form == "yes or no"
    ):
        return None
    first, last = (str(end)[:10] for end in (column.profile.low, column.profile.high))
    measures = any(link.column.profile.is_measure for link in brief.named)
    until = last if measures and not live else "2199"
    days = f"df = pd.DataFrame({{{column.name!r}: pd.date_range({first!r}, {until!r})}})"
    missed = [o.said for o in periods if desk.run(f"{days}\n({o.code}).any()").value is False]
    if missed and (len(missed) == len(periods) or brief.asked.has("growth")):
        return (
            f"{CANNOT}: {column.name} runs from {first} to {last}, which leaves out “{missed[0]}”."
        )
    return None


def facts_without_column(brief: Brief) -> list[Word]:
    in_names = {stem(part) for column in brief.view.columns for part in name_words(column.name)}
    return [w for w in brief.unlinked if w.stem in FACTS and not in_names & SYNONYMS[w.stem]]


def absent_fact(brief: Brief, best: Judged) -> str | None:
    """A word for something that only a column could tell, where there is no such column."""
    guessed = [fault.about for fault in best.faults if fault.kind == "column not asked for"]
    # A name such as "LT" or "Größe" may well be the thing that was asked for.
    cryptic = any((len(name) <= 4 and name.isupper()) or not name.isascii() for name in guessed)
    absent = facts_without_column(brief)
    # In "email address" the second word only rounds off the first.
    ends = {p for n in brief.links for p in n.places} | {p for o in brief.offers for p in o.places}
    absent = [
        w for w in absent if w.place - 1 not in ends or brief.words[w.place - 1].stem not in FACTS
    ]
    if brief.tallied or any(link.strong and link.column.profile.is_measure for link in brief.named):
        # To pay or to earn is then only the verb that goes with the figure.
        absent = [word for word in absent if word.stem not in (*MONEY_IN, *MONEY_OUT)]
    return absent[0].text if absent and not cryptic and brief.asked.form != "named values" else None


def _unknown_kind(brief: Brief, best: Judged) -> str | None:
    """ "Which bank do most members use?" was answered with a member."""
    asked = next(
        (w for w in brief.unlinked if w.place == 1 and brief.words[0].plain == "which"), None
    )
    shown = shown_columns(best.attempt.computed)
    others = {n.name for n in brief.links if n.strong and min(n.places, default=0) > 3}
    named = all(
        (column := brief.view.column(name)) and column.profile.type == "text"
        for name in shown or ()
    )
    return asked.text if asked and shown and named and set(shown) <= others else None


def missing_from_data(brief: Brief, best: Judged) -> str | None:
    """A small model writes code for anything, so what its code fails to account for decides."""
    written = {
        word for text in best.attempt.literals if isinstance(text, str) for word in stems(text)
    }
    said = {word.stem for word in brief.words}
    for fault in best.faults:
        if (
            fault.kind == "no such value"
            and set(stems(fault.about)) <= said
            and brief.asked.form != "yes or no"
        ):
            return f"{CANNOT}: {fault.message}"
    names = [w.text for w in brief.unlinked if w.place and w.text.istitle() and w.stem in written]
    if (
        names
        and any(fault.kind == "empty" for fault in best.faults)
        and brief.asked.form != "named values"
    ):
        return f"{CANNOT}: I found no “{names[0]}” in it."
    if fact := absent_fact(brief, best) or _unknown_kind(brief, best):
        return f"{CANNOT}: it has no column for “{fact}”."
    left = [word.text for word in brief.unlinked if word.stem not in written]
    touches = brief.named or brief.earlier or any(offer.kind != "period" for offer in brief.offers)
    # The model may know what the words mean where the program does not.
    understood = (
        best.attempt.logprob > LIKELY
        and not any(word.stem in FACTS for word in brief.unlinked)
        and any(f.kind == "column not asked for" for f in best.faults)
    )
    worth_a_guess = (
        understood
        or touches
        or brief.names_rows
        or _ABOUT_THE_TABLE.search(brief.question)
        or brief.asked.has("high", "low", "extreme", "first", "last")
    )
    senseless = is_mask(best.attempt.value) or any(
        fault.kind == "form" and fault.weight >= GRAVE for fault in best.faults
    )
    if left and (senseless or not worth_a_guess):
        return f"{CANNOT}: it says nothing of {listed((f'“{word}”' for word in left), 'or')}."
    return None
