import shutil
from pathlib import Path

from PySide6.QtCore import Qt

from hushtable.analyst.steps import Answer
from hushtable.reports.report import Report
from hushtable.ui.report.export_dialog import ExportDialog
from hushtable.ui.report.filtering import FilterDialog
from hushtable.ui.report.next_month import ChangesDialog, ReplaceDialog
from hushtable.ui.report.words import WordsDialog
from tests.reports.reading import slide_charts, text_of
from tests.support import SHOP, Scripted

TOTAL = "answer = df['Units'].sum()"
BY_TOWN = "answer = df.groupby('Town')['Units'].sum()"


def test_a_report_is_put_together_filtered_and_done_again_next_month(person, picks, tmp_path):
    window, tab = person.window, person.window.report
    person.press("Add to report", person.ask("Total units", "answer = df['Units'].max()"))
    window.conversation.run_code(TOTAL, person.workspace.answers[0])
    person.settle()
    person.press("Add to report", person.ask("Units by town", BY_TOWN))
    window.tabs.go_to("Report")
    person.workspace.model = Scripted("We sold {figure}.\nMost in {highest}.")
    person.press("Draft a summary")
    person.until(lambda: person.sees("We sold 24.\nMost in York (12)."))
    person.press("+ Heading")
    (words := person.dialog(WordsDialog)).box.setText("Towns")
    person.press("Save", words)
    person.press("Move up", person.until(lambda: tab.items.cards[3:])[0])

    person.press("+ Filter")
    (dialog := person.dialog(FilterDialog)).columns.setCurrentText("Item")
    person.until(dialog.values.count)
    dialog.values.findItems("Lamp", Qt.MatchFlag.MatchExactly)[0].setCheckState(
        Qt.CheckState.Checked
    )
    person.press("Apply", dialog)
    person.until(lambda: person.sees("We sold 8.\nMost in York (5)."))

    (may := tmp_path / "may.csv").write_text(SHOP + "R9,2025-05-20,Bath,Lamp,30,$9\n")
    person.drop(may)
    person.press("Replace and run again", person.dialog(ReplaceDialog))
    changes = person.dialog(ChangesDialog)
    assert person.sees("up 30 (375.0%)", changes) and person.sees("1 row new", changes)
    changes.accept()
    assert [table.name for table in person.workspace.tables] == ["may"]
    assert person.workspace.answers[0].value == 54
    assert not window.outdated.isVisible()

    file = picks(tmp_path / "may.pdf")
    person.press("Export…", tab)
    person.press("Export…", person.dialog(ExportDialog))
    text = text_of(person.until(file.exists) and file.read_bytes(), "pdf")
    assert "Item: Lamp We sold 38. Most in Bath (30). 38 Total units Towns Units by town" in text


def test_a_file_that_has_gone_is_replaced_and_a_request_gives_a_deck(arrive, picks, tmp_path):
    saved = Path(__file__).parents[1] / "workspace" / "versions" / "1.hushtable"
    person = arrive(Path(shutil.copy(saved, tmp_path)))
    person.until(lambda: person.window.work.sources.missing)
    (may := tmp_path / "may.csv").write_text(SHOP + "R9,2025-05-20,Bath,Lamp,30,$9\n")
    person.drop(may)
    person.press("Replace and run again", person.dialog(ReplaceDialog))
    changes = person.dialog(ChangesDialog)
    assert person.sees("54 in all", changes)
    changes.accept()
    assert [table.name for table in person.workspace.tables] == ["may"]
    assert not person.window.outdated.isVisible()

    person.window.work.reporting.set_report(Report())
    person.window.conversation.answered.emit(Answer("Slides", "answered", "", export="pptx"))
    file = picks(tmp_path / "deck.pptx")
    person.press("Export…", person.dialog(ExportDialog))
    chart = slide_charts(person.until(file.exists) and file.read_bytes())[0]
    assert chart.plots[0].series[0].values == (30, 12, 8, 4)
    assert person.window.tabs.currentWidget() is person.window.report
