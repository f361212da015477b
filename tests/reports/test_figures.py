"""Filters, quoted figures and the model's summary."""

import datetime as dt
from dataclasses import replace

import pyarrow as pa
import pytest
from llguidance import LLMatcher, LLTokenizer

from hushtable.analyst.analysis_call import Call
from hushtable.analyst.reporting import Topic, report_answer, summary_grammar
from hushtable.charts.spec import Chart, ChartSpec
from hushtable.cleaning.step import Proposal, Step
from hushtable.reports.document import document_of, section_of
from hushtable.reports.quoting import MISSING, as_edited, figures_of, filled, for_editing
from hushtable.reports.report import Report, RowFilter, Words, chart_result
from hushtable.workspace import file_format, saving
from hushtable.workspace.reporting import filtered_through, rerun_result, result_of
from hushtable.workspace.rerunning import rerun_answer
from hushtable.workspace.summarising import summary_of
from hushtable_methods.texts.labels import text_fingerprint
from hushtable_models.errors import ModelError
from tests.support import TODAY, Scripted, opened, workspace_with

BY_TOWN = "df.groupby('Town')['Units'].sum()"
ORDERS = """Order ID,Day,Customer ID,Amount
O1,2025-01-31 18:00,C1,10
O2,2025-02-01 09:00,C2,200
O3,2025-02-28 23:30,C1,3000
O4,2025-03-01 00:00,C3,40000
O5,2025-03-09 12:00,C2,500000
"""
LINES = "Order ID,Pieces\nO1,1\nO1,2\nO2,40\nO3,500\nO4,6000\n"
CUSTOMERS = "Customer ID,Region\nC1,North\nC2,South\nC3,North\n"


def report_of(workspace, stop, *codes):
    report = Report()
    for number, code in enumerate(codes, 1):
        report = report.adding(result_of(workspace, workspace.run(code, stop, f"Result {number}")))
    return report


def test_a_table_that_only_lends_labels_needs_no_filter(tmp_path, stop):
    customers = "Customer ID,Region,Goal\nC1,North,9.5\nC2,South,70\nC3,North,800\n"
    joined = "orders.merge(customers, on='Customer ID', how='left')"
    with workspace_with(tmp_path, orders=ORDERS, customers=customers) as workspace:
        codes = f"{joined}.groupby('Region')['Amount'].sum()", f"{joined}['Goal'].sum()"
        report = report_of(workspace, stop, *codes)
        report = replace(report, filters=(RowFilter("Day", latest="month"),))
        by_region, goal = filtered_through(workspace, report, stop).results
    assert by_region.remarks == ()
    assert goal.remarks[0].startswith("Only partly filtered by Day")


def test_a_filter_narrows_tables_and_their_children_and_says_where_it_cannot(tmp_path, stop):
    tables = {
        "orders": ORDERS,
        "lines": LINES,
        "customers": CUSTOMERS,
        "plan": "Aim,Goal\na,7\nb,1",
    }
    with workspace_with(tmp_path, **tables) as workspace:
        report = report_of(
            workspace, stop, "orders['Amount'].mean()", "lines['Pieces'].sum()",
            "plan['Goal'].sum()", "orders['Amount'].sum() - plan['Goal'].sum()",
            "orders.set_index('Order ID').loc['O5', 'Amount']",
        )  # fmt: skip

        def under(*filters):
            workspace.report = filtered_through(workspace, replace(report, filters=filters), stop)
            return [result.shown.value for result in workspace.report.results]

        assert under(RowFilter("Day", latest="month")) == [270_000, 6000, 8, 539_992, 500_000]
        winter = RowFilter("Day", since=dt.date(2025, 1, 31), until=dt.date(2025, 2, 28))
        assert under(RowFilter("Region", ("North",)), winter) == [1505, 503, 8, 3002, None]
        mean, _, plan, gap, lost = workspace.report.results
        assert mean.remarks == ()
        assert plan.remarks[0].startswith("Not filtered by Region: plan has no such column")
        assert gap.remarks[0].startswith("Only partly filtered by Region: plan has no such column")
        assert filled("{1:figure} {4:figure} {5:figure}", workspace.report) == (
            f"1,505 3,002 (not fully filtered) {MISSING}"
        )
        assert lost.shown.status == "failed"
        saved = file_format.decode(file_format.encode(saving.snapshot(workspace, None)), "w").report
        assert saved.is_filtered_through
        assert [(r.shown.value, r.answer.value) for r in saved.results[:2]] == [
            (1505, 108_642),
            (503, 6543),
        ]
        report = workspace.report
        assert under()[:2] == [108_642, 6543]


@pytest.mark.parametrize(("code", "figures"), [
    (BY_TOWN, {"total": "24", "highest": "York (12)", "lowest": "Hull (4)"}),
    (f"{BY_TOWN}.nlargest(2)", {"highest": "York (12)"}),
    ("df.groupby('Town')['Units'].count()", {"total": "8", "highest": "Leeds and York (3)", "lowest": "Hull (2)"}),
    ("df.groupby('Town')['Units'].max()", {"highest": "York (6)", "lowest": "Hull (3)"}),
    ("df.groupby(df['Date'].dt.to_period('M'))['Units'].sum()", {
        "latest": "5 in Apr 2025", "change": "down 6 (54.5%) on Mar 2025", "total": "24",
        "highest": "Mar 2025 (11)", "lowest": "Jan 2025 (3)",
    }),
    ("df.groupby(df['Date'].dt.year)['Price'].max()", {"highest": "2025 ($160)", "lowest": "2025 ($160)"}),
    ("df[df['Units'] > 4]", {"rows": "2"}),
])  # fmt: skip
def test_only_figures_that_are_true_of_a_result_can_be_quoted(shop, stop, code, figures):
    assert figures_of(report_of(shop, stop, code).results[0]) == figures


@pytest.mark.parametrize(("period", "latest"), [("year", "9 in 2025"), ("quarter", "9 in Q1 2025")])
def test_a_longer_period_is_not_quoted_as_its_first_month(period, latest):
    data = pa.table({"Day": [dt.datetime(2024, 1, 1), dt.datetime(2025, 1, 1)], "Fee": [4, 9]})
    chart = Chart(ChartSpec("bar", "Day", "Fee", "sum", period=period), "Fees", data, "")
    assert figures_of(chart_result(chart))["latest"] == latest


def test_a_quoted_figure_follows_its_result_and_no_other(shop, stop):
    report = report_of(shop, stop, "df['Units'].sum()", BY_TOWN)
    text = as_edited("[Result 1] in all, most in [Result 2: highest] [sic]", report)
    assert filled(text, report) == "24 in all, most in York (12) [sic]"
    stale = document_of(report.adding(Words(0, text), 0), TODAY, outdated={1: "Old."})
    assert stale.blocks[0].paragraphs == ("24 (out of date) in all, most in York (12) [sic]",)
    first = report.results[0]
    guess = replace(first, title="Units", answer=replace(first.answer, doubt="Hm."))
    assert filled(text, report.changing(guess)).startswith("24 (best guess) in all")
    assert for_editing(text, report.changing(guess)).startswith("[Units] in all")
    assert filled(text, report.without(2).adding(report.results[1])).endswith(f"{MISSING} [sic]")


def test_a_result_that_no_longer_fits_shows_no_figure_and_no_python(shop, stop):
    (result,) = report_of(shop, stop, "df['Units'].sum()").results
    gone = replace(result, answer=replace(result.answer, code="df['Cups'].sum()"))
    section = section_of(rerun_result(shop, gone, [], stop))
    assert (section.figure, section.cautions) == (
        "", ("This could not be worked out. It needs “Cups”, which the data no longer has.",)
    )  # fmt: skip


def test_labels_are_told_of_under_a_filter_and_doubted_while_texts_are_unread(workspace, stop):
    def month(*texts):
        opened(workspace, inbox={"Text": texts, "Town": ["York"] * len(texts)})

    def again(result):
        report = Report(filters=(RowFilter("Town", ("York",)),))
        report = report.adding(rerun_result(workspace, result, [], stop))
        return filtered_through(workspace, report, stop).results[0]

    month("late")
    labels = {text_fingerprint("late"): ("Yes", "model", 1)}
    step = Step("label_rows", {"column": "Text", "question": "Bad?", "labels": labels})
    workspace.apply(Proposal("inbox", (step,)), stop)
    count, rows = report_of(workspace, stop, "(df['Label'] == 'Yes').sum()", "len(df)").results
    month("late", "broken")
    assert again(rows).shown.status == "answered"
    count = again(count)
    assert (count.answer.status, count.shown.status) == ("unsure", "unsure")
    assert "model-labelled" in str(count.shown.warnings) and "1 row" in count.shown.warnings[-1]
    month("late", "late")
    assert (again(count).shown.status, again(count).shown.value) == ("answered", 2)


@pytest.mark.parametrize(("doubt", "stays"), [
    ("You named “York”, but this is for every Town.", True), ("There are few rows.", False),
])  # fmt: skip
def test_an_analysis_keeps_only_the_doubt_of_its_request_on_a_rerun(shop, stop, doubt, stays):
    answer = shop.analyse(Call("find_interesting", shop.data[0].name), stop)
    fresh = rerun_answer(
        shop, replace(answer, status="unsure", doubt=doubt, doubts_request=stays), [], stop
    )
    assert (fresh.status, fresh.doubt) == (("unsure", doubt) if stays else ("answered", None))


def test_the_model_neither_sees_nor_writes_a_figure(shop, stop):
    report = report_of(shop, stop, "df['Units'].sum()", BY_TOWN, "df['Price'].max()", "len(df) > 2")
    shop.model = Scripted(
        "In {A} we sold {figure}.\nOf 25, most in {highest}.\nThe top was {figure}."
    )
    summary = summary_of(shop, report, stop)
    assert (
        summary.text == "In 1 we sold {1:figure}.\nThe top was {3:figure}.\nResult 4: {4:figure}."
    )
    assert not any(figure in shop.model.prompts[0] for figure in ("24", "York", "160"))
    assert filled(summary.text, report) == "In 1 we sold 24.\nThe top was $160.\nResult 4: Yes."
    shop.model = Scripted("We sold a lot.")
    with pytest.raises(ModelError, match="no summary"):
        summary_of(shop, report.without(4), stop)


@pytest.mark.parametrize(("reply", "allowed"), [
    ("We sold {figure}.\n{highest} led, of {total}.", True),
    ("In {A} we sold {figure}.\n{highest} led.", True),
    ("We sold {figure} in 2024.\n{highest} led.", False),
    ("We sold {figure}, or ٣.\n{highest} led.", False),
    ("We sold {total}.\n{highest} led.", False),
    ("We sold a lot in {A}.\n{highest} led.", False),
])  # fmt: skip
def test_the_grammar_allows_no_digit_and_only_a_results_own_figures(reply, allowed):
    grammar = summary_grammar(
        [Topic("Units in 2024", {"figure": ""}), Topic("By town", {"total": "", "highest": ""})]
    )
    matcher = LLMatcher(LLTokenizer("byte"), grammar, log_level=0)
    assert not matcher.is_error()
    assert (matcher.consume_tokens(list(reply.encode())) and matcher.is_accepting()) == allowed


def test_a_request_for_a_file_names_its_kind(stop):
    assert report_answer(Scripted("PowerPoint deck"), "Slides, please", stop).export == "pptx"
