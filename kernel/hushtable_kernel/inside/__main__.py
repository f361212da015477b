"""Start the kernel, confined. The order of these steps matters."""

import json
import os
import sys
from pathlib import Path

from hushtable_kernel import confinement


def main(connection_file: str) -> None:
    settings, scratch = json.loads(os.environ.pop("HUSHTABLE_KERNEL")), Path.cwd()
    system = confinement.for_this_system()
    system.die_with_app(settings["lifeline"])
    system.limit_resources(settings["memory_bytes"])
    if settings["confined"]:
        system.before_threads(scratch)

    from hushtable_kernel.inside.kernel import listening

    app = listening(connection_file, settings["tables"])
    if settings["confined"]:
        system.before_code(scratch)
    app.start()


if __name__ == "__main__":
    main(*sys.argv[1:])
