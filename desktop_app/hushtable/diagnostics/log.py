"""A small rotating log, which takes what the loggers of our three packages are given."""

import contextlib
import logging
import sys
import threading
from collections.abc import Iterator
from logging.handlers import RotatingFileHandler
from pathlib import Path

from hushtable.diagnostics.wording import WithoutUserData
from hushtable.workspace.home import home, log_folder

PACKAGES = ("hushtable", "hushtable_models", "hushtable_kernel")
MAX_BYTES = 100_000

_log = logging.getLogger(__name__)


def log_file() -> Path:
    return log_folder() / "hushtable.log"


class _File(RotatingFileHandler):
    """Open only while it writes: another copy of the app may rotate it, or the person delete it."""

    def emit(self, record: logging.LogRecord) -> None:
        with contextlib.suppress(OSError):
            home().mkdir(mode=0o700, parents=True, exist_ok=True)
            Path(self.baseFilename).parent.mkdir(exist_ok=True)
            super().emit(record)
            stream, self.stream = self.stream, None
            if stream:
                stream.close()

    def handleError(self, record: logging.LogRecord) -> None:
        """On a full disk, say. The usual way would print the record, with its arguments."""


@contextlib.contextmanager
def writing() -> Iterator[None]:
    """Send the app's loggers to the log file while the block runs.

    Errors that nothing catches go here too, as Python would print messages that quote cells.
    """
    handler = _File(log_file(), maxBytes=MAX_BYTES, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(WithoutUserData())
    loggers = [logging.getLogger(name) for name in PACKAGES]
    for logger in loggers:
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
        logger.propagate = False
    hooks = threading.excepthook, sys.unraisablehook
    threading.excepthook = lambda stray: unexpected(stray.exc_value)
    sys.unraisablehook = lambda stray: unexpected(stray.exc_value)
    try:
        yield
    finally:
        threading.excepthook, sys.unraisablehook = hooks
        for logger in loggers:
            logger.removeHandler(handler)
            logger.setLevel(logging.NOTSET)
            logger.propagate = True
        handler.close()


def unexpected(error: BaseException | None) -> None:
    _log.error("An unexpected error", exc_info=error)


def tail(lines: int) -> list[str]:
    text = ""
    for file in (Path(f"{log_file()}.1"), log_file()):
        with contextlib.suppress(OSError):
            text += file.read_text(encoding="utf-8", errors="replace")
    return text.splitlines()[-lines:]
