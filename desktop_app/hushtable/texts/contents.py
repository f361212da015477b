"""What a column holds that could identify someone: by its cells, and then by its heading."""

import datetime as dt
import re
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from hushtable.texts.likeness import spread
from hushtable.texts.words import UNDECIDED
from hushtable_methods.cells import Cells, as_text, kind_of
from hushtable_methods.texts.anonymising import Content
from hushtable_methods.texts.scrubbing import COURTESY_TITLES, SPOKEN_WORD
from hushtable_methods.texts.shapes import IDENTIFIER_SHAPES

SAMPLED_VALUES = 200
MOST = 0.6
MAX_NAME_WORDS = 5
# A list of categories has few values of few words, and each comes again and again.
MAX_CATEGORY_WORDS, MIN_REPEATS = 4, 3
# Half of the birth dates of a staff or a practice are older than this. Other dates seldom are.
ADULT_YEARS = 18
_HEADINGS: dict[Content, str] = {
    "birth date": r"dob|d o b|birth ?(date|day)|date of birth|born",
    "email": r"e ?mail( address)?",
    "phone": r"(tele|cell)?phone|mobile|tel|fax",
    "postcode": r"post(al)? ?code|zip( ?code)?",
    "link": r"ip( address)?|url|linkedin",
    "address": r"address( line)?|street",
    "card number": r"(credit|debit) card|card (number|no)",
    "bank account": r"iban|sort ?code|(bank )?acc(oun)?t (number|no)|bank account|routing",
    "identity number": r"ssn|nino|passport|(ni|nhs|licen[cs]e|insurance|security|tax|national) (number|no|id)",
    "reference": r"mrn|user ?name|login|(employee|emp|staff|patient|customer|client|member|person|user|student|payroll) ?(id|number|no|ref|code)",
    "name": r"(first|last|full|given|family|middle|maiden|employee|staff|patient|customer|client|contact) ?name|surname|forename|next of kin",
}
_BY_SHAPE: dict[str, Content] = {
    "email": "email", "link": "link", "bank account": "bank account", "phone": "phone",
    "identity number": "identity number", "card number": "card number", "postcode": "postcode",
}  # fmt: skip
_AMOUNT = re.compile(r"amount|total|salary|pay\b|cost|price|value|revenue|sales|budget|balance")
_HOUSE_AND_STREET = re.compile(r"\d{1,5}[A-Za-z]?,? [A-Z][a-z'’]+ [A-Z]")


def sample_of(cells: Cells) -> list[str]:
    values = cells.dropna().drop_duplicates()
    return list(as_text(values.iloc[spread(len(values), SAMPLED_VALUES)]).str.strip())


def content_of(cells: Cells, chances: Mapping[str, float], today: dt.date) -> Content:
    """`chances` say how likely the words of its sample are to be names."""
    heading = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z\d])", " ", str(cells.name)).lower().strip()
    said = next(
        (
            content
            for content, words in _HEADINGS.items()
            if re.search(rf"\b({words})( number| no| \d)?$", heading)
        ),
        None,
    )
    if not (values := sample_of(cells)):
        return said or "other"
    match kind_of(cells):
        case "date":
            is_old = cells.median().year <= today.year - ADULT_YEARS
            return "birth date" if said == "birth date" or is_old else "other"
        case "number":
            is_amount = _AMOUNT.search(heading) or not all(value.isdigit() for value in values)
            # A column headed Phone may as well hold what was spent on it.
            if (
                said
                and all(v.isdigit() for v in values)
                and (said == "reference" or _length(values) >= 5)
            ):
                return said
            return "other" if is_amount else _in_digits(cells, values)
        case "text":
            return _in_text(cells, values, chances, today) or said or _the_rest(cells, values)
    return "other"


def _length(values: Sequence[str]) -> float:
    return fmean(map(len, values))


def _in_digits(cells: Cells, values: Sequence[str]) -> Content:
    """Numbers that name something are all about as long, and seldom round. Amounts are neither."""
    lengths, count = {len(value) for value in values}, cells.nunique()
    if fmean(value.endswith("00") for value in values) > 0.2 or count < 3:
        return "other"
    if min(lengths) >= 14:
        return "card number"
    if (lengths == {7} and count >= 10) or _mostly(
        len(value) == max(lengths) >= 8 for value in values
    ):
        return "identity number"
    is_run = count >= 10 and min(lengths) >= 4 and cells.max() - cells.min() < 2 * count
    is_year = cells.min() >= 1900 and cells.max() <= 2100
    return "reference" if is_run and not is_year and count == cells.count() else "other"


def _in_text(
    cells: Cells, values: Sequence[str], chances: Mapping[str, float], today: dt.date
) -> Content | None:
    def fills(shape: str) -> bool:
        return _mostly(IDENTIFIER_SHAPES[shape].fullmatch(value) for value in values)

    if found := next((content for shape, content in _BY_SHAPE.items() if fills(shape)), None):
        return found
    if fills("date"):
        years = sorted(int(year) for v in values for year in re.findall(r"(?:19|20)\d\d", v))
        is_old = not years or years[len(years) // 2] <= today.year - ADULT_YEARS
        return "birth date" if is_old else None
    if _mostly(
        re.fullmatch(r"\+?[\d ().x-]{7,30}", v) and not re.fullmatch(r"-?\d+\.\d+", v)
        for v in values
    ):
        return "phone" if _mostly(value[0] in "+(0" for value in values) else "identity number"
    if _mostly(_is_address(value) for value in values):
        return "address"
    if _mostly(
        re.fullmatch(r"(?=(\D{0,8}\d){4})[A-Za-z\d][A-Z\d/#_. -]{3,40}|[a-f\d-]{32,36}", v)
        for v in values
    ):
        return (
            None
            if _mostly(
                re.fullmatch(r"(19|20)\d\d\W?\w{0,4}|\w{1,2}\W(19|20)\d\d", v) for v in values
            )
            else "reference"
        )
    return "name" if _are_names(values, chances) else None


def _is_address(value: str) -> bool:
    """One that starts with a street and has no sentence around it."""
    starts = IDENTIFIER_SHAPES["address"].match(value) or _HOUSE_AND_STREET.match(value)
    return bool(starts) and (value.islower() or sum(word.islower() for word in value.split()) <= 3)


def _are_names(values: Sequence[str], chances: Mapping[str, float]) -> bool:
    def chance(value: str) -> float:
        words = [word.lower() for word in SPOKEN_WORD.findall(value) if len(word) > 1]
        if not 0 < len(words) <= MAX_NAME_WORDS or re.search(r"\d", value):
            return 0
        if words[0] in COURTESY_TITLES:
            return float(len(words) > 1)
        return fmean(chances.get(word, UNDECIDED) for word in words)

    return fmean(map(chance, values)) > UNDECIDED


def _the_rest(cells: Cells, values: Sequence[str]) -> Content:
    """Text is searched unless it is plainly a list of categories."""
    is_short = fmean(len(value.split()) for value in values) <= MAX_CATEGORY_WORDS
    repeats = cells.count() >= MIN_REPEATS * cells.nunique() and cells.nunique() <= SAMPLED_VALUES
    has_shape = any(shape.search(v) for v in values for shape in IDENTIFIER_SHAPES.values())
    return "other" if is_short and repeats and not has_shape else "free text"


def _mostly(holds: Iterable[object]) -> bool:
    return fmean(map(bool, holds)) >= MOST
