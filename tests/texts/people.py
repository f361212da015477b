"""Staff and patient tables with identifiers planted under headings that tell nothing.

Few of these names are among those that the product learns from.
"""

import random
import re
import string

import pandas as pd

FIRST = "Imogen Tobias Farida Kwabena Leonie Anselm Rosalind Bartek Meera Xiaoling Cormac Yasmin Dylan Esther Rafael Ottilie Hope Nasser Bronwen Takumi Gwendolyn Idris Marisol Will".split()  # noqa: SIM905
LAST = "Pemberton Achebe Lindqvist Fairbrother Castellanos Whitlock Nakamura O'Donnell Szymanski Thackeray Banerjee Oyelaran Hartley Vasquez Haddad Underwood Baker McAllister Kaplan Fontaine".split()  # noqa: SIM905
# Only in the texts, and in no column.
OTHERS = "Philippa Desmond Shreya Olumide Henrietta Lorcan Beatriz Quentin Grace Samira Alasdair Noor".split()  # noqa: SIM905
OTHER_LAST = [
    "Ashworth",
    "Mbeki",
    "Delacroix",
    "Rasmussen",
    "Iqbal",
    "Tennant",
    "Kovacs",
    "Winterbottom",
    "Cook",
    "Chaudhry",
]
STREETS = ("Alder Road", "Kings Close", "Mill Lane", "Harbour View", "Cornmarket Street")
NOTES = (
    "Spoke to {own} about the new rota.",
    "{other} {other_last} rang, and wants a call back on {phone}.",
    "Seen by Dr {other_last} on Tuesday. Blood pressure is stable.",
    "Sister {other} will collect the letter.",
    "Send the results to {email} when they come.",
    "Has moved to {address}, {postcode}.",
    "Card {card} was declined, so refund to {iban}.",
    "Checked NI number {ni}, born {born}.",
    "left a message for {lower} this morning",
    "Good progress this month, and no concerns.",
)
KEPT = {
    "staff": {"team": ("Finance", "Warehouse", "Sales", "Legal"), "site": ("Leeds", "Bristol", "Dublin")},
    "patients": {"clinic": ("Cardiology", "Neurology", "Oncology"), "drug": ("Ramipril", "Omeprazole", "Metformin")},
}  # fmt: skip


def people(kind, rows, seed=0):
    """The table, what each of its columns is, and what is planted in each row's note."""
    chance = random.Random(seed)
    made = [_row(kind, number, chance) for number in range(rows)]
    table = pd.DataFrame([row for row, _ in made])
    meanings = {f"Field {place}": name for place, name in enumerate(table.columns, 1)}
    return table.set_axis(list(meanings), axis=1), meanings, [planted for _, planted in made]


def is_in(planted, text):
    """Whether any telling part of it is left."""
    parts = (part for part in planted.split() if len(part) > 2)
    return any(re.search(rf"(?<!\w){re.escape(part)}(?!\w)", text) for part in parts)


def _identifiers(chance):
    def digits(count):
        return "".join(chance.choices(string.digits, k=count))

    first, last = chance.choice(FIRST), chance.choice(LAST)
    return {
        "name": f"{first} {last}",
        "email": f"{first}.{last}{digits(2)}@example.org".lower(),
        "phone": chance.choice((f"07700 9{digits(5)}", f"+44 20 7946 {digits(4)}", f"(555) 010-{digits(4)}")),
        "address": f"{chance.randint(1, 240)} {chance.choice(STREETS)}",
        "postcode": f"ZZ{chance.randint(1, 9)} {digits(1)}{chance.choice(('AB', 'QT', 'XL'))}",
        "ni": f"QQ{digits(6)}{chance.choice('ABCD')}",
        "iban": f"GB{digits(2)}TEST{digits(14)}",
        "card": f"4{digits(3)} {digits(4)} {digits(4)} {digits(4)}",
        "born": f"{chance.randint(1945, 2002)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
    }  # fmt: skip


def _row(kind, number, chance):
    own, other = _identifiers(chance), chance.choice(OTHERS)
    said = _identifiers(chance) | {
        "own": own["name"], "other": other, "lower": other.lower(), "other_last": chance.choice(OTHER_LAST),
    }  # fmt: skip
    note = NOTES[number % len(NOTES)]
    row = {
        "reference": f"E{40_000 + number}" if kind == "staff" else 9_000_000_000 + chance.randrange(10**9),
        **own,
        **{name: chance.choice(values) for name, values in KEPT[kind].items()},
        "amount": chance.randrange(18_000, 120_000),
        "hours": round(chance.uniform(1, 40), 1),
        "seen": pd.Timestamp("2021-01-01") + pd.Timedelta(days=chance.randrange(1_400)),
        "note": note.format(**said),
    }  # fmt: skip
    row["born"] = pd.Timestamp(row["born"])
    return row, [said[name] for name in re.findall(r"{(\w+)}", note)]
