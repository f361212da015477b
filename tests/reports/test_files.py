import datetime as dt
import io
import threading
import zipfile
from dataclasses import replace

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hushtable.api import reports
from hushtable.charts.look import Look
from hushtable.charts.numbers import NumberFormat
from hushtable.charts.spec import Chart, ChartSpec
from hushtable.charts.styling import with_look
from hushtable.reports.document import METHOD, Document, Text, document_of
from hushtable.reports.formats.workbook import sheet_name
from hushtable.reports.grid import style_of
from hushtable.reports.plots import plot_of
from hushtable.reports.quoting import reference
from hushtable.reports.report import Report, Words, chart_result
from hushtable.sources.profile import SHARE
from hushtable.ui.report.printing import report_bytes, untitled_png
from hushtable.workspace.exports.report import document_for
from hushtable.workspace.reporting import result_of
from tests.charts.drawing import BAND, WATERFALL
from tests.reports.reading import found, sheets_of, slide_charts, text_of, xml_parts
from tests.support import TODAY

PRINTED = ("pdf", "html", "docx", "pptx")
HOSTILE = "=SUM(A1) <b>&amp;</b>"
TOWNS = pa.table({"Town": ["Hull", "York", "Leeds"], "Sales": [4.0, 12.0, -8.0]})
BARS = Chart(ChartSpec("bar", "Town", "Sales", "sum"), "Sales by town", TOWNS, "", y_unit="£")


@pytest.fixture(scope="module")
def files(_shop, qapp):
    stop, report = threading.Event(), Report("March accounts")
    for question, code in (
        ("All prices", "df['Price'].sum()"),
        ("Prices by town", "df.groupby('Town')['Price'].sum().sort_values(ascending=False)"),
        ("Average by item", "df.groupby('Item')['Units'].mean()"),
        ("Large orders", "df[df['Units'] > 4][['Ref', 'Date', 'Price']]"),
        (HOSTILE, f"pd.DataFrame({{{HOSTILE!r}: [{HOSTILE!r}, 'a\\x01b'], 'n': [1, 2]}})"),
    ):
        answer = _shop.run(code, stop, question)
        if question == "Average by item":
            answer = replace(answer, status="unsure", doubt="Item could mean Ref.")
        report = report.adding(result_of(_shop, answer))
    report = report.adding(Words(0, f"Most was in {reference(2, 'highest')}. {HOSTILE}"), 0)
    document = document_for(_shop, report, stop)
    return {export: report_bytes(document, export, untitled_png) for export in (*PRINTED, "xlsx")}


def file_of(export, *charts):
    report = Report()
    for chart in charts:
        report = report.adding(chart_result(chart))
    return report_bytes(document_of(report, TODAY), export, untitled_png)


def series_in(chart):
    return [
        [float(v.text) for v in found(series, "val//v") if v.text] for series in found(chart, "ser")
    ]


@pytest.mark.parametrize("export", PRINTED)
def test_a_printed_report_has_its_figures(files, export):
    text = text_of(files[export], export)
    assert "Most was in Leeds ($225)." in text
    assert "$455 All prices" in text or "All prices $455" in text
    assert "Town Price Leeds $225 York $208 Hull $22 Total $455" in text
    assert "Ref Date Price R5 3 Mar 2025 $40 R8 2 Apr 2025 $18" in text
    assert "Lamp 2.67 Rug 3.00" in text
    assert "Rug 3.00 Total" not in text


@pytest.mark.parametrize("export", [*PRINTED, "xlsx"])
def test_a_report_keeps_doubts_says_how_and_leaves_text_as_text(files, export):
    body, _, method = text_of(files[export], export).partition(METHOD)
    assert "Best guess. Item could mean Ref." in body
    assert body.count(HOSTILE) >= 4
    assert "shop: 8 rows from shop.csv" in method
    assert "All prices: Total of Price" in method
    assert "Average by item: Item could mean Ref." in method


@pytest.mark.parametrize("export", [*PRINTED, "xlsx"])
def test_the_method_can_be_left_out(qapp, export):
    assert METHOD not in text_of(file_of(export), export)


def test_a_workbook_has_real_numbers_dates_totals_and_filters(files):
    sheets = sheets_of(files["xlsx"])
    assert list(sheets)[:4] == ["Report", "Prices by town", "Average by item", "Large orders"]
    assert ["All prices", 455] in sheets["Report"]
    rows = [row[:2] for row in sheets["Prices by town"][-5:]]
    assert rows == [["Town", "Price"], ["Leeds", 225], ["York", 208], ["Hull", 22], ["Total", 455]]
    assert sheets["Large orders"][-1][:3] == ["R8", dt.date(2025, 4, 2), 18]
    parts = xml_parts(files["xlsx"], "xl/worksheets/sheet")
    (formula,) = (each.text for part in parts for each in found(part, "f"))
    (filtered,) = found(parts[1], "autoFilter")
    first, last = (int(end[1:]) for end in filtered.get("ref").split(":"))
    assert (formula, last - first) == (f"SUBTOTAL(109,B{first + 1}:B{last})", 3)
    (styles,) = xml_parts(files["xlsx"], "xl/styles")
    assert {'"$"#,##0', "d mmm yyyy"} <= {
        each.get("formatCode") for each in found(styles, "numFmt")
    }


def test_office_draws_its_own_charts_from_the_figures(files):
    chart = xml_parts(files["xlsx"], "xl/charts/chart")[0]
    assert series_in(chart) == [[225, 208, 22]]
    assert found(chart, "val//f")[0].text.startswith("'Prices by town'!$B$")
    by_town, *_, hostile = slide_charts(files["pptx"])
    assert list(by_town.plots[0].categories) == ["Leeds", "York", "Hull"]
    assert by_town.plots[0].series[0].values == (225, 208, 22)
    cells = hostile.part.chart_workbook.xlsx_part.blob
    assert HOSTILE in text_of(cells, "xlsx")
    assert not found(xml_parts(cells, "xl/worksheets/sheet")[0], "f")


def test_a_native_chart_has_the_persons_look(qapp):
    numbers = NumberFormat("thousands", 2, "€")
    look = Look(y_title="Plan!A1", colour="red", sort="smallest", target=9, numbers=numbers)
    (chart,) = xml_parts(file_of("xlsx", with_look(BARS, look)), "xl/charts/chart")
    assert series_in(chart) == [[-8, 4, 12], [9, 9, 9]]
    assert found(chart, "barChart/ser/spPr//srgbClr")[0].get("val") == "C62828"
    assert found(chart, "valAx/numFmt")[0].get("formatCode") == '"€"#,##0.00,"k"'
    assert [t.text.replace("\u200b", "") for t in found(chart, "valAx/title//t")] == ["Plan!A1"]
    assert found(chart, "dLbls")


def test_new_marks_are_native_or_else_pictures(qapp):
    rows = TOWNS.append_column("Margin", pa.array([0.1, 0.3, 0.2]))
    combo = Chart(ChartSpec("combo", "Town", "Sales", "sum", line="Margin"), "Both", rows, "")
    content = file_of("xlsx", combo, BAND, WATERFALL)
    both, band = xml_parts(content, "xl/charts/chart")
    assert series_in(both) == [[12, 4, -8], [0.3, 0.1, 0.2]]
    assert len(found(both, "valAx")) == 2
    assert series_in(band)[1] == [560, 575, 596, 618]
    assert "xl/media/image1.png" in zipfile.ZipFile(io.BytesIO(content)).namelist()
    assert ["Wages", -9800] in [row[:2] for row in sheets_of(content)[WATERFALL.title]]


@settings(max_examples=40)
@given(
    st.dictionaries(
        st.tuples(st.integers(1, 12), st.sampled_from("ab")), st.integers(-9, 9), min_size=1
    )
)
def test_a_plot_has_each_figure_at_its_month_and_leaves_no_month_out(figures):
    months, kinds = zip(*figures, strict=True)
    days = [dt.datetime(2025, month, 1) for month in months]
    rows = pa.table({"Day": days, "Kind": kinds, "Sales": list(figures.values())})
    plot = plot_of(
        Chart(ChartSpec("line", "Day", "Sales", "sum", "Kind", period="month"), "", rows, "")
    )
    drawn = plot.grid.rows.to_pylist()
    assert [row["Day"].month for row in drawn] == list(range(min(months), max(months) + 1))
    cells = {(row["Day"].month, kind): row[kind] for row in drawn for kind in set(kinds)}
    assert {key: cell for key, cell in cells.items() if cell is not None} == figures


@pytest.mark.parametrize(("name", "unit", "cells", "texts", "excel"), [
    ("Paid", "£", [-1234.5, 2.0], ["-£1,234.50", "£2.00"], '"£"#,##0.00'),
    ("Year", None, [2024, 2025], ["2024", "2025"], "0"),
    ("Rate", SHARE, [1 / 3, 0.5], ["33.3%", "50.0%"], "#,##0.0%"),
    ("Over %", None, [12.45, 5.75], ["12.45", "5.75"], "#,##0.00"),
    ("Risk", None, [0.00123, 0.0], ["0.00123", "0.00000"], "#,##0.00000"),
])  # fmt: skip
def test_a_column_is_written_in_one_way(name, unit, cells, texts, excel):
    style = style_of(name, pa.chunked_array([cells]), unit)
    assert (list(map(style.text, cells)), style.excel) == (texts, excel)


def test_sheets_get_names_that_excel_takes():
    names = []
    for title in ("Sales: in/out?", "SALES in out", "'", "History", "x" * 40, "x" * 41):
        names.append(sheet_name(title, names))
    assert names == [
        "Sales in out",
        "SALES in out (2)",
        "Result",
        "History (2)",
        "x" * 31,
        "x" * 27 + " (2)",
    ]


def test_a_workbook_has_every_row_and_a_page_says_how_many_it_has(shop, stop):
    answer = shop.run("pd.DataFrame({'n': range(10_050), 'a': 'x', 'b': 'y'})", stop, "Rows")
    report = Report().adding(replace(result_of(shop, answer), show="result"))
    whole = document_for(shop, report, stop, with_method=False, whole_tables=True)
    assert sheets_of(report_bytes(whole, "xlsx", None))["Rows"][-1][0] == 10_049
    assert "The first 1,000 of 10,050 rows." in text_of(report_bytes(whole, "html", None), "html")


def test_python_starts_no_qt_for_a_report_without_charts(monkeypatch):
    monkeypatch.delattr(reports, "subprocess")
    document = Document("Takings", "", (Text(("All is well.",)),))
    assert "All is well." in text_of(reports.printed(document, "html"), "html")
