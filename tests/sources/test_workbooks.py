"""What a cell's format, formula or state says, and the containers that workbooks come in."""

import io
import re
import zipfile
from pathlib import Path

import pytest

from hushtable.sources import passwords
from hushtable.sources.display import plain_rows, show_cell
from hushtable.sources.opening import Opener
from hushtable.sources.options import ImportOptions, LockedFileError, UnreadableFileError
from hushtable.sources.reading.files import queried_as, read_tables
from tests.sources.reports import as_xlsx, locked

STOCK = [["Item", "Count", "Worth"], ["Rope", 4, 417], ["Sand", 2, 58], ["Glue", 7, 9]]


def formatted(*formats):
    def finish(book, sheet):
        for row, code in enumerate(formats, 1):
            sheet.write(row, 2, STOCK[row][2], book.add_format({"num_format": code}))

    return as_xlsx(STOCK, finish=finish)


def rewritten(content, pattern, replacement):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(out := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, re.sub(pattern, replacement, old.read(name)))
    return out.getvalue()


def worth(table):
    return table.rows.arrow["Worth"].to_pylist()


@pytest.mark.parametrize(("code", "shown"), [
    ("00000", ["00417", "00058", "00009"]),
    (r"00\-00", ["04-17", "00-58", "00-09"]),
    ('"E"000', ["E417", "E058", "E009"]),
    ("#,##0.00;[Red]-0", [417, 58, 9]),
])  # fmt: skip
def test_a_code_is_read_as_its_format_shows_it(read, code, shown):
    assert worth(read(formatted(*[code] * 3), "t.xlsx")) == shown


@pytest.mark.parametrize(("code", "shown"), [
    ('_("$"* #,##0.00_)', "$417"), ("#,##0 [$€-407]", "€417"), ("[$CHF] 0", "417 CHF"), ("0%", "41,700%"),
])  # fmt: skip
def test_a_unit_in_the_format_is_kept_for_display(read, code, shown):
    table = read(formatted(*[code] * 3), "t.xlsx")
    assert show_cell(worth(table)[0], table.profile.column("Worth").unit) == shown


def test_mixed_currencies_are_said_and_can_be_named_on_each_row(read):
    content = formatted("[$$-409]0", "[$€-2] 0", "[$$-409]0")
    table = read(content, "t.xlsx")
    assert table.profile.column("Worth").mixed_units == ("$", "€") and "mixed" in table.notes[0]
    named = read(content, "t.xlsx", name_currencies=True).rows.arrow
    assert named["Worth currency"].to_pylist() == ["$", "€", "$"]


def test_hidden_rows_count_until_they_are_switched_off(read):
    def hide(_book, sheet):
        sheet.set_row(2, options={"hidden": True})
        sheet.write_row(4, 0, ["On show", None])
        sheet.write_formula(4, 2, "=SUBTOTAL(109,C2:C4)", None, 426)

    table = read(content := as_xlsx(STOCK, finish=hide), "t.xlsx")
    assert worth(table) == [417, 58, 9] and any("1 row hidden" in note for note in table.notes)
    table = read(content, "t.xlsx", count_hidden_rows=False)
    assert worth(table) == [417, 9] and any("Sand | 2 | 58" in note for note in table.notes)


def with_formulas(*formulas):
    return as_xlsx(
        [STOCK[0], *([*row[:2], text] for row, text in zip(STOCK[1:], formulas, strict=True))]
    )


@pytest.mark.parametrize("saved", [b"<v>0</v>", b"<v/>", b""])
def test_formulas_with_no_result_are_worked_out(read, saved):
    content = rewritten(with_formulas("=B2*3", "=B3/0", "=B4-7"), b"</f><v>0</v>", b"</f>" + saved)
    table = read(content, "t.xlsx")
    assert worth(table) == [12, None, 0]
    assert "3 formulas" in table.notes[0] and "#DIV/0!" in table.notes[1]


@pytest.mark.parametrize("formula", ["=C2+1", "=IFERROR(OURRATE(B2),0)"])
def test_a_formula_that_cannot_be_worked_out_is_named_and_never_zero(read, formula):
    table = read(with_formulas(formula, 5, 6), "t.xlsx")
    assert worth(table) == [None, 5, 6] and "C2" in table.notes[0]


def test_excel_tables_that_touch_come_apart(read_all):
    def declare(_book, sheet):
        for cells, name, titles in (
            ("A1:B4", "Stock", STOCK[0][:2]),
            ("C1:D3", "Rates", ["Van", "Rate"]),
        ):
            sheet.add_table(cells, {"name": name, "columns": [{"header": t} for t in titles]})

    lines = [[], ["Rope", 4, "X", 1], ["Sand", 2, "Y", 3], ["Glue", 7]]
    tables = read_all(as_xlsx(lines, finish=declare), "t.xlsx")
    assert [(t.name, t.sheet, t.profile.rows) for t in tables] == [
        ("stock", "Report", 3),
        ("rates", "Report", 2),
    ]


def test_a_named_range_beside_a_table_is_one_too(read_all):
    lines = [
        [*row, None, *more]
        for row, more in zip(STOCK, [["Van", "Make"], *[["X", "Ford"]] * 3], strict=True)
    ]
    content = as_xlsx(lines, finish=lambda book, _: book.define_name("Fleet", "=Report!$E$1:$F$4"))
    assert [table.name for table in read_all(content, "t.xlsx")] == ["t", "fleet"]


def test_a_web_page_named_xls_is_read_with_its_merged_cells(read):
    page = (
        "<meta charset=utf-8><table><tr><td><table><tr><th>Site<th>Item<th>Paid"
        "<tr><td rowspan=2>Café<br>Nord<td>Rope<td>1,200.50<tr><td>Sand&nbsp;bag<td>3"
        "<tr><td colspan=2>Total<td>1,203.50</table></table>"
    )
    rows = plain_rows(read(page, "t.xls").rows.arrow)
    assert rows == [["Café Nord", "Rope", 1200.5], ["Café Nord", "Sand bag", 3]]


def test_xml_2003_named_xls_is_read_with_its_gaps_and_formats(read):
    def cell(kind, value, more=""):
        return f'<Cell {more}><Data ss:Type="{kind}">{value}</Data></Cell>'

    names = "".join(cell("String", name) for name in ("Code", "Note", "Day"))
    line = cell("Number", 7, 'ss:StyleID="z"') + cell(
        "DateTime", "2025-10-06T00:00:00.000", 'ss:Index="3"'
    )
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    book = (
        f'<?xml version="1.0"?><Workbook xmlns="{space}" xmlns:ss="{space}"><Styles><Style ss:ID="z">'
        f'<NumberFormat ss:Format="000"/></Style></Styles><Worksheet ss:Name="Jobs"><Table>'
        f"<Row>{names}</Row><Row>{line}</Row></Table></Worksheet></Workbook>"
    )
    table = read(book, "t.xls")
    assert (table.sheet, plain_rows(table.rows.arrow)) == ("Jobs", [["007", None, "2025-10-06"]])
    for bad, cause in ((book[:-30], "damaged"), ("<html><p>Please sign in</html>", "web page")):
        with pytest.raises(UnreadableFileError, match=cause):
            read(bad, "t.xls")


def test_a_password_is_asked_for_until_it_is_right_and_then_not_again(tmp_path, monkeypatch):
    (file := tmp_path / "pay.xlsx").write_bytes(locked(as_xlsx(STOCK), "sésame"))
    answers, asked = [None, "wrong", "sésame"], []
    with Opener(ask_password=lambda *question: asked.append(question) or answers.pop(0)) as opener:
        with pytest.raises(LockedFileError, match="has a password"):
            opener.open(file, ImportOptions())
        for _ in range(2):
            (table,) = opener.open(file, ImportOptions())
        assert asked == [("pay.xlsx", False), ("pay.xlsx", False), ("pay.xlsx", True)]
        assert worth(table) == [417, 58, 9] and "sésame" not in repr(table)
        passwords.forget_all()
        monkeypatch.setenv(passwords.VARIABLE, "sésame")
        assert opener.open(file, ImportOptions())
    assert list(tmp_path.iterdir()) == [file]


def test_a_file_that_excel_holds_is_not_called_damaged(tmp_path, monkeypatch):
    def refuse(*_arguments, **_options):
        raise PermissionError(13, "Permission denied")

    (file := tmp_path / "t.xlsx").write_bytes(as_xlsx(STOCK))
    monkeypatch.setattr(Path, "open", refuse)
    assert queried_as(file, 1 << 30) is None
    with pytest.raises(UnreadableFileError, match="open in Excel"):
        read_tables(file, ImportOptions(), None, lambda _: None)
