"""A chart as a picture, in light colours and at one size, whatever the window looks like."""

import contextlib
import logging
import os
import re
from collections.abc import Iterator
from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path

import pyqtgraph as pg
import shiboken6
from PySide6.QtCore import QBuffer, QEvent, QLoggingCategory, QMarginsF, QPoint, QSizeF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QWidget

from hushtable.charts.spec import Chart, ChartError
from hushtable.ui import theme
from hushtable.ui.charts.view import ChartView
from hushtable.ui.tasks import PAUSE_MS, Task
from hushtable.ui.widgets import apology, column
from hushtable.workspace.writing import check_stop, write_file

WIDTH, HEIGHT, SHARPNESS = 760, 440, 2
POLL_S = 0.1
# XML has no way to write these, and Qt copies them from a label as they are.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def picture(chart: Chart, colours: theme.Theme = theme.LIGHT) -> QImage:
    with _sheet(chart, colours) as sheet:
        _settle(sheet)
        return _picture_of(sheet, colours)


def png_from_task(task: Task, chart: Chart) -> bytes:
    """A chart as a PNG, for a task's thread.

    Only the interface thread can draw, so that is done there in short turns. Compressing the
    picture takes longer than drawing it, and is done here.
    """
    drawn: Future[QImage] = Future()

    def turns() -> Iterator[bool]:
        try:
            with _sheet(chart, theme.LIGHT) as sheet:
                yield True
                _settle(sheet)
                yield True
                drawn.set_result(_picture_of(sheet, theme.LIGHT))
        except Exception as error:  # It is raised again on the task's thread.
            drawn.set_exception(error)

    def take_turn(remaining: Iterator[bool]) -> None:
        if next(remaining, False):
            QTimer.singleShot(PAUSE_MS, partial(take_turn, remaining))

    task.post(take_turn, turns())
    while not wait([drawn], POLL_S).done:
        check_stop(task.stop)
    return _png(drawn.result())


def chart_bytes(chart: Chart, suffix: str) -> bytes:
    if suffix not in (".svg", ".pdf"):
        return _png(picture(chart))
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    with _sheet(chart, theme.LIGHT) as sheet:
        _settle(sheet)
        device: QSvgGenerator | QPdfWriter
        if suffix == ".svg":
            device = QSvgGenerator()
            device.setOutputDevice(buffer)
            device.setSize(sheet.size())
            device.setViewBox(sheet.rect())
        else:
            device = QPdfWriter(buffer)
            device.setPageSize(
                QPageSize(
                    QSizeF(sheet.size()) / sheet.logicalDpiX(),
                    QPageSize.Unit.Inch,
                    "",
                    QPageSize.SizeMatchPolicy.ExactMatch,
                )
            )
            device.setPageMargins(QMarginsF())
        # At any other resolution the text would not match the layout.
        device.setResolution(sheet.logicalDpiX())
        device.setTitle(chart.title)
        _paint(sheet, device, theme.LIGHT)
    content = bytes(buffer.data().data())
    if suffix == ".svg":
        return _NOT_XML.sub(" ", content.decode(errors="replace")).encode()
    return content


def save_without_window(chart: Chart, file: Path) -> None:
    start_without_window()
    write_file(file, chart_bytes(chart, file.suffix.lower()))


def start_without_window() -> None:
    if QApplication.instance() is None:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        # That platform remarks on every window that it shows.
        QLoggingCategory.setFilterRules("default.warning=false")
        theme.dress(QApplication([]), "light")


@contextlib.contextmanager
def _sheet(chart: Chart, colours: theme.Theme) -> Iterator[QWidget]:
    try:
        view = ChartView(chart, colours)
    except Exception as error:
        logging.getLogger(__name__).exception("A chart could not be drawn for a file")
        raise ChartError(apology(f"The chart “{chart.title}”")) from error
    sheet = QWidget()
    column(view, on=sheet, margin=20)
    sheet.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    sheet.resize(WIDTH, HEIGHT)
    sheet.show()
    try:
        yield sheet
    finally:
        view.canvas.close()
        shiboken6.delete(sheet)


def _settle(sheet: QWidget) -> None:
    # An axis learns how wide its labels are by being painted.
    for _ in range(2):
        sheet.grab()
        for kind in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            QApplication.sendPostedEvents(None, kind)


def _picture_of(sheet: QWidget, colours: theme.Theme) -> QImage:
    image = QImage(sheet.size() * SHARPNESS, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(SHARPNESS)
    _paint(sheet, image, colours)
    return image


def _png(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _paint(sheet: QWidget, device: QPaintDevice, colours: theme.Theme) -> None:
    for item in sheet.findChildren(ChartView)[0].canvas.scene().items():
        if isinstance(item, pg.ScatterPlotItem):
            item.setExportMode(True, {"antialias": True})
        elif isinstance(item, pg.PlotCurveItem) and (pen := item.opts["pen"]) and pen.width() > 1:
            # A curve's width is in the device's pixels.
            pen.setWidthF(pen.widthF() * device.devicePixelRatio())
    with QPainter(device) as painter:
        painter.fillRect(sheet.rect(), QColor(colours.card))
        sheet.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
