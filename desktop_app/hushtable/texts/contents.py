"""What a column holds that could identify someone: by its cells, and by its heading."""

import datetime as dt
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from hushtable.texts.likeness import spread
from hushtable.texts.reader import Reader, Sorting, one_line
from hushtable.texts.words import UNDECIDED
from hushtable_methods.cells import Cells, as_text, kind_of
from hushtable_methods.texts.anonymising import Content
from hushtable_methods.texts.scrubbing import COURTESY_TITLES, SPOKEN_WORD
from hushtable_methods.texts.shapes import IDENTIFIER_SHAPES

SAMPLED_VALUES = 200
MOST = 0.6
# Names and categories have few words. Each category comes again and again.
MAX_SHORT_WORDS, MIN_REPEATS = 4, 3
# Between these chances that a column holds names, the model is asked. It is heeded if it is firm.
NO_NAMES, PLAINLY_NAMES, FIRM = 0.25, 0.8, 0.8
SHOWN_VALUES, MAX_SHOWN_CHARS = 6, 40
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
# Such a column may as well hold products or firms, so its heading decides only where its cells do not.
_OF_PEOPLE = re.compile(
    r"^(name|who)s?( \d)?$|ed (by|to)$|\b(employee|staff|patient|customer|client|contact|member|person"
    r"|people|student|pupil|tenant|guest|donor|volunteer|applicant|candidate|manager|supervisor|owner"
    r"|author|assignee|approver|salesperson|rep|doctor|nurse|teacher|parent|guardian)( ?s)?( names?)?$"
)
_BY_SHAPE: tuple[Content, ...] = (
    "email", "link", "bank account", "identity number", "card number", "postcode", "phone",
)  # fmt: skip
_BY_MODEL: dict[str, Content] = {
    "People": "name", "Places": "other", "Jobs": "other", "Companies": "other",
    "Medical terms": "other", "Things": "other", "Remarks": "free text",
}  # fmt: skip
_VAGUE = ("Things", "Remarks")
_KINDS_OF_COLUMN = Sorting(tuple(_BY_MODEL), guidance="Each text lists values from one column.")
_AMOUNT = re.compile(r"amount|total|salary|pay\b|cost|price|value|revenue|sales|budget|balance")
_DIGITS = re.compile(r"(?!-?\d+\.\d+$)\+?[\d ().x-]{7,30}")
_PERIOD = r"(19|20)\d\d\W?\w{0,4}|\w{1,3}\W?(19|20)\d\d"
_CODE = re.compile(
    rf"(?!({_PERIOD})$)(?=(\D{{0,8}}\d){{4}})\w[A-Z\d/#_. -]{{3,40}}|[a-f\d-]{{32,36}}"
)


def sample_of(cells: Cells) -> list[str]:
    values = cells.dropna().drop_duplicates()
    return list(as_text(values.iloc[spread(len(values), SAMPLED_VALUES)]).str.strip())


@dataclass(frozen=True)
class Examiner:
    """Tells what kind of thing each column holds, such as names or addresses.

    `chances` say how likely the words of the columns' samples are to be names.
    """

    today: dt.date
    chances: Mapping[str, float] = field(default_factory=dict)
    reader: Reader | None = None

    def content_of(self, cells: Cells) -> Content:
        heading = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z\d])", " ", str(cells.name)).lower().strip()
        said, values = _in_heading(heading), sample_of(cells)
        match kind_of(cells) if values else None:
            case "date" if said == "birth date" or self._is_long_ago(int(cells.dt.year.median())):
                return "birth date"
            case "number" if all(value.isdigit() for value in values):
                # A column headed Phone may as well hold what was spent on it.
                if said and (said == "reference" or min(map(len, values)) >= 4):
                    return said
                return "other" if _AMOUNT.search(heading) else _in_digits(cells, values)
            case "text":
                return said or self._by_shape(values) or self._in_words(cells, values, heading)
            case None:
                return said or "free text"
        return "other"

    def _is_long_ago(self, year: int) -> bool:
        return year <= self.today.year - ADULT_YEARS

    def _by_shape(self, values: Sequence[str]) -> Content | None:
        for content in _BY_SHAPE:
            if _mostly(map(IDENTIFIER_SHAPES[content].fullmatch, values)):
                return content
        if _mostly(map(IDENTIFIER_SHAPES["date"].fullmatch, values)):
            years = sorted(int(year) for v in values for year in re.findall(r"(?:19|20)\d\d", v))
            return "birth date" if not years or self._is_long_ago(years[len(years) // 2]) else None
        if _mostly(map(_DIGITS.fullmatch, values)):
            return "phone" if _mostly(value[0] in "+(0" for value in values) else "identity number"
        if _mostly(map(_is_address, values)):
            return "address"
        return "reference" if _mostly(map(_CODE.fullmatch, values)) else None

    def _in_words(self, cells: Cells, values: Sequence[str], heading: str) -> Content:
        """Text is searched, unless it is seen to be names or to be harmless."""
        if fmean(len(value.split()) for value in values) > MAX_SHORT_WORDS:
            return "free text"
        if (chance := fmean(map(self._chance_of_name, values))) >= PLAINLY_NAMES:
            return "name"
        is_likely = chance > UNDECIDED or bool(chance >= NO_NAMES and _OF_PEOPLE.search(heading))
        if any(shape.search(value) for value in values for shape in IDENTIFIER_SHAPES.values()):
            return "name" if is_likely else "free text"
        repeats = cells.count() >= MIN_REPEATS * cells.nunique() and len(values) < SAMPLED_VALUES
        if repeats and chance < NO_NAMES:
            return "other"
        if self.reader:
            shown = (
                one_line(values[n], MAX_SHOWN_CHARS) for n in spread(len(values), SHOWN_VALUES)
            )
            ((kind, _, sureness),) = self.reader.labels(_KINDS_OF_COLUMN, ["; ".join(shown)])
            # To leave names in is the worse mistake, so a vague reply does not clear a likely one.
            if sureness >= FIRM and not (is_likely and kind in _VAGUE):
                return _BY_MODEL[kind]
        return "name" if is_likely else "other" if repeats else "free text"

    def _chance_of_name(self, value: str) -> float:
        words = [word.lower() for word in SPOKEN_WORD.findall(value) if len(word) > 1]
        if len(words) > 1 and words[0] in COURTESY_TITLES:
            return 1
        return fmean(self.chances.get(word, UNDECIDED) for word in words) if words else 0


def are_years(cells: Cells) -> bool:
    return bool(cells.min() >= 1900 and cells.max() <= 2100)


def _in_heading(heading: str) -> Content | None:
    for content, words in _HEADINGS.items():
        if re.search(rf"\b({words})( number| no| \d)?$", heading):
            return content
    return None


def _in_digits(cells: Cells, values: Sequence[str]) -> Content:
    """Numbers that name something are all about as long, and seldom round. Amounts are neither."""
    lengths, count = [len(value) for value in values], cells.nunique()
    if fmean(value.endswith("00") for value in values) > 0.2 or count < 3:
        return "other"
    if min(lengths) >= 14:
        return "card number"
    is_long = min(lengths) >= 7 and _mostly(length == max(lengths) for length in lengths)
    if is_long and (max(lengths) > 7 or count >= 10):
        return "identity number"
    is_run = count >= 10 and min(lengths) >= 4 and cells.max() - cells.min() < 2 * count
    return "reference" if is_run and not are_years(cells) and count == cells.count() else "other"


def _is_address(value: str) -> bool:
    """It has a street or a postcode, and no sentence around that."""
    has_part = any(IDENTIFIER_SHAPES[part].search(value) for part in ("address", "postcode"))
    small = sum(word.isalpha() and word.islower() for word in value.split())
    return has_part and (small <= 1 or bool(IDENTIFIER_SHAPES["address"].match(value)))


def _mostly(holds: Iterable[object]) -> bool:
    return fmean(map(bool, holds)) >= MOST
