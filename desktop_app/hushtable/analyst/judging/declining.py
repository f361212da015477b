"""When the data cannot answer, and what is missing from it."""

import re

from hushtable.analyst.judging.checks import Judged
from hushtable.analyst.judging.shape import is_mask
from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.linking.words import (
    FACTS,
    MONEY_IN,
    MONEY_OUT,
    SYNONYMS,
    name_words,
    stem,
    stems,
)
from hushtable.computation.words import listed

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


def absent_fact(brief: Brief, best: Judged) -> str | None:
    """A word for something that only a column could tell, where there is no such column."""
    in_names = {stem(part) for column in brief.view.columns for part in name_words(column.name)}
    guessed = [fault.about for fault in best.faults if fault.kind == "column not asked for"]
    # A name such as "LT" or "Größe" may well be the thing that was asked for.
    cryptic = any((len(name) <= 4 and name.isupper()) or not name.isascii() for name in guessed)
    absent = [w for w in brief.unlinked if w.stem in FACTS and not in_names & SYNONYMS[w.stem]]
    if any(link.strong and link.column.profile.is_measure for link in brief.named):
        # To pay or to earn is then only the verb that goes with the figure.
        absent = [word for word in absent if word.stem not in (*MONEY_IN, *MONEY_OUT)]
    return absent[0].text if absent and not cryptic and brief.asked.form != "named values" else None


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
    if fact := absent_fact(brief, best):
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
    if left and (is_mask(best.attempt.value) or not worth_a_guess):
        return f"{CANNOT}: it says nothing of {listed((f'“{word}”' for word in left), 'or')}."
    return None
