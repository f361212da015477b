"""The same workspace from a terminal. Commands import what they need when run, to start quickly."""

import io
import sys


def main() -> None:
    if sys.argv[1:2] in (["inspect"], ["ask"], ["suggest"], ["rerun"]):
        from hushtable.sources.worker_process import start_ahead

        start_ahead()
    from hushtable.diagnostics import log

    with log.writing():
        try:
            _run_command()
        except Exception as error:  # Its message may quote a cell, and would not help the person.
            log.unexpected(error)
            sys.exit(
                "Something unexpected went wrong. `hushtable doctor` checks this computer, and "
                f"the log, which holds none of your data, says where: {log.log_file()}"
            )


def _run_command() -> None:
    from hushtable.cli.commands import COMMANDS, app

    # A terminal that lacks a letter shows a mark for it.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    arguments = sys.argv[1:]
    # With no command, the arguments are files to open in the window.
    if not arguments or arguments[0] not in {*COMMANDS, "-h", "--help", "--version"}:
        arguments = ["window", *arguments]
    app(arguments, prog_name="hushtable")
