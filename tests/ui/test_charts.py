import contextlib
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage

from hushtable.charts.look import shade
from hushtable.samples import SAMPLE
from hushtable.ui import theme
from hushtable.ui.chart_cards.card import ChartCard
from hushtable.ui.charts.saving import chart_bytes, picture
from hushtable.ui.charts.view import ChartView
from hushtable.ui.dialogs.rows import RowsDialog
from hushtable.workspace.workspace import Workspace
from tests.charts.drawing import EVERY_MARK, WATERFALL, drawn
from tests.charts.reading_back import Drawn
from tests.support import open_files

BY_TOWN = "answer = df.groupby('Town')['Units'].sum()"


@pytest.fixture(scope="module")
def sample():
    with contextlib.closing(Workspace()) as workspace:
        workspace.set_tables(open_files(SAMPLE))
        yield workspace


def pixels_of(colour, image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    found = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)[:, 2::-1].astype(int)
    # Dots are see-through.
    return int((abs(found - QColor(colour).getRgb()[:3]).max(axis=1) < 40).sum())


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
@pytest.mark.parametrize("spec", EVERY_MARK, ids=lambda spec: spec.mark)
def test_every_mark_is_drawn_in_both_themes(qtbot, sample, spec, colours):
    image = picture(drawn(sample, spec), colours)
    assert pixels_of(shade("blue", colours.is_dark), image) > 500
    assert pixels_of(colours.card, image) > image.width() * image.height() / 4


@pytest.mark.parametrize(
    ("suffix", "start"), [(".png", b"\x89PNG"), (".svg", b"<?xml"), (".pdf", b"%PDF")]
)
def test_a_chart_is_saved(qtbot, sample, suffix, start):
    assert chart_bytes(drawn(sample, EVERY_MARK[0]), suffix).startswith(start)


def test_a_label_that_looks_like_markup_stays_text(qtbot, workspace, tmp_path, stop):
    (file := tmp_path / "ages.csv").write_text("Age,People\n<18 years,4\n<b>old</b>,5\n")
    workspace.set_tables(open_files(file))
    chart = workspace.run("df.groupby('Age')['People'].sum()", stop).chart
    drawing = chart_bytes(chart, ".svg").decode()
    assert "&lt;18 years" in drawing
    assert "&lt;b&gt;old" in drawing


def test_the_legend_hides_a_series_and_zoom_resets(qtbot, sample):
    qtbot.addWidget(view := ChartView(drawn(sample, EVERY_MARK[4])))
    view.show()
    view.legend[0].click()
    (panel,) = view.canvas.panels
    assert len(panel.series) == len(view.legend) - 1
    whole = panel.plot.vb.viewRange()[0]
    qtbot.keyClicks(view.canvas, "+")
    assert np.ptp(panel.plot.vb.viewRange()[0]) < np.ptp(whole)
    qtbot.keyClicks(view.canvas, "0")
    assert panel.plot.vb.viewRange()[0] == pytest.approx(whole)


def test_a_click_on_a_bar_shows_its_rows(person, qtbot):
    canvas = person.ask("Total units by town", BY_TOWN).findChild(ChartCard).view.canvas
    qtbot.wait(100)
    tallest = canvas.mapFromScene(canvas.panels[0].plot.vb.mapViewToScene(QPointF(0, 5)))
    qtbot.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=tallest)
    grid = person.dialog(RowsDialog).grid
    person.until(lambda: grid.content.rowCount())
    assert grid.shown_rows()["Town"].to_pylist() == ["York"] * 3


def test_suggestions_are_changed_without_a_model_pinned_and_follow_the_theme(arrive):
    person = arrive(SAMPLE)
    person.settle()
    person.window.tabs.go_to("Charts")
    cards = person.window.charts.suggested
    person.until(lambda: len(cards.cards) == 6)
    card = next(card for card in cards.cards if card.chart.spec.mark == "bar")
    person.press("Change chart", card)
    box = card.controls.boxes["aggregate"]
    box.setCurrentIndex(box.findData("max"))
    box.activated.emit(box.currentIndex())
    person.until(lambda: card.chart.spec.aggregate == "max")
    before = cards.cards
    person.press("Pin", card)
    assert person.workspace.report.results[0].chart.spec.aggregate == "max"
    assert cards.cards == before

    person.wait_for_charts(cards)
    for name, colours in (("dark", theme.DARK), ("light", theme.LIGHT)):
        theme.apply(name)
        person.qtbot.wait(20)
        assert {card.view.canvas.panels[0].theme for card in cards.cards} == {colours}
    person.press("More", person.window.charts)
    assert person.until(lambda: len(person.window.suggestions.charts) == 12)


@pytest.mark.parametrize("sign", [1, -1])
def test_small_steps_between_large_totals_can_be_seen(qtbot, sign):
    amounts = [sign * amount for amount in (1_250_000, 18_000, -6_000, 1_262_000)]
    data = pa.table({"Step": ["Budget", "Wages", "Rent", "Actual"], "Profit": amounts})
    shown = Drawn(qtbot, replace(WATERFALL, data=data))
    _, wages, rent, _ = (high - low for _, low, high in shown.boxes()[0])
    assert wages == pytest.approx(3 * rent) and rent > 30
    assert "does not start at zero" in shown.view.notes.text()
    assert not Drawn(qtbot, WATERFALL).view.notes.text()
