"""What Linux and macOS do alike."""

import contextlib
import fcntl
import os
import resource
import select


def signal_when_closed(lifeline: int) -> None:
    """Have the system signal this process when the app's end of the pipe closes."""
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    closed = select.poll()
    closed.register(lifeline)
    if closed.poll(0):  # The app died while Python was starting, so no signal will come.
        os._exit(1)


def set_limits(size_bytes: int, *limits: int) -> None:
    for limit in limits:
        with contextlib.suppress(ValueError):  # The system already allows less.
            resource.setrlimit(limit, (size_bytes, size_bytes))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold the tables.
