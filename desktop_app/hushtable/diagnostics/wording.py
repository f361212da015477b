"""A log record as text that cannot hold a cell, a column, a question or a file's name.

Text gets through only if it is a literal at the place that logs it. Of the arguments, numbers and
enum members do. An exception gives its class and where it passed, and never its message.
For an error in another process, the same two things may be given as `extra={"code_places": text}`.
"""

import enum
import errno
import logging
import traceback
from collections.abc import Iterator

MAX_FRAMES = 12


class WithoutUserData(logging.Formatter):
    """Formats a log record, and leaves out whatever could come from the person's data."""

    def format(self, record: logging.LogRecord) -> str:
        when = self.formatTime(record, "%Y-%m-%d %H:%M:%S")
        lines = [f"{when} {record.levelname} {record.name}:{record.lineno} {_message(record)}"]
        if record.exc_info and (error := record.exc_info[1]):
            lines += _described(error)
        if places := getattr(record, "code_places", None):
            lines.append(f"  {places}")
        return "\n".join(lines)


def _message(record: logging.LogRecord) -> str:
    if not _is_literal(record):
        return "<text>"
    given = record.args if isinstance(record.args, tuple) else [record.args]
    arguments = tuple(map(_harmless, given))
    try:
        return str(record.msg % arguments if arguments else record.msg)
    except (TypeError, ValueError):  # The format does not suit what stands in for an argument.
        return f"{record.msg} {arguments}"


def _is_literal(record: logging.LogRecord) -> bool:
    """A handler runs within the call that logs, so that call's frame is still on the stack."""
    return isinstance(record.msg, str) and any(
        frame.f_code.co_filename == record.pathname and record.msg in frame.f_code.co_consts
        for frame, _ in traceback.walk_stack(None)
    )


def _harmless(argument: object) -> object:
    if isinstance(argument, enum.Enum):
        return argument.name
    if argument is None or type(argument) in (bool, int, float):
        return argument
    return f"<{type(argument).__name__}>"


def _described(error: BaseException | None) -> Iterator[str]:
    """Places are named by module, since a path would hold the person's name."""
    seen: set[int] = set()
    while error is not None and id(error) not in seen:
        kind = type(error)
        code = errno.errorcode.get(error.errno or 0, "") if isinstance(error, OSError) else ""
        yield f"  {'after ' if seen else ''}{kind.__module__}.{kind.__qualname__} {code}".rstrip()
        places = [
            f"    {frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}"
            for frame, line in traceback.walk_tb(error.__traceback__)
        ]
        if len(places) > MAX_FRAMES:  # Our own code comes first, and the fault last.
            places[MAX_FRAMES // 2 : -MAX_FRAMES // 2] = ["    ..."]
        yield from places
        seen.add(id(error))
        error = error.__cause__ or error.__context__
