"""Start Qt, for the window or for drawing without one."""

import locale

from PySide6.QtWidgets import QApplication


def new_application(arguments: list[str]) -> QApplication:
    app = QApplication(arguments)
    # On Linux and macOS, Qt puts the whole process in the person's locale. `calendar` would then
    # name months and days in their language, while pandas and the prompts name them in English.
    locale.setlocale(locale.LC_TIME, "C")
    return app
