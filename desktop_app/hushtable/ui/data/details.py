"""One column: its type, gaps, range and shape, and a filter on it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit

from hushtable.sources.browsing import outline
from hushtable.sources.display import show_cell
from hushtable.sources.profile import Column
from hushtable.sources.source import Table
from hushtable.ui.data.outline import outline_picture
from hushtable.ui.tasks import Task
from hushtable.ui.widgets import STRETCH, button, column, counted, label, named

WIDTH = 250
_EXAMPLES = {"number": ">100", "date": ">=2025-01-31"}
TYPE_NAMES = {
    "number": "Number",
    "text": "Text",
    "date": "Date",
    "boolean": "Yes or no",
    "time": "Time",
    "duration": "Duration",
}


class ColumnDetails(QFrame):
    """The panel beside the grid that describes the current column."""

    note_wanted = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.place = 0
        self._task: Task | None = None
        self._name, self.facts, self._bars = label(look="heading"), label(look="muted"), label()
        self._bars.setFixedHeight(56)
        self.filter = named(QLineEdit(), "Filter on this column", clearButtonEnabled=True)
        note = button(
            "Say what it means…", lambda: self.note_wanted.emit(f"{self._name.text()} means ")
        )
        column(
            self._name,
            self._bars,
            self.facts,
            label("FILTER", "caption"),
            self.filter,
            STRETCH,
            note,
            on=self,
            margin=14,
        )

    def show_column(self, table: Table, place: int, filter_text: str) -> None:
        profile, self.place = table.profile.columns[place], place
        self._name.setText(profile.name)
        self.facts.setText("\n".join(_facts(profile, table.is_whole)))
        self.filter.setText(filter_text)
        self.filter.setPlaceholderText(
            f"Such as {_EXAMPLES[profile.type]}"
            if profile.type in _EXAMPLES
            else "Text to look for"
        )
        if self._task:
            self._task.cancel()
        self._task = Task(
            self,
            lambda _: outline(profile, table.rows.arrow.column(place)) if table.is_whole else [],
            self._show_bars,
        )

    def _show_bars(self, counts: list[int]) -> None:
        self._bars.setVisible(bool(counts))
        self._bars.setPixmap(outline_picture(counts, WIDTH - 42, 52))


def _facts(profile: Column, exact: bool) -> list[str]:
    kind = f"Type: {TYPE_NAMES[profile.type]}"
    facts = [
        f"{kind}, in {profile.unit}" if profile.unit else kind,
        f"{profile.gaps:,} empty" if profile.gaps else "No empty cells",
    ]
    if exact:
        facts.append(counted(profile.distinct, "different value"))
    if profile.type in ("number", "date") and profile.low is not None:
        is_label = profile.is_id or profile.is_year
        low, high = (show_cell(end, profile.unit, is_label) for end in (profile.low, profile.high))
        extent = f"From {low} to {high}"
        # A profile holds its dates as ISO text.
        facts.append(extent.replace("T", " ") if profile.type == "date" else extent)
    elif exact and not profile.unique:
        facts.append("")
        facts += (f"{show_cell(value)[:22]}: {count:,}" for value, count in profile.common[:6])
    return facts
