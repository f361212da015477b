"""What a new user sees: where to drop a file, and which model to get."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from hushtable.ui.state.models import Models
from hushtable.ui.strips import ProgressStrip
from hushtable.ui.widgets import STRETCH, app_icon, button, column, frame, label, row


class ModelOffer(QFrame):
    """Offers to download a model that suits this computer, for as long as there is none."""

    def __init__(self, models: Models, show_all: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self._models = models
        self.text, self.trouble, self.progress = (
            label(look="muted"),
            label(look="doubt"),
            ProgressStrip(models.cancel),
        )
        self.download = button(
            "Download", lambda: models.get(models.offer) if models.offer else None, "primary"
        )
        self._buttons = QWidget()
        row(self.download, button("Other models…", show_all), STRETCH, on=self._buttons)
        column(
            label("To answer questions, Hushtable needs a model", "heading"),
            self.trouble,
            self.text,
            self._buttons,
            self.progress,
            on=self,
            margin=16,
        )
        models.changed.connect(self._refresh)
        models.progress.connect(self.progress.report)
        self.hide()

    def _refresh(self) -> None:
        models, offer = self._models, self._models.offer
        self.setVisible(models.current is None and offer is not None)
        if offer:
            size = f"{offer.download_bytes / 1e9:.1f} GB"
            self.text.setText(
                f"{offer.title} suits this computer. It is one download of {size} from Hugging Face ({offer.licence} licence); after that nothing uses the network. You can open files and see charts meanwhile."
            )
            self.download.setText(f"Download {offer.title} ({size})")
        self.trouble.setText(models.trouble)
        self.trouble.setVisible(bool(models.trouble))
        self._buttons.setVisible(not models.fetching)
        self.progress.setVisible(bool(models.fetching))


class Welcome(QWidget):
    """The page that is shown while nothing is open."""

    def __init__(
        self,
        offer: ModelOffer,
        open_files: Callable[[], object],
        connect: Callable[[], object],
        open_sample: Callable[[], object],
        open_month_end: Callable[[], object],
    ) -> None:
        super().__init__()
        zone, icon = frame("drop"), label()
        icon.setPixmap(app_icon().pixmap(72, 72))
        texts = (
            label("Drop a spreadsheet here", "title"),
            label(
                "Excel, CSV, a database file, a PDF, a folder of them, or pasted cells.\nAsk in plain words. Nothing leaves this computer.",
                "muted",
            ),
        )
        for part in (icon, *texts):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(
            STRETCH,
            button("Open…", open_files, "primary"),
            button("Connect to a database…", connect),
            STRETCH,
            margin=8,
        )
        samples = row(
            STRETCH,
            button("Try a sample", open_sample, "quiet"),
            button("See a whole month-end, with its report", open_month_end, "quiet"),
            STRETCH,
        )
        column(STRETCH, icon, *texts, buttons, samples, STRETCH, on=zone, margin=24, spacing=12)
        column(zone, offer, on=self, margin=28, spacing=16).setStretch(0, 1)
