"""A report made from a tidy table reads as that table, and a tidy table is left alone."""

from itertools import zip_longest
from random import Random

import pytest

from hushtable.sources.display import plain_rows
from hushtable.sources.profile import plain_cell
from tests.sources import reports

SEEDS = range(25)


def assert_holds(table, rows, seed=None):
    expected = [list(map(plain_cell, row)) for row in rows]
    assert plain_rows(table.rows.arrow) == expected, (seed, table.notes)


@pytest.mark.parametrize(
    "dressed", [reports.with_sections, reports.as_pivot, reports.as_outline, reports.as_statement]
)
def test_a_report_gives_back_its_tidy_table(read, dressed):
    for seed in SEEDS:
        random = Random(seed)
        tidy = reports.tidy_table(random, dated=False if dressed is reports.as_statement else None)
        lines = reports.with_surroundings(dressed(tidy, random), random)
        table = read(*reports.saved(lines, random))
        assert_holds(table, tidy.rows, seed)
        assert table.rows.arrow.column_names[1:] == tidy.header[1:]


@pytest.mark.parametrize("beside", [False, True])
def test_tables_that_share_a_sheet_come_apart(read_all, beside):
    for seed in SEEDS:
        random = Random(seed)
        first = reports.tidy_table(random)
        others = [["Driver", "Van", "Miles"]]
        others += [[f"D{n}", random.choice("XYZ"), random.randrange(900)] for n in range(len(first.rows) + random.choice([-2, 3]))]  # fmt: skip
        titles = random.choice([([], []), ([["Purchases"]], [["Journeys"]])])
        upper, lower = [*titles[0], first.header, *first.rows], titles[1] + others
        width, gap = len(first.header), random.randint(1, 2)
        if beside:
            pairs = zip_longest(upper, lower, fillvalue=[])
            lines = [left + [None] * (width + gap - len(left)) + right for left, right in pairs]
        else:
            lines = upper + [[]] * gap + lower
        one, two = read_all(*reports.saved(lines, random))
        assert_holds(one, first.rows, seed)
        assert_holds(two, others[1:], seed)
        assert not titles[0] or (one.name, two.name) == ("purchases", "journeys")


def test_figures_that_add_up_by_chance_lose_no_row(read):
    for seed in range(80):
        random = Random(seed)
        step, most = random.choice([1, 5, 100, 9.99]), random.choice([3, 10, 40, 500])
        least, width = random.choice([1, 1, 0, -most]), random.randint(1, 3)
        rows = [
            [f"Shop {random.randrange(1000)}", *(round(step * random.randint(least, most), 2) for _ in range(width))]
            for _ in range(random.choice([4, 6, 10, 30]))
        ]  # fmt: skip
        assert_holds(read(reports.as_csv([["Shop", *"ABC"[:width]], *rows])), rows, seed)


def test_every_line_of_a_statement_that_is_left_out_is_shown(read):
    table = read(
        ",Total\nIncome,\nDesign,2250\nGardens,\nPlants,1477.5\nLabour,250\nTotal Gardens,1727.5\n"
        "Total Income,3977.5\nExpenses,\nFuel,74.86\nInsurance,\nRent,900\nTotal Expenses,974.86\n"
        "Left over,3002.64\nMargin,75.5%\n"
    )
    assert_holds(table, [
        ["Income", None, "Design", 2250], ["Income", "Gardens", "Plants", 1477.5],
        ["Income", "Gardens", "Labour", 250], ["Expenses", None, "Fuel", 74.86],
        ["Expenses", None, "Insurance", None], ["Expenses", None, "Rent", 900],
    ])  # fmt: skip
    for figure in ("1727.5", "3977.5", "974.86", "3002.64", "75.5%"):
        assert figure in " ".join(table.notes)


def test_a_statement_with_no_headings_keeps_only_what_was_entered(read):
    table = read(
        "Line,2025\nSales,50000\nGoods,20000\nGross profit,30000\nRent,5000\nWages,8000\n"
        "Operating profit,17000\nTax,3500\nProfit for the year,13500\n"
    )
    assert table.rows.arrow["Line"].to_pylist() == ["Sales", "Goods", "Rent", "Wages", "Tax"]


def test_a_ledgers_balances_do_not_spoil_its_dates(read):
    table = read(
        "Date,Text,Amount\nBank,,\nOpening balance,,100\n2025-04-02,Leaflet,40\n2025-04-16,Sale,615\n"
        "Total Bank,,655\nRent,,\n2025-04-17,April,300\nTotal Rent,,300\n"
    )
    assert [(c.name, c.type) for c in table.profile.columns[:2]] == [
        ("Section", "text"),
        ("Date", "date"),
    ]
    assert table.profile.rows == 3 and any("Opening balance | 100" in note for note in table.notes)


def test_titled_tables_with_one_header_are_one_table(read):
    table = read("North\nItem,Qty\nPens,4\nInk,7\n\nSouth\nItem,Qty\nPens,5\n")
    assert_holds(table, [["North", "Pens", 4], ["North", "Ink", 7], ["South", "Pens", 5]])


@pytest.mark.parametrize("text", [
    "Name,Team,,Q1,Q2\nAnn,A,,1,2\nBo,B,,3,5\nCy,A,,,\nDi,B,,,\n",
    "Work,Begun,Done\nDam,1925,1961\nMill,1928,1930\nPier,1929,1931\nInn,1941,1942\n",
    "Name,Score\nAnn,\nBo,4\nCy,\nDi,7\n",
    "Note,Name,Score\nlate,Ann,1\n,Bo,4\nill,Cy,9\n,Di,7\n",
    "Day,Payee,Paid\n2025-01-02,Bell,40\n2025-01-03,Mill,25\n2025-01-04,Total Wine,25\n2025-01-05,Bell,90\n",
], ids=["a spacer", "years", "missing figures", "a sparse first column", "a payee called Total"])  # fmt: skip
def test_what_only_looks_like_a_report_stays_as_it_is(read, text):
    table = read(text)
    assert table.profile.rows == 4
    assert table.profile.columns[0].gaps == text.count("\n,")


@pytest.mark.parametrize(("above", "names"), [
    ('Id,Q1\nResponse,How many?\n"{""Id"":1}","{""Id"":2}"\n', ["Response", "How many?"]),
    ("Id,Q1\nYour response id,How many did you see?\n", ["Your response id", "How many did you see?"]),
    ("Your response id,How many did you see?\nId,Q1\n", ["Your response id", "How many did you see?"]),
])  # fmt: skip
def test_a_surveys_questions_are_its_names(read, above, names):
    table = read(above + "R1,4\nR2,5\nR3,2\n")
    assert (table.rows.arrow.column_names, table.profile.rows) == (names, 3)


@pytest.mark.parametrize("units", [",kg,°C", "-,(kg),[°C]"])
def test_a_row_of_units_gives_the_columns_theirs(read, units):
    table = read(f"Sample,Mass,Heat\n{units}\nA,1.5,20\nB,2.5,21\n")
    assert [(c.name, c.unit) for c in table.profile.columns[1:]] == [("Mass", "kg"), ("Heat", "°C")]


def test_a_figure_far_under_the_table_is_left_out_and_shown(read):
    table = read("Town,Units\nLeeds,2\nYork,3\nHull,4\n" + ",\n" * 400 + ",987\n")
    assert table.profile.rows == 3 and any("987" in note for note in table.notes)
