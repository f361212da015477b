"""One table, saved in every ordinary way, reads the same."""

import csv
import datetime as dt
import io
from decimal import Decimal

import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from hushtable.sources.display import plain_rows

HEADER = ["Code", "Customer", "Sold on", "Units", "Amount"]
NAMES = ["Müller GmbH", "Café Ørsted", "O'Neil, Sons", 'The "Best" Shop', "Smith; Jones", "Zoë"]
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%Y", "%d %B %Y", "%b %d, %Y"]
AMOUNTS = [
    lambda n: f"{n:.2f}",
    lambda n: f"{n:,.2f}",
    lambda n: f"{n:.2f}".replace(".", ","),
    lambda n: f"{n:,.2f}".translate(str.maketrans(",.", ".,")),
    lambda n: f"{n:,.2f} €".translate(str.maketrans(",.", "\xa0,")),
    lambda n: f"${n:,.2f}" if n >= 0 else f"(${-n:,.2f})",
    lambda n: f"GBP {n:.2f}",
]

rows = st.lists(
    st.tuples(
        st.integers(0, 9999).map("{:05}".format),
        st.sampled_from(NAMES),
        st.dates(dt.date(1995, 1, 1), dt.date(2030, 1, 1)),
        st.integers(1, 900),
        st.decimals(-50_000, 2_000_000, places=2) | st.none(),
    ),
    min_size=3,
    max_size=25,
).map(lambda found: [("00042", NAMES[0], dt.date(2024, 3, 4), 7, Decimal("1234.56")), *found])
layouts = st.fixed_dictionaries({
    "case": st.sampled_from([str, str.upper, str.lower]),
    "titles": st.sampled_from([[], [["Sales report"]], [["Sales report"], ["Printed in May"], []]]),
    "empty_row": st.booleans(),
    "empty_column": st.booleans(),
    "total": st.booleans(),
})  # fmt: skip
spellings = st.fixed_dictionaries({
    "date": st.sampled_from(DATES),
    "amount": st.sampled_from(AMOUNTS),
    "gap": st.sampled_from(["", "n/a", "-", "#N/A"]),
})  # fmt: skip


def laid_out(table, layout, spelling=None):
    def cells(code, name, day, units, amount):
        if not spelling:
            return [code, name, day, units, amount and float(amount)]
        day = day and layout["case"](day.strftime(spelling["date"]))
        amount = spelling["gap"] if amount is None else spelling["amount"](amount)
        return [code, name, day, units, amount]

    body = [cells(*row) for row in table]
    if layout["empty_row"]:
        body.insert(2, [])
    if layout["total"]:
        sums = [sum(row[place] or 0 for row in table) for place in (3, 4)]
        body.append(cells(layout["case"]("Total"), None, None, *sums))
    lines = [*layout["titles"], list(map(layout["case"], HEADER)), *body]
    return [[None] * layout["empty_column"] + line for line in lines]


def assert_same(opened, table, layout):
    assert [c.name for c in opened.profile.columns] == list(map(layout["case"], HEADER))
    expected = [
        [code, name, day.isoformat(), units, None if amount is None else float(amount)]
        for code, name, day, units, amount in table
    ]
    found = plain_rows(opened.rows.arrow)
    if all(row[2].day <= 12 for row in table) and found != expected:
        assert any("day" in note and "month" in note for note in opened.notes)
        found, expected = ([row[:2] + row[3:] for row in each] for each in (found, expected))
    assert found == expected


@settings(max_examples=120)
@given(
    table=rows,
    layout=layouts,
    spelling=spellings,
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_as_csv(read, table, layout, spelling, separator, quoting, line_end, encoding):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=line_end)
    writer.writerows(laid_out(table, layout, spelling))
    assert_same(read(text.getvalue().encode(encoding)), table, layout)


@settings(max_examples=60)
@given(table=rows, layout=layouts, spelling=st.none() | spellings)
def test_as_xlsx(read, table, layout, spelling):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "dd/mm/yyyy"}) as book:
        sheet = book.add_worksheet()
        for number, line in enumerate(laid_out(table, layout, spelling)):
            sheet.write_row(number, 0, line)
    assert_same(read(content.getvalue(), "table.xlsx"), table, layout)
