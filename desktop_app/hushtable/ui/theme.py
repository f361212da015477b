"""Light and dark colours."""

from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Theme:
    page: str
    card: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    tint: str
    warning: str
    warning_tint: str
    other: str
    is_dark: bool


LIGHT = Theme(
    "#f4f6f8", "#ffffff", "#dde2e8", "#1b2430", "#5b6675", "#0b6bb0", "#ffffff", "#e3eff9", "#8a5a00", "#fdf3dc", "#a3abb5",
    is_dark=False,
)  # fmt: skip
DARK = Theme(
    "#14181e", "#1d232b", "#323b47", "#e7ebf0", "#9ba7b6", "#62b2ee", "#0d1620", "#22384b", "#f0c36a", "#3a3120", "#6b7684",
    is_dark=True,
)  # fmt: skip


def current() -> Theme:
    return DARK if QApplication.palette().window().color() == QColor(DARK.page) else LIGHT


def apply(choice: str) -> None:
    """Colour the whole app. `choice` is light, dark or system."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    palette, role = QPalette(QColor(theme.card), QColor(theme.page)), QPalette.ColorRole
    colours = {
        theme.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        theme.card: (role.Base, role.ToolTipBase),
        theme.page: (role.AlternateBase,),
        theme.muted: (role.PlaceholderText,),
        theme.accent: (role.Highlight, role.Accent, role.Link),
    }
    for colour, roles in (*colours.items(), (theme.on_accent, (role.HighlightedText,))):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.other))
    app.setPalette(palette)
    rules = Template(files(__package__).joinpath("theme.qss").read_text("utf-8"))
    tick = Path(__file__).with_name("tick-dark.svg" if theme.is_dark else "tick-light.svg")
    app.setStyleSheet(rules.substitute(asdict(theme), tick=tick.as_posix()))


def dress(app: QApplication, choice: str) -> None:
    """Set the style, font and colours. One style on every system keeps the style sheet true."""
    app.setStyle("Fusion")
    font = app.font()
    font.setFamilies(["Inter", *font.families()])
    font.setPointSizeF(max(font.pointSizeF(), 10))
    app.setFont(font)
    apply(choice)
