"""Does the code use what the question names, and nothing that it does not?"""

import re
from collections.abc import Iterator

from hushtable.analyst.attempt import Attempt
from hushtable.analyst.judging.faults import CLEAR, GRAVE, HINT, SLIGHT, Fault
from hushtable.analyst.linking.brief import Brief
from hushtable.analyst.linking.numbers import RANGE, Number
from hushtable.analyst.linking.values import known_values
from hushtable.analyst.linking.words import FILLER, Word, is_akin, name_words, stems
from hushtable.computation import terms
from hushtable.computation.terms import COMPARISONS, Constant, Field, Operation
from hushtable.computation.words import listed

_YES_AND_NO = {"yes", "no", "y", "n", "true", "false"}
_UP_TO_OR_FROM = re.compile(r"(?i)\b(since|until|till|before|after) (the )?$")
_BEING = {"is", "are", "was", "were", "been", "got"}


def _briefs(brief: Brief) -> list[Brief]:
    return [brief, *(before for before, _ in brief.earlier)]


def _names(word: Word, text: str) -> bool:
    """The model may see what a word stands for where linking did not dare to."""
    return any(
        is_akin(word.plain, part) or (len(part) > 2 and word.plain.startswith(part))
        for part in name_words(text)
    )


def written_columns(brief: Brief, attempt: Attempt) -> list[str]:
    names = set(brief.column_names)
    return list(
        dict.fromkeys(text for text in attempt.literals if isinstance(text, str) and text in names)
    )


def conditions(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    tested = terms.columns(
        *(test for test in terms.find(Operation, attempt.computed) if terms.is_test(test))
    )
    if (
        "~" in attempt.written
        and not brief.asked.has("not", "than", "difference")
        and "same" not in brief.question
    ):
        yield Fault(
            "condition not asked for",
            CLEAR,
            "I left out rows that the question does not leave out.",
        )
    for offer in brief.conditions:
        if offer in attempt.offers or not offer.required:
            continue
        own_way = set(offer.columns) <= set(tested) and not any(
            set(o.columns) & set(offer.columns) for o in attempt.offers
        )
        if not (offer.values and set(offer.values) <= set(attempt.literals)):
            weight = SLIGHT if own_way and not offer.values else GRAVE
            yield Fault(
                "condition left out",
                weight,
                f"“{offer.said}” was not taken into account.",
                offer.name,
            )


def values(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    said = {word.stem for each in _briefs(brief) for word in each.words}
    offered = {value for offer in brief.offers for value in offer.values}
    linked = {link.name for each in _briefs(brief) for link in each.links}
    for test in terms.find(Operation, attempt.computed):
        match test:
            case Operation(
                "==" | "!=" | "in" | "contains" as how, (Field(name, None), Constant() as given, *_)
            ):
                column = brief.view.column(name)
                if column is None or not set(terms.constants(given)) & set(attempt.literals):
                    continue
                known = (
                    known_values(column)
                    if how != "contains" and column.profile.type == "text"
                    else None
                )
                if how == "contains" and not re.search(r"case=False|lower\(|upper\(", attempt.code):
                    yield Fault(
                        "letter case", SLIGHT, "Capitals and small letters were told apart."
                    )
                for value in terms.constants(given):
                    text = str(value)
                    # Whether a value occurs at all is a fair question.
                    sought = brief.asked.form == "yes or no" and text in brief.question
                    if sought and column.profile.type == "text" and text not in offered:
                        continue
                    if (
                        isinstance(value, str) and column.profile.type in ("number", "boolean")
                    ) or (known is not None and value not in known):
                        yield Fault("no such value", GRAVE, f"{name} has no value “{text}”.", text)
                    elif (
                        not isinstance(value, str)
                        or text in offered
                        or (set(stems(text)) - FILLER or set(stems(text))) <= said
                        or any(_names(word, text) for word in brief.unlinked)
                    ):
                        continue
                    elif column.profile.type == "text" and not (
                        text.lower() in _YES_AND_NO and name in linked
                    ):
                        weight = SLIGHT if brief.unlinked else GRAVE
                        yield Fault(
                            "condition not asked for",
                            weight,
                            f"I took the question to be about {name} “{text}”.",
                            name,
                        )


def numbers(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    written = [
        n for n in attempt.literals if isinstance(n, int | float) and not isinstance(n, bool)
    ]
    in_texts = {word for text in attempt.literals if isinstance(text, str) for word in stems(text)}
    for number in brief.asked.numbers:
        forms = _forms(brief, number.value) | ({number.value - 1} if number.ordinal else set())
        if (
            not forms & set(written)
            and f"{number.value:g}" not in in_texts
            and (number.value != 1 or number.test)
        ):
            typed = brief.question[slice(*number.span)]
            yield Fault(
                "number left out",
                CLEAR,
                f"“{typed}” was not taken into account.",
                f"{number.value:g}",
            )
    asked = [number for each in _briefs(brief) for number in each.asked.numbers]
    said = {
        word.stem
        for each in _briefs(brief)
        for word in each.words
        if word.place not in {p for o in each.offers for p in o.places}
    }
    allowed = {form for number in asked for form in (number.value, *_forms(brief, number.value))}
    for test in terms.find(Operation, attempt.computed):
        match test:
            case Operation("<" | "<=" | ">" | ">=", (left, Constant(str(text)))) if (
                text in attempt.literals and not set(stems(text)) & said
            ):
                yield Fault(
                    "number not asked for",
                    GRAVE,
                    f"I chose the limit {text} myself.",
                    next(iter(terms.columns(left)), ""),
                )
            case Operation(sign, (left, Constant(int(value) | float(value)))) if (
                sign in COMPARISONS and abs(value) in written
            ):
                wanted = [n.test or _end_of_range(brief, n) for n in asked if n.value == value]
                if wanted and all(wanted) and sign not in wanted and not brief.asked.has("not"):
                    yield Fault(
                        "comparison",
                        CLEAR,
                        f"The comparison with {value:g} may be the wrong one.",
                        f"{sign} {wanted[0]}",
                    )
                elif value not in allowed and not (
                    value in (0, 0.5, 1) and _is_implied(brief, left)
                ):
                    yield Fault(
                        "number not asked for",
                        HINT if value == 0 else CLEAR,
                        f"I chose the limit {value:g} myself.",
                        next(iter(terms.columns(left)), ""),
                    )


def _end_of_range(brief: Brief, number: Number) -> str | None:
    """ "Between 5 and 10" takes in both."""
    found = RANGE.search(brief.question)
    if not found or re.search(r"(?i)strictly|exclu", brief.question):
        return None
    return {found.span(1): ">=", found.span(2): "<="}.get(number.span)


def _forms(brief: Brief, value: float) -> set[float]:
    """A percentage may be written as a fraction or a factor, and hours as minutes."""
    factors = {(100 + value) / 100, (100 - value) / 100} if "%" in brief.question else set()
    return {abs(value), value / 100, value * (60 if "hour" in brief.question else 1), *factors}


def _is_implied(brief: Brief, compared: terms.Term) -> bool:
    """Nobody says the 1 of a flag, or the 0 of "any"."""
    column = brief.view.column(compared.name) if isinstance(compared, Field) else None
    return (
        brief.asked.form == "yes or no"
        or brief.asked.has("not")
        or bool(column and column.profile.distinct <= 2)
        or not isinstance(compared, Field)
    )


def columns(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    written = written_columns(brief, attempt)
    used = {
        *written,
        *terms.columns(attempt.computed),
        *(c for offer in attempt.offers for c in offer.columns),
    }
    for link in brief.named:
        profile = link.column.profile
        if link.name in used:
            if link.rivals and not link.strong:
                options = listed([link.name, *link.rivals], "or")
                yield Fault("look-alike", SLIGHT, f"Did you mean {options}?", link.name)
        elif used & set(link.rivals):
            yield Fault(
                "look-alike",
                SLIGHT,
                f"Did you mean {listed([link.name, *link.rivals], 'or')}?",
                link.name,
            )
        else:
            # "How many customers ..." may name a column and mean the rows.
            names_rows = (
                link != brief.subject
                and bool(link.column.sources)
                and profile.type == "text"
                and (
                    profile.is_id
                    or profile.distinct > 0.5 * profile.filled
                    or (
                        brief.asked.form != "groups"
                        and (
                            brief.asked.form == "yes or no"
                            or not brief.asked.has("count", "common", "nunique")
                        )
                    )
                )
            )
            weight = HINT / 2 if names_rows else CLEAR if link.strong else HINT
            yield Fault("column left out", weight, f"{link.name} was not used.", link.name)
    linked = {
        name for each in _briefs(brief) for link in each.links for name in (link.name, *link.rivals)
    }
    linked |= {name for offer in brief.offers for name in (offer.name, *offer.columns)}
    if ".drop_duplicates()[" in attempt.written:
        linked |= {c.name for c in brief.view.columns if c.profile.is_id}
    for name in written:
        if name not in linked and not any(_names(word, name) for word in brief.unlinked):
            column = brief.view.column(name)
            names_it = (
                column
                and column.profile.type != "number"
                and brief.subject is None
                and brief.asked.form in ("name", "list", "any")
            )
            weight = HINT / 2 if names_it else HINT * 1.5 if brief.unlinked else SLIGHT
            yield Fault(
                "column not asked for", weight, f"I took the question to be about {name}.", name
            )


def words(brief: Brief, attempt: Attempt) -> Iterator[Fault]:
    """Words that nothing accounts for often hold a condition that was missed."""
    written = {word for text in attempt.literals if isinstance(text, str) for word in stems(text)}
    left = [
        word
        for word in brief.unlinked
        if word.stem not in written
        and not any(_names(word, text) for text in attempt.literals if isinstance(text, str))
    ]
    if left:
        proper = any(word.text[0].isupper() and word.place for word in left)
        said = listed(dict.fromkeys(f"“{word.text}”" for word in left), "or")
        # With no column, value or name for the rows, those words are all there is to go by.
        anchored = brief.named or brief.names_rows or any(o.kind != "period" for o in brief.offers)
        guessed = [n for n in brief.named if not n.places and n.column.profile.is_measure]
        anchored = anchored and not (guessed and not brief.earlier and len(brief.offers) < 2)
        # "How many were refused?" is not answered by counting every row.
        ignored = not terms.columns(attempt.computed) and any(
            word.plain.endswith("ed")
            and (len(left) > 1 or brief.words[word.place - 1].plain in _BEING)
            for word in left
        )
        # Nor is "before the merger" answered from all time.
        ignored |= any(_UP_TO_OR_FROM.search(brief.question, 0, word.start) for word in left)
        yield Fault(
            "words left over",
            min(SLIGHT, len(left) / (2 if anchored else 1) + proper * HINT + ignored * SLIGHT),
            f"I found nothing in the data for {said}.",
        )
