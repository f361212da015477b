"""Results go to standard output, progress and problems to standard error."""

import functools
import logging
import sys
from collections.abc import Callable
from typing import Annotated, Any

import msgspec
import typer
from rich.console import Console
from typer import Option

from hushtable.sources.options import UnreadableFileError
from hushtable.workspace.writing import SavingError
from hushtable_models.errors import ModelError

Json = Annotated[bool, Option("--json", help="Give JSON, one object a line.")]
Model = Annotated[
    str | None,
    Option(metavar="NAME_OR_PATH", help="A catalogue model, fetched if need be, or a GGUF file."),
]
Yes = Annotated[
    bool, Option("--yes", "-y", help="Agree to download a model that fits this computer.")
]

# People's text is never markup.
results = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
remarks = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)
_log = logging.getLogger(__name__)
_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], "�")


class CommandError(Exception):
    """The work could not be done. Its message is one clear sentence."""


def printable(text: str) -> str:
    """Replace a text's control characters, so that a cell cannot steer the terminal."""
    return text.translate(_CONTROLS)


def print_json(value: Any) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.buffer.flush()


def clear_errors(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def guarded(*arguments: Any, **flags: Any) -> None:
        try:
            command(*arguments, **flags)
        except (CommandError, UnreadableFileError, ModelError, SavingError) as error:
            _log.info("A problem was explained", exc_info=error)
            remarks.print(printable(str(error)))
            raise typer.Exit(1) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            _log.warning("A file could not be used", exc_info=error)
            remarks.print(
                printable(f"{error.filename or 'A file'} could not be used: {error.strerror}.")
            )
            raise typer.Exit(1) from error

    return guarded
