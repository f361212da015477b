"""Where the bundled app starts. It is also its own kernel, model process and source worker.

The app starts those as `python -P -m MODULE`, and this takes the same flags.
"""

import runpy
import sys

HELPERS = (
    "hushtable_kernel.inside",
    "hushtable.sources.worker",
    "hushtable.ui.report.printing",
    "hushtable_models.worker",
    "hushtable_models.convert",
)

match sys.argv[1:]:
    case ["-P", "-m", module, *arguments] if module in HELPERS:
        sys.argv[1:] = arguments
        try:
            runpy.run_module(module, run_name="__main__")
        except Exception:
            # A windowed build would show a traceback in a box, and the app would wait on that.
            sys.exit(1)
    case _:
        from hushtable.cli import main

        main()
